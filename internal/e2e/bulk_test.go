package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/browsertest"
	. "github.com/samekey/samekey/internal/testing/servertest"
)

// awaitText waits for the page to show a text by itself.
func awaitText(t *testing.T, b *browsertest.Browser, text string) {
	t.Helper()
	Eventually(t, "the page shows "+text, func() bool { return strings.Contains(b.Text(), text) })
}

// conflicts opens cases on orders with a prefix, refused some time ago.
func (s *server) conflicts(prefix string, count int, age time.Duration) {
	var records []Object
	for n := range count {
		order := fmt.Sprint(prefix, "-", n)
		records = append(records, Text(order, "shipped", age+time.Minute, Sent("msg-"+order)), RefusedDelay(order, age))
	}
	s.Post(records...)
	s.Settle()
}

func TestABulkPreviewCountsWhatWillBeDecidedAsTicked(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	s.conflicts("fresh", 4, time.Hour)
	s.conflicts("old", 2, 30*time.Hour)
	run := Decode[Bulk](s.Admin(201, "POST /bulk", Object{"filter": Object{"state": "open"}}))
	for query, want := range map[string]string{"": "4 2", "&acknowledge=stale": "6 0"} {
		preview := Decode[struct {
			WillDecide     int `json:"will_decide"`
			Unacknowledged []Object
		}](s.Admin(200, "GET /bulk/"+run.ID+"?action=reissue"+query, nil))
		Equal(t, "decided and unacknowledged with "+query, fmt.Sprint(preview.WillDecide, len(preview.Unacknowledged)), want)
	}

	b.Visit("/bulk/" + run.ID + "?action=preserve&acknowledge=nothing_sent")
	b.Toggle("6 cases: the advice is “Issue a new event”")
	b.Shows("This goes against the advice on 6 cases", "customer-of-fresh-3")
	inspect(b, "bulk-against-advice")

	b.Visit("/bulk/" + run.ID + "?action=reissue")
	b.Toggle("2 cases: a risk is not ticked")
	b.Shows("4 of 6 cases", "customer-of-old-1", "will have to be passed on", "Start on 4 cases")
	b.Lacks("against the advice")
	b.Toggle("Accept on 2 cases")
	awaitText(t, b, "Start on 6 cases")
	b.Shows("6 of 6 cases")

	b.WithoutScript().Visit("/bulk/" + run.ID + "?action=reissue")
	b.Toggle("Accept on 2 cases")
	b.Fill("Reason", "The key was reused.")
	b.Follow("Start on 4 cases")
	b.Shows("Nothing is decided yet", "6 of 6 cases")
	b.Follow("Start on 6 cases")
	Equal(t, "decided", s.awaitBulk(run.ID).Decided, 6)
}

func (s *server) awaitBulk(id string) (run Bulk) {
	s.T.Helper()
	Eventually(s.T, "the bulk decision is done", func() bool {
		run = Decode[Bulk](s.Admin(200, "GET /bulk/"+id, nil))
		return run.State == "done"
	})
	return run
}

func TestProposalsMadeInBulkAreNotDoneUntilAColleagueApprovesThem(t *testing.T) {
	t.Parallel()
	s, shop := serve(t, withConfig(t, "receivers: {sms: {approval: [reissue]}}")), NewEndpoint(t, 204)
	b := s.firstAdmin()
	s.TellShopAt(shop.URL)
	s.conflicts("order", 4, time.Hour)
	run := Decode[Bulk](s.Admin(201, "POST /bulk", Object{"filter": Object{"state": "open"}}))
	s.Admin(200, "POST /bulk/"+run.ID+"/start", Object{"action": "reissue", "reason": "The key was reused."})
	s.awaitBulk(run.ID)

	own := Decode[Bulk](s.Admin(201, "POST /bulk/"+run.ID+"/review", nil))
	s.Admin(200, "POST /bulk/"+own.ID+"/start", Object{"action": "approve"})
	Equal(t, "approving one's own", fmt.Sprint(s.awaitBulk(own.ID).Skipped), "[{own_decision} {own_decision} {own_decision} {own_decision}]")
	rejection := Decode[Bulk](s.Admin(201, "POST /bulk", Object{"filter": Object{"key": "order-0"}}))
	s.Admin(200, "POST /bulk/"+rejection.ID+"/start", Object{"action": "reject", "reason": "It has arrived."})
	s.awaitBulk(rejection.ID)

	b.Visit("/bulk/" + run.ID)
	b.Shows("0 decided, 3 awaiting approval, 1 not approved")
	b.Lacks("Done")
	b.Follow("Review the proposals")
	b.Shows("Approve: 3 of 3 cases", "Issue a new event on 3 cases, by admin token", "The key was reused.")
	inspect(b, "bulk-approval")
	b.Choose("Pace", "60 cases")
	b.Follow("Start on 3 cases")
	awaitText(t, b, "Done · 3 approved")
	b.Lacks("Stop")
	Equal(t, "instructions", len(shop.Await(t, 3)), 3)
	b.Visit("/bulk/" + run.ID)
	b.Shows("Done · 3 decided, 1 not approved")
}

func TestAStoppedBulkDecisionGoesOn(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	s.conflicts("order", 3, time.Hour)
	run := Decode[Bulk](s.Admin(201, "POST /bulk", Object{"filter": Object{"state": "open"}}))
	s.Admin(200, "POST /bulk/"+run.ID+"/start", Object{"action": "dismiss", "reason": "Test traffic.", "per_minute": 1})
	b.Visit("/bulk/" + run.ID)
	awaitText(t, b, "1 decided")
	b.Follow("Stop")
	b.Shows("Stopped · 1 decided, 0 skipped, 2 not reached")
	s.SQL(`UPDATE bulk_runs SET per_minute = 6000, next_at = now()`)
	b.Follow("Go on in my name")
	awaitText(t, b, "Done · 3 decided")
	var by []string
	for _, row := range s.ExportedRows("") {
		by = append(by, row["decided_by"])
	}
	Equal(t, "decisions in the second name", strings.Count(fmt.Sprint(by), "First admin"), 2)
}
