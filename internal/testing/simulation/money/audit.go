package money

import (
	"maps"
	"slices"
	"time"
)

// This file holds the desk against the books. What the desk could have known goes by which items had
// been reported, and never by what the engine made of them.

// seemed is the latest stage that the desk had been told of. A payment that was only named may seem taken.
func (p *payment) seemed(step int) stage {
	for _, c := range slices.Backward(p.history) {
		if c.fact.toldBy(step) {
			return c.stage
		}
	}
	if p.named.hintedBy(step) {
		return taken
	}
	return ""
}

// unshown is how much less the bill holds than the desk could have thought at a step.
func (b *bill) unshown(step int) (amount int64) {
	for _, p := range b.payments {
		if p.took() == 0 && p.seemed(step) == taken && !p.first.toldBy(step) {
			amount += b.price
		}
		if !p.named.toldBy(step) {
			// It gave back more than it took, and nothing said that it was for this order.
			amount += max(0, -p.holds())
		}
	}
	for _, g := range b.givebacks() {
		switch {
		case !g.counts():
		case g.ordered == nil && !g.begun.hintedBy(step):
			amount += g.amount
		case g.ordered != nil && g.of.seemed(g.ordered.fetched).underway():
			// It was to be released, and had taken its money by the time that the caller got to it.
			amount += g.amount
		}
	}
	return amount
}

// checkShort reports whether a bill is short after a refund that Samekey ordered. That is a fault,
// unless what had not been reported when the last such instruction was fetched makes up all of the gap.
func (d *Drill) checkShort(b *bill) bool {
	fetched := 0
	for _, g := range b.givebacks() {
		if g.ordered != nil && g.counts() {
			fetched = max(fetched, g.ordered.fetched)
		}
	}
	gap := -b.over()
	if fetched == 0 || gap <= 0 {
		return false
	}
	if unshown := b.unshown(fetched); gap > unshown {
		d.fault(Short, "by %d, of which %d had not been reported at step %d", gap, unshown, fetched)
	}
	return true
}

// checkCancelled judges the release of a payment that had taken nothing: enough others must be left to pay.
func (d *Drill) checkCancelled(in *instruction, released *payment) {
	if !released.history[len(released.history)-2].stage.underway() {
		return
	}
	left := 0
	for _, p := range d.order.payments() {
		seemed := p.seemed(in.fetched)
		if p != released && (seemed == taken || seemed.underway() || p.took() > 0 || p.stage().underway()) {
			left++
		}
	}
	if left < len(d.order.bills) {
		d.fault(Short, "%s was cancelled, and nothing is left to pay the order", released.id)
	}
}

// toldAll reports whether the reporters of this view have said all that bears on the order's money.
func (d *Drill) toldAll() bool {
	untold := func(p *payment) bool { return p.named.told == 0 || p.first.told == 0 || p.latest().told == 0 }
	return !d.view.unmapped && !slices.ContainsFunc(d.order.payments(), untold) &&
		!slices.ContainsFunc(d.order.givebacks(), func(g *giveback) bool { return g.latest.told == 0 })
}

// audit comes once every item has been reported.
func (d *Drill) audit() {
	d.Figures["orders"]++
	d.Figures["items reported"] += len(d.items)
	if slices.ContainsFunc(d.order.bills, d.checkShort) && !d.faulted {
		d.Figures["short, through what had not been reported"]++
	}
	stated := d.desk.Totals()
	if d.toldAll() {
		d.checkTotals(stated)
		d.checkExact()
	}
	d.checkArrival(stated)
}

func (d *Drill) checkTotals(stated Totals) {
	d.Figures["totals held against the books"]++
	if books := d.order.totals(); !maps.Equal(stated, books) {
		d.fault("totals", "%v are stated, and the books have %v", stated, books)
	}
}

// checkExact wants an order that holds too much to be in the queue, for a reason that takes a person.
func (d *Drill) checkExact() {
	over := d.order.over()
	switch {
	case over == 0 && d.obeyed:
		d.Figures["put right, exactly"]++
	case over <= 0:
	case len(d.desk.Queue()) == 0:
		d.fault("forgotten", "it holds %d too much, and no case is open", over)
	case slices.ContainsFunc(d.order.givebacks(), (*giveback).openDispute):
		d.Figures["left in the queue: a dispute is open"]++
	case d.unable:
		d.Figures["left in the queue: the caller could not obey"]++
	case slices.ContainsFunc(d.order.givebacks(), d.keptIsGone):
		d.Figures["left in the queue: the payment that was to stay is gone"]++
	case d.stopped:
		d.Figures["left in the queue: the desk cannot know that its calling off came in time"]++
	case d.view.log && slices.ContainsFunc(d.order.bills, (*bill).paidKnowingly):
		d.Figures["left in the queue: the shop had its answer, and charged again"]++
	case slices.ContainsFunc(d.order.givebacks(), d.failedUnbidden):
		d.Figures["left in the queue: a refund failed that the last decision had not ordered"]++
	default:
		d.fault("not put right", "it holds %d too much; the queue has %v", over, d.desk.Queue())
	}
}

// paidKnowingly is true where the shop's log shows that it charged again, well after it was told of a payment.
func (b *bill) paidKnowingly() bool {
	last := b.payments[len(b.payments)-1]
	return slices.ContainsFunc(b.payments, func(p *payment) bool {
		return p.answered && last.made.Sub(p.made) > 4*time.Second
	})
}

// failedUnbidden is true of a refund that failed, and was not for the latest decision. No record then
// shows whether the caller has carried that out.
func (d *Drill) failedUnbidden(g *giveback) bool {
	return g.status == "failed" && !d.compensated.IsZero() && (g.ordered == nil || g.made.Before(d.compensated))
}

// keptIsGone is true of a refund whose instruction kept a payment that now holds nothing.
func (d *Drill) keptIsGone(g *giveback) bool {
	return g.ordered != nil && slices.ContainsFunc(d.order.payments(), func(p *payment) bool {
		return p.id == g.ordered.Data.Keep && p.holds() <= 0
	})
}

// checkArrival gives the same items to an empty desk, in another order and with nobody deciding.
func (d *Drill) checkArrival(stated Totals) {
	items := slices.Clone(d.items)
	d.shuffle(items)
	d.desk.Begin()
	for batch := range slices.Chunk(items, 1+len(items)/pick(d.world, 1, 2, 4)) {
		d.desk.Report(d.now, batch)
	}
	if again := d.desk.Totals(); !maps.Equal(stated, again) {
		d.fault("order of arrival", "%v are stated, and %v when the items come in another order", stated, again)
	}
}
