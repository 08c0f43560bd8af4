package judge

import (
	"context"
	"slices"
	"strings"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// A Settled group is one that judging would not change, now or later, and whose cases are all closed.
type Settled struct {
	Units []cases.Unit
	Cases []cases.Case
	// Links are all that its records made.
	Links []store.UnitLink
}

// Settled visits those of the units' groups that are.
func (j Judge) Settled(ctx context.Context, units []cases.Unit, visit func([]Settled) error) error {
	return j.inPieces(ctx, units, nil, heavy, false, func(groups []*group) error {
		stored, err := j.storedCases(ctx, groups)
		if err != nil {
			return err
		}
		var settled []Settled
		for _, g := range groups {
			reading, changes, err := j.judge(ctx, g, stored[g])
			if err != nil {
				return err
			}
			unfinished := slices.ContainsFunc(stored[g], func(c cases.Case) bool { return !c.State.Closed() })
			if g.err == nil && !unfinished && len(changes)+len(reading.Report.Rechecks()) == 0 {
				settled = append(settled, Settled{g.units, stored[g], j.linksOf(g)})
			}
		}
		return visit(settled)
	})
}

func (j Judge) linksOf(g *group) (all []store.UnitLink) {
	byUnit := map[cases.Unit][]reconcile.Record{}
	for i, unit := range g.recordUnits {
		byUnit[unit] = append(byUnit[unit], g.records[i])
	}
	for unit, records := range byUnit {
		profile := j.Config.Profile(records[0].Receiver)
		made, _ := links.Around(records, &profile)
		for i := range records {
			made = append(made, links.Stored(&records[i], &profile)...)
		}
		all = j.appendHashed(all, made, unit)
	}
	led, _, _ := j.leads(g, links.Widened)
	return append(all, led...)
}

// Differences judges every record afresh, without writing, and describes each stored case that
// differs from the answer.
func (j Judge) Differences(ctx context.Context) (differences []string, err error) {
	err = j.everyGroup(ctx, func(groups []*group) error {
		stored, err := j.storedCases(ctx, groups)
		if err != nil {
			return err
		}
		for _, g := range groups {
			_, changes, err := j.judge(ctx, g, stored[g])
			if err != nil {
				return err
			}
			if g.err != nil {
				differences = append(differences, "some records cannot be judged: "+g.err.Error())
			}
			for _, change := range changes {
				if c := change.Case; g.revisions[c.ID] == 0 {
					differences = append(differences, "no case is stored for the "+string(c.Kind)+" that the records show at "+c.Receiver+", under "+strings.Join(c.Keys, ", "))
				} else {
					differences = append(differences, "case "+c.ID+" is not what its records give")
				}
			}
		}
		return nil
	})
	return differences, err
}
