// Package judge keeps the stored cases equal to what the engine says of the stored records.
//
// It reads without locks and writes only if the cases of a group are still as they were before it
// read. Every write asks for one more judgement, so the last word is always on the latest records.
package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// A Judge judges by one configuration, as of one moment.
type Judge struct {
	Store  *store.Store
	Config reconcile.Config
	Now    time.Time
	// Memory is nil for a judge whose configuration is not in force, and so has no ConfigVersion.
	Memory        *Memory
	ConfigVersion int
}

// ErrUnjudged says that the cases could not be brought up to date.
var ErrUnjudged = errors.New("the records could not be judged")

// Work judges claimed units. What it cannot finish, it queues again or sets aside with the reason.
func (j Judge) Work(ctx context.Context, claim store.Claim, heavyLane bool) error {
	within := light
	if heavyLane {
		within = heavy
	}
	unlinked := map[cases.Unit]bool{}
	for _, unit := range claim.Unlinked {
		unlinked[unit] = true
	}
	if err := j.queueNeighbours(ctx, claim.Voided); err != nil {
		return err
	}
	// A plain unit that is alone would be a group by itself, of which the engine has nothing to say.
	accompanied, err := j.Store.NotAlone(ctx, claim.Plain)
	if err != nil {
		return err
	}
	seeds := slices.Compact(slices.Sorted(slices.Values(append(accompanied, claim.Units...))))
	if len(seeds) == 0 {
		return nil
	}
	if err := j.Store.TakeBack(ctx, seeds); err != nil {
		return err
	}
	return j.inPieces(ctx, seeds, unlinked, within, true, func(groups []*group) error {
		overtaken, err := j.conclude(ctx, groups)
		if err != nil {
			return err
		}
		for _, g := range groups {
			if err := j.passOn(ctx, g, seeds, unlinked, heavyLane); err != nil {
				return err
			}
		}
		return j.Store.AddPending(ctx, store.LaneFollowUp, overtaken...)
	})
}

// inPieces gathers as many groups at a time as fit in memory.
func (j Judge) inPieces(ctx context.Context, seeds []cases.Unit, unlinked map[cases.Unit]bool, within limits, writesLinks bool, visit func([]*group) error) error {
	groups, err := j.gather(ctx, seeds, unlinked, within, writesLinks)
	switch {
	case err == nil:
		return visit(groups)
	case !errors.Is(err, store.ErrTooMuch):
		return err
	case len(seeds) == 1:
		return visit([]*group{{units: seeds, err: errTooLarge}})
	}
	if err := j.inPieces(ctx, seeds[:len(seeds)/2], unlinked, within, writesLinks, visit); err != nil {
		return err
	}
	return j.inPieces(ctx, seeds[len(seeds)/2:], unlinked, within, writesLinks, visit)
}

// passOn hands the seeds of a group that was not judged to the heavy lane, or to an admin.
func (j Judge) passOn(ctx context.Context, g *group, seeds []cases.Unit, unlinked map[cases.Unit]bool, heavyLane bool) error {
	if g.err == nil {
		return nil
	}
	own := slices.DeleteFunc(slices.Clone(g.units), func(unit cases.Unit) bool {
		_, isSeed := slices.BinarySearch(seeds, unit)
		return !isSeed
	})
	switch {
	case heavyLane || !errors.Is(g.err, errTooLarge):
		return j.Store.PutAside(ctx, own, g.err.Error())
	case slices.ContainsFunc(own, func(unit cases.Unit) bool { return unlinked[unit] }):
		return j.Store.AddPendingWithLinks(ctx, store.LaneHeavy, own...)
	}
	return j.Store.AddPending(ctx, store.LaneHeavy, own...)
}

// Refresh judges units at once, so that a decision rests on every record that was acknowledged.
func (j Judge) Refresh(ctx context.Context, units []cases.Unit) error {
	const tries = 20
	for range tries {
		var overtaken []cases.Unit
		err := j.inPieces(ctx, units, nil, heavy, true, func(groups []*group) error {
			again, err := j.conclude(ctx, groups)
			overtaken = append(overtaken, again...)
			if err := errors.Join(err, firstFailure(groups)); err != nil {
				return err
			}
			return j.Store.TakeBack(ctx, units)
		})
		if units = overtaken; err != nil || len(units) == 0 {
			return err
		}
	}
	return fmt.Errorf("%w: their cases keep changing", ErrUnjudged)
}

func firstFailure(groups []*group) error {
	for _, g := range groups {
		if g.err != nil {
			return fmt.Errorf("%w: %w", ErrUnjudged, g.err)
		}
	}
	return nil
}

// read runs the engine on a group. A fault in it stops that group, and no other.
func (j Judge) read(g *group) *cases.Reading {
	var reading *cases.Reading
	g.guard(func() {
		reading = cases.Read(g.records, g.recordUnits, j.Config, j.Now)
	})
	return reading
}

func (g *group) guard(step func()) {
	defer func() {
		if cause := recover(); cause != nil {
			g.err = fmt.Errorf("the engine failed: %v", cause)
		}
	}()
	if g.err == nil {
		step()
	}
}
