package privacy_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/erasure"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

type record = reconcile.Record

// reportOld stores and judges records: by default at "sms", and a minute apart from an hour ago.
func (m *team) reportOld(records ...record) {
	m.T.Helper()
	for i := range records {
		r := &records[i]
		if r.Time.IsZero() {
			r.Time = m.Now().Add(time.Duration(i-60) * time.Minute)
		}
		if r.Receiver == "" {
			r.Receiver = "sms"
		}
		ingest.Seal(r)
	}
	_, err := m.Intake.Receive(m.T.Context(), slices.Clone(records), slices.Repeat([]int32{store.SourceImport}, len(records)))
	m.OK(err)
	m.OK(m.Background.Judging.CatchUp(m.T.Context()))
}

func (m *team) erase(subject string) erasure.Receipt {
	m.T.Helper()
	receipt, err := m.Eraser.Erase(m.T.Context(), auth.AdminToken, subject, true)
	m.OK(err)
	m.wantChecked("")
	return receipt
}

func (m *team) everyCase() []cases.Case {
	m.T.Helper()
	list, _, err := m.Desk.Cases(m.T.Context(), auth.AdminToken, cases.Filter{}, "", 100)
	m.OK(err)
	return list
}

func (m *team) standings() (all []string) {
	for _, c := range m.everyCase() {
		all = append(all, fmt.Sprintln(c.ID, c.State, c.Kind, c.Cause, c.Recommended, c.Fate, len(c.Live())))
	}
	slices.Sort(all)
	return all
}

// tablesWith lists the tables that have a text in any column.
func (m *team) tablesWith(text string) (found []string) {
	m.T.Helper()
	db := m.Connect()
	var tables string
	const everyTable = `SELECT string_agg(tablename, ' ') FROM pg_tables WHERE schemaname = current_schema()`
	m.OK(db.QueryRow(everyTable).Scan(&tables))
	for table := range strings.FieldsSeq(tables) {
		const holding = `SELECT count(*) FROM %s AS r WHERE strpos(r::text, '%s') + strpos(r::text, '%[2]x') > 0`
		if m.Count(db, fmt.Sprintf(holding, table, text)) > 0 {
			found = append(found, table)
		}
	}
	return found
}

func (m *team) wantGone(texts ...string) {
	m.T.Helper()
	for _, text := range texts {
		if tables := m.tablesWith(text); len(tables) > 0 {
			m.T.Errorf("%q stays in %v", text, tables)
		}
	}
}

func (m *team) wantKept(text, table string) {
	m.T.Helper()
	if !slices.Contains(m.tablesWith(text), table) {
		m.T.Errorf("%q is gone from %s", text, table)
	}
}

func (m *team) decideOn(c cases.Case, action cases.Action, keep string) error {
	detail, err := m.Desk.Case(m.T.Context(), auth.AdminToken, c.ID)
	m.OK(err)
	choice := cases.Choice{Action: action, Reason: "Looked into it.", CaseVersion: detail.Version, Keep: keep}
	for _, option := range detail.Options {
		if option.Action == action {
			choice.Acknowledge = option.Risks
		}
	}
	_, err = m.Desk.Decide(m.T.Context(), auth.AdminToken, c.ID, cases.NewID(), choice)
	return err
}

// bothSides is a payment whose caller knows the customer by an email address, and whose receiver by its own id.
func bothSides(key string) []record {
	r := record{
		Receiver: "stripe", Operation: "POST /v1/payment_intents", Key: key, Status: 200,
		ResultID: fmt.Sprint("pi_", len(key)),
		Material: reconcile.Body("amount=7700&currency=eur&customer=cus_Wim123&name=Quillfeather&for=" + key),
	}
	caller, receiver := r, r
	caller.Subject, caller.EventID, receiver.Side = "wim@example.com", key, reconcile.SideReceiver
	event := record{
		Receiver: "stripe", Side: reconcile.SideReceiver, Subject: "cus_Wim123", ResultID: r.ResultID,
		Amount: "77.00", Currency: "EUR", Description: "For Quillfeather", Livemode: new(true),
	}
	return []record{caller, receiver, event}
}

