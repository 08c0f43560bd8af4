package e2e

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"
	"time"
)

type configuration struct {
	Version int
	YAML    string
}

type preview struct {
	Version    int
	Difference string
	Warnings   []string
	Cases      struct {
		Opens, Clears, Changes, Records int
		Whole                           bool
		Since                           time.Time
	}
}

func (s *server) configuration() configuration {
	s.t.Helper()
	return decode[configuration](s.admin(200, "GET /configuration", nil))
}

func (s *server) preview(yaml string) preview {
	s.t.Helper()
	return decode[preview](s.admin(200, "POST /configuration/preview", object{"yaml": yaml}))
}

func (s *server) configure(yaml string) {
	s.t.Helper()
	s.admin(200, "PUT /configuration", object{"yaml": yaml, "version": s.configuration().Version})
}

// holdsTo checks a preview against what then happens to the queue.
func (s *server) holdsTo(p preview, save func()) {
	s.t.Helper()
	open := map[string]bool{}
	for _, c := range s.cases("state=open") {
		open[c.ID] = true
	}
	save()
	s.settle()
	opened, cleared := 0, 0
	for _, c := range s.cases("") {
		if c.State == "open" && !open[c.ID] {
			opened++
		} else if c.State != "open" && open[c.ID] {
			cleared++
		}
	}
	equal(s.t, "opened and cleared", fmt.Sprint(opened, cleared, true), fmt.Sprint(p.Cases.Opens, p.Cases.Clears, p.Cases.Whole))
}

// unnamedTwins are two sends of an order that only its content names.
func unnamedTwins(order string) []object {
	send := object{"receiver": "sms", "operation": "POST /messages", "material": object{"order": order}}
	return []object{
		with(send, sent("first-"+order), under("a-"+order), object{"time": ago(50 * time.Hour)}),
		with(send, sent("second-"+order), under("b-"+order), object{"time": ago(time.Hour)}),
	}
}

const eventFromOrder = "receivers:\n  sms:\n    event_id_from: /order\n"

func TestADecisionFollowsWhatAnotherServerHasJustSaved(t *testing.T) {
	t.Parallel()
	s := serve(t)
	other, c := s.twin(), s.open(conflict("a")...)
	other.configure("receivers: {sms: {approval: [reissue]}}")
	equal(t, "the key before approval", s.decided(c, "reissue").Key, "")
}

func TestAPreviewSaysWhatSavingThenDoesOnEveryServer(t *testing.T) {
	t.Parallel()
	s := serve(t)
	other := s.twin()
	for _, order := range []string{"1", "2", "3"} {
		s.post(unnamedTwins(order)...)
	}
	s.post(unanswered("silent"))
	s.settle()

	// No stored link joins the twins.
	p := s.preview(eventFromOrder)
	equal(t, "opens", p.Cases.Opens, 3)
	equal(t, "cases before saving", len(s.cases("")), 1)
	s.holdsTo(p, func() { other.configure(eventFromOrder) })
	other.post(unnamedTwins("later")...)
	s.settle()
	s.decided(s.cases("kind=duplicate")[0], "dismiss")

	// A decided case stays decided.
	p = s.preview("grace: 20m\n")
	equal(t, "clears", p.Cases.Clears, 3)
	s.holdsTo(p, func() { s.configure("grace: 20m\n") })
	p = s.preview(eventFromOrder)
	equal(t, "comes back", p.Cases.Opens, 3)
	s.holdsTo(p, func() { s.configure(eventFromOrder) })

	entries := decode[struct{ Entries []object }](s.admin(200, "GET /audit?action=configuration_changed", nil)).Entries
	equal(t, "audit entries", len(entries), 3)
	s.command(0, "check")
}

func TestAMistakeOrAnOldVersionChangesNothing(t *testing.T) {
	t.Parallel()
	s := serve(t)
	s.configure(eventFromOrder)
	mistake := s.admin(422, "PUT /configuration", object{"version": 2, "yaml": eventFromOrder + "    retenshun: 1h\n"})
	equal(t, "line", decode[struct{ Line int }](mistake).Line, 4)
	s.refused("stale_configuration", s.as(adminToken, "PUT /configuration", object{"version": 1, "yaml": "grace: 1m"}))
	s.admin(422, "PUT /configuration", object{"version": 2})
	s.admin(422, "PUT /configuration", object{"yaml": ""})
	// The repeat of a request whose answer was lost.
	s.admin(200, "PUT /configuration", object{"version": 1, "yaml": eventFromOrder})
	equal(t, "in force", s.configuration(), configuration{2, eventFromOrder})
}

