package bulk_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/internal/testing/shoptest"
)

func (r run) handOver() string {
	answer := r.Admin(200, "POST "+r.path+"/handed-over", nil)
	return fmt.Sprint(Decode[struct{ Decisions []struct{ ID string } }](answer).Decisions)
}

func TestHandingOverAsksTheReceiverAfresh(t *testing.T) {
	t.Parallel()
	s := shoptest.Start(t)
	refunded := s.Pay("refunded", 2, time.Hour)
	s.Pay("owed", 2, time.Hour)
	s.Connect(Object{"refund_key": "", "daily_limit": nil})
	r := draft(s.Server, "open")
	Equal(t, "decided", r.finish("compensate").Decided, 2)
	s.Account.RefundByHand(refunded[0], shoptest.Price, s.Now())

	s.Spoil(func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(http.StatusServiceUnavailable)
		return true
	})
	s.Refused("invalid", s.As(AdminToken, "POST "+r.path+"/handed-over", nil))

	s.Spoil(nil)
	s.Skip(time.Minute)
	Equal(t, "taken", r.handOver(), "[{"+s.CaseOf("owed").Decisions[0].ID+"}]")
}

func TestAHandOverThatBreaksOffStillListsWhatItTook(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Post(append(Conflict("a"), Conflict("b")...)...)
	s.Settle()
	r := draft(s, "open")
	r.finish("reissue")
	s.SQL(`CREATE UNIQUE INDEX only_one ON instructions (handed_over_by) WHERE handed_over_by <> ''`)
	first := r.handOver()
	s.SQL(`DROP INDEX only_one`)
	second := r.handOver()
	Equal(t, first+" and then "+second, first != second && len(first) == len(second), true)
}
