package counting_test

import (
	"database/sql"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/erasure"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/internal/testing/apptest"
	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/reconcile"
)

// books are a team's, with a way to look behind its use cases.
type books struct {
	*apptest.Team

	db  *store.Store
	sql *sql.DB
}

func newBooks(t *testing.T) *books {
	t.Helper()
	team := apptest.NewTeam(t)
	b := &books{team, Must(apptest.OpenStore(t.Context(), team.Database)), team.Connect()}
	t.Cleanup(func() { _ = b.db.Close() })
	return b
}

// add stores records as an import, and returns its id.
func (b *books) add(records ...reconcile.Record) (submission int64) {
	b.T.Helper()
	ctx := b.T.Context()
	b.OK(b.db.Atomically(ctx, func(tx *store.Tx) (err error) {
		submission, err = tx.AddSubmission(ctx, setup.Submission{Kind: store.KindImport, SubmittedAt: b.Now()})
		return err
	}))
	records = slices.Clone(records)
	for i := range records {
		ingest.Seal(&records[i])
	}
	sources := slices.Repeat([]int32{store.SourceImport}, len(records))
	Must(b.Intake.Add(ctx, store.Arrivals{Records: records, Sources: sources, Submission: submission}))
	return submission
}

// texts are healthy sends, each to a person of its own.
func (b *books) texts(from, to int) (records []reconcile.Record) {
	for n := from; n < to; n++ {
		records = append(records, reconcile.Record{
			Time: b.Began.Truncate(time.Second).Add(time.Duration(n) * time.Second), Caller: "shop", Receiver: "texts",
			Operation: "POST /texts", Key: fmt.Sprint("k", n), Subject: fmt.Sprintf("person-%d-x", n), Status: 201,
			ResultID: fmt.Sprint("r", n), Material: reconcile.Body(fmt.Sprintf(`{"order":"order-%d-x"}`, n)),
		})
	}
	return records
}

func (b *books) count() store.Count {
	b.T.Helper()
	b.CatchUp()
	b.OK(b.db.WantCount(b.T.Context()))
	b.OK(b.Background.Counter.Count(b.T.Context()))
	latest := Must(b.db.LatestCount(b.T.Context()))
	Equal(b.T, "still wanted", latest.Wanted, false)
	return latest.Count
}

func (b *books) check() string {
	b.T.Helper()
	return strings.Join(Must(b.Auditing.Check(b.T.Context(), auth.CommandLine)), "\n")
}

func (b *books) exec(statement string) { Must(b.sql.ExecContext(b.T.Context(), statement)) }

// reconciled is what the engine says of all the stored records at once. It holds until some time, or for ever.
func (b *books) reconciled() (want store.Count, until time.Time) {
	ctx := b.T.Context()
	units, _, err := b.db.UnitsAfter(ctx, math.MinInt64, nil, math.MaxInt32)
	b.OK(err)
	var records []reconcile.Record
	for _, ofUnit := range Must(b.db.RecordsOfUnits(ctx, units, math.MaxInt32, math.MaxInt)) {
		records = append(records, ofUnit.Records...)
	}
	report := reconcile.Reconcile(records, Must(b.Settings.Configuration(ctx, auth.CommandLine)).File.Engine, b.Now())
	var scoring reconcile.Scoring
	scoring.Add(report)
	want = store.Count{Scores: scoring.Scorecard(), Questions: scoring.Questions(), Unseen: scoring.Unseen()}
	keys, quotable := erasure.NewKeys(b.db.Master(), b.db.KeyHash), map[reconcile.Digest]reconcile.Record{}
	for _, r := range records {
		if !keys.Erased(&r) {
			quotable[r.Digest] = r
		}
	}
	reconcile.Quote(want.Questions, quotable)
	until = b.Now().AddDate(1, 0, 0)
	for _, recheck := range report.Rechecks() {
		if recheck.At.Before(until) {
			until = recheck.At
		}
	}
	return want, until
}

// agrees counts, and holds the figures against the engine's.
func (b *books) agrees(after string) {
	b.T.Helper()
	b.CatchUp()
	want, until := b.reconciled()
	got := b.count()
	if !b.Now().Before(until) {
		b.agrees(after)
	} else if !want.Equal(got) {
		text, wanted := string(Must(json.Marshal(got))), string(Must(json.Marshal(want)))
		at := 0
		for at < min(len(text), len(wanted)) && text[at] == wanted[at] {
			at++
		}
		at = max(0, at-300)
		b.T.Fatalf("after %s:\ngot  …%.600s\nwant …%.600s", after, text[at:], wanted[at:])
	}
}
