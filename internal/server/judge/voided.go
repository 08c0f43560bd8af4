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

// followVoided links the request of each case whose records were voided. The engine still follows
// that request, and no record that counts is left to lead to its other sends.
func (g *gathering) followVoided(ctx context.Context, wave []cases.Unit) error {
	inCases := slices.DeleteFunc(slices.Clone(wave), func(unit cases.Unit) bool {
		return g.groupOf[unit].revisions == nil
	})
	if len(inCases) == 0 {
		return nil
	}
	voided, err := g.Store.CasesOnVoided(ctx, inCases)
	if err != nil {
		return err
	}
	var offers, seeks []store.UnitLink
	for _, on := range voided {
		if !on.Case.Voided {
			continue
		}
		g.groupOf[on.Unit].guard(func() {
			offer, seek := links.All(unanswered(on.Case), new(g.Config.Profile(on.Case.Receiver)))
			seeks = g.appendHashed(seeks, seek, on.Unit)
			// Records that still count decide their unit's links of content, and would take these back for ever.
			if !on.Wholly {
				offer = slices.DeleteFunc(offer, func(link links.Link) bool { return link.Sort != links.Event })
			}
			if g.writesLinks {
				offers = g.appendHashed(offers, offer, on.Unit)
			}
		})
	}
	if err := g.Store.AddLinks(ctx, offers); err != nil {
		return err
	}
	return g.seek(ctx, seeks)
}

func unanswered(c *cases.Case) []reconcile.Record {
	r := c.Incoming
	return []reconcile.Record{{
		Digest: c.Original.Record, Time: r.Time, Receiver: c.Receiver, Account: c.Account,
		Operation: r.Operation, Key: r.Key, EventID: r.EventID, EventVersion: r.EventVersion, Subject: r.Subject,
		ResultID: c.Original.ResultID, Material: r.Material, ContentType: r.ContentType, MaterialHash: r.CallerHash,
	}}
}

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
