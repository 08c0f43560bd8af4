package judge

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/base/secret"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/internal/testing/pgtest"
	"github.com/samekey/samekey/internal/testing/simulation"
	"github.com/samekey/samekey/reconcile"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func open(url string) (*store.Store, error) {
	master, err := secret.New(strings.Repeat("a secret for tests ", 3))
	if err != nil {
		return nil, err
	}
	return store.Open(context.Background(), url, master)
}

var migrated = pgtest.Template(func(url string) error {
	s, err := open(url)
	if err != nil {
		return err
	}
	return s.Close()
}, store.Distribute)

// A court is a judge with a database of its own, and the records that count in it.
type court struct {
	Judge

	t      testing.TB
	ledger []reconcile.Record
}

func newCourt(t testing.TB) *court {
	t.Helper()
	c := &court{t: t}
	s, err := open(migrated(t))
	c.ok(err)
	t.Cleanup(func() { _ = s.Close() })
	current, err := s.Configuration(t.Context())
	c.ok(err)
	c.Judge = Judge{
		Store: s, Config: simulation.OddConfig(), ConfigVersion: current.Version,
		Now: simulation.OddMoment.Add(30 * 24 * time.Hour),
	}
	return c
}

func (c *court) ok(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *court) store(submission int64, records []reconcile.Record) {
	c.t.Helper()
	for i := range records {
		ingest.Seal(&records[i])
	}
	_, err := c.Store.AddRecords(c.t.Context(), store.Arrivals{
		Records: records, Sources: slices.Repeat([]int32{store.SourceImport}, len(records)),
		Submission: submission, Config: c.Config, ConfigVersion: c.ConfigVersion,
	})
	c.ok(err)
}

// add stores records, and judges until nothing is pending.
func (c *court) add(records ...reconcile.Record) {
	c.t.Helper()
	c.store(0, records)
	c.ledger = append(c.ledger, records...)
	c.rest()
}

// addByMistake stores records that count until the returned function voids them.
func (c *court) addByMistake(records ...reconcile.Record) (void func()) {
	c.t.Helper()
	ctx := c.t.Context()
	var id int64
	c.ok(c.Store.Atomically(ctx, func(tx *store.Tx) (err error) {
		id, err = tx.AddSubmission(ctx, setup.Submission{Kind: store.KindImport, SubmittedAt: c.Now})
		return err
	}))
	c.store(id, records)
	c.rest()
	return func() {
		c.ok(c.Store.Atomically(ctx, func(tx *store.Tx) error {
			c.ok(tx.MarkVoided(ctx, id, "admin", c.Now))
			units, err := tx.VoidSome(ctx, id, len(records))
			c.ok(err)
			return tx.AddPending(ctx, store.LaneRejudge, units...)
		}))
		c.rest()
	}
}

func (c *court) rest() {
	c.t.Helper()
	const mostRounds = 100
	for range mostRounds {
		if c.work(false)+c.work(true) == 0 {
			return
		}
	}
	c.t.Fatal("the judge does not come to rest")
}

func (c *court) work(heavyLane bool) (units int) {
	c.t.Helper()
	ctx := c.t.Context()
	c.ok(c.Store.Atomically(ctx, func(tx *store.Tx) error {
		claim, err := tx.ClaimPending(ctx, heavyLane)
		if units = claim.Size(); err != nil || units == 0 {
			return err
		}
		return c.Work(ctx, claim, heavyLane)
	}))
	return units
}

// groupSize counts the records that are read to judge one, which must have been judged before.
func (c *court) groupSize(r reconcile.Record) int {
	c.t.Helper()
	ingest.Seal(&r)
	groups, err := c.gather(c.t.Context(), []cases.Unit{c.Store.UnitOf(&r)}, nil, heavy, true)
	c.ok(err)
	return len(groups[0].records)
}

func (c *court) cases() []cases.Case {
	c.t.Helper()
	var units []cases.Unit
	for i := range c.ledger {
		units = append(units, c.Store.UnitOf(&c.ledger[i]))
	}
	members, err := c.Store.CaseUnits(c.t.Context(), units)
	c.ok(err)
	var ids []string
	for _, member := range members {
		ids = append(ids, member.CaseID)
	}
	stored, err := c.Store.Cases(c.t.Context(), slices.Compact(slices.Sorted(slices.Values(ids))))
	c.ok(err)
	return stored
}

// agrees holds the stored cases against the engine's on the whole ledger, and returns how many those are.
func (c *court) agrees() int {
	c.t.Helper()
	ctx := c.t.Context()
	describe := func(found reconcile.Case) string {
		return fmt.Sprintln(found.Account, found.Kind, found.Cause, found.Recommended, found.Keys, found.SentAs,
			found.Attempts, found.PutRight, len(found.Sends), len(found.Perhaps), found.Summary, found.Advice)
	}
	balance := map[string]int{}
	whole := reconcile.Reconcile(c.ledger, c.Config, c.Now)
	for _, found := range slices.Concat(whole.Cases, whole.PutRight) {
		balance[describe(found)]++
	}
	for _, found := range c.cases() {
		if found.Raised || found.PutRight {
			balance[describe(found.Judgement.Case)]--
		}
	}
	for found, count := range balance {
		if count != 0 {
			c.t.Errorf("the whole ledger has %+d of %s", count, found)
		}
	}

	differences, err := c.Differences(ctx)
	c.ok(err)
	if len(differences) > 0 {
		c.t.Errorf("a check finds %q", differences)
	}
	return len(whole.Cases)
}

// survey gives the number of records in each group.
func (c *court) survey() (sizes []int) {
	c.t.Helper()
	units, _, err := c.Store.UnitsAfter(c.t.Context(), math.MinInt64, nil, math.MaxInt32)
	c.ok(err)
	c.ok(c.Survey(c.t.Context(), units, func(groups []Surveyed) error {
		for _, g := range groups {
			sizes = append(sizes, g.Read().Records)
		}
		return nil
	}))
	return sizes
}

func (c *court) surveysEachRecordOnce() {
	c.t.Helper()
	surveyed := 0
	for _, records := range c.survey() {
		surveyed += records
	}
	if want := reconcile.Reconcile(c.ledger, c.Config, c.Now).Records; surveyed != want {
		c.t.Errorf("a survey counts %d records of %d", surveyed, want)
	}
}
