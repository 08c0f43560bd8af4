package follow

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// A watch follows a table of named rows, with a sweep at every step.
type watch struct {
	Options

	t        *testing.T
	follower *Follower
	reported map[string]int
	away     bool
}

func newWatch(t *testing.T, cursor string) *watch {
	w := &watch{t: t, reported: map[string]int{}}
	w.Options = Options{
		DB: pgtest.Open(t), Query: "SELECT * FROM outbox -- all of it", Cursor: cursor, Overlap: time.Nanosecond,
		StateFile: filepath.Join(t.TempDir(), "position"), Report: w.report, Log: slog.New(slog.DiscardHandler),
	}
	w.exec(`CREATE TABLE outbox (id serial, name text, payload json DEFAULT E'{\n}', "Updated" timestamptz DEFAULT now())`)
	w.restart()
	return w
}

func (w *watch) report(_ context.Context, rows []byte) error {
	if w.away {
		return errors.New("away")
	}
	for line := range bytes.Lines(rows) {
		var row struct{ Name string }
		w.must(json.Unmarshal(line, &row))
		w.reported[row.Name]++
	}
	return nil
}

func (w *watch) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *watch) exec(statement string) {
	w.t.Helper()
	_, err := w.DB.Exec(statement)
	w.must(err)
}

// add writes rows whose names begin with a prefix, with a value in one column.
func (w *watch) add(prefix string, rows int, column, value string) {
	w.t.Helper()
	w.exec(fmt.Sprintf(`INSERT INTO outbox (name, %q) SELECT '%s' || n, %s FROM generate_series(1, %d) n`,
		column, prefix, value, rows))
}

func (w *watch) restart() {
	var err error
	w.follower, err = Open(w.t.Context(), w.Options)
	w.must(err)
}

func (w *watch) steps(n int) {
	w.t.Helper()
	for range n {
		w.must(w.follower.Step(w.t.Context()))
	}
}

func (w *watch) expect(rows int) {
	w.t.Helper()
	if len(w.reported) != rows {
		w.t.Fatalf("%d rows were reported, want %d: %.200s", len(w.reported), rows, fmt.Sprint(w.reported))
	}
}

func TestARowThatCommitsLateIsReportedHoweverLongItTook(t *testing.T) {
	for _, cursor := range []string{"id", "Updated"} {
		w := newWatch(t, cursor)
		slow, err := w.DB.Begin()
		w.must(err)
		_, err = slow.Exec(`INSERT INTO outbox (name) VALUES ('late')`)
		w.must(err)
		w.exec(`INSERT INTO outbox (name) VALUES ('early')`)
		w.exec(`INSERT INTO outbox (name) VALUES ('last')`)
		w.add("filler", marginRows, "Updated", "now()")
		w.add("margin", marginRows, "Updated", "now()")
		w.steps(4)
		w.restart()
		w.steps(4)
		w.must(slow.Commit())
		w.steps(2)
		w.expect(3 + 2*marginRows)

		before := w.reported["early"]
		w.restart()
		w.steps(3)
		if w.reported["early"] != before {
			t.Errorf("by %s, old rows are still read", cursor)
		}
	}
}

func TestATransactionThatHasNotWrittenYetIsWaitedFor(t *testing.T) {
	w := newWatch(t, "Updated")
	slow, err := w.DB.Begin()
	w.must(err)
	w.add("early", 2*marginRows, "Updated", "now()")
	w.steps(4)
	_, err = slow.Exec(`INSERT INTO outbox (name) VALUES ('late')`)
	w.must(errors.Join(err, slow.Commit()))
	w.steps(1)
	w.expect(1 + 2*marginRows)
}

func TestTiesNullsAClockAheadAndAnOutageLoseNothing(t *testing.T) {
	w := newWatch(t, "Updated")
	w.exec(`INSERT INTO outbox (name) SELECT generate_series(1, 1200)`)
	w.exec(`INSERT INTO outbox (name, "Updated") SELECT generate_series(1201, 2400), clock_timestamp()`)
	w.exec(`INSERT INTO outbox (name, "Updated") VALUES ('null', NULL), ('tomorrow', now() + '1 day')`)
	w.steps(3)
	w.expect(2402)

	w.exec(`INSERT INTO outbox (name) VALUES ('during')`)
	w.exec(`INSERT INTO outbox (name) VALUES ('the outage')`)
	w.away = true
	for range 3 {
		if w.follower.Step(t.Context()) == nil {
			t.Fatal("the outage went unnoticed")
		}
	}
	w.away = false
	w.steps(1)
	w.expect(2404)
}

