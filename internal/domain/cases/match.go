package cases

import (
	"cmp"
	"slices"

	"github.com/samekey/samekey/reconcile"
)

// match says which stored cases each of the engine's cases continues. Kind, cause and even keys
// change as evidence arrives, but a case goes on being about the same records.
//
// Two of the engine's cases may share records, so the closest pairs are made first, one to one. Only a
// stored case that is left over merges into another. Matching what was just judged thus changes nothing.
func match(stored []Case, raised []reconcile.Case) (continued [][]*Case, unraised []*Case) {
	continued = make([][]*Case, len(raised))
	if len(stored) == 0 {
		return continued, nil
	}
	owners := indexBy(raised, func(c *reconcile.Case) []reconcile.Digest { return c.Records })
	var pairs []pair
	for i := range stored {
		pairs = append(pairs, stored[i].pairs(raised, owners)...)
	}
	slices.SortFunc(pairs, closestFirst)
	placed := map[*Case]bool{}
	for _, merging := range []bool{false, true} {
		for _, p := range pairs {
			if !placed[p.stored] && (merging || len(continued[p.raised]) == 0) {
				placed[p.stored], continued[p.raised] = true, append(continued[p.raised], p.stored)
			}
		}
	}

	// A request that was only in doubt may have become the original in another request's case.
	witnesses := indexBy(raised, func(c *reconcile.Case) []reconcile.Digest { return c.Context })
	for i := range stored {
		c := &stored[i]
		if placed[c] {
			continue
		}
		if c.inDoubt() && c.Raised && len(c.Decisions) == 0 {
			if best := c.bestOf(raised, witnesses); best >= 0 && len(continued[best]) == 0 {
				continued[best] = []*Case{c}
				continue
			}
		}
		unraised = append(unraised, c)
	}
	return continued, unraised
}

func indexBy(raised []reconcile.Case, digests func(*reconcile.Case) []reconcile.Digest) map[reconcile.Digest][]int {
	index := map[reconcile.Digest][]int{}
	for i := range raised {
		for _, digest := range digests(&raised[i]) {
			index[digest] = append(index[digest], i)
		}
	}
	return index
}

// A pair is a stored case, and the position of a raised one that shares records with it.
type pair struct {
	stored *Case
	raised int
	// closeness is compared from its start.
	closeness []int
}

func closestFirst(a, b pair) int {
	return cmp.Or(slices.Compare(b.closeness, a.closeness), a.raised-b.raised,
		a.stored.OpenedAt.Compare(b.stored.OpenedAt), cmp.Compare(a.stored.ID, b.stored.ID))
}

func (c *Case) pairs(raised []reconcile.Case, index map[reconcile.Digest][]int) (pairs []pair) {
	var own []reconcile.Digest
	shared := map[int]int{}
	for _, ref := range c.Evidence {
		if ref.Own {
			own = append(own, ref.Digest)
			for _, i := range index[ref.Digest] {
				shared[i]++
			}
		}
	}
	point := func(earned bool) int {
		if earned {
			return 1
		}
		return 0
	}
	for i, count := range shared {
		other := &raised[i]
		pairs = append(pairs, pair{c, i, []int{
			point(other.Kind == c.Kind && other.Stage == c.Stage),
			point(slices.Equal(own, ends(other.Records))),
			count,
			point(other.Original.Record == c.Original.Record && other.Original.ResultID == c.Original.ResultID),
			point(other.Cause == c.Cause),
			point(other.EventID == c.EventID && other.Subject == c.Subject),
		}})
	}
	return pairs
}

// bestOf picks the raised case that is closest to c. It gives -1 if none shares a record with it.
func (c *Case) bestOf(raised []reconcile.Case, index map[reconcile.Digest][]int) int {
	pairs := c.pairs(raised, index)
	if len(pairs) == 0 {
		return -1
	}
	return slices.MinFunc(pairs, closestFirst).raised
}

// merge makes one case of several, and returns the one that keeps its id: that whose decision is
// likeliest to be acted on, else the oldest. No decision is lost.
func merge(group []*Case) *Case {
	weight := func(c *Case) int {
		switch d := c.InForce(); {
		case d != nil && d.Action.AwaitsLedger():
			return 3
		case d != nil:
			return 2
		case c.Raised:
			return 1
		}
		return 0
	}
	slices.SortFunc(group, func(a, b *Case) int {
		return cmp.Or(weight(b)-weight(a), a.OpenedAt.Compare(b.OpenedAt), cmp.Compare(a.ID, b.ID))
	})
	kept := group[0]
	for _, other := range group[1:] {
		other.setAside(other.InForce())
		if proposal := other.Proposal(); proposal != nil {
			proposal.Status = Lapsed
		}
		other.MergedInto = kept.ID
		kept.Decisions = append(kept.Decisions, other.Decisions...)
		// Whichever of them a person reviewed, their version is now out of date.
		kept.Version = max(kept.Version, other.Version) + 1
		slices.SortStableFunc(kept.Decisions, func(a, b Decision) int { return a.At.Compare(b.At) })
	}
	return kept
}

// comingBack is what the engine will make of a case in doubt once the grace is over, or nil.
func (r *Reading) comingBack(c *Case) *reconcile.Case {
	if !c.inDoubt() || !c.Raised && !c.InGrace {
		return nil
	}
	coming := r.afterGrace()
	best := c.bestOf(coming, indexBy(coming, func(c *reconcile.Case) []reconcile.Digest { return c.Records }))
	if best < 0 || coming[best].Kind != c.Kind {
		return nil
	}
	return &coming[best]
}

func (c *Case) inDoubt() bool {
	return c.Kind == reconcile.KindUnconfirmed || c.Kind == reconcile.KindPossibleDuplicate
}