func TestEitherOfACustomersIDsErasesBothSides(t *testing.T) {
	t.Parallel()
	for asked, other := range map[string]string{"wim@example.com": "cus_Wim123", "cus_Wim123": "wim@example.com"} {
		m := newTeam(t)
		m.reportOld(slices.Concat(bothSides("a"), bothSides("only at the receiver")[1:], bothSides("unreported")[:1])...)
		before := m.standings()
		preview, err := m.Eraser.Erase(t.Context(), auth.AdminToken, asked, false)
		m.OK(err)
		receipt := m.erase(asked)
		if !slices.Equal(preview.Names, []string{other}) || receipt.Names != nil || receipt.Records != 6 {
			t.Errorf("the preview is %+v, and the receipt %+v", preview, receipt)
		}
		m.reportOld(bothSides("unreported")[1:]...)
		m.wantGone("Quillfeather", asked, other)
		if after := m.standings(); len(before)+len(after) > 0 {
			t.Errorf("the cases were %q, and are %q", before, after)
		}
	}
}

func TestARequestThatIsFirstReportedAfterTheErasureGoesWhole(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.reportOld(record{Key: "first", Subject: "wim@example.com", Status: 201})
	m.erase("wim@example.com")
	later := record{Time: m.Now().Add(time.Second), Key: "new", Subject: "cus_Wim123", Material: `{"a":"Anew"}`}
	late := bothSides("wim@example.com:1")
	m.reportOld(late[1], late[2], later)
	m.reportOld(late[0])
	m.OK(m.Eraser.FinishErasures(t.Context()))
	m.wantChecked("")
	m.wantGone("Quillfeather", "wim@example.com")
	m.wantKept("Anew", "records")
	for _, c := range m.everyCase() {
		if !c.State.Closed() {
			t.Errorf("a %s is open", c.Kind)
		}
	}
}

func TestEverySpellingOfAPhoneNumberGoes(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.reportOld(
		record{Key: "a", Subject: "+14155550100", Material: `{"a":"Theirs"}`, Status: 202},
		record{Key: "b", Subject: "(415) 555-0100", Material: `{"b":"Theirs"}`, Status: 202},
		record{Key: "c", Material: "{\"to\":\"415\u00a0555\u00a00100\",\"c\":\"Theirs\"}", Status: 202},
		record{Key: "d", Subject: "+44 415 555 0100", Material: `{"d":"Others"}`},
	)
	m.OK(m.Desk.AddNote(t.Context(), auth.AdminToken, m.everyCase()[0].ID, "Not 415.555.0100 but +44 415 555 0100."))
	_, err := m.Eraser.Erase(t.Context(), auth.AdminToken, "415 555 0100", true)
	m.Want("a number of either of two countries", err, "invalid")
	m.wantKept("Theirs", "records")

	m.erase("+1 415-555-0100")
	m.reportOld(record{Key: "e", Subject: "001 415 555 0100", Material: `{"e":"Theirs"}`, Status: 202})
	m.wantGone("Theirs", "4155550100", "555-0100")
	m.wantKept("Others", "records")
	m.wantKept("Not [erased] but +44 415 555 0100.", "case_events")
}

// twice is a duplicate whose results have no ids, and so go by their keys.
func twice(subject, prefix string) []record {
	r := record{Caller: "shop", Subject: subject, EventID: prefix + "-welcome", Material: `{"n":1}`, Status: 201}
	first, second := r, r
	first.Key, second.Key = prefix+"-1", prefix+"-2"
	return []record{first, second}
}

