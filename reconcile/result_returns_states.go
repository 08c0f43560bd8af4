package reconcile

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
)

// enterRelease finds the refund by which a receiver lets go of what a capture left, as Stripe's older
// versions do. That money was never taken, so none of what was has gone back.
func (ns *namespace) enterRelease(l *ledgerOfReturns, s *send, told []*Record) {
	left, capture := ns.uncaptured(s), slices.IndexFunc(told, (*Record).tellsAmountTaken)
	if !left.Positive() || capture < 0 {
		return
	}
	releases := func(money Money, at time.Time) bool {
		return money == left && at.Sub(told[capture].At()).Abs() <= clockSlack
	}
	for _, id := range slices.Sorted(maps.Keys(l.refunds)) {
		if g := l.refunds[id]; releases(g.money, g.at) {
			delete(l.refunds, id)
			l.released = left
			return
		}
	}
	if slices.ContainsFunc(told, func(r *Record) bool { return r.Returned != "" && releases(ns.amountIn(r, r.Returned, l.paid), r.At()) }) {
		l.released = left
	}
}

// enterState takes the records of the result itself, in order of time.
func (ns *namespace) enterState(l *ledgerOfReturns, r *Record) {
	state := strings.ToLower(r.State)
	g := &giving{state: state, at: r.At(), whole: true}
	// An attempt's amount is what was paid. With nothing to hold an amount against, a state is taken at its word.
	if r.Type == TypeState && r.Amount != "" && l.paid.known() {
		g.money, g.whole = ns.amountIn(r, r.Amount, l.paid), false
	}
	switch {
	case state == stateDisputed, state == stateChargedBack:
		l.disputes[r.ID] = g
		l.noteDispute(r.ID, *g)
	case state == stateDisputeWon:
		delete(l.disputes, r.ID)
		l.noteDispute(r.ID, *g)
	case state == stateRefundFailed:
		l.fail(r.ID, r.At())
	case r.Returned != "":
		l.state(&giving{state: stateRefunded, at: r.At(), money: ns.amountIn(r, r.Returned, l.paid).Minus(l.released)})
	case !r.tellsOfReturn():
		if r.Type == TypeState && r.ID != "" {
			delete(l.refunds, r.ID)
		}
	case g.whole && l.refunds[r.ID] == nil:
		l.state(g)
	case l.refunds[r.ID] != nil:
		l.refunds[r.ID].money, l.refunds[r.ID].pending = cmp.Or(g.money, l.refunds[r.ID].money), false
		l.refunds[r.ID].merge(g)
	default:
		g.id, g.statedOnly = r.ID, true
		l.refunds[cmp.Or(r.ID, r.Digest.String())] = g
	}
}

// state keeps the latest statement and, of two of one instant, the larger.
func (l *ledgerOfReturns) state(total *giving) {
	if total.whole {
		l.emptied = append(l.emptied, total.at)
	}
	switch known := l.total; {
	case known == nil, total.at.After(known.at):
		l.total = total
	case total.at.Equal(known.at) && !known.whole && (total.whole || total.money.compare(known.money) > 0):
		l.total = total
	}
}

// fail ends the refund with an id or, if none is known by it, all that was said to be refunded.
func (l *ledgerOfReturns) fail(id string, at time.Time) {
	switch {
	case l.refunds[id] != nil:
		l.refunds[id].failedAt = at
	case l.total != nil && !l.anyFailed():
		l.total.id, l.total.failedAt = id, at
		l.refunds[id], l.total = l.total, nil
	}
}

func (l *ledgerOfReturns) anyFailed() bool {
	for _, g := range l.refunds {
		if !g.failedAt.IsZero() && !g.failedAt.Before(l.total.at) {
			return true
		}
	}
	return false
}
