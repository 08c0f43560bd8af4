package bulk_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/views/page"
)

type exception struct {
	CaseID                string `json:"case_id"`
	Code, Detail, Subject string
}

type standing struct {
	ID, State               string
	Decided                 int
	WillDecide              int `json:"will_decide"`
	Skipped, Unacknowledged []exception
}

// A run is a bulk decision that is made with the admin's token, unless it is given another.
type run struct {
	*Server

	path, token string
}

func draft(s *Server, state string) run {
	id := Decode[Bulk](s.Admin(201, "POST /bulk", Object{"filter": Object{"state": state}})).ID
	return run{s, "/bulk/" + id, AdminToken}
}

func (r run) read(query string) standing {
	return Decode[standing](r.Expect(200, r.As(r.token, "GET "+r.path+query, nil)))
}

func (r run) preview(action string) standing { return r.read("?action=" + action) }

func (r run) start(action string) {
	r.Expect(200,
		r.As(r.token, "POST "+r.path+"/start", Object{"action": action, "reason": "One bug.", "per_minute": 6000}))
}

func (r run) finish(action string) (done standing) {
	r.start(action)
	Eventually(r.T, "the run is done", func() bool {
		Drain(r.T, AppOf(r.Server).Background.Bulk.RunBulk)
		done = r.read("")
		return done.State == "done"
	})
	return done
}

// refusedTwice opens eight cases on five requests: three of them were refused under two keys each.
func refusedTwice(s *Server) {
	for _, order := range []string{"a", "b", "c", "d", "e"} {
		s.Post(Conflict(order)...)
	}
	for _, order := range []string{"a", "b", "c"} {
		other := "other-" + order
		s.Post(Text(other, "shipped", time.Hour, Sent("msg-"+other)),
			With(RefusedDelay(order, 40*time.Minute), Under(other)))
	}
	s.Settle()
	Equal(s.T, "cases", len(s.Cases("state=open")), 8)
}

func leftOut(lists ...[]exception) map[string]string {
	codes := map[string]string{}
	for _, list := range lists {
		for _, e := range list {
			codes[e.CaseID] = e.Code
		}
	}
	return codes
}

func TestAPreviewReckonsWithTheRunsOwnDecisions(t *testing.T) {
	t.Parallel()
	for action, config := range map[string]string{"reissue": "{}", "approve": "receivers: {sms: {approval: [reissue]}}"} {
		s := StartWith(t, config)
		refusedTwice(s)
		r := draft(s, "open")
		if action == "approve" {
			Equal(t, "proposals promised", r.preview("reissue").WillDecide, 8)
			Equal(t, "proposals", r.finish("reissue").Decided, 8)
			r = draft(s, "awaiting_approval")
			r.token, _ = s.Colleague("Olga", "operator")
		}
		preview, done := r.preview(action), r.finish(action)
		Equal(t, action+": promised and decided", fmt.Sprint(preview.WillDecide, done.Decided), "5 5")
		Equal(t, action+": left out", fmt.Sprint(leftOut(preview.Skipped, preview.Unacknowledged)),
			fmt.Sprint(leftOut(done.Skipped)))
	}
}

func TestHandingOverTakesEachStandingDecisionOnce(t *testing.T) {
	t.Parallel()
	s := Start(t)
	sent := s.Open(Conflict("a")...)
	s.Post(append(Conflict("b"), Conflict("c")...)...)
	s.Settle()
	r := draft(s, "open")
	r.finish("reissue")
	s.Skip(2 * time.Hour) // by when they are back in the queue, as overdue
	s.Post(Text("a", "delayed", time.Minute, Under("by-hand"), Sent("msg-by-hand")))

	type decision struct {
		ID, Key     string
		Instruction struct {
			DeliveredAt time.Time `json:"delivered_at"`
		}
	}
	taken := Decode[struct{ Decisions []decision }](s.Admin(200, "POST "+r.path+"/handed-over", nil)).Decisions
	Equal(t, "taken", len(taken), 2)
	for _, d := range taken {
		Equal(t, "has a key, and is not for what was sent meanwhile", d.Key != "" &&
			d.ID != s.Show(sent.ID).Decisions[0].ID, true)
	}
	list := page.HandOverURL(r.read("").ID, taken[0].Instruction.DeliveredAt)
	shown := string(s.Expect(200, s.Visit(s.Visitor("operator"), "GET", list)).Body)
	Equal(t, "on the list", strings.Count(shown, "; new key "), 2)
	s.Refused("invalid", s.As(AdminToken, "POST "+r.path+"/handed-over", nil))
	s.Check()
}

func TestHandingOverLeavesOutWhatATryMayHaveDelivered(t *testing.T) {
	t.Parallel()
	s, hook := Start(t), NewEndpoint(t, 504)
	deliver := func() { Equal(t, "delivery", AppOf(s).Background.Outbox.DeliverTo(t.Context(), "shop"), nil) }
	s.TellShopAt(hook.URL)
	doubtful, refused := s.Open(Conflict("a")...), s.Open(Conflict("b")...)
	r := draft(s, "open")
	r.finish("reissue")
	onlyDue := func(c Case) {
		s.SQL(`UPDATE instructions SET next_try_at = now() + CASE id WHEN '` + s.Show(c.ID).Decisions[0].ID +
			`' THEN interval '-1 hour' ELSE interval '1 hour' END`)
	}
	onlyDue(doubtful)
	deliver()
	hook.AnswerWith(401)
	onlyDue(refused)
	deliver()

	shown := string(s.Expect(200, s.Visit(s.Visitor("operator"), "GET", r.path)).Body)
	Equal(t, "the button names one", strings.Contains(shown, "Hand over 1 decision<"), true)
	taken := Decode[struct{ Decisions []struct{ ID string } }](s.Admin(200, "POST "+r.path+"/handed-over", nil)).Decisions
	Equal(t, "taken", fmt.Sprint(taken), "[{"+s.Show(refused.ID).Decisions[0].ID+"}]")
}
