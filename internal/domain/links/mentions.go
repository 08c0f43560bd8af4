package links

import (
	"math"

	"github.com/samekey/samekey/reconcile"
)

// mentions collects the links that one unit offers, and those that it seeks.
type mentions struct {
	receiver, account string
	offers, seeks     []Link
}

func (m *mentions) offer(sort Sort, term, subject string) {
	m.offers = append(m.offers, Link{sort, m.receiver, m.account, term, subject, 0})
}

func (m *mentions) seek(sort Sort, term, subject string) {
	m.seeks = append(m.seeks, Link{sort, m.receiver, m.account, term, subject, 0})
}

func (m *mentions) both(sort Sort, term, subject string) {
	m.offer(sort, term, subject)
	m.seek(sort, term, subject)
}

func (m *mentions) repeats(own, near []string) {
	for _, term := range own {
		m.offer(repeat, term, "")
	}
	for _, term := range near {
		m.seek(repeat, term, "")
	}
}

func (m *mentions) relate(terms []string, eventID, subject string, inTrouble bool) {
	offer, seek := contentSorts(eventID != "", inTrouble)
	for _, term := range terms {
		for _, sort := range offer {
			m.offer(sort, term, subject)
		}
		for _, sort := range seek {
			m.seek(sort, term, subject)
		}
	}
}

func (m *mentions) bound(b reconcile.Bound) {
	own, other := LowerBound, UpperBound
	if b.Upper {
		own, other = other, own
	}
	// This keeps the order of the years 1970 to 2106. All moments before or after count as one.
	second := int32(min(max(b.At.Unix(), 0), math.MaxUint32) + math.MinInt32)
	m.offers = append(m.offers, Link{own, m.receiver, m.account, b.Term, "", second})
	m.seeks = append(m.seeks, Link{other, m.receiver, m.account, b.Term, "", second})
}
