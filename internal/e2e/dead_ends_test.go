package e2e

import (
	"strings"
	"testing"
	"time"

	. "github.com/samekey/samekey/internal/testing/servertest"
)

func TestARunNamesEveryExceptionAndHandsItsDecisionsOver(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	s.conflicts("old", 103, 30*time.Hour)
	draft := func() string {
		return Decode[Bulk](s.Admin(201, "POST /bulk", Object{"filter": Object{"state": "open"}})).ID
	}
	named := func() int { return strings.Count(b.Text(), "customer-of-old-") }

	inVain := draft()
	b.Visit("/bulk/" + inVain + "?action=reissue")
	b.Shows("0 of 103 cases", "no case would be decided")
	b.Lacks("Start on")
	inspect(b, "bulk-none")
	b.Follow("Count again")
	b.Shows("Nothing is decided yet")
	b.Toggle("103 cases: a risk is not ticked")
	b.Follow("Show all 103")
	b.Shows("0 of 103 cases")
	Equal(t, "named in the preview", named() >= 103, true)
	s.Admin(200, "POST /bulk/"+inVain+"/start", Object{"action": "reissue", "reason": "One bug.", "per_minute": 6000})
	s.awaitBulk(inVain)
	b.Visit("/bulk/" + inVain)
	b.Shows("Nothing was decided · 0 decided, 103 skipped")
	b.Toggle("103 cases: a risk is not ticked")
	b.Follow("Show all 103")
	b.Shows("customer-of-old-0:", "customer-of-old-102:", "customer-of-old-99:")
	b.Lacks("Unnamed", "Show all")
	Equal(t, "named in the run", named() >= 103, true)

	s.conflicts("fresh", 3, time.Hour)
	run := draft()
	s.Admin(200, "POST /bulk/"+run+"/start", Object{"action": "reissue", "reason": "One bug.", "per_minute": 6000})
	s.awaitBulk(run)
	b.Visit("/settings/callers?name=shop")
	b.Follow("Send the ticked ones")
	b.Shows("Nothing was released")
	b.Lacks("Released 0")
	b.Follow("Mark the ticked ones as handed over")
	b.Shows("Nothing was marked")

	b.Visit("/bulk/" + run)
	inspect(b, "bulk-untold")
	b.Follow("Hand over 3 decisions")
	first := s.Show(s.Cases("key=fresh-0")[0].ID)
	b.Shows("For the team that runs shop: 3 decisions", "customer customer-of-fresh-0",
		"new key "+first.Decisions[0].Key)
	s.Post(Obeyed("fresh-0", first.Decisions[0]))
	s.AwaitState(first.ID, "resolved")
	b.Follow("Back to the bulk decision")
	b.Lacks("Hand over 3")
	b.Follow("3 decisions, by First admin")
	b.Shows("shop: 2 decisions", "Left out: 1 decision")
	b.Lacks(first.Decisions[0].Key)
	inspect(b, "bulk-hand-over")
}

func TestAMistakenFindingAndAnOldInvitationAreNoDeadEnds(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	clearByFinding := func(order string) Case {
		c := s.Open(Unanswered(order),
			Text(order, "shipped", 59*time.Minute, Under(order+"-again"), Sent("second-"+order)))
		b.Visit("/cases/" + c.ID + "/verify")
		b.Toggle("It is not there")
		b.Follow("Record it")
		Equal(t, "after the finding", s.Show(c.ID).State, "cleared")
		b.Shows("Looked up by hand", "It is not at sms")
		b.Toggle("This finding is mistaken")
		return c
	}

	c := clearByFinding("a")
	inspect(b, "finding-mistaken")
	b.Follow("correct the finding")
	b.Toggle("It is there")
	b.Fill("Its id at the receiver", "first-a")
	b.Follow("Record it")
	b.Toggle("I am sure")
	b.Follow("Record it")
	b.Shows("It is at sms, as first-a")
	Equal(t, "once corrected", s.Show(c.ID).State+" "+s.Show(c.ID).Kind, "open duplicate")

	c = clearByFinding("b")
	b.Fill("Or say why it should not count", "I looked in the wrong account.")
	b.Follow("Withdraw the finding")
	b.Shows("The finding no longer counts", "I looked in the wrong account.")
	b.Lacks("Looked up by hand")
	Equal(t, "once withdrawn", s.Show(c.ID).State+" "+s.Show(c.ID).Kind, "open "+c.Kind)

	s.Admin(201, "POST /people", Object{"name": "Ben", "email": "ben@example.com", "role": "operator"})
	b.Visit("/settings/people")
	b.Shows("Invited")
	s.SQL(`UPDATE sign_in_links SET expires_at = now() - interval '1 second'`)
	b.Reload()
	b.Shows("Invitation expired")
	b.Lacks("Invited")
	inspect(b, "people-expired")
	b.Follow("Ben")
	b.Shows("Their invitation no longer works")
	inspect(b, "member-expired")
	b.Follow("Make a new link")
	b.Visit("/settings/people")
	b.Shows("Invited")
}
