// Package moderntreasury describes Modern Treasury.
package moderntreasury

import (
	"github.com/samekey/samekey/internal/providers/provider"
	"github.com/samekey/samekey/reconcile"
)

var Provider = provider.Provider{
	Name: "modern-treasury", Profile: profile, Assumes: "what each state means, from its name",
}

var profile = reconcile.Profile{
	Hosts: []string{"app.moderntreasury.com"}, Retention: provider.Day,
	ResultFrom: []string{"/id"}, StateFrom: []string{"/status"}, ErrorFrom: []string{"/errors/code"}, NeedsBody: true,
	InFlight: []reconcile.AnswerRule{{Status: 409}},
	States:   states, Kinds: kinds,
	Direction: reconcile.DirectionOut, DebitFrom: "/direction",
	Reversals: []reconcile.Reversal{
		{Match: "POST /api/payment_orders/{id}/reversals", Deferred: true},
		{Match: "POST /api/ledger_transactions/{id}/reversal"},
		{Match: "DELETE /api/expected_payments/{id}"},
	},
	SubjectFrom: "/receiving_account_id", AmountFrom: "/amount", CurrencyFrom: "/currency", MinorUnits: true,
	Assumed: []string{"error_from"},
}

// states are a payment order's, which returns and reversals share, and those of accounts.
var states = provider.Stages{
	Settled:  "completed successful active suspended closed pending_closure",
	Underway: "approved sent pending_activation",
	Idle:     "needs_approval held",
	Undone:   "stopped expired",
}.States()

var kinds = []reconcile.ObjectKind{
	{Name: "reversal", Match: provider.RoutesUnder("/api/payment_orders/{id}/reversals")},
	{Name: "payment order", Match: provider.RoutesUnder("/api/payment_orders")},
	{Name: "return", Match: provider.RoutesUnder("/api/returns")},
	{Name: "payment flow", Match: provider.RoutesUnder("/api/payment_flows"), Direction: reconcile.DirectionIn},
	{
		Name: "invoice", Match: provider.RoutesUnder("/api/invoices"), Direction: reconcile.DirectionIn,
		States: provider.Stages{Settled: "paid", Underway: "unpaid payment_pending partially_paid", Idle: "draft"}.States(),
	},

	// These are bookkeeping, and move no money.
	{
		Name: "expected payment", Match: provider.RoutesUnder("/api/expected_payments"), Direction: reconcile.DirectionNone,
		States: provider.Stages{
			Settled: "reconciled", Underway: "unreconciled partially_reconciled", Undone: "archived",
		}.States(),
	},
	{
		Name: "ledger transaction", Direction: reconcile.DirectionNone,
		Match:  append(provider.RoutesUnder("/api/ledger_transactions"), "/api/ledger_entries/**"),
		States: provider.Stages{Settled: "posted", Undone: "archived"}.States(),
	},
	{
		Name: "ledger settlement", Match: provider.RoutesUnder("/api/ledger_account_settlements"), Direction: reconcile.DirectionNone,
		States: provider.Stages{Settled: "posted", Idle: "drafting", Undone: "archiving archived"}.States(),
	},
	{Name: "transaction", Match: provider.RoutesUnder("/api/transactions"), Direction: reconcile.DirectionNone},
}
