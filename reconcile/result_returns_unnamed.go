package reconcile

import (
	"maps"
	"slices"
)

// An export may tell of a refund or a dispute without the id that the receiver's events give it. This file keeps
// the two from counting twice.

// unnamedDisputes are the ids of a dispute whose own was not told.
var unnamedDisputes = []string{"", "dispute"}

// joinUnnamedDisputes takes one without an id for a named one, if any may be the same. It can only end that, or
// give an inquiry the sum that has been withdrawn since.
func (l *ledgerOfReturns) joinUnnamedDisputes() {
	for _, unnamed := range unnamedDisputes {
		told, known := l.everDisputed[unnamed]
		if !known {
			continue
		}
		id := l.likeliestDispute(told)
		if id == "" {
			continue
		}
		delete(l.everDisputed, unnamed)
		delete(l.disputes, unnamed)
		open := l.disputes[id]
		if open == nil || open.state != stateDisputed {
			continue
		}
		if open.state = told.state; open.money.known() && open.money.sign() == 0 {
			open.money, open.whole = told.money, told.whole
		}
		if l.noteDispute(id, *open); told.state == stateDisputeWon {
			delete(l.disputes, id)
		}
	}
}

// likeliestDispute is the named one that agrees best in its sum and then in its state, or is empty.
func (l *ledgerOfReturns) likeliestDispute(told giving) (likeliest string) {
	best := -1
	for _, id := range slices.Sorted(maps.Keys(l.everDisputed)) {
		named := l.everDisputed[id]
		// The win of one sum says nothing of another.
		otherSum := named.money.Currency == told.money.Currency && named.money != told.money
		oneIsWon := (named.state == stateDisputeWon) != (told.state == stateDisputeWon)
		if slices.Contains(unnamedDisputes, id) || otherSum && oneIsWon {
			continue
		}
		fit, isOpen := 0, named.state == stateDisputed
		for _, agrees := range []bool{named.money == told.money, named.state == told.state, isOpen} {
			if fit *= 2; agrees {
				fit++
			}
		}
		if fit > best {
			best, likeliest = fit, id
		}
	}
	return likeliest
}

// joinUnnamedRefunds pairs each refund under some other id with a named one of the same sum and moment.
func (l *ledgerOfReturns) joinUnnamedRefunds(isRefundID func(string) bool) {
	// Only in order of time does no pair take the partner of another.
	ids := slices.Sorted(maps.Keys(l.refunds))
	slices.SortStableFunc(ids, func(a, b string) int { return l.refunds[a].at.Compare(l.refunds[b].at) })
	var named, unnamed []string
	for _, id := range ids {
		if isRefundID(id) {
			named = append(named, id)
		} else if l.refunds[id].statedOnly {
			unnamed = append(unnamed, id)
		}
	}
	for _, id := range unnamed {
		told := l.refunds[id]
		i := slices.IndexFunc(named, func(id string) bool {
			g := l.refunds[id]
			return g.of(l.paid) == told.money && g.at.Sub(told.at).Abs() <= oneRequest
		})
		if i >= 0 {
			delete(l.refunds, id)
			named = slices.Delete(named, i, i+1)
		}
	}
}