func TestRowsThatAreDatedAheadHideNoOthers(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	const many = 2 * marginRows
	for _, c := range []struct {
		kind, databaseZone string
		zone               *time.Location
		now, lead          string
		ahead              int
	}{
		{"timestamptz", "UTC", nil, "now()", "interval '1 hour'", many},
		{"timestamp", "UTC", nil, "now()", "interval '1 hour'", many},
		{"timestamp", "America/New_York", nil, "now()", "interval '1 hour'", many},
		{"timestamp", "Asia/Tokyo", nil, "now() AT TIME ZONE 'UTC'", "interval '1 hour'", many},
		{"timestamp", "UTC", berlin, "now() AT TIME ZONE 'Europe/Berlin'", "interval '1 hour'", many},
		{"date", "UTC", nil, "current_date", "3", many},
		// No clock shows that these are wrong.
		{"timestamp", "UTC", nil, "now() AT TIME ZONE 'America/Denver'", "interval '1 hour'", marginRows},
		{"bigint", "UTC", nil, "extract(epoch FROM now()) * 1000", "3600000", marginRows},
	} {
		t.Run(c.kind+" "+c.now, func(t *testing.T) {
			w := newWatch(t, "id")
			w.DB.SetMaxOpenConns(1)
			w.exec(fmt.Sprintf(`SET TIME ZONE '%s'; ALTER TABLE outbox ADD at %s`, c.databaseZone, c.kind))
			w.Cursor, w.Zone = "at", c.zone
			w.restart()
			w.add("before", 10, "at", c.now)
			w.add("ahead", c.ahead, "at", c.now+" + "+c.lead)
			w.steps(4)
			w.restart()
			w.add("after", 100, "at", c.now)
			w.steps(2)
			w.expect(110 + c.ahead)
		})
	}
}

func TestAPositionThatIsAheadOfTheClockIsNotBelieved(t *testing.T) {
	w := newWatch(t, "Updated")
	w.add("skipped", 100, "Updated", "now()")
	ahead := sql.NullString{String: time.Now().Add(time.Hour).Format(time.RFC3339), Valid: true}
	w.must(position{Latest: ahead, Floor: ahead}.save(w.StateFile))
	w.restart()
	w.steps(1)
	w.expect(100)
}

func TestThePresentWaitsForClocksThatAreAboutToGoBack(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	change := time.Date(2026, 10, 25, 1, 0, 0, 0, time.UTC)
	for minutes, want := range map[int]string{-90: "01:30", -60: "02:00", -1: "02:00", 0: "02:00", 30: "02:30"} {
		now := change.Add(time.Duration(minutes) * time.Minute)
		if got := now.Add(lead(berlin, now)).Format("15:04"); got != want {
			t.Errorf("%d minutes from the change: got %s, want %s", minutes, got, want)
		}
	}
}

func TestASweepSendsARowAgainOnlyIfItHasChanged(t *testing.T) {
	w := newWatch(t, "Updated")
	w.exec(`INSERT INTO outbox (name, "Updated") VALUES ('now', now()), ('null', NULL), ('ahead', now() + '1 day')`)
	w.steps(5)
	w.exec(`UPDATE outbox SET payload = '1' WHERE name = 'null'`)
	w.steps(5)
	if got := fmt.Sprint(w.reported); got != "map[ahead:1 now:1 null:2]" {
		t.Errorf("reported %s", got)
	}
}

func TestMistakesAreNamedAndNothingIsWritten(t *testing.T) {
	w := newWatch(t, "id")
	w.exec(`INSERT INTO outbox (name) VALUES ('one')`)
	for want, given := range map[string][2]string{
		"it has id, name":    {"SELECT id, name FROM outbox;", "updated"},
		"a time or a number": {"SELECT * FROM outbox", "name"},
		"does not exist":     {"SELECT * FROM inbox", "id"},
		"read-only":          {"SELECT id, nextval('outbox_id_seq') FROM outbox", "id"},
	} {
		w.Query, w.Cursor = given[0], given[1]
		f, err := Open(t.Context(), w.Options)
		if err == nil {
			err = f.Step(t.Context())
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
