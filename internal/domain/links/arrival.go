package links

import (
	"slices"

	"github.com/samekey/samekey/reconcile"
)

// An Arrival is what to store with the records of one unit that come together. Its lists may have repeats.
type Arrival struct {
	Offers []Link
	// Plain is set if the records raise nothing by themselves. Offers then has all the links that
	// judging would make, and Seeks all that it would look for.
	Plain bool
	Seeks []Link
}

// Arrivals works out one [Arrival] after another in the same memory, so each lasts until the next is asked for.
// The zero value is ready to use.
type Arrivals struct {
	filled []reconcile.Record
	found  mentions
}

// Of works out the links of a unit's new records while they are still at hand.
func (a *Arrivals) Of(records []reconcile.Record, p *reconcile.Profile) Arrival {
	a.filled = appendFilled(a.filled[:0], records, p)
	return a.link(records, p.RaisesNothing(a.filled), p)
}

// Confirming is [Arrivals.Of] for a lone state that came with a lone plain attempt, as those of one provider's event
// do. It is plain too if it only confirms that attempt, and then neither need be judged for finding the other.
func (a *Arrivals) Confirming(state []reconcile.Record, attempt *reconcile.Record, p *reconcile.Profile) Arrival {
	a.filled = appendFilled(a.filled[:0], state, p)
	return a.link(state, p.OnlyConfirms(&a.filled[0], new(p.Filled(*attempt))), p)
}

func (a *Arrivals) link(records []reconcile.Record, plain bool, p *reconcile.Profile) Arrival {
	m, terms, words := &a.found, new(contentTerms), new(materialWords)
	*m = mentions{records[0].Receiver, records[0].Account, m.offers[:0], m.seeks[:0]}
	if plain {
		m.around(records, a.filled, true, p, terms)
	}
	for i := range a.filled {
		m.offers = appendSpoken(appendOffered(m.offers, &a.filled[i], p, terms), &a.filled[i], words)
	}
	return Arrival{Offers: Needed(m.offers), Plain: plain, Seeks: m.seeks}
}

// Needed takes out of one unit's links those that another of them stands for, and most repeats.
func Needed(offers []Link) []Link {
	offers = withoutNearRepeats(offers)
	wide := map[Link]bool{}
	for _, link := range offers {
		if link.Sort == contentWithoutEvent || link.Sort == spoken {
			wide[link] = true
		}
	}
	return slices.DeleteFunc(offers, func(link Link) bool {
		switch link.Sort {
		case content:
			// Whoever seeks the one seeks the other too.
			link.Sort = contentWithoutEvent
		case Subject:
			// Search and erasure look a subject up by its alias too.
			link.Sort, link.Term = spoken, Alias(link.Term)
		default:
			return false
		}
		return wide[link]
	})
}

// withoutNearRepeats costs less than hashing what both sides and every retry say alike.
func withoutNearRepeats(links []Link) []Link {
	kept := links[:0]
	for _, link := range links {
		if !slices.Contains(kept[max(0, len(kept)-usualLinks):], link) {
			kept = append(kept, link)
		}
	}
	return kept
}
