package judge

import (
	"context"
	"math"
	"slices"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// forARequest is as much as a person waits for.
var forARequest = limits{units: 5000, records: 20_000, bytes: 64 << 20}

// A GroupReading is one group as a reader finds it.
type GroupReading struct {
	*cases.Reading

	Records []reconcile.Record
}

// ReadGroups reads the groups of some units without writing, and says whether any was too large.
func (j Judge) ReadGroups(ctx context.Context, units []cases.Unit) (readings []GroupReading, partial bool, err error) {
	if len(units) == 0 {
		return nil, false, nil
	}
	err = j.inPieces(ctx, units, nil, forARequest, false, func(groups []*group) error {
		for _, g := range groups {
			reading := GroupReading{j.read(g), g.records}
			if partial = partial || g.err != nil; g.err == nil {
				readings = append(readings, reading)
			}
		}
		return nil
	})
	return readings, partial, err
}

// A Surveyed group has every request of its events.
type Surveyed struct {
	// Empty are its units that have no record that counts, and Units the others.
	Units, Empty []cases.Unit
	// Read gives nil for a group that cannot be judged.
	Read func() *cases.Reading
}

// Survey visits the groups of some units without writing, as many at a time as fit in memory. No unit comes twice.
func (j Judge) Survey(ctx context.Context, units []cases.Unit, visit func([]Surveyed) error) error {
	visited := make(map[cases.Unit]bool, len(units))
	return j.inPieces(ctx, units, nil, heavy, false, func(groups []*group) error {
		list := make([]Surveyed, len(groups))
		for i, g := range groups {
			g.leaveOut(visited)
			for _, unit := range g.recordUnits {
				visited[unit] = true
			}
			for _, unit := range g.units {
				if visited[unit] || g.err != nil {
					list[i].Units = append(list[i].Units, unit)
				} else {
					list[i].Empty = append(list[i].Empty, unit)
				}
				visited[unit] = true
			}
			list[i].Read = func() *cases.Reading { return j.read(g) }
		}
		return visit(list)
	})
}

func (g *group) leaveOut(unwanted map[cases.Unit]bool) {
	kept := 0
	for i, unit := range g.recordUnits {
		if !unwanted[unit] {
			g.records[kept], g.recordUnits[kept] = g.records[i], unit
			kept++
		}
	}
	g.records, g.recordUnits = g.records[:kept], g.recordUnits[:kept]
	g.units = slices.DeleteFunc(slices.Clone(g.units), func(unit cases.Unit) bool { return unwanted[unit] })
}

// recordsPerPage is how many records' groups are read at a time, when all are.
const recordsPerPage = 5000

func (j Judge) everyGroup(ctx context.Context, visit func([]*group) error) error {
	// All units up to from have been visited, and ahead has those after it that have.
	from, ahead := cases.Unit(math.MinInt64), map[cases.Unit]bool{}
	visited := func(unit cases.Unit) bool { return unit <= from || ahead[unit] }
	for {
		units, last, err := j.Store.UnitsAfter(ctx, from, nil, recordsPerPage)
		if err != nil || last == from {
			return err
		}
		seeds := slices.DeleteFunc(slices.Clone(units), visited)
		err = j.inPieces(ctx, seeds, nil, heavy, false, func(groups []*group) error {
			err := visit(groups)
			for _, g := range groups {
				for _, unit := range g.units {
					ahead[unit] = true
				}
			}
			return err
		})
		if err != nil {
			return err
		}
		for _, unit := range units {
			delete(ahead, unit)
		}
		from = last
	}
}
