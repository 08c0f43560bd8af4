package analysis

import (
	"cmp"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/connection"
	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// DebtsListed is how many of a [Debts] are given with their customer.
const DebtsListed = 100

// Owed says who is owed what at a receiver that has a connection, and what stands between them and their money.
// With a connection in test mode it is about the cases in test mode, and otherwise about the others.
type Owed struct {
	Connection connection.State
	// Judging is set while records wait to be judged.
	Judging bool

	// Sums is all that is owed: to so many different Customers, and on so many Unnamed cases that name none.
	Sums               cases.Sums
	Customers, Unnamed int
	// Returned has gone back already.
	Returned cases.Sums

	// Ready are the open cases that advise a refund which the connection can make. Beyond advise one that
	// it cannot, and OtherAdvice advise something else. Closed ones were decided, and left money owed.
	Ready, Beyond, OtherAdvice, AwaitingApproval, Refunding, AwaitingCaller, Closed Debts
	// Unsure may be separate payments, and PaidOut is money that went out. Neither is owed to a customer.
	Unsure, PaidOut Debts

	// Allowance is what is left of the daily limit, by the currencies of Ready.
	Allowance map[string]reconcile.Money
	// NeedsApproval is set where the configuration has a second person approve every refund.
	NeedsApproval bool

	seen map[string]bool
}

// Debts are cases that stand alike.
type Debts struct {
	IDs    []string
	Sums   cases.Sums
	Listed []Debt
}

// A Debt is one case's.
type Debt struct {
	CaseID, Customer, Email, Order string
	Owed                           reconcile.Money
}

func (d *Debts) add(c *cases.Case, sum reconcile.Money) {
	d.IDs, d.Sums = append(d.IDs, c.ID), d.Sums.Plus(sum)
	if len(d.Listed) < DebtsListed {
		order := cmp.Or(cases.OrderNumber(c), c.EventID)
		d.Listed = append(d.Listed, Debt{CaseID: c.ID, Customer: c.Subject, Order: order, Owed: sum})
	}
}

// Listed has the debts that are given with their customer, by the case's id.
func (o *Owed) Listed() map[string]*Debt {
	listed := map[string]*Debt{}
	for _, debts := range []Debts{
		o.Ready, o.Beyond, o.OtherAdvice, o.AwaitingApproval, o.Refunding, o.AwaitingCaller, o.Closed, o.Unsure, o.PaidOut,
	} {
		for i := range debts.Listed {
			listed[debts.Listed[i].CaseID] = &debts.Listed[i]
		}
	}
	return listed
}

// Add counts a case. Refundable says whether the connection could refund it, given a refund key.
func (o *Owed) Add(c *cases.Case, refundable bool) {
	if c.Test != o.Connection.TestMode {
		return
	}
	sum := outstanding(c)
	advised, _ := c.Advised()
	switch d := c.InForce(); {
	case c.State.Closed() && !sum.Positive():
		return
	case c.PaysOut():
		o.PaidOut.add(c, sum)
		return
	case c.State == cases.AwaitingCaller && d.BySamekey():
		o.Refunding.add(c, sum)
	case !sum.Positive():
		o.Unsure.add(c, sum)
	case c.State.Closed():
		o.Closed.add(c, sum)
	case c.State == cases.AwaitingCaller:
		o.AwaitingCaller.add(c, sum)
	case c.State == cases.AwaitingApproval:
		o.AwaitingApproval.add(c, sum)
	case advised != reconcile.RecommendCompensate:
		o.OtherAdvice.add(c, sum)
	case !refundable:
		o.Beyond.add(c, sum)
	default:
		o.Ready.add(c, sum)
	}
	if sum.Positive() {
		o.Sums = o.Sums.Plus(sum)
		o.countCustomer(c.Subject)
	}
}

// outstanding is a case's part in the totals. One in test mode has none there, so it goes by its own records.
func outstanding(c *cases.Case) reconcile.Money {
	switch {
	case !c.Test && c.PaysOut():
		return cases.CountedOvercharge(c).Part("overpaid")
	case !c.Test:
		return cases.CountedOvercharge(c).Part("owed")
	case c.State.Closed() || c.Repeats() == nil || c.MayBeSeparate:
		return reconcile.Money{}
	case c.PaysOut():
		return c.Overpaid
	}
	return c.Owed
}

func (o *Owed) countCustomer(subject string) {
	if o.seen == nil {
		o.seen = map[string]bool{}
	}
	if name := material.FoldSubject(subject); name == "" {
		o.Unnamed++
	} else if !o.seen[name] {
		o.seen[name] = true
		o.Customers++
	}
}

// PastLimit lists the sums of Ready that are more than what is left of their daily limit.
func (o *Owed) PastLimit() (sums cases.Sums) {
	for _, sum := range o.Ready.Sums {
		if sum.Minus(o.Allowance[sum.Currency]).Positive() {
			sums = append(sums, sum)
		}
	}
	return sums
}

// Unfinished reports whether the figures may yet change with no new payment.
func (o *Owed) Unfinished() bool {
	return o.Judging || !o.Connection.CaughtUp || len(o.Connection.Gaps) > 0
}
