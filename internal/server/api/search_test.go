package api_test

import (
	"strings"
	"testing"
	"time"

	. "github.com/samekey/samekey/internal/testing/servertest"
)

func TestSearchDoesNotSayNothingBeforeItsRecordsAreJudged(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Post(Duplicate("a")...)
	Equal(t, "answer", s.Search("customer-of-a").Answer,
		"2 messages went through. More than one message is for a-shipped. No case is open on that, so compare them for a repeat.")
}

func TestSearchFindsHealthySendsAndOpensACaseOnOne(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Post(Text("a", "shipped", time.Hour, Sent("msg-a"), Object{"request_id": "req-a"}), Text("b", "shipped", time.Hour, Sent("msg-b")))
	s.Settle()
	type found struct {
		Sends []struct {
			ResultID string `json:"result_id"`
			Record   string
		}
	}
	var record string
	for name := range strings.FieldsSeq("customer-of-a a a-shipped msg-a req-a") {
		sends := Decode[found](s.Admin(200, "GET /search?q="+name, nil)).Sends
		if len(sends) != 1 || sends[0].ResultID != "msg-a" {
			t.Fatalf("%s finds %v", name, sends)
		}
		record = sends[0].Record
	}
	inquiry := Decode[Case](s.Admin(201, "POST /cases", Object{"q": "a", "record": record}))
	Equal(t, "asked twice", Decode[Case](s.Admin(201, "POST /cases", Object{"q": "a", "record": record})).ID, inquiry.ID)
	s.Settle()
	Equal(t, "state", s.Show(inquiry.ID).State, "open")
	s.Refused("needs_acknowledgement", s.Decide(AdminToken, s.Show(inquiry.ID), "reissue"))
}

func TestAnInquiryWarnsOfARequestThatWentThroughAnotherWay(t *testing.T) {
	t.Parallel()
	s := Start(t)
	for order, named := range map[string]Object{"a": nil, "b": WithoutEvent} {
		s.Post(Text(order, "shipped", time.Hour, named, Object{"status": 400}), Text(order, "shipped", time.Minute, named, Under(order+"2"), Sent(order)))
		s.Settle()
		sends := Decode[struct {
			Sends []struct{ Fate, Record string }
		}](s.Admin(200, "GET /search?q=customer-of-"+order, nil)).Sends
		Equal(t, "the older send", sends[1].Fate, "failed")
		inquiry := Decode[Case](s.Admin(201, "POST /cases", Object{"q": order, "record": sends[1].Record}))
		Equal(t, "sent as", inquiry.SentAs, order+"2")
		s.Refused("needs_acknowledgement", s.Decide(AdminToken, inquiry, "reissue"))
	}
}

func TestACustomersSentenceFindsTheOrderThatItNames(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Open(DoubleCharge("ana", "order-4283", 4900, "usd", time.Now().Add(-time.Hour))...)
	found := s.Search("Hi, I was charged twice for order #4283")
	Equal(t, "answer", found.Answer, s.Search("order #4283").Answer)
	Equal(t, "cases", len(found.Cases), 1)
}
