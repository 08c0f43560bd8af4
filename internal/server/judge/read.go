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

// recordsPerPage is how many records' groups are read at a time, when all are.
const recordsPerPage = 5000

// Survey visits every stored record once, a group at a time, without writing.
func (j Judge) Survey(ctx context.Context, visit func(*cases.Reading)) error {
	return j.survey(ctx, recordsPerPage, visit)
}

func (j Judge) survey(ctx context.Context, perPage int, visit func(*cases.Reading)) error {
	return j.everyGroup(ctx, perPage, func(groups []*group, visited func(cases.Unit) bool) error {
		for _, g := range groups {
			// A link may lead one way only, to a unit that has no need of this group.
			g.leaveOut(visited)
			if reading := j.read(g); g.err == nil {
				visit(reading)
			}
		}
		return nil
	})
}

func (g *group) leaveOut(unwanted func(cases.Unit) bool) {
	kept := 0
	for i, unit := range g.recordUnits {
		if !unwanted(unit) {
			g.records[kept], g.recordUnits[kept] = g.records[i], unit
			kept++
		}
	}
	g.records, g.recordUnits = g.records[:kept], g.recordUnits[:kept]
}

// everyGroup also says which units were in an earlier group.
func (j Judge) everyGroup(
	ctx context.Context, perPage int, visit func(groups []*group, visited func(cases.Unit) bool) error,
) error {
	// All units up to from have been visited, and ahead has those after it that have.
	from, ahead := cases.Unit(math.MinInt64), map[cases.Unit]bool{}
	visited := func(unit cases.Unit) bool { return unit <= from || ahead[unit] }
	for {
		units, last, err := j.Store.UnitsAfter(ctx, from, nil, perPage)
		if err != nil || last == from {
			return err
		}
		seeds := slices.DeleteFunc(slices.Clone(units), visited)
		err = j.inPieces(ctx, seeds, nil, heavy, false, func(groups []*group) error {
			err := visit(groups, visited)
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
