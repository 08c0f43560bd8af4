package judge

import (
	"context"
	"maps"
	"slices"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// queueNeighbours has whatever the units' voided records bore on judged again. Such a record may have
// been all that kept a case from opening, and no longer leads there.
func (j Judge) queueNeighbours(ctx context.Context, units []cases.Unit) error {
	if len(units) == 0 {
		return nil
	}
	seeks := map[store.Link]bool{}
	err := j.Store.EachVoidedRecord(ctx, units, func(r reconcile.Record) {
		new(group).guard(func() {
			_, sought := links.Around([]reconcile.Record{r}, new(j.Config.Profile(r.Receiver)))
			for _, link := range sought {
				seeks[j.Store.Link(link)] = true
			}
		})
	})
	if err != nil {
		return err
	}
	found, err := j.Store.Seek(ctx, slices.Collect(maps.Keys(seeks)), heavy.units)
	if err != nil {
		return err
	}
	claimed := slices.Sorted(slices.Values(units))
	others := slices.DeleteFunc(slices.Concat(found...), func(unit cases.Unit) bool {
		_, isClaimed := slices.BinarySearch(claimed, unit)
		return isClaimed
	})
	return j.Store.AddPending(ctx, store.LaneFollowUp, others...)
}
