package money

import (
	"slices"
	"strings"
)

// This file has Stripe's objects and events, in the shapes of its API reference.

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func (p *payment) object(id, kind string) object {
	return object{
		"id": id, "object": kind, "created": p.made.Unix(), "livemode": !p.test, "amount": p.of.price,
		"currency": strings.ToLower(p.of.of.currency), "metadata": object{"order_id": p.of.of.number},
		"description": p.of.description,
	}
}

func (p *payment) asIntent() object {
	o := p.object(p.id, "payment_intent")
	o["status"], o["customer"], o["payment_method"] = p.stage(), p.of.customer, p.card
	o["latest_charge"], o["amount_received"] = orNull(p.charge), 0
	if p.stage() == taken {
		o["amount_received"] = p.of.price
	}
	return o
}

func (p *payment) asCharge() object {
	o := p.object(p.charge, "charge")
	o["payment_intent"], o["customer"], o["payment_method"] = p.id, p.of.customer, p.card
	o["billing_details"] = object{"email": p.of.customer + "@example.com"}
	status, captured, refunded := "succeeded", int64(0), sum(p.refunds)
	switch p.stage() {
	case declined:
		status = "failed"
	case processing:
		status, captured = "pending", p.of.price
	case taken:
		captured = p.of.price
	case cancelled:
		refunded = p.of.price
	default:
	}
	o["status"], o["captured"], o["amount_captured"] = status, captured > 0, captured
	o["amount_refunded"], o["refunded"], o["disputed"] = refunded, refunded == p.of.price, len(p.disputes) > 0
	return o
}

func (p *payment) asTransfer() object {
	o := p.object(p.id, "transfer")
	o["destination"], o["amount_reversed"], o["reversed"] = p.of.customer, sum(p.refunds), sum(p.refunds) == p.of.price
	return o
}

func (g *giveback) object(kind string) object {
	p := g.of
	o := object{
		"id": g.id, "object": kind, "created": g.made.Unix(), "amount": g.amount,
		"currency": strings.ToLower(p.of.of.currency), "metadata": object{},
	}
	if p.of.of.paysOut {
		o["transfer"] = p.id
	} else {
		o["status"], o["charge"], o["payment_intent"] = g.status, p.charge, p.id
	}
	return o
}

// standing has the facts that any of a payment's objects states.
func (p *payment) standing() []*fact { return []*fact{&p.named, p.latest()} }

// withRefunds adds those of an object that has the sum of the refunds.
func (p *payment) withRefunds() []*fact {
	facts := p.standing()
	for _, r := range p.refunds {
		if r.counts() {
			facts = append(facts, r.begun)
		}
	}
	return facts
}

func (w *world) intentEvent(what string, p *payment, by *request) {
	w.event("payment_intent."+what, p, p.asIntent(), by, p.standing())
}

func (w *world) chargeEvent(what string, p *payment, by *request) {
	w.event("charge."+what, p, p.asCharge(), by, p.withRefunds())
}

func (w *world) transferEvent(what string, p *payment, by *request) {
	w.event("transfer."+what, p, p.asTransfer(), by, p.withRefunds())
}

func (w *world) refundEvent(kind string, r *giveback, by *request) {
	refund := r.object("refund")
	// Some shops copy the order's metadata to its refunds.
	if r.of.of.price%200 == 0 {
		refund["metadata"] = object{"order_id": w.order.number}
	}
	w.event(kind, r.of, refund, by, []*fact{r.begun, r.latest})
}

func (w *world) disputeEvent(what string, d *giveback) {
	w.event("charge.dispute."+what, d.of, d.object("dispute"), nil, []*fact{d.begun, d.latest})
}

func (w *world) event(kind string, p *payment, about object, by *request, tells []*fact) {
	if !slices.ContainsFunc(w.view.events, func(prefix string) bool { return strings.HasPrefix(kind, prefix) }) {
		return
	}
	if by == nil {
		by = &request{}
	}
	item := Item{Format: "stripe-events", tells: tells}
	if w.view.unmapped {
		item.tells = slices.DeleteFunc(tells, func(f *fact) bool { return f == &p.named })
	} else {
		item.Columns = map[string]string{"event_id": "/data/object/metadata/order_id"}
	}
	w.say(item, object{
		"id": w.newID("evt"), "object": "event", "type": kind, "created": w.now.Unix(), "livemode": !p.test,
		"data": object{"object": about}, "request": object{"id": orNull(by.id), "idempotency_key": orNull(by.key)},
	})
}
