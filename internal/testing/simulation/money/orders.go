package money

import (
	"slices"
	"time"
)

// shapes are the ways in which an order is paid. Most go wrong, since the others give operators nothing to do.
var shapes = []struct {
	name  string
	share int
	play  func(*world, *bill)
}{
	{"paid once", 6, func(w *world, b *bill) { w.charge(b, taken) }},
	{"paid twice", 8, func(w *world, b *bill) { w.charge(b, taken, taken) }},
	{"paid three times", 4, func(w *world, b *bill) { w.charge(b, taken, taken, taken) }},
	{"tried in several ways", 8, func(w *world, b *bill) {
		stages := make([]stage, 2+w.random.IntN(2))
		for i := range stages {
			stages[i] = pick(w, taken, taken, taken, authorised, authorised, processing, abandoned, declined)
		}
		w.charge(b, stages...)
	}},
	{"tried in test mode", 1, func(w *world, b *bill) {
		for range 1 + w.random.IntN(2) {
			w.pay(b, attempt{to: taken, key: w.newID("key"), card: "pm_card_visa", test: true})
			w.wait(w.within(time.Minute))
		}
		w.charge(b, slices.Repeat([]stage{taken}, 1+w.random.IntN(2))...)
	}},
	{"refunded and paid again", 1, func(w *world, b *bill) {
		first := w.pay(b, attempt{to: taken, key: w.newID("key"), card: w.newID("pm")})
		w.wait(time.Minute)
		w.calm = true
		w.giveBack(first, 0, w.newID("return"), true)
		w.calm, first.startedOver = false, true
		w.wait(time.Minute)
		w.charge(b, slices.Repeat([]stage{taken}, 1+w.random.IntN(2))...)
	}},
	{"a seller's share", 3, func(w *world, b *bill) {
		w.order.paysOut, b.customer = true, w.newID("acct")
		w.charge(b, slices.Repeat([]stage{taken}, 1+w.random.IntN(3))...)
	}},
	{"split", 2, func(w *world, b *bill) { w.inTwo(b, w.within(time.Minute), w.newID("cus"), b.description) }},
	{"monthly instalments", 1, func(w *world, b *bill) { w.inTwo(b, 30*day, b.customer, b.description) }},
	{"deposit and balance", 1, func(w *world, b *bill) {
		b.description = "Deposit"
		w.inTwo(b, w.within(time.Hour), b.customer, "Balance")
	}},
}

func (w *world) place() {
	var lots []int
	for i, shape := range shapes {
		lots = append(lots, slices.Repeat([]int{i}, shape.share)...)
	}
	o, shape := w.order, shapes[pick(w, lots...)]
	b := &bill{of: o, price: 100 * (20 + w.random.Int64N(400)), customer: w.newID("cus"), description: o.number}
	o.shape, o.bills = shape.name, []*bill{b}
	shape.play(w, b)
}

// inTwo has an order paid in two equal parts, either of which may be charged twice.
func (w *world) inTwo(first *bill, apart time.Duration, customer, description string) {
	second := &bill{of: w.order, price: first.price, customer: customer, description: description}
	w.order.bills = append(w.order.bills, second)
	w.charge(first, slices.Repeat([]stage{taken}, pick(w, 1, 1, 1, 2))...)
	w.wait(apart)
	w.charge(second, slices.Repeat([]stage{taken}, pick(w, 1, 1, 1, 2))...)
}

// charge makes one payment for each stage, under new keys or none, and books one of them.
func (w *world) charge(b *bill, stages ...stage) {
	keyless, card := w.chance(0.25), w.newID("pm")
	var made []*payment
	for i, to := range stages {
		how := attempt{to: to, card: card, lost: i < len(stages)-1 && w.chance(0.4)}
		if !keyless {
			how.key = w.newID("key")
		}
		p := w.pay(b, how)
		if !how.lost {
			made = append(made, p)
		}
		w.followUp(p)
		if w.wait(w.within(pick(w, time.Second, 20*time.Second, 2*time.Minute))); w.chance(0.2) {
			card = w.newID("pm")
		}
	}
	w.book(pick(w, made...))
}

// followUp settles what becomes of a payment that has not taken its money. Some stay as they are.
func (w *world) followUp(p *payment) {
	was := p.stage()
	unlessChanged := func(span time.Duration, do func()) {
		w.later(span, func() {
			if p.stage() == was {
				do()
			}
		})
	}
	switch lot := w.random.IntN(4); {
	case was == taken, was == processing, lot == 0:
	case lot == 1:
		unlessChanged(2*day, func() { w.cancel(p, nil) })
	case was == authorised:
		unlessChanged(day, func() { w.act(p, "capture", w.newID("shipment"), w.capture) })
	case lot == 2:
		// The customer goes back to the page that they had left, and pays there too.
		unlessChanged(time.Hour, func() { w.confirm(p, taken, nil) })
	}
}

// meddle is what customers and the shop's staff do without asking Samekey.
func (w *world) meddle() {
	p := pick(w, w.order.payments()...)
	switch {
	case p.stage() != taken, p.test, p.startedOver:
	case w.chance(0.04) && !w.order.paysOut && len(p.disputes) == 0:
		w.dispute(p)
	case w.chance(0.12) && p.refundable() > 0:
		amount := min(p.refundable(), pick(w, p.of.price, p.of.price/2, 500, 500, 1+w.random.Int64N(p.of.price)))
		if w.chance(0.5) {
			w.refund(p, amount, &request{id: w.newID("req")})
		} else {
			w.giveBack(p, amount, w.newID("return"), w.chance(0.6))
		}
	}
}
