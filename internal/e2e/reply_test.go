package e2e

import (
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/browsertest"
	. "github.com/samekey/samekey/internal/testing/servertest"
)

func TestTheHeadlineTheReplyAndTheAnswerTellOneStoryInTheReadersZone(t *testing.T) {
	t.Parallel()
	s, lateAtNight := serve(t), time.Now().UTC().Truncate(24*time.Hour).Add(-25*time.Hour)
	b, pair := s.firstAdmin(), DoubleCharge("ann@example.com", "o-1041", 5000, "eur", lateAtNight)
	c := s.Open(append(pair, Charge("ann@example.com", "o-1041", "c", 5000, "eur", lateAtNight.Add(2*time.Second)))...)
	s.Post(refundOf(pair[1]))
	s.Settle()

	b.SetTimeZone("Asia/Tokyo")
	b.Visit("/cases/" + c.ID)
	Equal(t, "headline", textsOf(b, "h1"), "ann@example.com was charged €50.00 3 times")
	day := lateAtNight.Add(9 * time.Hour).Format("January 2")
	if lateAtNight.Add(9*time.Hour).Year() != time.Now().UTC().Add(9*time.Hour).Year() {
		day += lateAtNight.Add(9 * time.Hour).Format(", 2006")
	}
	copied := browsertest.Evaluate[string](b, `document.querySelector(".reply pre").textContent`)
	Equal(t, "the reply", copied,
		"Your payment of €50.00 on "+day+" went through 3 times by mistake. €50.00 has been refunded. "+
			"We are sorry. We are looking into it, and will let you know.")
	inspect(b, "reply")

	lookUp(b, "ann@example.com")
	b.Shows("went through 3 times. €50.00 has been refunded. €50.00 is still owed. The case is open.")
	inspect(b, "answer")

	s.Post(Charge("bob@example.com", "o-1", "a", 900, "eur", lateAtNight),
		Charge("bob@example.com", "o-2", "a", 900, "eur", lateAtNight.Add(time.Hour)))
	s.Settle()
	lookUp(b, "bob@example.com")
	b.Shows("2 payments of €9.00 each went through. More than one payment is for €9.00.")
	b.Lacks("no repeat")
	inspect(b, "answer-without-a-case")
}

func TestRowsAndPagesTellOfWhatHappenedBeyondTheirCase(t *testing.T) {
	t.Parallel()
	s, at := serve(t), time.Now().Add(-time.Hour)
	b, first := s.firstAdmin(), s.Open(Conflict("a")...)
	second := s.Open(Text("a", "packed", time.Hour, Under("b"), Sent("b")),
		With(RefusedDelay("a", 10*time.Minute), Under("b")))
	s.Post(Obeyed("a", s.Decided(s.Show(first.ID), "reissue")))
	s.Post(append(DoubleCharge("cus_cy", "o-1041", 5000, "usd", at), With(Charge("cy", "o-1041", "c", 0, "", at), Object{
		"receiver": "adyen", "operation": "POST /v71/payments", "result_id": "PSP1", "state": "Authorised",
		"material": Object{"amount": Object{"value": 5000, "currency": "USD"}},
	}))...)
	s.Settle()

	b.Visit("/queue")
	b.Shows("twice at stripe; 1 other payment of $50.00 at adyen went through", "had a message go through once")
	inspect(b, "queue-beyond")
	b.Visit("/cases/" + second.ID)
	b.Shows("went through once. There is no need to try again.")
	inspect(b, "case-beyond")
	lookUp(b, "cus_cy")
	b.Shows("At adyen, 1 other payment of $50.00 for the same order went through.")
	inspect(b, "answer-beyond")
}
