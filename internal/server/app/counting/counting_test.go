package counting_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/store"
	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/reconcile"
)

// countedBooks have ten pieces.
func countedBooks(t *testing.T) *books {
	t.Helper()
	t.Parallel()
	b := newBooks(t)
	for n := 0; n < 640; n += 64 {
		b.add(b.texts(n, n+64)...)
	}
	b.agrees("the first records")
	return b
}

// recounted counts the pieces that some work has counted again.
func (b *books) recounted(work func()) int {
	before := b.Count(b.sql, `TABLE sums_revision`)
	work()
	b.agrees("the work")
	return b.Count(b.sql, fmt.Sprint(`SELECT count(*) FROM pieces WHERE revision > `, before))
}

// holds looks for a text in all that is kept for the scorecard.
func (b *books) holds(text string) bool {
	return b.Count(b.sql, fmt.Sprintf(`
		SELECT count(*) FROM (
			SELECT sums FROM pieces UNION ALL SELECT sums FROM shelves UNION ALL SELECT encoded FROM sightings
			UNION ALL SELECT result FROM scorecard
		) AS kept WHERE position('%s'::bytea IN sums) > 0`, text)) > 0
}

func TestOnlyThePiecesThatChangeAreCountedAgain(t *testing.T) {
	b := countedBooks(t)
	ctx := t.Context()
	Equal(t, "pieces", b.Count(b.sql, `SELECT count(*) FROM pieces`), 10)
	Equal(t, "after a restart", b.recounted(func() { b.Team = b.Twin() }), 0)
	var late int64
	Equal(t, "for new records", b.recounted(func() { b.add(b.texts(640, 650)...) }), 1)
	Equal(t, "for a twin of an old one", b.recounted(func() {
		twin := b.texts(3, 4)[0]
		twin.Key, twin.Time = "other", twin.Time.Add(time.Second)
		late = b.add(twin)
	}), 2)
	Equal(t, "for its void", b.recounted(func() { b.OK(b.Intake.Void(ctx, auth.CommandLine, late, "A mistake.")) }), 1)
	Equal(t, "for an erasure", b.recounted(func() {
		Must(b.Eraser.Erase(ctx, auth.CommandLine, "person-100-x", true))
	}), 1)
	Equal(t, "for another receiver's settings", b.recounted(func() { b.Configure(", retention: 1h") }), 0)
}

func TestRetentionHasOnlyItsOwnPiecesCountedAndLeavesNothingToErase(t *testing.T) {
	t.Parallel()
	b, ctx := newBooks(t), t.Context()
	b.OK(b.Settings.Configure(ctx, auth.CommandLine, "keep_records: 2d", true))
	b.add(b.texts(0, 64)...)
	b.add(b.texts(64, 100)...)
	b.Began = b.Began.AddDate(0, 0, 3)
	b.add(b.texts(100, 128)...)
	b.add(b.texts(128, 300)...)
	b.agrees("the first records")
	b.Skip(3 * 24 * time.Hour)
	Equal(t, "counted again", b.recounted(func() {
		Must(b.Retention.Retain(ctx, math.MinInt64))
		Equal(t, "a removed customer, before an erasure", b.holds("person-5-x"), true)
		Must(b.Eraser.Erase(ctx, auth.CommandLine, "person-101-x", true))
		Equal(t, "and after any", b.holds("person-5-x"), false)
	}), 1)
	Equal(t, "pieces", b.Count(b.sql, `SELECT count(*) FROM pieces`), 4)
	Equal(t, "units", b.Count(b.sql, `SELECT count(*) FROM piece_units`), 200)
}

func TestAnErasureOrARedactionLeavesNothingInTheSums(t *testing.T) {
	b := countedBooks(t)
	held := func() string { return fmt.Sprint(b.holds("person-0-x"), b.holds("order-0-x"), b.holds("order-100-x")) }
	Equal(t, "at first", held(), "true true true")
	Must(b.Eraser.Erase(t.Context(), auth.CommandLine, "person-0-x", true))
	Equal(t, "after the erasure", held(), "false false true")
	b.agrees("the erasure")
	Equal(t, "after a count", held(), "false false true")
	b.OK(b.Settings.Configure(t.Context(), auth.CommandLine, "receivers: {texts: {redact: [/order]}}", true))
	b.OK(b.Background.Redactor.FinishRedacting(t.Context()))
	Equal(t, "after the redaction", held(), "false false false")
	b.agrees("the redaction")
}

