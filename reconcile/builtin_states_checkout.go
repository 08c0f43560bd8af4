package reconcile

var adyenStates = staged{
	settled:  "authorised succeeded success completed partially_refunded",
	underway: "received paymentpending payout-submit-received [payout-submit-received]",
	undone:   "error expired",
}.states()

// adyenResults are the result codes, and the states that notifications leave a payment in.
var adyenResults = staged{
	settled: "authorised captured",
	// A partial authorisation holds less than was asked for, so the request's amount must not count.
	underway: "received pending partiallyauthorised",
	idle: `redirectshopper identifyshopper challengeshopper presenttoshopper
		authenticationfinished authenticationnotrequired`,
	undone: "refused cancelled error expired capture_failed",
}.states()

var adyenKinds = []ObjectKind{
	{Name: "payment", Direction: DirectionIn, States: adyenResults},
	{Name: "refund", Match: []string{"POST /**/payments/{id}/refunds", "POST /**/refund"}, Direction: DirectionOut},
	{
		Name: "reversal", Match: []string{"POST /**/payments/{id}/reversals", "POST /**/cancelOrRefund"},
		Direction: DirectionOut,
	},
	{
		Name: "payout", Direction: DirectionOut, States: adyenResults,
		Match: []string{"POST /**/payout", "POST /**/submitThirdParty", "POST /**/storeDetailAndSubmitThirdParty"},
	},
	{Name: "transfer", Match: []string{"POST /**/transfers"}, Direction: DirectionOut, States: adyenTransfer},

	// The payment holds the money of these, which would otherwise count twice.
	{Name: "capture", Match: []string{"POST /**/payments/{id}/captures", "POST /**/capture"}, Direction: DirectionNone},
	{
		Name: "cancellation", Direction: DirectionNone,
		Match: []string{"POST /**/cancels", "POST /**/cancel", "POST /**/technicalCancel"},
	},
	{
		Name: "amount update", Direction: DirectionNone,
		Match: []string{"POST /**/payments/{id}/amountUpdates", "POST /**/adjustAuthorisation"},
	},
	{
		Name: "payment link", Match: []string{"/**/paymentLinks/**"}, Direction: DirectionNone,
		States: staged{settled: "paid", idle: "active"}.states(),
	},
	{
		Name: "session", Match: []string{"/**/sessions/**"}, Direction: DirectionNone,
		States: staged{idle: "active"}.states(),
	},
	{Name: "order", Match: []string{"POST /**/orders"}, Direction: DirectionNone},
	{
		Name: "enquiry", Match: []string{"POST /**/paymentMethods/**"}, Direction: DirectionNone,
		States: staged{settled: "notenoughbalance"}.states(),
	},
}

// A transfer's funds are only reserved while it is authorised. Most of its states name what a
// balance account was booked for.
var adyenTransfer = staged{
	settled: `booked captured capturedexternally credited atmwithdrawal banktransfer internaltransfer
		depositcorrection fee interchangeadjusted invoicededuction manuallycorrected matchedstatement
		merchantpayin misccost paymentcost reserveadjustment chargebackreversed refundreversed disputeclosed
		disputeexpired`,
	underway: `received authorised pendingexecution bookingpending capturepending banktransferpending
		internaltransferpending depositcorrectionpending feepending invoicedeductionpending manualcorrectionpending
		matchedstatementpending merchantpayinpending misccostpending paymentcostpending reserveadjustmentpending
		authadjustmentauthorised authadjustmenterror authadjustmentrefused
		atmwithdrawalreversalpending capturereversalpending merchantpayinreversedpending reversalreceived
		refundpending refundreversalpending chargebackpending chargebackreversalpending secondchargebackpending`,
	idle: "approvalpending pendingapproval dispute disputeneedsreview",
	undone: `atmwithdrawalreversed capturereversed merchantpayinreversed refundedexternally
		chargeback chargebackexternally secondchargeback`,
}.states()

// paypalStates are an order's, since it is the usual result, and those of plans, trackers and saved wallets.
var paypalStates = staged{
	settled: `completed captured partially_captured partially_refunded success
		active inactive shipped vaulted tokenized`,
	underway: "authorized",
	idle:     "created saved approved payer_action_required",
}.states()

var paypalKinds = []ObjectKind{
	// An order takes the state of its capture or else of its authorization, once it has one.
	{Name: "order", Match: routesUnder("/v2/checkout/orders"), Direction: DirectionIn},
	{Name: "capture", Match: []string{"POST /v2/payments/authorizations/{id}/capture"}, Direction: DirectionIn},
	{
		Name: "authorization", Match: []string{"/v2/payments/authorizations/**"}, Direction: DirectionNone,
		States: staged{underway: "created"}.states(),
	},
	{
		Name: "refund", Match: []string{"POST /v2/payments/captures/{id}/refund", "/v2/payments/refunds/**"},
		Direction: DirectionOut,
	},
	{
		Name: "payout", Match: append(routesUnder("/v1/payments/payouts"), "/v1/payments/payouts-item/**"),
		Direction: DirectionOut, States: staged{underway: "unclaimed onhold", undone: "blocked"}.states(),
	},
	{Name: "capture", Match: []string{"POST /v1/billing/subscriptions/{id}/capture"}, Direction: DirectionIn},
	// An expired subscription has run through all of its cycles.
	{
		Name: "subscription", Match: routesUnder("/v1/billing/subscriptions"), Direction: DirectionIn,
		States: staged{
			settled: "active expired", underway: "approved", idle: "approval_pending", undone: "suspended",
		}.states(),
	},
	{
		Name: "plan", Match: routesUnder("/v1/billing/plans"), Direction: DirectionNone,
		States: staged{settled: "created"}.states(),
	},
	{
		Name: "invoice", Match: routesUnder("/v2/invoicing/invoices"), Direction: DirectionIn,
		States: staged{
			settled: "paid marked_as_paid", underway: "sent unpaid payment_pending partially_paid",
			idle: "draft", undone: "marked_as_refunded",
		}.states(),
	},
}

// An approved payment is authorised, and not yet captured.
var squareStates = staged{
	settled: "completed partially_refunded", underway: "approved in_progress cancel_requested",
}.states()

var squareKinds = []ObjectKind{
	{Name: "payment", Match: routesUnder("/v2/payments"), Direction: DirectionIn},
	{Name: "refund", Match: append(routesUnder("/v2/refunds"), "/v2/terminals/refunds/**"), Direction: DirectionOut},
	{Name: "terminal checkout", Match: routesUnder("/v2/terminals/checkouts"), Direction: DirectionIn},
	{
		Name: "invoice", Match: routesUnder("/v2/invoices"), Direction: DirectionIn,
		States: staged{settled: "paid", underway: "unpaid payment_pending partially_paid", idle: "draft"}.states(),
	},
	{
		Name: "subscription", Match: routesUnder("/v2/subscriptions"), Direction: DirectionIn,
		States: staged{settled: "active", undone: "paused deactivated"}.states(),
	},
	{
		Name: "order", Match: routesUnder("/v2/orders"), Direction: DirectionNone,
		States: staged{underway: "open", idle: "draft"}.states(),
	},
}
