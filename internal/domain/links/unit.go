// Package links says which records must be judged together. So a server can judge a small group at a time and
// still give the answer of judging everything at once. Tests hold it to that on the random ledgers of
// simulation.Odd.
//
// A group is read whole for each record that joins it, so links are made to keep groups small. Two shapes can
// still be large: the sends of one body that come before an unanswered one's horizon, and a send that names no
// subject where thousands of its event do, or are payments.
//
// One rule looks beyond a group: that a route ignores keys. The judge asks the stored cases about that.
package links

import (
	"slices"

	"github.com/samekey/samekey/reconcile"
)

// A Unit is a set of records that are always read together: those of one key, or of what stands
// in for a key.
type Unit struct{ Receiver, Account, Key, StandIn string }

// UnitOf depends on the record alone, never on the configuration or on content that can be erased.
func UnitOf(r *reconcile.Record) Unit {
	unit := Unit{Receiver: r.Receiver, Account: r.Account}
	switch {
	case r.Key != "" && r.Type != reconcile.TypeState && r.Type != reconcile.TypeEffect:
		unit.Key = reconcile.BareKey(r.Key)
	case namesResult(r):
		unit.StandIn = "result " + r.ResultID
	case r.RequestID != "":
		unit.StandIn = "request " + r.RequestID
	default:
		unit.StandIn = "record " + r.Digest.String()
	}
	return unit
}

// All is [Around] for a unit whose records' own links are not stored yet. It assumes no horizon.
func All(unit []reconcile.Record, p *reconcile.Profile) (offers, seeks []Link) {
	found := new(Finder).Find(unit, p)
	return found.Offers, found.Seeks
}

// A Finder finds the links of one unit after another in the same memory. The zero value is ready to use.
type Finder struct {
	filled []reconcile.Record
	found  mentions
}

// Find gives [All] of a unit's links, plain or not. They last until it is called again.
func (f *Finder) Find(unit []reconcile.Record, p *reconcile.Profile) Arrival {
	f.filled = appendFilled(f.filled[:0], unit, p)
	m, terms := &f.found, new(contentTerms)
	*m = mentions{unit[0].Receiver, unit[0].Account, m.offers[:0], m.seeks[:0]}
	plain := p.RaisesNothing(f.filled)
	m.around(unit, f.filled, plain || p.Plain(unit), p, terms)
	if !plain {
		for _, lead := range horizonLeads([][]reconcile.Record{unit}, nil, p) {
			m.offers = append(m.offers, lead.Offers...)
		}
	}
	for i := range f.filled {
		m.offers = appendOffered(m.offers, &f.filled[i], p, terms)
	}
	return Arrival{Offers: m.offers, Plain: plain, Seeks: m.seeks}
}

// Outdated lists the links that a unit may have stored while it was in trouble, given those that
// it stores now. Left in place, they would draw in every later unit with the same content.
// Those of a unit that is nameless and unanswered are among them: its leads offer them again, or a horizon.
func Outdated(unit []reconcile.Record, p *reconcile.Profile, offers []Link) (outdated []Link) {
	stillTroubled := slices.ContainsFunc(offers, func(l Link) bool { return l.Sort == troubled || l.Sort == troubledWithoutEvent })
	if stillTroubled || p.Plain(unit) {
		return nil
	}
	for _, link := range offers {
		switch link.Sort {
		case content:
			link.Sort = troubled
		case contentWithoutEvent:
			link.Sort = troubledWithoutEvent
		default:
			continue
		}
		outdated = append(outdated, link)
	}
	return outdated
}
