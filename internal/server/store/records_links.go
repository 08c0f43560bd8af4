package store

import (
	"iter"
	"slices"

	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/reconcile"
)

// A linker works out the links of the units that arrive together, and which of them are plain.
type linker struct {
	Queries

	config   reconcile.Config
	profiles map[string]*reconcile.Profile
	arrivals links.Arrivals

	offers []UnitLink
	units  []arrivedUnit
}

// An arrivedUnit is the work of judging one unit. Unless it is plain, it has no seeks and no companion.
type arrivedUnit struct {
	PlainUnit
	lane    int32
	isPlain bool
}

// A loneAttempt is the only record of a plain unit, with that unit's position among all.
type loneAttempt struct {
	*reconcile.Record
	position int
}

// linksOf takes rows in the order of their units.
func (q Queries) linksOf(rows []arrival, config reconcile.Config) ([]UnitLink, []arrivedUnit) {
	l := linker{Queries: q, config: config, profiles: map[string]*reconcile.Profile{}}
	l.offers, l.units = make([]UnitLink, 0, 4*len(rows)), make([]arrivedUnit, 0, len(rows))
	var (
		records  []reconcile.Record
		states   []arrival
		attempts = map[string]loneAttempt{}
	)
	for ofUnit := range byUnit(rows) {
		first, alone := ofUnit[0], len(ofUnit) == 1
		if alone && first.Type == reconcile.TypeState {
			states = append(states, first)
			continue
		}
		records = records[:0]
		for _, row := range ofUnit {
			records = append(records, *row.Record)
		}
		made := l.arrivals.Of(records, l.profile(first.Receiver))
		if l.add(first, len(records), made); made.Plain && alone && first.ResultID != "" {
			attempts[first.ResultID] = loneAttempt{first.Record, len(l.units) - 1}
		}
	}
	for _, state := range states {
		l.addState(state, attempts)
	}
	return l.offers, l.units
}

func byUnit(rows []arrival) iter.Seq[[]arrival] {
	return func(yield func([]arrival) bool) {
		for start, end := 0, 1; start < len(rows); end++ {
			// Two receivers may, by chance, share a unit.
			if end < len(rows) && rows[end].unit == rows[start].unit && rows[end].Receiver == rows[start].Receiver {
				continue
			}
			if !yield(rows[start:end]) {
				return
			}
			start = end
		}
	}
}

func (l *linker) addState(state arrival, attempts map[string]loneAttempt) {
	records, profile := []reconcile.Record{*state.Record}, l.profile(state.Receiver)
	attempt, came := attempts[state.ResultID]
	if !came {
		l.add(state, 1, l.arrivals.Of(records, profile))
		return
	}
	made := l.arrivals.Confirming(records, attempt.Record, profile)
	if l.add(state, 1, made); made.Plain {
		ofAttempt, ofState := &l.units[attempt.position], &l.units[len(l.units)-1]
		ofAttempt.companion, ofState.companion = ofState.unit, ofAttempt.unit
	}
}

func (l *linker) profile(receiver string) *reconcile.Profile {
	if l.profiles[receiver] == nil {
		l.profiles[receiver] = new(l.config.Profile(receiver))
	}
	return l.profiles[receiver]
}

func (l *linker) add(first arrival, records int, made links.Arrival) {
	for _, link := range made.Offers {
		l.offers = append(l.offers, UnitLink{l.Link(link), first.unit})
	}
	seeks := make([]Link, 0, len(made.Seeks))
	for i, seek := range made.Seeks {
		if !slices.Contains(made.Seeks[:i], seek) {
			seeks = append(seeks, l.Link(seek))
		}
	}
	came := PlainUnit{company{first.unit, first.unit}, records, seeks}
	l.units = append(l.units, arrivedUnit{came, first.source, made.Plain})
}
