package reconcile

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
)

// The states that say what went back, and not how far a result has come.
const (
	stateRefunded     = "refunded"
	stateReversed     = "reversed"
	stateRefundFailed = "refund_failed"
	stateDisputed     = "disputed"
	stateChargedBack  = "charged_back"
	stateDisputeWon   = "dispute_won"
)

const (
	stateCancelled      = "cancelled"
	statePartlyRefunded = "partially_refunded"
)

var statesOfReturns = []string{stateRefunded, stateReversed, stateRefundFailed, stateDisputed, stateChargedBack, stateDisputeWon}

func (r *Record) tellsOfReturn() bool {
	return r.Type != TypeEffect && slices.Contains(statesOfReturns, strings.ToLower(r.State))
}

// A giving is one refund, cancellation or dispute, however many records tell of it. It may also be
// a statement of all that had been refunded by some time.
type giving struct {
	// id is the receiver's own for it, where that was told.
	id string
	// state is what it leaves a result as, if that then holds nothing.
	state string
	// money is unknown for one that is for the whole result, and for one whose amount was not told.
	money Money
	whole bool
	// rest is set for a refund that asked for all that was left.
	rest bool
	at   time.Time
	// failedAt is zero while it counts.
	failedAt time.Time
	pending  bool
	// statedOnly is set for a refund that only a state of its payment tells of.
	statedOnly bool
}

func (g *giving) of(paid Money) Money {
	if g.whole {
		return paid
	}
	return g.money
}

// A ledgerOfReturns is all that the records say went back from one result.
type ledgerOfReturns struct {
	paid Money
	// released is the part that was never captured, where the receiver counts it among the refunds.
	released Money
	// refunds and disputes go by their own ids.
	refunds, disputes map[string]*giving
	// everDisputed has the disputes that were won too, each with the time at which it was first told of.
	everDisputed map[string]giving
	// total is the latest statement, or nil.
	total *giving
	// emptied has the times of the statements that everything was refunded.
	emptied []time.Time
	// inDoubt is set when something may have gone back, and the records do not say how much.
	inDoubt bool
}

// returns are what a ledger of them comes to.
type returns struct {
	// state is set once the result holds nothing, and at is when that came about.
	state string
	at    time.Time
	// money counts what is pending too.
	money, pending    Money
	disputed, inDoubt bool
	failed            []FailedRefund
	// overdrawn is set when money is more than was paid: a bank can take back what was refunded too.
	overdrawn bool
	items     []Return
}

// returnsOf is nil for a result of which nothing has gone back, or was to. The echoes are its own answers.
func (ns *namespace) returnsOf(s *send, echoes []*Record) *returns {
	told := without(mergeByTime(echoes, ns.aftermath[s.result]), func(r *Record) bool {
		return r.ResultID != s.result || r.Type == TypeEffect
	})
	partly := strings.EqualFold(s.state, statePartlyRefunded)
	if !partly && len(ns.reversals[s.result]) == 0 &&
		!slices.ContainsFunc(told, func(r *Record) bool { return r.tellsOfReturn() || r.Returned != "" }) {
		return nil
	}
	l := &ledgerOfReturns{
		paid: ns.paid(s), refunds: map[string]*giving{}, disputes: map[string]*giving{}, everDisputed: map[string]giving{},
	}
	ns.enterReversals(l, ns.reversals[s.result])
	// Of two records of one instant, the one that ends something is the later.
	ends := func(r *Record) int {
		return slices.Index([]string{stateRefundFailed, stateDisputeWon, stateChargedBack}, strings.ToLower(r.State))
	}
	slices.SortStableFunc(told, func(a, b *Record) int { return cmp.Or(a.At().Compare(b.At()), ends(a)-ends(b)) })
	ns.enterRelease(l, s, told)
	for _, r := range told {
		ns.enterState(l, r)
	}
	l.joinUnnamedDisputes()
	l.joinUnnamedRefunds(func(id string) bool { return ns.profile.kindOf(id, "").Name == "refund" })
	sum := l.sum()
	sum.inDoubt = sum.inDoubt || partly && sum.money.sign() == 0
	return sum
}

