package reconcile

// modernTreasuryStates are a payment order's, which returns and reversals share, and those of accounts.
var modernTreasuryStates = staged{
	settled:  "completed successful active suspended closed pending_closure",
	underway: "approved sent pending_activation",
	idle:     "needs_approval held",
	undone:   "stopped expired",
}.states()

var modernTreasuryKinds = []ObjectKind{
	{Name: "reversal", Match: routesUnder("/api/payment_orders/{id}/reversals")},
	{Name: "payment order", Match: routesUnder("/api/payment_orders")},
	{Name: "return", Match: routesUnder("/api/returns")},
	{Name: "payment flow", Match: routesUnder("/api/payment_flows"), Direction: DirectionIn},
	{
		Name: "invoice", Match: routesUnder("/api/invoices"), Direction: DirectionIn,
		States: staged{settled: "paid", underway: "unpaid payment_pending partially_paid", idle: "draft"}.states(),
	},

	// These are bookkeeping, and move no money.
	{
		Name: "expected payment", Match: routesUnder("/api/expected_payments"), Direction: DirectionNone,
		States: staged{
			settled: "reconciled", underway: "unreconciled partially_reconciled", undone: "archived",
		}.states(),
	},
	{
		Name: "ledger transaction", Direction: DirectionNone,
		Match:  append(routesUnder("/api/ledger_transactions"), "/api/ledger_entries/**"),
		States: staged{settled: "posted", undone: "archived"}.states(),
	},
	{
		Name: "ledger settlement", Match: routesUnder("/api/ledger_account_settlements"), Direction: DirectionNone,
		States: staged{settled: "posted", idle: "drafting", undone: "archiving archived"}.states(),
	},
	{Name: "transaction", Match: routesUnder("/api/transactions"), Direction: DirectionNone},
}

// increaseStates are those that transfers share, and those of accounts, cards and the like.
var increaseStates = staged{
	settled: `complete completed accepted confirmed processed responded open closed active inactive disabled
		suspended deactivated archived enrolled pending_unenrolling unenrolled`,
	underway: `pending_submission pending_submitting pending_reviewing pending_response pending_creating
		pending_initiating pending_mailing pending_confirming pending_enrolling`,
	idle:   "pending_approval pending_transfer_session_confirmation requires_attention",
	undone: "reviewing_rejected stopped timed_out expired ineligible",
}.states()

// Where no "complete" follows it, "submitted" is the last word on money that has moved.
var increaseEndsSubmitted = staged{settled: "submitted"}.states()

// A bill that was paid by ACH and again by wire was paid twice, so the ways of paying share a name.
var increaseKinds = []ObjectKind{
	{Name: "transfer", Prefix: "ach_transfer_", Match: routesUnder("/ach_transfers"), States: increaseEndsSubmitted},
	{Name: "transfer", Prefix: "wire_transfer_", Match: routesUnder("/wire_transfers")},
	{Name: "transfer", Prefix: "real_time_payments_transfer_", Match: routesUnder("/real_time_payments_transfers")},
	{Name: "transfer", Prefix: "fednow_transfer_", Match: routesUnder("/fednow_transfers")},
	{Name: "transfer", Prefix: "outbound_card_push_transfer_", Match: routesUnder("/card_push_transfers")},
	{
		Name: "transfer", Prefix: "swift_transfer_", Match: routesUnder("/swift_transfers"),
		States: staged{settled: "initiated"}.states(),
	},
	{
		Name: "transfer", Prefix: "check_transfer_", Match: routesUnder("/check_transfers"),
		States: staged{settled: "deposited", underway: "mailed"}.states(),
	},
	{Name: "account transfer", Prefix: "account_transfer_", Match: routesUnder("/account_transfers")},

	{
		Name: "check deposit", Prefix: "check_deposit_", Match: routesUnder("/check_deposits"),
		Direction: DirectionIn, States: increaseEndsSubmitted,
	},
	{
		Name: "drawdown request", Prefix: "wire_drawdown_request_", Match: routesUnder("/wire_drawdown_requests"),
		Direction: DirectionIn, States: staged{settled: "fulfilled"}.states(),
	},

	// Others begin these, or they move no money of their own.
	{Name: "inbound transfer", Prefix: "inbound_", Direction: DirectionNone},
	{
		Name: "hold", Prefix: "pending_transaction_", Match: routesUnder("/pending_transactions"),
		Direction: DirectionNone,
	},
	{
		Name: "prenotification", Prefix: "ach_prenotification_", Match: routesUnder("/ach_prenotifications"),
		Direction: DirectionNone, States: increaseEndsSubmitted,
	},
	{
		Name: "dispute", Prefix: "card_dispute_", Match: routesUnder("/card_disputes"), Direction: DirectionNone,
		States: staged{
			settled: "won",
			underway: `pending_user_submission_reviewing pending_user_submission_submitting
				pending_user_withdrawal_submitting`,
			idle: "user_submission_required", undone: "lost",
		}.states(),
	},
}
