package reconcile

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// enterReversals takes the calls that refund or cancel a result, and the receiver's notices of them.
func (ns *namespace) enterReversals(l *ledgerOfReturns, calls []*Record) {
	request := func(r *Record) string { return cmp.Or(r.Key, r.RequestID, r.Digest.String()) }
	resultOf, unanswered := map[string]string{}, map[string]bool{}
	for _, r := range calls {
		found := cmp.Or(ns.lookedUp[request(r)], r)
		switch outcome := ns.outcome(found); {
		case outcome.Success():
			resultOf[request(r)] = cmp.Or(resultOf[request(r)], r.ResultID, found.ResultID)
		case outcome == OutcomeRejected && r.Status != statusThrottled:
			delete(unanswered, request(r))
		case outcome == OutcomeUnknown, outcome == OutcomeInFlight:
			unanswered[request(r)] = true
		}
	}
	for _, r := range calls {
		result, succeeded := resultOf[request(r)]
		if !succeeded && !ns.outcome(r).Success() {
			l.inDoubt = l.inDoubt || unanswered[request(r)]
			continue
		}
		id := cmp.Or(r.ResultID, result, request(r))
		told := ns.givingBy(r, cmp.Or(r.ResultID, result), l.paid)
		if known := l.refunds[id]; told != nil && known != nil {
			known.merge(told)
		} else if told != nil {
			l.refunds[id] = told
		}
	}
	l.enterRests()
}

// enterRests takes the refunds of all that was left. Each says that there is no more, whatever else
// went unreported. Where its amount was not told, it is for what the others had left.
func (l *ledgerOfReturns) enterRests() {
	for _, id := range slices.Sorted(maps.Keys(l.refunds)) {
		g := l.refunds[id]
		if !g.rest {
			continue
		}
		if left := l.leftFor(g); g.whole && left.Positive() {
			g.money, g.whole = left, false
		}
		if !g.whole && g.countedAt(g.at) {
			l.state(&giving{state: g.state, at: g.at, whole: true})
		}
	}
}

func (l *ledgerOfReturns) leftFor(rest *giving) Money {
	left := l.paid
	for _, g := range l.refunds {
		if g != rest && g.countedAt(rest.at) {
			left = left.Minus(g.of(l.paid))
		}
	}
	return left
}

func (g *giving) countedAt(at time.Time) bool {
	return g.at.Sub(at) <= window && (g.failedAt.IsZero() || g.failedAt.After(at))
}

// givingBy takes a call for the whole only if its request is known, and names no amount. It is nil
// for a call that was answered with the result itself, still standing.
func (ns *namespace) givingBy(r *Record, result string, paid Money) *giving {
	p, g := &ns.profile, &giving{state: stateRefunded, at: r.At()}
	reversal := p.reversalOf(r)
	if reversal != nil && !reversal.Partial {
		g.state, g.whole = stateCancelled, true
	} else {
		amounts, _ := p.moneyIn(r.Operation, p.content(r.Material, r.ContentType))
		unsaid := r.Amount == "" && len(amounts) == 0
		if g.money, g.rest = ns.amountIn(r, r.Amount, paid), unsaid && r.Material != ""; unsaid {
			g.money = ns.amountAnswered(r, paid)
		}
		g.whole = unsaid && !g.money.known() && (g.rest || reversal == nil)
	}
	kind := p.kindOf(result, r.Operation)
	if result == r.Reverses {
		// A refunded charge still says that it succeeded, so only a cancellation must show in the state.
		if g.state == stateCancelled && r.State != "" && !r.tellsOfReturn() && p.stage(kind, r.State) != StageUndone {
			return nil
		}
		return g
	}
	g.id = result
	latest := ns.latestState(kind, result, []*Record{r})
	switch {
	case latest == nil:
		g.pending = reversal != nil && reversal.Deferred
	case p.stage(kind, latest.State) == StageUndone:
		g.failedAt = latest.At()
	default:
		g.pending = p.stage(kind, latest.State) != StageSettled
	}
	return g
}

// amountAnswered is that of the refund with which a call was answered.
func (ns *namespace) amountAnswered(r *Record, paid Money) Money {
	p := &ns.profile
	if reversal := p.reversalOf(r); reversal == nil || !reversal.Partial || r.ResultID == r.Reverses || !paid.known() {
		return Money{}
	}
	return p.money(Money{}, r.Operation, p.content(r.Response, ""), paid.Currency).abs()
}
