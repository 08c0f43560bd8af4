package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/samekey/samekey/internal/testing/browsertest"
	. "github.com/samekey/samekey/internal/testing/servertest"
)

func TestACallerIsBeingToldOnlyIfItFetchesOrItsEndpointWorks(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	shop := s.NewSource(Object{"name": "shop", "caller": "shop"})
	first, second, third := s.Open(Conflict("a")...), s.Open(Conflict("b")...), s.Open(Conflict("c")...)

	b.Visit("/cases/" + first.ID + "/decide/reissue")
	b.Lacks("Samekey tells")
	decideInBrowser(b, first, "Issue a new event")
	b.Shows("Samekey has not told shop", "Not passed on to shop")
	b.Lacks("is being told")
	inspect(b, "caller-not-told")
	b.Visit("/queue?state=awaiting_caller")
	b.Shows("Not passed on to shop")
	b.Visit("/settings/callers")
	b.Shows("shop", "Not told")
	b.Follow("1 case")
	b.Press("j")
	b.PressToLoad(browsertest.Enter)
	b.Follow("Mark as handed over")
	b.Shows("Handed over by First admin")
	b.Lacks("Not passed on to shop")
	s.Refused("case_closed", s.As(AdminToken, "POST /decisions/"+s.Show(first.ID).Decisions[0].ID+"/send", nil))

	fetched := s.Expect(200, Send("GET", s.URL+"/ingest/shop/instructions", shop.Token, nil))
	Equal(t, "fetched after the hand-over", len(Decode[struct{ Instructions []Instruction }](fetched).Instructions), 0)
	decideInBrowser(b, second, "Issue a new event")
	b.Shows("shop is being told")

	s.SQL(`UPDATE caller_fetches SET fetched_at = now() - interval '2 hours'`)
	s.TellShopAt(NewEndpoint(t, 503).URL)
	s.Decided(third, "reissue")
	Eventually(t, "the endpoint is failing", func() bool {
		return b.Visit("/cases/"+third.ID) == 200 && strings.Contains(b.Text(), "Not passed on to shop")
	})
	b.Shows("Samekey cannot get through to shop", "first mark it as handed over")
	inspect(b, "endpoint-failing")
	b.Visit("/settings/callers?name=shop")
	b.Shows("Failing", "It answered 503.")
	b.Toggle("Remove this caller")
	b.Follow("Yes, remove it")
	b.Lacks("Failing")
}

func TestAFirstEndpointGetsOnlyTheBacklogThatAnAdminReleases(t *testing.T) {
	t.Parallel()
	s, shop := serve(t), NewEndpoint(t, 204)
	b := s.firstAdmin()
	byHand := s.Decided(s.Open(Duplicate("by-hand")...), "compensate", Object{"keep": "first-by-hand"})
	ticked, rest := s.Decided(s.Open(Conflict("ticked")...), "reissue"), s.Decided(s.Open(Conflict("rest")...), "reissue")

	saved := Decode[struct {
		Held   int
		Notice string
	}](s.Admin(200, "PUT /callers/shop", Object{"webhook_url": shop.URL}))
	Equal(t, "held", saved.Held, 3)
	Equal(t, "the notice names the route", strings.Contains(saved.Notice, "POST /api/v1/callers/shop/release"), true)
	Equal(t, "backlog", len(Decode[struct{ Decisions []Decision }](s.Admin(200, "GET /callers/shop/backlog", nil)).Decisions), 3)
	s.Admin(204, "POST /decisions/"+byHand.ID+"/send", nil)
	later := s.Decided(s.Open(Conflict("later")...), "reissue")
	s.AwaitInstruction(later.CaseID, "delivered")
	Equal(t, "posts before the release", len(shop.Received()), 1)

	b.Visit("/settings/callers?name=shop")
	inspect(b, "backlog")
	b.Toggle("customer-of-by-hand")
	b.Follow("Mark the ticked ones as handed over")
	b.Toggle("customer-of-ticked")
	b.Follow("Send the ticked ones")
	s.AwaitInstruction(ticked.CaseID, "delivered")
	Equal(t, "released", Decode[struct{ Released int }](s.Admin(200, "POST /callers/shop/release", nil)).Released, 1)
	s.AwaitInstruction(rest.CaseID, "delivered")

	var posted []string
	for _, post := range shop.Received() {
		posted = append(posted, post.Header.Get("webhook-id"))
	}
	Equal(t, "posts", fmt.Sprint(posted), fmt.Sprint([]string{later.ID, ticked.ID, rest.ID}))
}

