package reconcile

import (
	"cmp"
	"slices"

	"github.com/samekey/samekey/reconcile/material"
)

// HasAmountAt reports whether an operation's requests keep an amount at a pointer.
func (p Profile) HasAmountAt(operation, pointer string) bool {
	o := p.operation(operation, func(o *Operation) bool { return o.AmountFrom != "" })
	path := cmp.Or(o.AmountFrom, p.AmountFrom)
	return path != "" && material.Covers(path, pointer)
}

// Written reads one amount of a request as money. Where the request names no currency, it is in the other.
func (p Profile) Written(amount string, in Request, otherwise string) Money {
	_, code := p.moneyIn(in.Operation, p.content(in.Material, in.ContentType))
	return p.sumOf([]string{amount}, cmp.Or(code, otherwise, p.Currency), p.MinorUnits)
}

// IsFresh reports whether the team has declared that two sends of one thing may differ at a pointer.
func (p Profile) IsFresh(s Send, pointer string) bool {
	fresh := p.declared(p.operationOf(s.Request.Operation, s.ResultID)).Fresh
	return slices.ContainsFunc(fresh, func(pattern string) bool { return material.Covers(pattern, pointer) })
}
