package reconcile

// stripeStates are mostly those of objects that carry no money, such as accounts, cards and meters.
var stripeStates = staged{
	settled: `succeeded partially_refunded complete completed posted available delivered confirmed
		active inactive enabled disabled archived closed blocked suspended paused disconnected online offline
		new validated verified approved acknowledged consumed installed uninstalled uninstall_failed
		ready live claimed unclaimed unrequested other succeeded_with_errors`,
	underway: `open review requested awaiting_review installing uninstalling advancing`,
	idle: `requires_action requires_confirmation requires_input requires_challenge requires_submission
		requires_payout_method awaiting_funds awaiting_upload awaiting_acknowledgement chargeable
		errored verification_failed tokenized_account_number_deactivated install_failed`,
	undone: `void expired abandoned timed_out error internal_failure`,
}.states()

var (
	// The events' program says "failed" of an intent whose last try failed. It can still succeed.
	stripeIntent = staged{
		settled: "succeeded", underway: "processing requires_capture",
		idle: "requires_payment_method requires_confirmation requires_action failed", undone: "canceled",
	}.states()
	stripeCharge = staged{settled: "succeeded", underway: "pending requires_capture", undone: "failed"}.states()
	// A refund that waits for the customer's bank details is promised all the same.
	stripeRefund = staged{settled: "succeeded", underway: "pending requires_action", undone: "failed canceled"}.states()
	// A dispute is won or lost from the merchant's side.
	stripeDispute = staged{
		settled:  "won warning_closed",
		underway: "under_review warning_under_review appeal_under_review submitted",
		idle:     "needs_response warning_needs_response appeal_needs_response unsubmitted",
		undone:   "lost prevented",
	}.states()
	stripeOutbound = staged{settled: "posted", underway: "processing", undone: "failed canceled returned"}.states()
)

var stripeKinds = []ObjectKind{
	{
		Name: "payment", Prefix: "pi_", Match: routesUnder("/v1/payment_intents"),
		Direction: DirectionIn, States: stripeIntent,
	},
	{
		Name: "payment", Prefix: "ch_", Match: []string{"POST /v1/charges", "/v1/charges/{id}/capture"},
		Direction: DirectionIn, States: stripeCharge,
	},
	// A charge that is not on a card has a prefix of its own, and so has its refund.
	{Name: "payment", Prefix: "py_", Match: []string{"POST /v1/charges"}, Direction: DirectionIn, States: stripeCharge},
	{
		Name: "refund", Prefix: "re_", Match: append(routesUnder("/v1/refunds"), "/v1/charges/{id}/refunds"),
		Direction: DirectionOut, States: stripeRefund,
	},
	{
		Name: "refund", Prefix: "pyr_", Match: []string{"POST /v1/refunds"},
		Direction: DirectionOut, States: stripeRefund,
	},
	{Name: "refund", Prefix: "fr_", Match: []string{"POST /v1/application_fees/{id}/refunds"}, Direction: DirectionOut},
	{
		Name: "checkout session", Prefix: "cs_", Match: routesUnder("/v1/checkout/sessions"), Direction: DirectionIn,
		States: staged{settled: "complete", idle: "open", undone: "expired"}.states(),
	},
	// A schedule's prefix begins with a subscription's, so it comes first.
	{
		Name: "subscription schedule", Prefix: "sub_sched_", Match: routesUnder("/v1/subscription_schedules"),
		Direction: DirectionNone,
		States:    staged{settled: "active completed released", underway: "not_started", undone: "canceled"}.states(),
	},
	{
		Name: "subscription", Prefix: "sub_", Match: routesUnder("/v1/subscriptions"), Direction: DirectionIn,
		States: staged{
			settled: "active trialing past_due", idle: "incomplete",
			undone: "incomplete_expired canceled unpaid paused",
		}.states(),
	},
	// An invoice that was written off can still be paid.
	{
		Name: "invoice", Prefix: "in_", Match: routesUnder("/v1/invoices"), Direction: DirectionIn,
		States: staged{settled: "paid", underway: "open", idle: "draft uncollectible", undone: "void"}.states(),
	},

	{Name: "transfer", Prefix: "tr_", Match: []string{"POST /v1/transfers"}, Direction: DirectionOut},
	{
		Name: "payout", Prefix: "po_", Match: routesUnder("/v1/payouts"), Direction: DirectionOut,
		States: staged{settled: "paid", underway: "pending in_transit", undone: "failed canceled"}.states(),
	},
	{
		Name: "outbound payment", Prefix: "obp_", Direction: DirectionOut, States: stripeOutbound,
		Match: append(routesUnder("/v1/treasury/outbound_payments"), "/v2/money_management/outbound_payments/**"),
	},
	{
		Name: "outbound transfer", Prefix: "obt_", Direction: DirectionOut, States: stripeOutbound,
		Match: append(routesUnder("/v1/treasury/outbound_transfers"), "/v2/money_management/outbound_transfers/**"),
	},
	{Name: "payout intent", Match: routesUnder("/v2/money_management/payout_intents"), Direction: DirectionOut},
	{Name: "climate order", Prefix: "climorder_", Match: routesUnder("/v1/climate/orders"), Direction: DirectionOut},

	// These bring in the merchant's own money, which no customer paid.
	{Name: "top-up", Prefix: "tu_", Match: routesUnder("/v1/topups"), Direction: DirectionNone},
	{
		Name: "inbound transfer", Prefix: "ibt_", Match: routesUnder("/v1/treasury/inbound_transfers"),
		Direction: DirectionNone,
	},
	{
		Name: "transfer reversal", Prefix: "trr_", Match: routesUnder("/v1/transfers/{id}/reversals"),
		Direction: DirectionNone,
	},

	// These only speak of money that another object moves.
	{
		Name: "setup intent", Prefix: "seti_", Match: routesUnder("/v1/setup_intents"),
		Direction: DirectionNone, States: stripeIntent,
	},
	{
		Name: "quote", Prefix: "qt_", Match: routesUnder("/v1/quotes"), Direction: DirectionNone,
		States: staged{settled: "accepted", idle: "draft open", undone: "canceled"}.states(),
	},
	{
		Name: "credit note", Prefix: "cn_", Match: routesUnder("/v1/credit_notes"), Direction: DirectionNone,
		States: staged{settled: "issued", undone: "void"}.states(),
	},
	{Name: "invoice payment", Prefix: "inpay_", Direction: DirectionNone, States: staged{settled: "paid"}.states()},
	{
		Name: "dispute", Prefix: "du_", Match: []string{"/v1/disputes/*/**"},
		Direction: DirectionNone, States: stripeDispute,
	},
	{Name: "dispute", Prefix: "dp_", Direction: DirectionNone, States: stripeDispute},
	{
		Name: "issuing dispute", Prefix: "idp_", Match: routesUnder("/v1/issuing/disputes"),
		Direction: DirectionNone, States: stripeDispute,
	},
	{Name: "invoice item", Prefix: "ii_", Match: routesUnder("/v1/invoiceitems"), Direction: DirectionNone},
	{
		Name: "customer balance transaction", Prefix: "cbtxn_", Direction: DirectionNone,
		Match: routesUnder("/v1/customers/{id}/balance_transactions"),
	},
	{Name: "balance transaction", Prefix: "txn_", Direction: DirectionNone},
	{Name: "application fee", Prefix: "fee_", Direction: DirectionNone},
	{Name: "source", Prefix: "src_", Match: routesUnder("/v1/sources"), Direction: DirectionNone},
	{Name: "plan", Prefix: "plan_", Match: routesUnder("/v1/plans"), Direction: DirectionNone},
}
