package reconcile

import "time"

var paymentProfiles = map[string]Profile{
	"stripe": {
		Hosts: []string{"api.stripe.com"}, AccountHeader: "Stripe-Account",
		ChecksMaterial: true, StoresErrors: true, Retention: day,
		ResultFrom: []string{"/id"}, StateFrom: []string{"/status"}, ErrorFrom: []string{"/error/code", "/error/type"}, NeedsBody: true,
		AliasFrom: []string{"/latest_charge"}, LivemodeFrom: "/livemode",
		StateWhen: []StateRule{
			{State: "succeeded", Path: "/captured", Is: "false", Means: "requires_capture"},
			{State: "complete", Path: "/payment_status", Is: "unpaid", Means: "processing"},
		},
		// A reused key is a 400 under /v1 and a 409 under /v2. The 409 of a request that is still running
		// can have the same type, so its message decides where it has no code.
		Conflict: append(
			[]AnswerRule{{Status: 400, Code: new("idempotency_error")}, {Status: 409, Code: new("idempotency_error")}},
			onCodes("charge_already_captured", "charge_already_refunded")...),
		InFlight: []AnswerRule{{Status: 409}, {Status: 409, Says: "in-progress request"}},
		States:   stripeStates, Kinds: stripeKinds,
		Objects: []string{"re_", "pyr_", "cs_", "sub_", "in_", "pi_", "ch_", "tr_", "py_"},
		Reversals: []Reversal{
			{Match: "POST /v1/refunds", ResultFrom: []string{"/payment_intent", "/charge"}, Partial: true},
			{Match: "POST /v1/charges/{id}/refunds", Partial: true},
			{Match: "POST /v1/charges/{id}/refund", Partial: true},
			{Match: "POST /v1/transfers/{id}/reversals", Partial: true},
			{Match: "POST /v1/application_fees/{id}/refunds", Partial: true},
			{Match: "POST /v1/payouts/{id}/reverse", Deferred: true},
			{Match: "POST /**/{id}/cancel"},
			{Match: "POST /**/{id}/void"},
			{Match: "POST /v1/checkout/sessions/{id}/expire"},
			{Match: "DELETE /v1/subscriptions/{id}"},
			{Match: "DELETE /v1/invoices/{id}"},
			{Match: "DELETE /v1/invoiceitems/{id}"},
		},
		TakesForms: true, SubjectFrom: "/customer",
		PaidWith:   []string{"/payment_method", "/payment_method_data", "/source", "/confirmation_token", "/capture_method"},
		AmountFrom: "/amount", CurrencyFrom: "/currency", MinorUnits: true, Decimals: map[string]int{"ISK": 2, "UGX": 2, "MGA": 0},
		Operations: []Operation{{Match: "/v2/**", Retention: 30 * day}},
	},
	"adyen": {
		Hosts: []string{"*.adyen.com", "*.adyenpayments.com"}, Retention: 7 * day,
		ResultFrom: []string{"/pspReference"}, StateFrom: []string{"/resultCode", "/status"}, ErrorFrom: []string{"/errorCode"}, NeedsBody: true,
		InFlight: onCodes("704"),
		States:   adyenStates, Kinds: adyenKinds,
		Reversals: []Reversal{
			{Match: "POST /**/payments/{id}/refunds", Partial: true, Deferred: true},
			{Match: "POST /**/payments/{id}/cancels", Deferred: true},
			{Match: "POST /**/payments/{id}/reversals", Deferred: true},
			// The classic API names the payment in the request.
			{Match: "POST /**/refund", ResultFrom: []string{"/originalReference"}, Partial: true, Deferred: true},
			{Match: "POST /**/cancel", ResultFrom: []string{"/originalReference"}, Deferred: true},
			{Match: "POST /**/cancelOrRefund", ResultFrom: []string{"/originalReference"}, Deferred: true},
		},
		SubjectFrom: "/shopperReference", PaidWith: []string{"/paymentMethod"},
		AmountFrom: "/amount/value", CurrencyFrom: "/amount/currency", MinorUnits: true,
		Decimals: map[string]int{"CLP": 2, "ISK": 2, "CVE": 0, "IDR": 0},
		Operations: []Operation{{
			Match:      "POST /**/refund",
			AmountFrom: "/modificationAmount/value", CurrencyFrom: "/modificationAmount/currency",
		}},
	},
	"paypal": {
		Hosts: []string{"*.paypal.com"}, Key: KeyPlace{Header: "PayPal-Request-Id"}, Retention: 3 * time.Hour,
		ResultFrom: []string{"/id", "/batch_header/payout_batch_id"},
		// An order is COMPLETED even if its capture or authorization was refused.
		StateFrom: []string{
			"/purchase_units/*/payments/captures/*/status", "/purchase_units/*/payments/authorizations/*/status",
			"/status", "/batch_header/batch_status",
		},
		AliasFrom: []string{
			"/purchase_units/*/payments/captures/*/id", "/purchase_units/*/payments/authorizations/*/id",
		},
		// A CREATED order has done nothing, but a CREATED authorization has reserved the money.
		StateWhen: []StateRule{{
			State: "created", Path: "/purchase_units/*/payments/authorizations/*/status", Is: "created", Means: "authorized",
		}},
		// A capture's own failures are states. Only a refused call has these.
		FailureFrom: []string{"/details/*/issue", "/name"}, NeedsBody: true,
		// Besides a used key, these say that what was asked for has been done already.
		Conflict: append(onCodes(
			"DUPLICATE_REQUEST_ID", "DUPLICATE_INVOICE_ID", "ORDER_ALREADY_CAPTURED", "ORDER_ALREADY_AUTHORIZED",
			"ORDER_COMPLETED_OR_VOIDED", "ORDER_CANNOT_BE_CONFIRMED", "PAYMENT_ALREADY_APPROVED",
			"AUTHORIZATION_ALREADY_CAPTURED", "PREVIOUSLY_VOIDED", "CAPTURE_FULLY_REFUNDED", "INVOICE_CANCELED_ALREADY",
		), AnswerRule{Mentions: "sender_batch_id already exists"}),
		InFlight: onCodes("PREVIOUS_REQUEST_IN_PROGRESS", "ORDER_COMPLETION_IN_PROGRESS", "ORDER_IS_PENDING_APPROVAL"),
		States:   paypalStates, Kinds: paypalKinds,
		Reversals: []Reversal{
			{Match: "POST /v2/payments/captures/{id}/refund", Partial: true},
			{Match: "POST /v2/payments/authorizations/{id}/void"},
			{Match: "POST /v1/billing/subscriptions/{id}/cancel"},
			{Match: "POST /v2/invoicing/invoices/{id}/cancel"},
			{Match: "DELETE /v2/invoicing/invoices/{id}"},
		},
		SubjectFrom: "/payment_source/paypal/email_address", PaidWith: []string{"/payment_source"},
		AmountFrom: "/amount/value", CurrencyFrom: "/amount/currency_code",
		Operations: []Operation{
			{
				Match: "/v2/checkout/orders/**", Retention: 6 * time.Hour,
				AmountFrom: "/purchase_units/*/amount/value", CurrencyFrom: "/purchase_units/*/amount/currency_code",
			},
			{Match: "/v2/payments/**", Retention: 45 * day},
			{Match: "/v1/payments/payouts/**", Retention: 30 * day, AmountFrom: "/items/*/amount/value", CurrencyFrom: "/items/*/amount/currency"},
			{Match: "/v1/billing/**", Retention: 72 * time.Hour},
		},
	},
	"square": {
		Hosts: []string{"connect.squareup.com", "connect.squareupsandbox.com"}, Key: KeyPlace{Path: "/idempotency_key"}, ChecksMaterial: true,
		ResultFrom: []string{"/payment/id", "/refund/id", "/*/id"},
		StateFrom: []string{
			"/payment/status", "/refund/status", "/checkout/status",
			"/invoice/status", "/subscription/status", "/order/state",
		},
		ErrorFrom: []string{"/errors/*/code"}, NeedsBody: true,
		Conflict: onCodes("IDEMPOTENCY_KEY_REUSED", "REFUND_ALREADY_PENDING"),
		States:   squareStates, Kinds: squareKinds,
		Reversals: []Reversal{
			{Match: "POST /v2/refunds", ResultFrom: []string{"/payment_id"}, Partial: true},
			{Match: "POST /v2/terminals/refunds", ResultFrom: []string{"/refund/payment_id"}, Partial: true},
			{Match: "POST /v2/payments/{id}/cancel"},
			{Match: "POST /v2/invoices/{id}/cancel"},
			{Match: "DELETE /v2/invoices/{id}"},
		},
		PaidWith:    []string{"/source_id", "/verification_token"},
		SubjectFrom: "/customer_id", AmountFrom: "/amount_money/amount", CurrencyFrom: "/amount_money/currency", MinorUnits: true,
		Operations: []Operation{{
			Match:      "POST /v2/terminals/refunds",
			AmountFrom: "/refund/amount_money/amount", CurrencyFrom: "/refund/amount_money/currency",
		}},
	},
	"shopify": {
		Hosts: []string{"*.myshopify.com"}, Key: KeyPlace{Directive: "idempotent"}, ChecksMaterial: true, Retention: day,
		ResultFrom: []string{"/data/*/refund/id", "/data/*/*/id"},
		ErrorFrom:  []string{"/data/*/userErrors/*/code", "/errors/*/extensions/code", "/errors/*/message", "/data/*/userErrors/*/message"}, NeedsBody: true,
		Conflict: onCodes("IDEMPOTENCY_KEY_PARAMETER_MISMATCH", "IDEMPOTENCY_KEY_ALREADY_USED"),
		InFlight: onCodes("IDEMPOTENCY_CONCURRENT_REQUEST"),
		// A user error without its code may be either of the above, so its message leaves the outcome unknown.
		Rejected: append(onCodes("THROTTLED", "ACCESS_DENIED", "MAX_COST_EXCEEDED"), AnswerRule{Has: "/data/*/userErrors/*/code"}),
	},
	"modern-treasury": {
		Hosts: []string{"app.moderntreasury.com"}, Retention: day,
		ResultFrom: []string{"/id"}, StateFrom: []string{"/status"}, ErrorFrom: []string{"/errors/code"}, NeedsBody: true,
		InFlight: []AnswerRule{{Status: 409}},
		States:   modernTreasuryStates, Kinds: modernTreasuryKinds,
		Direction: DirectionOut, DebitFrom: "/direction",
		Reversals: []Reversal{
			{Match: "POST /api/payment_orders/{id}/reversals", Deferred: true},
			{Match: "POST /api/ledger_transactions/{id}/reversal"},
			{Match: "DELETE /api/expected_payments/{id}"},
		},
		SubjectFrom: "/receiving_account_id", AmountFrom: "/amount", CurrencyFrom: "/currency", MinorUnits: true,
		Assumed: []string{"error_from"},
	},
	"increase": {
		Hosts: []string{"api.increase.com", "sandbox.increase.com"}, ChecksMaterial: true, Retention: NoExpiry,
		ResultFrom: []string{"/id"}, StateFrom: []string{"/status"}, FailureFrom: []string{"/type"}, NeedsBody: true,
		Conflict: onCodes("idempotency_key_already_used_error"),
		States:   increaseStates, Kinds: increaseKinds,
		Direction:   DirectionOut,
		Reversals:   []Reversal{{Match: "POST /*/{id}/cancel"}, {Match: "POST /check_transfers/{id}/stop_payment"}},
		SubjectFrom: "/external_account_id", AmountFrom: "/amount", Currency: "USD", MinorUnits: true,
	},
}
