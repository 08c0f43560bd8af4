// Package money is a seeded world with a made-up Stripe account that keeps its own books. It alone
// knows what each order holds, so tests can hold Samekey's advice and totals against it.
package money

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// An order is what one customer, or one table of them, is to pay. Or else a seller is to be paid it.
type order struct {
	number, shape, currency string
	paysOut                 bool
	bills                   []*bill
}

// A bill is an operation: one sum that should move once. An order has several if it is split, or
// paid in instalments. All amounts are in minor units.
type bill struct {
	of                    *order
	price                 int64
	customer, description string
	payments              []*payment
}

// A stage is a payment intent's status.
type stage string

const (
	declined   stage = "requires_payment_method"
	abandoned  stage = "requires_action"
	authorised stage = "requires_capture"
	processing stage = "processing"
	taken      stage = "succeeded"
	cancelled  stage = "canceled"
)

func (s stage) underway() bool { return s == authorised || s == processing }

// A payment is a payment intent, or a transfer.
type payment struct {
	of                *bill
	id, charge, card  string
	made              time.Time
	test, answered    bool
	history           []*change
	refunds, disputes []*giveback
	// startedOver is set if it was refunded whole before the bill was paid again, which is no duplicate.
	startedOver bool
	// named is that it exists, and which order it is for.
	named fact
	// first is the stage to which the request that made it took it.
	first *fact
}

// A change is a payment's coming to a stage.
type change struct {
	stage stage
	fact  fact
}

// A giveback is a refund, a reversal of a transfer, or a dispute.
type giveback struct {
	of         *payment
	id, status string
	amount     int64
	made       time.Time
	// ordered is the instruction behind it, if there was one.
	ordered *instruction
	// begun is its being made. Latest is the last time that it began or ceased to count, or was closed.
	begun, latest *fact
}

// counts reports whether the money has gone back, or is on its way. An inquiry withdraws nothing.
func (g *giveback) counts() bool {
	return slices.Contains([]string{"pending", "succeeded", "needs_response", "lost"}, g.status)
}

func (g *giveback) openDispute() bool {
	return g.status == "needs_response" || g.status == "warning_needs_response"
}

func sum(givebacks []*giveback) (amount int64) {
	for _, g := range givebacks {
		if g.counts() {
			amount += g.amount
		}
	}
	return amount
}

func (p *payment) stage() stage { return p.history[len(p.history)-1].stage }

func (p *payment) latest() *fact { return &p.history[len(p.history)-1].fact }

func (p *payment) givebacks() []*giveback { return slices.Concat(p.refunds, p.disputes) }

func (p *payment) took() int64 {
	if p.test || p.stage() != taken {
		return 0
	}
	return p.of.price
}

// holds is below zero when a bank takes back the whole of a payment that was refunded too.
func (p *payment) holds() int64 {
	if p.test {
		return 0
	}
	return p.took() - sum(p.givebacks())
}

// refundable is what Stripe would let go back. It refunds nothing of a charge that was charged back.
func (p *payment) refundable() int64 {
	if p.stage() != taken || sum(p.disputes) > 0 {
		return 0
	}
	return p.of.price - sum(p.refunds)
}

func (o *order) payments() (all []*payment) {
	for _, b := range o.bills {
		all = append(all, b.payments...)
	}
	return all
}

func (o *order) givebacks() (all []*giveback) {
	for _, b := range o.bills {
		all = append(all, b.givebacks()...)
	}
	return all
}

func (b *bill) givebacks() (all []*giveback) {
	for _, p := range b.payments {
		all = append(all, p.givebacks()...)
	}
	return all
}

// over is what the order holds beyond what is due. Below zero, it is short.
func (o *order) over() (amount int64) {
	for _, b := range o.bills {
		amount += b.over()
	}
	return amount
}

func (b *bill) over() int64 {
	amount := -b.price
	for _, p := range b.payments {
		amount += p.holds()
	}
	return amount
}

// excess is all that was ever taken beyond the price.
func (b *bill) excess() int64 {
	amount := -b.price
	for _, p := range b.payments {
		if !p.startedOver {
			amount += p.took()
		}
	}
	return max(amount, 0)
}

// Totals are amounts in minor units, under names such as "owed USD". None is zero.
type Totals map[string]int64

// Add counts an amount in.
func (t Totals) Add(part, currency string, amount int64) {
	if amount != 0 {
		t[part+" "+currency] += amount
	}
}

func (o *order) totals() Totals {
	totals := Totals{}
	for _, b := range o.bills {
		excess, left := b.excess(), max(b.over(), 0)
		if o.paysOut {
			totals.Add("overpaid", o.currency, left)
			totals.Add("recovered", o.currency, excess-left)
		} else {
			totals.Add("excess", o.currency, excess)
			totals.Add("owed", o.currency, left)
			totals.Add("returned", o.currency, excess-left)
		}
	}
	return totals
}

func major(amount int64, currency string) string {
	if currency == "JPY" {
		return fmt.Sprint(amount)
	}
	return fmt.Sprintf("%d.%02d", amount/100, amount%100)
}

// Minor reads a decimal number of major units of one of the world's currencies.
func Minor(amount, currency string) int64 {
	var units float64
	_, _ = fmt.Sscan(amount, &units) // what is no number is nothing
	if currency != "JPY" {
		units *= 100
	}
	return int64(math.Round(units))
}
