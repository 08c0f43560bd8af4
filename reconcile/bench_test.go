package reconcile_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/reconcile"
)

// BenchmarkCrowds shows how the cost grows where many records bear on each other.
func BenchmarkCrowds(b *testing.B) {
	for _, crowd := range []struct {
		name  string
		shape func(r *reconcile.Record, i int)
	}{
		{"retries under one key", func(r *reconcile.Record, _ int) { r.EventID, r.Material = "other", `{"n":"other"}` }},
		{"orders under one key", func(r *reconcile.Record, i int) { r.Material = reconcile.Body(fmt.Sprintf(`{"n":%d}`, i)) }},
		{"recipients of one event", func(r *reconcile.Record, i int) {
			name := fmt.Sprint(i)
			r.Key, r.Subject, r.EventID, r.Outcome, r.ResultID = name, name, "sale", reconcile.OutcomeAccepted, name
		}},
	} {
		for _, size := range []int{10_000, 100_000} {
			records := make([]reconcile.Record, size)
			for i := range records {
				r := &records[i]
				*r = reconcile.Record{Time: end.Add(time.Duration(i-size) * time.Second), Receiver: "sms", Key: "k", Material: `{}`, Outcome: reconcile.OutcomeAccepted}
				if i > 0 {
					r.Outcome = reconcile.OutcomeConflict
					crowd.shape(r, i)
				}
				ingest.Seal(r)
			}
			b.Run(fmt.Sprint(crowd.name, "/", size), func(b *testing.B) {
				for b.Loop() {
					reconcile.Reconcile(records, reconcile.Config{}, end)
				}
			})
		}
	}
}
