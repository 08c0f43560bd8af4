package money

import "time"

// This file is what Stripe and the banks behind it do. A nil request is their own doing.

func (w *world) reach(p *payment, s stage) { p.history = append(p.history, &change{stage: s}) }

// create makes a payment intent and confirms it, which takes it to a stage.
func (w *world) create(p *payment, to stage, by *request) {
	p.id, p.made = w.newID("pi"), w.now
	p.of.payments = append(p.of.payments, p)
	w.reach(p, declined)
	w.intentEvent("created", p, by)
	w.confirm(p, to, by)
	p.first = p.latest()
}

func (w *world) confirm(p *payment, to stage, by *request) {
	w.now = w.now.Add(w.within(900 * time.Millisecond))
	if to != abandoned {
		p.charge = w.newID("ch")
	}
	w.reach(p, to)
	switch to {
	case abandoned:
		w.intentEvent("requires_action", p, by)
	case declined:
		w.chargeEvent("failed", p, by)
		w.intentEvent("payment_failed", p, by)
	case authorised:
		w.chargeEvent("succeeded", p, by)
		w.intentEvent("amount_capturable_updated", p, by)
	case processing:
		w.chargeEvent("pending", p, by)
		w.intentEvent("processing", p, by)
		w.later(2*day, func() { w.clear(p) })
	default:
		w.chargeEvent("succeeded", p, by)
		w.intentEvent("succeeded", p, by)
		if w.chance(0.2) {
			w.later(day, func() { w.chargeEvent("updated", p, nil) })
		}
	}
}

// clear is a bank's answer to a debit.
func (w *world) clear(p *payment) {
	if w.chance(0.4) {
		w.reach(p, declined)
		w.chargeEvent("failed", p, nil)
		w.intentEvent("payment_failed", p, nil)
		return
	}
	w.reach(p, taken)
	w.chargeEvent("succeeded", p, nil)
	w.intentEvent("succeeded", p, nil)
}

func (w *world) capture(p *payment, by *request) {
	w.reach(p, taken)
	w.chargeEvent("captured", p, by)
	w.intentEvent("succeeded", p, by)
}

func (w *world) cancel(p *payment, by *request) {
	held := p.stage() == authorised
	w.reach(p, cancelled)
	// Older versions of the API tell the release of an authorisation as a refund of its charge.
	if held && w.chance(0.5) {
		w.chargeEvent("refunded", p, by)
	}
	w.intentEvent("canceled", p, by)
}

func (w *world) transfer(p *payment, by *request) {
	p.id, p.made = w.newID("tr"), w.now
	p.of.payments = append(p.of.payments, p)
	w.reach(p, taken)
	p.first = p.latest()
	w.transferEvent("created", p, by)
}

func (w *world) newGiveback(prefix string, p *payment, amount int64, status string) *giveback {
	g := &giveback{of: p, id: w.newID(prefix), status: status, amount: amount, made: w.now, begun: &fact{}}
	g.latest = g.begun
	return g
}

// refund gives back some of a payment or a transfer. A refund can fail even after it has succeeded.
func (w *world) refund(p *payment, amount int64, by *request) *giveback {
	if p.of.of.paysOut {
		p.refunds = append(p.refunds, w.newGiveback("trr", p, amount, "succeeded"))
		w.transferEvent("reversed", p, by)
		return p.refunds[len(p.refunds)-1]
	}
	r := w.newGiveback("re", p, amount, pick(w, "succeeded", "succeeded", "pending"))
	p.refunds = append(p.refunds, r)
	w.refundEvent("refund.created", r, by)
	w.chargeEvent("refunded", p, by)
	switch {
	case w.mishap(0.2):
		w.later(day, func() {
			r.status, r.latest = "failed", &fact{}
			w.refundEvent("refund.failed", r, nil)
			w.refundEvent("charge.refund.updated", r, nil)
		})
	case r.status == "pending" && w.chance(0.7):
		w.later(day, func() {
			r.status = "succeeded"
			w.refundEvent("refund.updated", r, nil)
			w.refundEvent("charge.refund.updated", r, nil)
		})
	}
	return r
}

// dispute is for the whole payment, for what is left of it or for a part. It may begin as an inquiry.
func (w *world) dispute(p *payment) {
	amount := pick(w, p.of.price, p.of.price, p.refundable(), p.of.price/2)
	if amount == 0 {
		return
	}
	d := w.newGiveback("du", p, amount, pick(w, "needs_response", "needs_response", "warning_needs_response"))
	p.disputes = append(p.disputes, d)
	w.disputeEvent("created", d)
	if d.counts() {
		w.withdraw(d)
		return
	}
	w.later(day, func() {
		d.latest = &fact{}
		if d.status = pick(w, "needs_response", "warning_closed"); d.counts() {
			w.disputeEvent("updated", d)
			w.withdraw(d)
		} else {
			w.disputeEvent("closed", d)
		}
	})
}

func (w *world) withdraw(d *giveback) {
	w.disputeEvent("funds_withdrawn", d)
	if w.chance(0.25) {
		return
	}
	w.later(2*day, func() {
		d.status, d.latest = pick(w, "won", "lost"), &fact{}
		if w.disputeEvent("closed", d); d.status == "won" {
			w.disputeEvent("funds_reinstated", d)
		}
	})
}
