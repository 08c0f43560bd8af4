package counting

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/judge"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// A recounting reads the groups of some pieces. A group that has come to lie in several pieces moves to the latest of
// them. Units only ever move up, so this comes to rest even where a link leads one way only.
type recounting struct {
	// homes has the piece in which each unit was found.
	homes     map[cases.Unit]int64
	tallies   map[int64]*tally
	moved     map[cases.Unit]int64
	disturbed map[int64]bool
}

type tally struct {
	reconcile.Scoring

	dueAt time.Time
}

// recount writes nothing. It gives the pieces in the same order.
func (r round) recount(ctx context.Context, pieces []store.Piece) (store.Recount, error) {
	c := recounting{map[cases.Unit]int64{}, map[int64]*tally{}, map[cases.Unit]int64{}, map[int64]bool{}}
	var seeds []cases.Unit
	for _, p := range pieces {
		c.tallies[p.ID], seeds = new(tally), append(seeds, p.Units...)
		for _, unit := range p.Units {
			c.homes[unit] = p.ID
		}
	}
	err := r.by.Survey(ctx, seeds, func(groups []judge.Surveyed) error {
		var reached []cases.Unit
		for _, g := range groups {
			reached = append(reached, g.Units...)
		}
		reached = slices.DeleteFunc(reached, func(unit cases.Unit) bool { return c.homes[unit] != 0 })
		homes, err := r.store.PiecesOf(ctx, reached)
		if err != nil {
			return err
		}
		maps.Copy(c.homes, homes)
		for _, g := range groups {
			c.count(g)
		}
		return nil
	})
	counted := store.Recount{Moved: c.moved, Disturbed: slices.Collect(maps.Keys(c.disturbed))}
	for _, p := range pieces {
		t := c.tallies[p.ID]
		p.Sums, p.Sightings, p.DueAt = t.Sums(), t.Sightings(), t.dueAt
		counted.Pieces = append(counted.Pieces, p)
	}
	return counted, err
}

func (c *recounting) count(g judge.Surveyed) {
	for _, unit := range g.Empty {
		if c.tallies[c.homes[unit]] != nil {
			c.moved[unit] = 0
		}
	}
	var home int64
	for _, unit := range g.Units {
		home = max(home, c.homes[unit])
	}
	for _, unit := range g.Units {
		if was := c.homes[unit]; was != home {
			c.moved[unit], c.disturbed[home] = home, true
			if was != 0 {
				c.disturbed[was] = true
			}
		}
	}
	if t := c.tallies[home]; t != nil {
		t.add(g.Read())
	}
}

// add passes over a group that cannot be judged, which the judge has set aside.
func (t *tally) add(reading *cases.Reading) {
	if reading == nil {
		return
	}
	t.AddFrom(reading.Report, func(record reconcile.Digest) int64 { return int64(reading.UnitOf(record)) })
	for _, recheck := range reading.Rechecks() {
		// The database keeps microseconds, and must not round the moment down.
		if at := recheck.At.Add(time.Microsecond); t.dueAt.IsZero() || at.Before(t.dueAt) {
			t.dueAt = at
		}
	}
}
