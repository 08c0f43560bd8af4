package privacy_test

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/app/intake"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// receiveFor stores a healthy request of the customer cust-42.
func (m *team) receiveFor(key string, age time.Duration) error {
	r := reconcile.Record{
		Time: m.Now().Add(-age), Receiver: "sms", Key: key, Subject: "cust-42", EventID: "event-" + key,
		Material: `{"street":"Old Lane"}`, Status: 201, ResultID: "result-" + key,
	}
	ingest.Seal(&r)
	_, err := m.Intake.Receive(m.T.Context(), []reconcile.Record{r}, []int32{store.SourceImport})
	return err
}

// awaitBlocked returns once so many statements wait for a lock, or done is closed.
func (m *team) awaitBlocked(db *sql.DB, count int, done <-chan error) {
	for blocked := 0; blocked < count && len(done) == 0; time.Sleep(10 * time.Millisecond) {
		m.OK(db.QueryRow(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`).Scan(&blocked))
	}
}

// stallArrival stops a record at the very end of the statement that stores it, until resume is called.
func (m *team) stallArrival(db *sql.DB, key string) (resume func()) {
	_, err := db.Exec(`
		CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NULL; END';
		CREATE TRIGGER stall AFTER INSERT ON source_tallies FOR EACH STATEMENT EXECUTE FUNCTION stall()`)
	m.OK(err)
	gate, err := db.Begin()
	m.OK(err)
	_, err = gate.Exec(`SELECT pg_advisory_xact_lock(7)`)
	m.OK(err)
	stored := make(chan error, 1)
	go func() { stored <- m.receiveFor(key, time.Second) }()
	m.awaitBlocked(db, 1, stored)
	return func() {
		m.OK(gate.Rollback())
		m.OK(<-stored)
	}
}

func (m *team) wantChecked(want string) {
	m.T.Helper()
	differences, err := m.Auditing.Check(m.T.Context(), auth.CommandLine)
	m.OK(err)
	if got := strings.Join(differences, "\n"); (got == "") != (want == "") || !strings.Contains(got, want) {
		m.T.Errorf("check says %q, want %q", got, want)
	}
}

func TestARecordThatArrivesDuringRetentionKeepsItsLinks(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	db := m.Connect()
	m.OK(m.Settings.Configure(t.Context(), auth.CommandLine, "keep_records: 90d", false))
	m.OK(m.receiveFor("again", 100*24*time.Hour))
	m.OK(m.receiveFor("idle", 100*24*time.Hour))
	m.OK(m.Background.Judging.CatchUp(t.Context()))
	_, err := db.Exec(`UPDATE records SET received_at = at`)
	m.OK(err)

	resume, retained := m.stallArrival(db, "again"), make(chan error, 1)
	go func() {
		_, err := m.Retention.Retain(t.Context(), math.MinInt64)
		retained <- err
	}()
	m.awaitBlocked(db, 2, retained)
	resume()
	m.OK(<-retained)
	m.OK(m.Background.Judging.CatchUp(t.Context()))
	if keys := m.Count(db, `SELECT count(DISTINCT unit) FROM records`); keys != 1 {
		t.Errorf("%d keys are left, want the one with a new record", keys)
	}
	m.wantFound("cust-42", "event-again", "result-again")
}

func (m *team) wantFound(texts ...string) {
	m.T.Helper()
	for _, text := range texts {
		found, err := m.Insight.Search(m.T.Context(), auth.CommandLine, text, "", "")
		m.OK(err)
		if len(found.Sends()) != 1 {
			m.T.Errorf("a search for %s finds %d requests", text, len(found.Sends()))
		}
	}
}

const plainRecords = `SELECT count(*) FROM records WHERE position('Old Lane' IN material) > 0`

func TestAnInterruptedErasureIsNoticedAndFinishedByAnotherServer(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	db, other := m.Connect(), m.anotherServer()
	m.OK(m.receiveFor("stored", time.Hour))
	m.OK(other.receiveFor("warm", time.Hour))
	resume, erased := m.stallArrival(db, "on its way"), make(chan error, 1)
	go func() {
		_, err := m.Eraser.Erase(t.Context(), auth.AdminToken, "cust-42", true)
		erased <- err
	}()
	m.awaitBlocked(db, 2, erased)
	m.Count(db, `SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
		WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE 'SELECT pg_advisory_xact_lock(%'`)
	m.Want("the erasure whose connection died", <-erased, "unavailable")
	resume()
	// This server has not heard of the tombstone yet.
	m.OK(other.receiveFor("afterwards", time.Hour))

	logged := func() string {
		entries, _, err := m.Auditing.AuditEntries(context.Background(), auth.AdminToken, audit.Filter{Action: "erased"}, "", 10)
		m.OK(err)
		var lines []string
		for _, entry := range entries {
			lines = append(lines, entry.Person+" "+entry.Facts["records"])
		}
		return fmt.Sprint(lines, " ", m.Count(db, plainRecords), " in plain")
	}
	if got := logged(); got != "[] 1 in plain" {
		t.Errorf("while it is unfinished: %s", got)
	}
	m.wantChecked("a running server finishes it")
	m.wantChecked("1 records still hold")
	m.OK(other.Eraser.FinishErasures(t.Context()))
	if got := logged(); got != "[admin token 3] 0 in plain" {
		t.Errorf("once it is finished: %s", got)
	}
	m.wantChecked("")
}

func TestAMisspeltCustomerGetsNoReceiptAndAnErasedOneMayBeErasedAgain(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.OK(m.receiveFor("a", time.Hour))
	for _, step := range [][2]string{{"cust-4", "nothing_to_erase"}, {"42", "nothing_to_erase"}, {"cust-42", ""}, {"cust-42", ""}} {
		_, err := m.Eraser.Erase(t.Context(), auth.AdminToken, step[0], true)
		m.Want(step[0], err, step[1])
	}
}

func TestAfterAVoidCheckFindsNoDifference(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	// Whether check reads a voided key alone or with its neighbour depends on their hashes, hence many.
	const pairs = 24
	var mistake strings.Builder
	var live []reconcile.Record
	for i := range pairs {
		r := reconcile.Record{
			Time: m.Now().Add(-2 * time.Hour), Receiver: "twilio", Operation: "POST /Messages",
			Key: fmt.Sprint("imported", i), EventID: fmt.Sprint("e", i), EventVersion: "1",
			Subject: fmt.Sprint("s", i), Material: `{"n":1}`,
		}
		mistake.Write(append(ingest.AppendJSON(nil, &r), '\n'))
		r.Time, r.Key, r.Status, r.ResultID = time.Time{}, fmt.Sprint("live", i), 201, fmt.Sprint("m", i)
		r.Operation, r.EventVersion = "POST /Calls", "2"
		// Every third stays alone, and is judged with no record at all.
		if i%3 != 0 {
			live = append(live, r)
		}
	}
	options, err := m.Intake.ReadingOptions(t.Context(), ingest.Binding{})
	m.OK(err)
	file, err := ingest.OpenFile(strings.NewReader(mistake.String()), "mistake.jsonl", ingest.Mapping{}, options)
	m.OK(err)
	imported, err := m.Intake.Import(t.Context(), auth.AdminToken, intake.Input{Name: "mistake.jsonl", File: file}, func(ingest.Batch) {})
	m.OK(err)
	m.reportOld(live[:len(live)/2]...)
	m.OK(m.Intake.Void(t.Context(), auth.AdminToken, imported.Submission, "The wrong file."))
	m.wantChecked("")
	m.reportOld(live[len(live)/2:]...)
	m.wantChecked("")

	var voided, superseded, keyless int
	for _, c := range m.everyCase() {
		if c.Voided && c.State.Closed() {
			voided++
		}
		if c.Superseded {
			superseded++
		}
		if c.Obstructs(reconcile.RecommendRetry, reconcile.ObstacleNoKey) {
			keyless++
		}
	}
	if voided != pairs || superseded != len(live) || keyless != pairs {
		t.Errorf("%d cases are cleared, %d know of their later version, and %d that Twilio takes no key",
			voided, superseded, keyless)
	}
}