func TestACountThatAnErasureOrAConfigurationOvertakesIsRefused(t *testing.T) {
	b := countedBooks(t)
	ctx := t.Context()
	for name, overtake := range map[string]func(){
		"erasure":       func() { Must(b.Eraser.Erase(ctx, auth.CommandLine, "person-1-x", true)) },
		"configuration": func() { b.Configure(", retention: 1h") },
	} {
		count := b.count()
		store := func() error {
			basis := store.Basis{Revision: count.Revision, ConfigVersion: count.By.Version}
			return b.db.Atomically(ctx, func(tx *store.Tx) error { return tx.HoldSums(ctx, basis) })
		}
		b.OK(store())
		overtake()
		Equal(t, name, fmt.Sprint(store()), "the count was overtaken")
	}
}

func TestTimeAloneHasAPieceCountedAgain(t *testing.T) {
	b := countedBooks(t)
	lost := b.texts(700, 701)[0]
	lost.Time, lost.Status, lost.ResultID = b.Now().Truncate(time.Second), 0, ""
	b.add(lost)
	b.agrees("a request with no answer")
	// The judge's clock may be another, so its own look at that time is not relied on.
	b.exec(`DELETE FROM rechecks`)
	Equal(t, "after its grace", b.recounted(func() { b.Skip(reconcile.DefaultGrace + time.Second) }), 1)
}

func TestWhatHasWaitedAMinuteIsCountedUnasked(t *testing.T) {
	t.Parallel()
	b := newBooks(t)
	b.add(b.texts(0, 100)...)
	b.CatchUp()
	counted := func() int {
		b.OK(errors.Join(b.Background.Counter.Count(t.Context()), b.Background.Counter.Count(t.Context())))
		return b.Count(b.sql, `SELECT count(sums) FROM pieces`)
	}
	Equal(t, "at first", counted(), 0)
	b.exec(`UPDATE uncounted SET noted_at = noted_at - interval '1 minute'`)
	Equal(t, "a minute later", counted(), 2)
}

func TestACountWaitsForTheJudge(t *testing.T) {
	b := countedBooks(t)
	b.add(b.texts(640, 641)...)
	time.Sleep(2 * time.Millisecond)
	b.OK(errors.Join(b.db.WantCount(t.Context()), b.Background.Counter.Count(t.Context())))
	Equal(t, "still wanted", Must(b.db.LatestCount(t.Context())).Wanted, true)
	b.agrees("judging")
}

func TestSightingsThatWereThinnedAreReadAgainWhenTheyAreNeeded(t *testing.T) {
	b := countedBooks(t)
	again := b.texts(3, 4)[0]
	again.Key, again.ResultID, again.Time = "other", "other", again.Time.Add(40*time.Minute)
	b.add(again)
	asked := len(b.count().Questions)
	b.OK(b.db.Atomically(t.Context(), func(tx *store.Tx) error { return tx.ThinSightings(t.Context(), 129) }))
	Equal(t, "kept", b.Count(b.sql, `SELECT sum(size) FROM sightings WHERE encoded IS NOT NULL`), 129)
	for keep, want := range map[int]string{129: "[]", 130: "[8 7]"} {
		Equal(t, "lacking", fmt.Sprint(Must(b.db.PiecesThinnedTooFar(t.Context(), keep, 2))), want)
	}
	Equal(t, "counted again", b.recounted(func() {}), 8)
	Equal(t, "questions", fmt.Sprint(asked, len(b.count().Questions)), "2 2")
}

func TestCheckFindsWrongSumsAndHasThemCountedAgain(t *testing.T) {
	b := countedBooks(t)
	Equal(t, "at first", b.check(), "")
	for damage, want := range map[string]string{
		`UPDATE pieces SET sums = (SELECT sums FROM pieces WHERE id = 1) WHERE id = 2`:             "sums are not",
		`UPDATE sightings SET encoded = (SELECT encoded FROM sightings LIMIT 1) WHERE piece > 5`:   "sums are not",
		`DELETE FROM sightings WHERE piece = 3`:                                                    "sums are not",
		`UPDATE shelves SET sums = (SELECT sums FROM pieces WHERE id = 1)`:                         "sums are not",
		`DELETE FROM piece_units WHERE piece = 4`:                                                  "keys (64)",
		`UPDATE scorecard SET result = replace(convert_from(result, 'UTF8'), '640', '641')::bytea`: "stored scorecard",
	} {
		b.exec(damage)
		if got := b.check(); !strings.Contains(got, want) {
			t.Errorf("%s: got %q", damage, got)
		}
		b.agrees(damage)
		Equal(t, "afterwards", b.check(), "")
	}
}

func TestSumsOfAnotherVersionAreCountedAgain(t *testing.T) {
	b := countedBooks(t)
	b.exec(`UPDATE shelves SET sums = set_byte(sums, 0, 0)`)
	b.OK(b.db.WantCount(t.Context()))
	Equal(t, "refused", errors.Is(b.Background.Counter.Count(t.Context()), reconcile.ErrUnreadableSums), true)
	Equal(t, "counted again", b.recounted(func() {}), 10)
}
