package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/browsertest"
)

// fetchingShop is a source whose caller has just asked for its instructions, so that new ones are not held.
func (s *server) fetchingShop() source {
	s.t.Helper()
	shop := s.newSource(object{"name": "shop", "caller": "shop"})
	s.fetched(shop)
	return shop
}

func TestACallerIsBeingToldOnlyIfItFetchesOrItsEndpointWorks(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	shop := s.newSource(object{"name": "shop", "caller": "shop"})
	first, second, third := s.open(conflict("a")...), s.open(conflict("b")...), s.open(conflict("c")...)

	b.Visit("/cases/" + first.ID + "/decide/reissue")
	b.Lacks("Samekey tells")
	decideInBrowser(b, first, "Issue a new event")
	b.Shows("Samekey has not told shop", "Caller not told")
	b.Lacks("is being told")
	inspect(b, "caller-not-told")
	b.Visit("/queue?state=awaiting_caller")
	b.Shows("Caller not told")
	b.Visit("/settings/callers")
	b.Shows("shop", "Not told")
	b.Follow("1 case")
	b.Press("j")
	b.PressToLoad(browsertest.Enter)
	b.Follow("Mark as handed over")
	b.Shows("Handed over by First admin")
	b.Lacks("Caller not told")
	s.refused("case_closed", s.as(adminToken, "POST /decisions/"+s.show(first.ID).Decisions[0].ID+"/send", nil))

	fetched := s.expect(200, send("GET", s.url+"/ingest/shop/instructions", shop.Token, nil))
	equal(t, "fetched after the hand-over", len(decode[struct{ Instructions []instruction }](fetched).Instructions), 0)
	decideInBrowser(b, second, "Issue a new event")
	b.Shows("shop is being told")

	s.sql(`UPDATE caller_fetches SET fetched_at = now() - interval '2 hours'`)
	s.tellShopAt(newEndpoint(t, 503).url)
	s.decided(third, "reissue")
	eventually(t, "the endpoint is failing", func() bool {
		return b.Visit("/cases/"+third.ID) == 200 && strings.Contains(b.Text(), "Caller not told")
	})
	b.Shows("The endpoint of shop is failing", "first mark it as handed over")
	inspect(b, "endpoint-failing")
	b.Visit("/settings/callers?name=shop")
	b.Shows("Failing", "It answered 503.")
	b.Toggle("Remove this caller")
	b.Follow("Yes, remove it")
	b.Lacks("Failing")
}

func TestAFirstEndpointGetsOnlyTheBacklogThatAnAdminReleases(t *testing.T) {
	t.Parallel()
	s, shop := serve(t), newEndpoint(t, 204)
	b := s.firstAdmin()
	byHand := s.decided(s.open(duplicate("by-hand")...), "compensate", object{"keep": "first-by-hand"})
	ticked, rest := s.decided(s.open(conflict("ticked")...), "reissue"), s.decided(s.open(conflict("rest")...), "reissue")

	saved := decode[struct {
		Held   int
		Notice string
	}](s.admin(200, "PUT /callers/shop", object{"webhook_url": shop.url}))
	equal(t, "held", saved.Held, 3)
	equal(t, "the notice names the route", strings.Contains(saved.Notice, "POST /api/v1/callers/shop/release"), true)
	equal(t, "backlog", len(decode[struct{ Decisions []decision }](s.admin(200, "GET /callers/shop/backlog", nil)).Decisions), 3)
	s.admin(204, "POST /decisions/"+byHand.ID+"/send", nil)
	later := s.decided(s.open(conflict("later")...), "reissue")
	s.awaitInstruction(later.CaseID, "delivered")
	equal(t, "posts before the release", len(shop.received()), 1)

	b.Visit("/settings/callers?name=shop")
	inspect(b, "backlog")
	b.Toggle("customer-of-by-hand")
	b.Follow("Mark the ticked ones as handed over")
	b.Toggle("customer-of-ticked")
	b.Follow("Send the ticked ones")
	s.awaitInstruction(ticked.CaseID, "delivered")
	equal(t, "released", decode[struct{ Released int }](s.admin(200, "POST /callers/shop/release", nil)).Released, 1)
	s.awaitInstruction(rest.CaseID, "delivered")

	var posted []string
	for _, post := range shop.received() {
		posted = append(posted, post.header.Get("webhook-id"))
	}
	equal(t, "posts", fmt.Sprint(posted), fmt.Sprint([]string{later.ID, ticked.ID, rest.ID}))
}

