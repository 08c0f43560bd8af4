package refunding_test

import (
	"net/http"
	"testing"
	"time"

	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/internal/testing/shoptest"
)

var anyRisk = Acknowledging("already_instructed", "amount_unknown", "may_return_too_much", "nothing_left")

// tryInVain has the first try end as it is told, and returns what makes Stripe complete it after all.
func (s doubled) tryInVain(answer http.HandlerFunc) (complete func()) {
	s.T.Helper()
	s.Connect()
	s.decide()
	s.SpoilWrites(func(w http.ResponseWriter, r *http.Request) {
		complete = shoptest.Defer(s.Account, r)
		answer(w, r)
	})
	s.WorkConnections()
	s.Spoil(nil)
	return complete
}

func (s doubled) keepTheOther() {
	s.T.Helper()
	s.Decided(s.CaseOf(order), "compensate", anyRisk, Object{"keep": s.payments[1]})
}

// An answer that never came may have been a 500 as well.
func TestAnyTryWithoutADefiniteAnswerMayCompleteHoursLater(t *testing.T) {
	for name, answer := range map[string]http.HandlerFunc{"lost": shoptest.HangUp, "504": stripeError(504, "")} {
		t.Run(name, func(t *testing.T) {
			s := paid(t, 2)
			complete := s.tryInVain(answer)
			s.keepTheOther()
			s.After(time.Hour)
			s.After(time.Hour)
			complete()
			s.After(2 * time.Hour)
			s.want("open", price, 1)
		})
	}
}

func TestARefusalSaysNothingOfAnEarlierTry(t *testing.T) {
	s := paid(t, 2)
	complete := s.tryInVain(stripeError(500, ""))
	s.SpoilWrites(stripeError(400, "rate_limit"))
	s.After(time.Minute)
	s.Spoil(nil)
	s.After(time.Minute)
	s.says(s.want("open", 2*price, 2), "Stripe refused it: it was getting too many requests.")
	s.keepTheOther()
	s.After(time.Hour)
	complete()
	s.After(2 * time.Hour)
	s.want("open", price, 2)
}

func TestARefundThatNeverWentThroughCanBeDecidedAgain(t *testing.T) {
	s := partly(t)
	s.tryInVain(shoptest.HangUp)
	s.Skip(4 * day)
	s.WorkConnections()
	s.want("open", 2*price-2000, 1)
	s.decide()
	s.WorkConnections()
	s.want("resolved", price, 2)
	s.atRest()
}

func TestALateRefundThatReturnsTooMuchIsShownWhateverBecameOfItsCase(t *testing.T) {
	for name, meanwhile := range map[string]func(doubled){
		"marked as handled": func(s doubled) { s.Decided(s.CaseOf(order), "handled", anyRisk) },
		"voided":            func(s doubled) { s.Connect(Object{"event_id_from": "/id"}) },
		"erased":            func(s doubled) { s.Erase("cus_" + order) },
	} {
		t.Run(name, func(t *testing.T) {
			s := paid(t, 2)
			complete := s.tryInVain(stripeError(500, ""))
			id := s.CaseOf(order).ID
			s.Account.RefundByHand(s.payments[0], 1000, s.Now())
			s.After(time.Minute)
			meanwhile(s)
			complete()
			s.After(2 * time.Hour)
			Equal(t, "the order holds", s.Account.Holds(order), price-1000)
			s.says(s.Show(id), "$10.00 too much")

			s.Decided(s.Show(id), "handled", anyRisk)
			s.After(2 * day)
			Equal(t, "open cases", len(s.Cases("state=open")), 0)
			s.Check()
		})
	}
}

func TestACaseIsNotResolvedBeforeItsPaymentsAreReadOnceMore(t *testing.T) {
	s := paid(t, 2)
	s.Connect()
	s.decide()
	s.SpoilWrites(func(w http.ResponseWriter, r *http.Request) {
		s.Account.ServeHTTP(w, r)
		s.Spoil(func(w http.ResponseWriter, _ *http.Request) bool { w.WriteHeader(401); return true })
	})
	s.WorkConnections()
	s.want("awaiting_caller", price, 1)
	s.After(2 * day)
	s.says(s.want("open", price, 1), "not been able to see how the refund ended")
	s.Spoil(nil)
	s.After(2 * time.Hour)
	s.want("resolved", price, 1)
}

func TestARefundThatStaysPendingReturnsToTheQueue(t *testing.T) {
	s := paid(t, 2)
	s.Account.StartRefundsAs("pending")
	s.Connect()
	s.decide()
	s.WorkConnections()
	s.After(7 * day)
	s.want("awaiting_caller", price, 1)
	s.After(8 * day)
	s.says(s.want("open", price, 1), "not been able to see how the refund ended")
}

func TestASecondCaseOnTheSamePaymentsWaitsForTheFirstOnesTry(t *testing.T) {
	s := paid(t, 2)
	complete := s.tryInVain(stripeError(500, ""))
	s.Connect(Object{"event_id_from": "/description"})
	second := s.Show(s.Cases("state=open&kind=duplicate")[0].ID)
	Equal(t, "decisions on the second case", len(second.Decisions), 0)
	s.Decided(second, "compensate", anyRisk, Object{"keep": s.payments[1]})
	s.After(time.Hour)
	complete()
	s.After(2 * time.Hour)
	Equal(t, "the order holds", s.Account.Holds(order), price)
	Equal(t, "writes", s.Writes.Load(), 1)
}
