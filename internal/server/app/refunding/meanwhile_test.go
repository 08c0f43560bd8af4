package refunding_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/internal/testing/shoptest"
)

func TestRemovingAConnectionCallsItsRefundsOff(t *testing.T) {
	s := paid(t, 2)
	s.Connect()
	s.decide()
	s.Admin(204, "DELETE /connections/stripe", nil)
	s.WorkConnections()
	s.says(s.want("open", 2*price, 0), "The connection was removed")
	s.Connect()
	s.want("open", 2*price, 0)
	s.Check()
}

func TestWhatACallerMayStillRefundIsLeftToIt(t *testing.T) {
	s := partly(t)
	s.Connect(Object{"refund_key": ""})
	s.Admin(200, "POST /decisions/"+s.decide().ID+"/handed-over", nil)
	s.Connect()
	s.After(2 * time.Hour)
	s.decide(anyRisk)
	s.WorkConnections()
	s.Account.RefundByHand(s.payments[1], 2900, s.Now())
	s.After(20 * time.Minute)
	s.want("resolved", price, 0)
}

func TestAnInstructionThatReachesItsCallerLateStopsSamekeysRefund(t *testing.T) {
	s := partly(t)
	s.Connect(Object{"refund_key": ""})
	first := s.decide()
	s.Connect()
	s.decide()
	s.Admin(200, "POST /decisions/"+first.ID+"/handed-over", nil)
	s.WorkConnections()
	s.says(s.want("open", 2*price-2000, 0), "Another instruction to refund these payments")
}

func TestAnErasureStopsARefundAndReadingBringsNothingBack(t *testing.T) {
	s := paid(t, 2)
	s.tryInVain(shoptest.HangUp)
	id := s.CaseOf(order).ID
	s.Erase("cus_" + order)
	s.After(2 * day)
	Equal(t, "the state", s.Show(id).State, "open")
	Equal(t, "writes", s.Writes.Load(), 1)
	Equal(t, "what is left of the customer", fmt.Sprint(s.DumpHolds("cus_"+order, order+"@example.com")), "[]")
}

func TestARefundThatCannotBeWorkedOnHoldsUpNoOther(t *testing.T) {
	s := paid(t, 2)
	s.Pay("order-2", 2, day)
	s.Connect()
	s.decide()
	s.Decided(s.CaseOf("order-2"), "compensate")
	s.SQL(`ALTER TABLE refunds ADD CHECK (status = 'waiting' OR payment <> '` + s.payments[1] + `')`)
	s.WorkConnections()
	Equal(t, "the other order holds", s.Account.Holds("order-2"), price)
	s.want("awaiting_caller", 2*price, 1)
}

func TestWhatAConnectionIsReadingCannotBeVoided(t *testing.T) {
	s := paid(t, 2)
	s.Connect()
	submission := s.CaseOf(order).Records[0]["evidence"].(Object)["submission"]
	void := fmt.Sprint("POST /submissions/", submission, "/void")
	s.Refused("invalid", s.As(AdminToken, void, Object{"reason": "The wrong account."}))
	s.Admin(204, "DELETE /connections/stripe", nil)
	s.Admin(204, void, Object{"reason": "The wrong account."})
}

func TestStoppingSamekeysRefundsTellsNoCaller(t *testing.T) {
	s := paid(t, 2)
	s.Connect()
	s.decide()
	s.SpoilWrites(shoptest.HangUp)
	s.WorkConnections()
	s.Decided(s.CaseOf(order), "cancel", Acknowledging("already_instructed"))
	s.Spoil(nil)
	s.After(time.Hour)
	c := s.want("open", 2*price, 1)
	Equal(t, "the advice", c.Recommended, "verify")
	Equal(t, "cases that wait for a caller", len(s.Cases("instruction=waiting")), 0)
}