// exportedRows reads a CSV export as one map for each row.
func (s *server) exportedRows(query string) (rows []map[string]string) {
	s.t.Helper()
	table := must(csv.NewReader(strings.NewReader(string(s.admin(200, "GET /export?format=csv&"+query, nil).body))).ReadAll())
	for _, cells := range table[1:] {
		row := map[string]string{}
		for i, name := range table[0] {
			row[name] = cells[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestAnExportShowsTheFindingOnWhichADecisionWasMade(t *testing.T) {
	t.Parallel()
	s := serve(t, withConfig(t, "receivers: {sms: {retention: 24h}}"))
	c := s.open(unanswered("a"))
	s.decided(c, "retry")
	s.post(text("a", "shipped", 59*time.Minute, sent("first")), text("a", "shipped", time.Minute, sent("second")))
	s.settle()

	row := s.exportedRows("")[0]
	equal(t, "today", fmt.Sprintln(row["action"], row["kind"], row["recommended"]), "retry duplicate compensate\n")
	equal(t, "then", fmt.Sprintln(row["kind_when_decided"], row["cause_when_decided"], row["recommended_when_decided"]), "unconfirmed no_response retry\n")
	const basis = `"basis":{"kind":"unconfirmed","cause":"no_response","fate":"unknown","recommended":"retry"}`
	equal(t, "in JSON Lines", strings.Contains(string(s.admin(200, "GET /export?format=jsonl", nil).body), basis), true)
	bundle := s.bundle("")
	report := must(fs.ReadFile(must(zip.NewReader(bytes.NewReader(bundle), int64(len(bundle)))), "report.html"))
	equal(t, "in the report", strings.Contains(string(report), "Made on unconfirmed: no response; the advice was retry"), true)
}

func TestARejectionsReasonIsOnTheTimeline(t *testing.T) {
	t.Parallel()
	s := serve(t, withConfig(t, "receivers: {sms: {approval: [reissue]}}"))
	b, c := s.firstAdmin(), s.open(conflict("a")...)
	s.decided(c, "reissue")
	b.Visit("/cases/" + c.ID)
	b.Fill("Why not", "The order has arrived.")
	b.Follow("Reject")
	b.Shows("First admin rejected the proposal", "Why it was rejected: The order has arrived.")
}

func TestWhatWasToBeHandedOverGoesOutOnNoChannelUntilItIsReleased(t *testing.T) {
	t.Parallel()
	s, hook := serve(t), newEndpoint(t, 410)
	b, shop := s.firstAdmin(), s.newSource(object{"name": "shop", "caller": "shop"})
	reissue := func(order string) decision { return s.decided(s.open(conflict(order)...), "reissue") }
	release := func(d decision) { s.admin(200, "POST /callers/shop/release", object{"decisions": []string{d.ID}}) }
	stayAway := func() { s.sql(`UPDATE caller_fetches SET fetched_at = now() - interval '2 hours'`) }
	wantFetched := func(when string, want ...string) {
		t.Helper()
		var got []string
		waiting := s.expect(200, send("GET", s.url+"/ingest/shop/instructions", shop.Token, nil))
		for _, in := range decode[struct{ Instructions []instruction }](waiting).Instructions {
			got = append(got, in.Data.DecisionID)
			s.expect(204, send("POST", s.url+"/ingest/shop/instructions/"+in.Data.DecisionID+"/ack", shop.Token, nil))
		}
		equal(t, "fetched "+when, fmt.Sprint(got), fmt.Sprint(want))
	}

	early := reissue("early")
	wantFetched("at first")
	reachable := reissue("reachable")
	wantFetched("within the hour", reachable.ID)
	b.Visit("/cases/" + early.CaseID)
	b.Shows("Caller not told", "held until an admin releases it")
	inspect(b, "held-from-a-fetch")

	missed := reissue("missed")
	stayAway()
	wantFetched("after staying away")
	stayAway()
	release(early)
	b.Visit("/cases/" + early.CaseID)
	b.Shows("An admin released this", "first mark it as handed over")
	wantFetched("after a release, by a caller that seldom comes", early.ID)

	stayAway()
	s.tellShopAt(hook.url)
	turnedAway := reissue("turned-away")
	eventually(t, "the endpoint is gone", func() bool {
		return decode[struct{ Callers []struct{ Gone bool } }](s.admin(200, "GET /callers", nil)).Callers[0].Gone
	})
	meanwhile := reissue("meanwhile")
	hook.answerWith(204)
	saved := s.admin(200, "PUT /callers/shop", object{"webhook_url": hook.url})
	equal(t, "held after a 410", decode[struct{ Held int }](saved).Held, 3)
	later := reissue("later")
	s.awaitInstruction(later.CaseID, "delivered")
	wantFetched("beside an endpoint")
	release(meanwhile)
	s.awaitInstruction(meanwhile.CaseID, "delivered")

	var posted []string
	for _, post := range hook.received() {
		posted = append(posted, post.header.Get("webhook-id"))
	}
	equal(t, "posts", fmt.Sprint(posted), fmt.Sprint([]string{turnedAway.ID, later.ID, meanwhile.ID}))
	equal(t, "the one that was never released", s.show(missed.CaseID).Decisions[0].Instruction.Status, "waiting")
}
