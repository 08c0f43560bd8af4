package money

import "slices"

// Truth is what is so of an order at one moment, for holding words against.
type Truth struct {
	Number                    int
	Order, Customer, Currency string
	PaysOut                   bool
	// Told is set if the reporters have said all that bears on the order's money. Itemised is set if they
	// also tell each refund and dispute, and how it stands.
	Told, Itemised bool
	// Repeated is set if the desk was told of two payments that the customer made.
	Repeated bool
	// Parts has the books of all that a sentence may be about: the order and each of its bills, with and
	// without a payment that was refunded before the customer started again.
	Parts []Books
	// Returns has the amount of each refund or reversal that did not fail.
	Returns []int64
}

// Books are those of some payments, in minor units.
type Books struct {
	Price int64
	// Bills counts the sums that were due. Taken and Underway count payments.
	Bills, Taken, Underway                   int
	Refunded, Pending, Disputed, ChargedBack int64
	FailedRefunds                            int
}

// Back is all that has gone back, or is on its way.
func (b Books) Back() int64 { return b.Refunded + b.Pending + b.Disputed + b.ChargedBack }

// Over is what the payments hold beyond one.
func (b Books) Over() int64 { return int64(b.Taken-1)*b.Price - b.Back() }

func (d *Drill) truth() Truth {
	o, first := d.order, d.order.bills[0]
	t := Truth{
		Number: d.number, Order: o.number, Customer: first.customer, Currency: o.currency, PaysOut: o.paysOut,
		Told: d.toldAll(), Itemised: slices.Contains(d.view.events, ""),
	}
	seen := 0
	for _, p := range o.payments() {
		if p.of.customer == t.Customer && p.took() > 0 && p.latest().toldBy(d.step) {
			seen++
		}
		for _, g := range p.refunds {
			if g.counts() {
				t.Returns = append(t.Returns, g.amount)
			}
		}
	}
	t.Repeated = seen > 1
	parts := [][]*bill{o.bills}
	for _, b := range o.bills {
		parts = append(parts, []*bill{b})
	}
	for _, bills := range parts {
		t.Parts = append(t.Parts, booksOf(bills, true), booksOf(bills, false))
	}
	return t
}

func booksOf(bills []*bill, startedOver bool) Books {
	books := Books{Price: bills[0].price, Bills: len(bills)}
	for _, b := range bills {
		for _, p := range b.payments {
			if !p.test && (startedOver || !p.startedOver) {
				books.enter(p)
			}
		}
	}
	return books
}

func (b *Books) enter(p *payment) {
	if p.took() > 0 {
		b.Taken++
	} else if p.stage().underway() {
		b.Underway++
	}
	for _, g := range p.givebacks() {
		switch g.status {
		case "succeeded":
			b.Refunded += g.amount
		case "pending":
			b.Pending += g.amount
		case "needs_response":
			b.Disputed += g.amount
		case "lost":
			b.ChargedBack += g.amount
		case "failed":
			b.FailedRefunds++
		}
	}
}