func TestAFileNeverUndoesEditsUnlessToldTo(t *testing.T) {
	t.Parallel()
	const original, edited = "grace: 20m\n", "grace: 20m\n" + eventFromOrder
	s := serve(t)
	s.restart(withConfig(t, original))
	s.configure(edited)
	s.restart(withConfig(t, original))
	equal(t, "with the same file", s.configuration().YAML, edited)

	refusal := s.command(2, "serve", "--listen", freeAddress(), withConfig(t, "grace: 30m\n"))
	for _, want := range []string{"-    event_id_from: /order", "+grace: 30m", "--replace-edits"} {
		if !strings.Contains(refusal, want) {
			t.Errorf("the refusal lacks %q:\n%s", want, refusal)
		}
	}
	equal(t, "after the refusal", s.configuration().YAML, edited)

	caughtUp := "grace: 30m\n" + eventFromOrder
	s.restart(withConfig(t, caughtUp))
	equal(t, "with a file that has the edits", s.configuration().YAML, caughtUp)
	s.configure(edited)
	s.restart(withConfig(t, caughtUp), "--replace-edits")
	equal(t, "when told to", s.configuration().YAML, caughtUp)
}

func TestASaveWaitsForNoClaimAndMissesNoneOfItsRecords(t *testing.T) {
	t.Parallel()
	s := serve(t)
	db := must(sql.Open("postgres", s.database))
	defer db.Close()
	// A claim stops where it first looks for what was set aside.
	blocker := must(db.Begin())
	must(blocker.Exec(`LOCK set_aside`))
	s.post(unnamedTwins("1")...)
	eventually(t, "a claim is stuck", func() (stuck bool) {
		_ = db.QueryRow(`SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND relation = 'set_aside'::regclass)`).Scan(&stuck)
		return stuck
	})
	s.configure(eventFromOrder)
	_ = blocker.Rollback()
	s.settle()
	equal(t, "duplicates", len(s.cases("kind=duplicate")), 1)
}

func TestAnotherServerFinishesQueueingForANewConfiguration(t *testing.T) {
	t.Parallel()
	s := serve(t)
	s.post(unnamedTwins("1")...)
	s.settle()
	s.kill()
	db := must(sql.Open("postgres", s.database))
	defer db.Close()
	// What a server leaves if it dies right after the save.
	must(db.Exec(`INSERT INTO configurations (version, yaml, rejudge_from, rejudge_receivers) VALUES (2, $1, -9223372036854775808, '{sms}')`, eventFromOrder))
	s.start("--judges=0")
	equal(t, "pending", decode[status](s.admin(200, "GET /status", nil)).Pending, 1)
	s.twin().settle()
	equal(t, "duplicates", len(s.cases("kind=duplicate")), 1)
}

func TestAPreviewOfALargeLedgerSaysWhatItIsOf(t *testing.T) {
	t.Parallel()
	s := serve(t, "--judges=0")
	for i := range 60 {
		order := fmt.Sprint(i)
		s.post(text(order, "shipped", time.Duration(100+i)*time.Hour, sent(order), object{"material": object{"scan": strings.Repeat("x", 900_000) + order}}))
	}
	s.post(unnamedTwins("1")...)
	effect := s.preview(eventFromOrder).Cases
	if effect.Whole || effect.Opens != 1 || effect.Records >= 62 || time.Since(effect.Since) < 100*time.Hour {
		t.Errorf("got %+v", effect)
	}
}

func TestTheConfigurationIsEditedInABrowser(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin().WithoutScript()
	s.post(unnamedTwins("1")...)
	s.settle()
	b.Visit("/settings/configuration")
	b.Fill("Settings, in YAML", eventFromOrder+"    retenshun: 1h\n")
	equal(t, "a mistake", b.Follow("Preview"), 422)
	b.Shows(`line 4: unknown setting "retenshun"`, "retenshun: 1h")

	b.Fill("Settings, in YAML", eventFromOrder)
	b.Follow("Preview")
	b.Shows("Opens 1 case", "Clears 0 cases")
	b.Lacks("to honour keys")
	b.Fill("Settings, in YAML", eventFromOrder+"keep_records: 4d\n")
	equal(t, "what was not previewed", b.Follow("Save as version 2"), 422)
	b.Shows("removed for good")

	s.configure("# Theirs\n")
	equal(t, "after a colleague's change", b.Follow("Save as version 2"), 409)
	b.Shows("# Theirs")
	b.Follow("Save as version 3")
	b.Shows("Version 3 of the configuration is in force", "First admin")
	s.settle()
	equal(t, "open", len(s.cases("state=open")), 1)

	b.Follow("Go back to 2…")
	b.Shows("Clears 1 case")
	b.Follow("Save as version 4")
	equal(t, "in force", s.configuration(), configuration{4, "# Theirs\n"})
}
