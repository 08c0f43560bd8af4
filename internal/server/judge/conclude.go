package judge

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// A verdict is what judging a group would change.
type verdict struct {
	*group

	changes []cases.Change
}

// conclude judges groups and saves what changed. It returns the units of each group whose cases
// somebody else wrote meanwhile, or that an erasure is at work on.
func (j Judge) conclude(ctx context.Context, groups []*group) (overtaken []cases.Unit, err error) {
	stored, err := j.storedCases(ctx, groups)
	if err != nil {
		return nil, err
	}
	var rechecks []store.Recheck
	var contested []string
	byReceiver := map[string][]verdict{}
	for _, g := range groups {
		reading, changes, err := j.judge(ctx, g, stored[g])
		if err != nil {
			return nil, err
		}
		if g.err != nil {
			continue
		}
		rechecks = append(rechecks, g.nextRecheck(reading.Report.Rechecks())...)
		contested = append(contested, cases.Contested(stored[g], changes, j.Config)...)
		j.remember(g, reading.Report.Rechecks(), changes)
		if len(changes) > 0 {
			receiver := changes[0].Case.Receiver
			byReceiver[receiver] = append(byReceiver[receiver], verdict{g, changes})
		}
	}
	for receiver, verdicts := range byReceiver {
		// Short transactions keep an operator from waiting behind a backlog.
		for some := range slices.Chunk(verdicts, 100) {
			again, err := j.saveWhatCanBe(ctx, receiver, some)
			if err != nil {
				return nil, err
			}
			overtaken = append(overtaken, again...)
		}
	}
	return overtaken, errors.Join(j.Store.MarkContested(ctx, contested), j.Store.AddRechecks(ctx, rechecks))
}

// judge leaves a fault of the engine's on the group, and returns only the store's.
func (j Judge) judge(
	ctx context.Context, g *group, stored []cases.Case,
) (reading *cases.Reading, changes []cases.Change, err error) {
	reading = j.read(g)
	g.guard(func() {
		reading.IgnoresKeys = func(found *reconcile.Case) (ignores bool) {
			if err == nil {
				asked := cases.Case{Judgement: cases.Judgement{Standing: reconcile.Standing{Case: *found}}}
				ignores, err = j.Store.IgnoresKeys(ctx, &asked)
			}
			return ignores
		}
		changes = cases.Judge(stored, reading, j.Now)
	})
	return reading, changes, err
}

func (j Judge) storedCases(ctx context.Context, groups []*group) (map[*group][]cases.Case, error) {
	groupOf := map[string]*group{}
	for _, g := range groups {
		for id := range g.revisions {
			groupOf[id] = g
		}
	}
	list, err := j.Store.Cases(ctx, slices.Collect(maps.Keys(groupOf)))
	stored := map[*group][]cases.Case{}
	for _, c := range list {
		stored[groupOf[c.ID]] = append(stored[groupOf[c.ID]], c)
	}
	return stored, err
}

// nextRecheck keeps the earliest alone, since that judgement asks for the next.
func (g *group) nextRecheck(all []reconcile.Recheck) []store.Recheck {
	if len(all) == 0 {
		return nil
	}
	next := slices.MinFunc(all, func(a, b reconcile.Recheck) int { return a.At.Compare(b.At) })
	i := slices.IndexFunc(g.records, func(r reconcile.Record) bool { return r.Digest == next.Record })
	// The database keeps microseconds, and must not round the moment down.
	return []store.Recheck{{Unit: g.recordUnits[i], At: next.At.Add(time.Millisecond)}}
}

// saveWhatCanBe keeps a case that the database refuses from holding up any other.
func (j Judge) saveWhatCanBe(ctx context.Context, receiver string, verdicts []verdict) (overtaken []cases.Unit, err error) {
	if overtaken, err = j.save(ctx, receiver, verdicts); !store.IsBadData(err) {
		return overtaken, err
	} else if len(verdicts) == 1 {
		verdicts[0].err = errRefused
		return nil, nil
	}
	first, errFirst := j.saveWhatCanBe(ctx, receiver, verdicts[:len(verdicts)/2])
	second, errSecond := j.saveWhatCanBe(ctx, receiver, verdicts[len(verdicts)/2:])
	return append(first, second...), errors.Join(errFirst, errSecond)
}

var errRefused = errors.New("the database refused a value in the case")

func (j Judge) save(ctx context.Context, receiver string, verdicts []verdict) (overtaken []cases.Unit, err error) {
	var units []cases.Unit
	for _, v := range verdicts {
		units = append(units, v.units...)
	}
	err = j.Store.Atomically(ctx, func(tx *store.Tx) error {
		overtaken = nil
		if err := tx.LockReceivers(ctx, receiver); err != nil {
			return err
		}
		// The cases would quote what is now redacted.
		if since, err := tx.RedactedSince(ctx, j.ConfigVersion); err != nil || since {
			return cmp.Or(err, errors.Join(ErrUnjudged, store.ErrRedacting))
		}
		casesOf, err := tx.CasesByUnit(ctx, units)
		if err != nil {
			return err
		}
		partlyErased, err := erasingAmong(ctx, tx, units)
		if err != nil {
			return err
		}
		var changes []cases.Change
		for _, v := range verdicts {
			if v.unchangedIn(casesOf) && !partlyErased(v.group) {
				changes = append(changes, v.changes...)
			} else {
				overtaken = append(overtaken, v.units...)
			}
		}
		return tx.SaveCases(ctx, changes...)
	})
	return overtaken, err
}

// erasingAmong returns a test for a group that may have been read with some of a customer's records
// erased and others not. Those would differ from their twins.
func erasingAmong(ctx context.Context, tx *store.Tx, units []cases.Unit) (func(*group) bool, error) {
	// An erasure that ends between these two queries shows in the second.
	straggling, errUnits := tx.Straggling(ctx, units)
	erasures, errCount := tx.ErasureCount(ctx)
	straggles := func(unit cases.Unit) bool { return slices.Contains(straggling, unit) }
	return func(g *group) bool {
		return g.erasures != erasures || slices.ContainsFunc(g.units, straggles)
	}, errors.Join(errUnits, errCount)
}

func (g *group) unchangedIn(casesOf map[cases.Unit][]store.CaseUnit) bool {
	current := map[string]int{}
	for _, unit := range g.units {
		for _, member := range casesOf[unit] {
			current[member.CaseID] = member.Revision
		}
	}
	return maps.Equal(current, g.revisions)
}
