package privacy_test

import (
	"strings"
	"testing"
	"time"

	. "github.com/samekey/samekey/internal/testing/servertest"
)

func TestACaseWhoseRefundAnErasureDropsReturnsToTheQueueAtOnce(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Open(DoubleCharge("cus_Wim123", "order-1", 7700, "eur", s.Now().Add(-time.Hour))...)
	s.Decided(c, "compensate")
	Equal(t, "before", s.Show(c.ID).State, "awaiting_caller")
	s.Erase("cus_Wim123")
	Equal(t, "after", s.Show(c.ID).State, "open")
	shown := string(s.Admin(200, "GET /cases/"+c.ID, nil).Body)
	Equal(t, "its history says why", strings.Contains(shown, "Back in the queue. The instruction was withdrawn"), true)
	s.Check()
}

func TestASearchForAnErasedIDDoesNotGiveItsPseudonym(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Open(DoubleCharge("cus_Wim123", "order-1", 7700, "eur", s.Now().Add(-time.Hour))...)
	s.Erase("cus_Wim123")
	s.Settle()
	if found := string(s.Admin(200, "GET /search?q=cus_Wim123", nil).Body); strings.Contains(found, "erased·") {
		t.Errorf("got %s", found)
	}
}
