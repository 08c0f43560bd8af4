package reconcile

import (
	"maps"
	"slices"
)

// An export may tell of a refund or a dispute without the id that the receiver's events give it. This file keeps
// the two from counting twice.

// unnamedDisputes are the ids of a dispute whose own was not told.
var unnamedDisputes = []string{"", "dispute"}

// joinUnnamedDisputes takes one without an id for a named one, if there is any. It can only end that.
func (l *ledgerOfReturns) joinUnnamedDisputes() {
	named := slices.DeleteFunc(slices.Sorted(maps.Keys(l.everDisputed)), func(id string) bool {
		return slices.Contains(unnamedDisputes, id)
	})
	for _, unnamed := range unnamedDisputes {
		told, known := l.everDisputed[unnamed]
		if !known || len(named) == 0 {
			continue
		}
		delete(l.everDisputed, unnamed)
		delete(l.disputes, unnamed)
		id := named[max(0, slices.IndexFunc(named, func(id string) bool { return l.everDisputed[id].money == told.money }))]
		open := l.disputes[id]
		if open == nil || open.state != stateDisputed {
			continue
		}
		open.state = told.state
		if l.noteDispute(id, *open); told.state == stateDisputeWon {
			delete(l.disputes, id)
		}
	}
}

// joinUnnamedRefunds pairs each refund under some other id with a named one of the same sum and moment.
func (l *ledgerOfReturns) joinUnnamedRefunds(isRefundID func(string) bool) {
	var named, unnamed []string
	for _, id := range slices.Sorted(maps.Keys(l.refunds)) {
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
