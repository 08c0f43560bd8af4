package api_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/samekey/samekey/internal/testing/servertest"
)

func preview(s *Server, yaml string) Preview {
	s.T.Helper()
	return Decode[Preview](s.Admin(200, "POST /configuration/preview", Object{"yaml": yaml}))
}

// holdsTo checks a preview against what then happens to the queue.
func holdsTo(s *Server, p Preview, save func()) {
	s.T.Helper()
	open := map[string]bool{}
	for _, c := range s.Cases("state=open") {
		open[c.ID] = true
	}
	save()
	s.Settle()
	opened, cleared := 0, 0
	for _, c := range s.Cases("") {
		if c.State == "open" && !open[c.ID] {
			opened++
		} else if c.State != "open" && open[c.ID] {
			cleared++
		}
	}
	Equal(s.T, "opened and cleared", fmt.Sprint(opened, cleared, true), fmt.Sprint(p.Cases.Opens, p.Cases.Clears, p.Cases.Whole))
}

func TestADecisionFollowsWhatAnotherServerHasJustSaved(t *testing.T) {
	t.Parallel()
	s := Start(t)
	other, c := s.Twin(), s.Open(Conflict("a")...)
	other.Configure("receivers: {sms: {approval: [reissue]}}")
	Equal(t, "the key before approval", s.Decided(c, "reissue").Key, "")
}

func TestAPreviewSaysWhatSavingThenDoesOnEveryServer(t *testing.T) {
	t.Parallel()
	s := Start(t)
	other := s.Twin()
	for _, order := range []string{"1", "2", "3"} {
		s.Post(UnnamedTwins(order)...)
	}
	s.Post(Unanswered("silent"))
	s.Settle()

	// No stored link joins the twins.
	p := preview(s, EventFromOrder)
	Equal(t, "opens", p.Cases.Opens, 3)
	Equal(t, "cases before saving", len(s.Cases("")), 1)
	holdsTo(s, p, func() { other.Configure(EventFromOrder) })
	other.Post(UnnamedTwins("later")...)
	s.Settle()
	s.Decided(s.Cases("kind=duplicate")[0], "dismiss")

	// A decided case stays decided.
	p = preview(s, "grace: 20m\n")
	Equal(t, "clears", p.Cases.Clears, 3)
	holdsTo(s, p, func() { s.Configure("grace: 20m\n") })
	p = preview(s, EventFromOrder)
	Equal(t, "comes back", p.Cases.Opens, 3)
	holdsTo(s, p, func() { s.Configure(EventFromOrder) })

	entries := Decode[struct{ Entries []Object }](s.Admin(200, "GET /audit?action=configuration_changed", nil)).Entries
	Equal(t, "audit entries", len(entries), 3)
	s.Check()
}

func TestAMistakeOrAnOldVersionChangesNothing(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Configure(EventFromOrder)
	mistake := s.Admin(422, "PUT /configuration", Object{"version": 2, "yaml": EventFromOrder + "    retenshun: 1h\n"})
	Equal(t, "line", Decode[struct{ Line int }](mistake).Line, 4)
	s.Refused("stale_configuration", s.As(AdminToken, "PUT /configuration", Object{"version": 1, "yaml": "grace: 1m"}))
	s.Admin(422, "PUT /configuration", Object{"version": 2})
	s.Admin(422, "PUT /configuration", Object{"yaml": ""})
	// The repeat of a request whose answer was lost.
	s.Admin(200, "PUT /configuration", Object{"version": 1, "yaml": EventFromOrder})
	Equal(t, "in force", s.Configuration(), Configuration{Version: 2, YAML: EventFromOrder})
}

func TestAPreviewOfALargeLedgerSaysWhatItIsOf(t *testing.T) {
	t.Parallel()
	s := Start(t)
	for i := range 60 {
		order := fmt.Sprint(i)
		s.Post(Text(order, "shipped", time.Duration(100+i)*time.Hour, Sent(order), Object{"material": Object{"scan": strings.Repeat("x", 900_000) + order}}))
	}
	s.Post(UnnamedTwins("1")...)
	effect := preview(s, EventFromOrder).Cases
	if effect.Whole || effect.Opens != 1 || effect.Records >= 62 || time.Since(effect.Since) < 100*time.Hour {
		t.Errorf("got %+v", effect)
	}
}

func TestAPreviewWarnsOfANewReceiverThatNothingNames(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Post(Unanswered("a"))
	const yaml = "receivers: {strpe: {approval: [compensate]}, stripe: {approval: [retry]}, SMS: {approval: [retry]}}"
	Equal(t, "warnings", strings.Join(preview(s, yaml).Warnings, "|"),
		"The receiver strpe is not built in, and no record or connection of it was found. Check its spelling.")
	s.Configure(yaml)
	Equal(t, "warnings once it is in force", len(preview(s, yaml+"\ngrace: 20m").Warnings), 0)
}