func TestTheirIDGoesFromKeysAndEventIDs(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	records := twice("cust-42", "cust-42-a")
	m.reportOld(records...)
	m.OK(m.decideOn(m.everyCase()[0], cases.Handled, ""))
	// Another customer was refused under a key that does not hold the id, in favour of an event that does.
	m.reportOld(
		record{
			Key: "shared", Subject: "cust-42", EventID: "cust-42-b", Material: `{"n":2}`, Status: 201, ResultID: "m",
		},
		record{
			Key: "shared", Subject: "cust-55", EventID: "e",
			Material: `{"n":3}`, Type: reconcile.TypeConflict, Caller: "shop",
		},
		record{Key: "lost-cust-42", Subject: "cust-42", EventID: "f", Material: `{"n":4}`, Caller: "shop"},
	)
	ofKind := func(kind reconcile.Kind) cases.Case {
		list := m.everyCase()
		return list[slices.IndexFunc(list, func(c cases.Case) bool { return c.Kind == kind })]
	}
	m.OK(m.Desk.AddNote(t.Context(), auth.AdminToken, ofKind(reconcile.KindConflict).ID, "Like cust-42-a-1."))
	m.OK(m.decideOn(ofKind(reconcile.KindConflict), cases.Reissue, ""))
	before := m.standings()

	if receipt := m.erase("cust-42"); len(receipt.Kept) > 0 {
		t.Errorf("kept: %+v", receipt.Kept)
	}
	m.reportOld(records...)
	m.wantGone("cust-42")
	if stored := m.Count(m.Connect(), `SELECT count(*) FROM records`); stored != 5 {
		t.Errorf("there are %d records after two arrived again", stored)
	}
	if after := m.standings(); !slices.Equal(after, before) {
		t.Errorf("the cases were %q, and are %q", before, after)
	}

	lost := ofKind(reconcile.KindUnconfirmed)
	m.Want("telling a caller of a key that it does not know", m.decideOn(lost, cases.Cancel, ""), "content_erased")
	m.reportOld(record{Key: "lost-cust-42", Side: reconcile.SideReceiver, Material: `{"n":4}`, Status: 201})
	if now := ofKind(reconcile.KindUnconfirmed); now.Fate != reconcile.FateSucceeded {
		t.Errorf("the receiver's late record left the request's fate %s", now.Fate)
	}
	m.wantGone("cust-42")
	m.wantChecked("")
}

func TestAKeyThatALoggedDecisionNamesStaysAndIsListed(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.reportOld(twice("cust-42", "cust-42-a")...)
	m.OK(m.decideOn(m.everyCase()[0], cases.Compensate, "cust-42-a-1"))
	before := m.standings()
	before[0] = strings.Replace(before[0], "awaiting_caller", "open", 1) // its instruction goes
	var places []erasure.Place
	for _, kept := range m.erase("cust-42").Kept {
		places = append(places, kept.Place)
	}
	if after := m.standings(); !slices.Equal(after, before) || fmt.Sprint(places) != "[identifiers audit_log]" {
		t.Errorf("the cases were %q, and are %q; the name stays in %v", before, after, places)
	}
	m.wantGone("cust-42-a-welcome")
}

func TestABulkReasonGoesWithTheLastCustomerThatItWasGivenFor(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.reportOld(slices.Concat(twice("cust-42", "a"), twice("cust-55", "b"))...)
	run, err := m.Bulk.DraftBulk(t.Context(), auth.AdminToken, nil, cases.Filter{})
	m.OK(err)
	choice := cases.BulkChoice{Action: cases.Handled, Reason: "Both live in Old Lane.", PerMinute: 600}
	m.OK(m.Bulk.StartBulk(t.Context(), auth.AdminToken, run, choice))
	_, err = m.Background.Bulk.RunBulk(t.Context())
	m.OK(err)
	m.erase("cust-42")
	m.wantKept("Old Lane", "decisions")
	m.wantKept("Old Lane", "bulk_runs")
	m.erase("cust-55")
	m.wantGone("Old Lane")
}
