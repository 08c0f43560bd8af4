package page

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

func TestTheTimelineTellsEachThingOnceAndInOrder(t *testing.T) {
	at := func(millis int64) time.Time {
		return time.UnixMilli(1_800_000_000_000 + millis)
	}
	provider := func(millis int64, r reconcile.Record) cases.StoredRecord {
		r.Side, r.Time, r.Currency = reconcile.SideReceiver, at(millis), "USD"
		return cases.StoredRecord{Record: r, ReceivedAt: at(millis + 700)}
	}
	try := func(millis int64) cases.StoredRecord {
		return cases.StoredRecord{Record: reconcile.Record{Time: at(millis), Key: "k", Outcome: reconcile.OutcomeUnknown}}
	}
	succeeded := reconcile.Record{Type: reconcile.TypeState, ResultID: "pi", State: "succeeded"}
	v := Visit{Detail: &cases.Detail{
		Records: []cases.StoredRecord{
			provider(0, succeeded), provider(0, reconcile.Record{ResultID: "pi", Key: "k"}), try(300), try(5_000),
			provider(9_000, succeeded), try(30_000),
			provider(60_000, reconcile.Record{Type: reconcile.TypeState, ResultID: "pi", Returned: "20.00"}),
			provider(60_000, reconcile.Record{ResultID: "re", Reverses: "pi", Amount: "20.00"}),
		},
		Events: []cases.Event{{At: at(20_000), Text: "Opened."}, {At: at(60_900), Text: "Resolved."}},
	}}
	v.Detail.Decisions = []cases.Decision{{At: at(60_400), Action: cases.Handled, By: cases.Person{Name: "Ana"}}}

	var lines []string
	for _, line := range v.Timeline() {
		lines = append(lines, cmp.Or(line.Here, line.Caller, line.Receiver).Text)
		if line.Caller != nil && line.Receiver != nil {
			lines[len(lines)-1] += " " + Count(line.Caller.Times, "time") + " / " + line.Receiver.Text
		}
	}
	const want = `Sent, and got no clear answer 2 times / Accepted it (succeeded)
Opened.
Sent, and got no clear answer
Ana decided to mark it as handled
Accepted a refund of $20.00
Resolved.`
	if got := strings.Join(lines, "\n"); got != want {
		t.Errorf("got:\n%s", got)
	}
}