// merge prefers an amount that was told to one that was left out.
func (g *giving) merge(other *giving) {
	g.id, g.money = cmp.Or(g.id, other.id), cmp.Or(g.money, other.money)
	g.whole = (g.whole || other.whole) && !g.money.known()
	g.rest, g.pending = g.rest || other.rest, g.pending && other.pending
	g.failedAt = cmp.Or(g.failedAt, other.failedAt)
}

// amountIn reads an amount that went back, which is in its payment's currency unless it names another.
func (ns *namespace) amountIn(r *Record, amount string, paid Money) Money {
	p := &ns.profile
	return p.money(Money{amount, r.Currency}, r.Operation, p.content(r.Material, r.ContentType), paid.Currency).abs()
}

// firstEmptied is when a result came to hold nothing for good, which later statements only repeat.
func (l *ledgerOfReturns) firstEmptied(latest time.Time, sum *returns) time.Time {
	for _, at := range l.emptied {
		failedSince := func(refund FailedRefund) bool { return !refund.Failed.Before(at) }
		if at.Before(latest) && !sum.overdrawn && !slices.ContainsFunc(sum.failed, failedSince) {
			latest = at
		}
	}
	return latest
}

func (l *ledgerOfReturns) atMostPaid(money Money) Money {
	if l.paid.known() && money.compare(l.paid) > 0 {
		return l.paid
	}
	return money
}

// sum counts the larger of what the refunds add up to, and of the latest statement as the refunds
// since have changed it. Either may have been reported without the other.
func (l *ledgerOfReturns) sum() *returns {
	sum := &returns{inDoubt: l.inDoubt}
	var itemised, stated Money
	var last *giving
	whole := false
	count := func(g *giving) Money {
		if last == nil || g.at.After(last.at) {
			last = g
		}
		money := g.of(l.paid)
		if !g.whole && (!money.known() || money.Currency != l.paid.Currency) {
			sum.inDoubt, money = true, Money{}
		}
		whole = whole || g.whole && !l.paid.known()
		return money
	}
	if l.total != nil {
		stated = count(l.total)
	}
	for _, id := range slices.Sorted(maps.Keys(l.refunds)) {
		g := l.refunds[id]
		// Nothing can be refunded after everything was.
		afterTotal := l.total != nil && !l.total.whole && g.at.Sub(l.total.at) > window
		if !g.failedAt.IsZero() {
			sum.failed = append(sum.failed, FailedRefund{Money: g.of(l.paid), Asked: g.at.UTC(), Failed: g.failedAt.UTC()})
			if l.total != nil && !afterTotal && !g.failedAt.Before(l.total.at) {
				stated, whole = stated.Minus(g.of(l.paid)), whole && !g.whole
			}
			continue
		}
		money := count(g)
		if itemised = itemised.Plus(money); afterTotal {
			stated = stated.Plus(money)
		}
		if g.pending {
			sum.pending = sum.pending.Plus(money)
		}
	}
	var disputed Money
	for _, id := range slices.Sorted(maps.Keys(l.disputes)) {
		g := l.disputes[id]
		// A dispute may be raised in the card's currency, and is then taken to be for everything.
		g.whole = g.whole || g.money.Currency != l.paid.Currency
		disputed, sum.disputed = disputed.Plus(count(g)), sum.disputed || g.state == stateDisputed
	}
	sum.money = l.atMostPaid(larger(itemised, stated)).Plus(l.atMostPaid(disputed))
	if whole || sum.money.sign() > 0 && sum.money.compare(l.paid) >= 0 {
		sum.overdrawn = l.paid.known() && sum.money.compare(l.paid) > 0
		sum.state, sum.at, sum.inDoubt = last.state, l.firstEmptied(last.at, sum), false
	}
	sum.pending = smaller(sum.pending, sum.money)
	sum.items = l.itemise(l.atMostPaid(stated).Minus(itemised))
	return sum
}
