package kit_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/samekey/samekey/kit"
	"github.com/samekey/samekey/reconcile"
)

// queued returns the records that one side has yet to report, oldest first.
func queued(t *testing.T, db *sql.DB, side reconcile.Side) (records []reconcile.Record) {
	t.Helper()
	var all []byte
	must(t, db.QueryRow(`SELECT coalesce(json_agg(record::json ORDER BY id), '[]') FROM samekey_reports WHERE record::json->>'side' = $1`, side).Scan(&all))
	must(t, json.Unmarshal(all, &records))
	return records
}

// absent is a dashboard's address at which something else answers, as a sign-in page would.
func absent(t *testing.T) *kit.Dashboard {
	return &kit.Dashboard{URL: serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "Sign in") }))}
}

func TestBothSidesReportEachAttempt(t *testing.T) {
	t.Parallel()
	s := newShop(t, losesFirstAnswer())
	s.Dashboard, s.receiver.Dashboard = absent(t), absent(t)
	s.URL += "/v1"
	e := event("e")
	e.Operation += "?token=secret"
	key := s.enqueue(e)
	background(t, s.Run)
	s.settle()

	var got []string
	for _, side := range []reconcile.Side{reconcile.SideCaller, reconcile.SideReceiver} {
		for _, r := range queued(t, s.DB, side) {
			equal(t, "request", [3]string{r.Receiver, r.Operation, r.Key}, [3]string{"sms", "POST /v1/messages", key})
			got = append(got, fmt.Sprint(side, " ", reconcile.Profile{}.Outcome(&r), " ", r.ResultID))
		}
	}
	equal(t, "attempts", strings.Join(got, ", "), "caller unknown , caller replayed msg_1, receiver accepted msg_1, receiver replayed msg_1")
}

func TestAnAttemptWhoseProcessDiedIsReported(t *testing.T) {
	t.Parallel()
	db, url := openShared(t)
	s := shop{Outbox: outboxTo(db, spawn(t, "receiver", url, never, "").url), t: t}
	s.Dashboard = absent(t)
	s.enqueue(event("e"))
	spawn(t, "caller", url, afterSending, s.URL).awaitKill(t)
	died := s.delivery(event("e")).LastAttempt
	execute(t, db, `UPDATE samekey_outbox SET next_attempt_at = now()`)
	background(t, s.Run)
	s.settle()

	records := queued(t, db, reconcile.SideCaller)
	equal(t, "records", len(records), 2)
	equal(t, "the first is the unanswered one", records[0].Time.Equal(died) && records[0].Status == 0, true)
}

func TestTheReceiverReportsAHashForWhatItCannotShare(t *testing.T) {
	t.Parallel()
	db := open(t)
	receiver := &kit.Receiver{DB: db, Name: "sms", Dashboard: absent(t)}
	bodies := []string{`{"to":"a"}`, `{"card":{"CVC":"123"}}`, `plain text`, `["` + strings.Repeat("x", 128<<10) + `"]`}
	for i, body := range bodies {
		_, err := receiver.Do(t.Context(), kit.Request{Key: fmt.Sprint(i), Body: []byte(body)}, insertMessage)
		must(t, err)
	}
	records := queued(t, db, reconcile.SideReceiver)
	equal(t, "the harmless body", string(records[0].Material), bodies[0])
	for _, r := range records[1:] {
		equal(t, "only a hash of body "+r.Key, r.Material == "" && r.MaterialHash != "", true)
	}
}

func TestALaterStepIsReportedUnderOneIDAndOnlyIfItCommits(t *testing.T) {
	t.Parallel()
	db := open(t)
	receiver := &kit.Receiver{DB: db, Name: "sms", Dashboard: absent(t)}
	for _, end := range []func(*sql.Tx) error{(*sql.Tx).Commit, (*sql.Tx).Rollback, (*sql.Tx).Commit} {
		tx, err := db.Begin()
		must(t, err)
		id, err := receiver.Effect(t.Context(), tx, "acme", "msg_1", "queue_task")
		must(t, err)
		must(t, end(tx))
		equal(t, "id", id, kit.DeriveID("msg_1", "queue_task"))
	}
	records := queued(t, db, reconcile.SideReceiver)
	equal(t, "records", len(records), 2)
	equal(t, "effect", records[1].EffectID, kit.DeriveID("msg_1", "queue_task"))
	equal(t, "an id shared across the join", kit.DeriveID("ab", "c") == kit.DeriveID("a", "bc"), false)
}
