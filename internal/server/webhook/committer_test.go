package webhook

import (
	"context"
	"strings"
	"testing"

	"github.com/samekey/samekey/reconcile"
)

func TestAPanicFailsOnlyTheRequestThatCausedIt(t *testing.T) {
	t.Parallel()
	c := &committer{
		storing: func() func() { return func() {} },
		receive: func(_ context.Context, records []reconcile.Record, _ []int32) ([]bool, error) {
			for _, r := range records {
				if r.Key == "poison" {
					panic("a fault in the engine")
				}
			}
			return make([]bool, len(records)), nil
		},
	}
	// This one waits already, so it shares the next request's group.
	other := &submission{records: []reconcile.Record{{Key: "other"}}, done: make(chan struct{})}
	c.waiting, c.records = []*submission{other}, 1

	_, err := c.commit(t.Context(), 1, []reconcile.Record{{Key: "poison"}})
	if err == nil || !strings.Contains(err.Error(), "a fault in the engine") {
		t.Errorf("the request that caused it: %v", err)
	}
	if <-other.done; other.err != nil {
		t.Errorf("another in its group: %v", other.err)
	}
	if _, err := c.commit(t.Context(), 1, []reconcile.Record{{Key: "later"}}); err != nil {
		t.Errorf("a later one: %v", err)
	}
}