func TestARejectionsReasonIsOnTheTimeline(t *testing.T) {
	t.Parallel()
	s := serve(t, withConfig(t, "receivers: {sms: {approval: [reissue]}}"))
	b, c := s.firstAdmin(), s.Open(Conflict("a")...)
	s.Decided(c, "reissue")
	b.Visit("/cases/" + c.ID)
	b.Fill("Why not", "The order has arrived.")
	b.Follow("Reject")
	b.Shows("First admin rejected the proposal", "Why it was rejected: The order has arrived.")
}

func TestWhatWasToBeHandedOverGoesOutOnNoChannelUntilItIsReleased(t *testing.T) {
	t.Parallel()
	s, hook := serve(t), NewEndpoint(t, 410)
	b, shop := s.firstAdmin(), s.NewSource(Object{"name": "shop", "caller": "shop"})
	reissue := func(order string) Decision { return s.Decided(s.Open(Conflict(order)...), "reissue") }
	release := func(d Decision) { s.Admin(200, "POST /callers/shop/release", Object{"decisions": []string{d.ID}}) }
	stayAway := func() { s.SQL(`UPDATE caller_fetches SET fetched_at = now() - interval '2 hours'`) }
	wantFetched := func(when string, want ...string) {
		t.Helper()
		var got []string
		waiting := s.Expect(200, Send("GET", s.URL+"/ingest/shop/instructions", shop.Token, nil))
		for _, in := range Decode[struct{ Instructions []Instruction }](waiting).Instructions {
			got = append(got, in.Data.DecisionID)
			s.Expect(204, Send("POST", s.URL+"/ingest/shop/instructions/"+in.Data.DecisionID+"/ack", shop.Token, nil))
		}
		Equal(t, "fetched "+when, fmt.Sprint(got), fmt.Sprint(want))
	}

	early := reissue("early")
	wantFetched("at first")
	reachable := reissue("reachable")
	wantFetched("within the hour", reachable.ID)
	b.Visit("/cases/" + early.CaseID)
	b.Shows("Not passed on to shop", "held until an admin releases it")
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
	s.TellShopAt(hook.URL)
	turnedAway := reissue("turned-away")
	Eventually(t, "the endpoint is gone", func() bool {
		return Decode[struct{ Callers []struct{ Gone bool } }](s.Admin(200, "GET /callers", nil)).Callers[0].Gone
	})
	meanwhile := reissue("meanwhile")
	hook.AnswerWith(204)
	saved := s.Admin(200, "PUT /callers/shop", Object{"webhook_url": hook.URL})
	Equal(t, "held after a 410", Decode[struct{ Held int }](saved).Held, 3)
	later := reissue("later")
	s.AwaitInstruction(later.CaseID, "delivered")
	wantFetched("beside an endpoint")
	release(meanwhile)
	s.AwaitInstruction(meanwhile.CaseID, "delivered")

	var posted []string
	for _, post := range hook.Received() {
		posted = append(posted, post.Header.Get("webhook-id"))
	}
	Equal(t, "posts", fmt.Sprint(posted), fmt.Sprint([]string{turnedAway.ID, later.ID, meanwhile.ID}))
	Equal(t, "the one that was never released", s.Show(missed.CaseID).Decisions[0].Instruction.Status, "waiting")
}
