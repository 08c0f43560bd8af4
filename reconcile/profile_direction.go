package reconcile

import (
	"cmp"
	"strings"
)

// Direction says which way a result's money went.
type Direction string

// The directions.
const (
	// DirectionIn is that of money taken from a customer, and DirectionOut of a refund, transfer or payout.
	DirectionIn  Direction = "in"
	DirectionOut Direction = "out"
	// DirectionNone is that of an amount which nobody paid, such as an invoice's line.
	DirectionNone Direction = "none"
)

// direction goes by what the team declared of the route, then by the request itself, its kind of
// object, the profile and the operation's name. It is empty where there is no amount.
func (ns *namespace) direction(r *request, amount Money) Direction {
	if !amount.known() {
		return ""
	}
	p := &ns.profile
	if declared := p.operation(r.Operation, func(o *Operation) bool { return o.Direction != "" }); declared.Direction != "" {
		return declared.Direction
	}
	if r.reverses != "" {
		return DirectionOut
	}
	known := cmp.Or(p.kindOf(r.result, r.Operation).Direction, p.Direction)
	switch {
	case known == DirectionOut && (amount.sign() < 0 || ns.isDebit(r)):
		return DirectionIn
	case known != "":
		return known
	case amount.sign() < 0 || namesPayingOut(r.Operation):
		return DirectionOut
	case sendsMessage(r.Operation):
		return DirectionNone
	}
	return DirectionIn
}

func (ns *namespace) isDebit(r *request) bool {
	return ns.profile.DebitFrom != "" && strings.EqualFold(nameAt(ns.parsed(r), ns.profile.DebitFrom), "debit")
}
