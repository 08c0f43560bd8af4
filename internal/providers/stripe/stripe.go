// Package stripe describes Stripe.
package stripe

import (
	"github.com/samekey/samekey/ingest/feeds"
	"github.com/samekey/samekey/internal/providers/provider"
	"github.com/samekey/samekey/reconcile"
)

var Provider = provider.Provider{
	Name: "stripe", Profile: profile, Connector: &connector, Link: link,
	RetryHeader: "Stripe-Should-Retry",
	Feeds:       []feeds.Feed{feed, paymentsExport, balanceExport},
	Assumes:     "the prefixes of ids, and that a reused key gets a 409 under /v2",
}

var profile = reconcile.Profile{
	Hosts: []string{"api.stripe.com"}, AccountHeader: "Stripe-Account",
	ChecksMaterial: true, StoresErrors: true, Retention: provider.Day,
	ResultFrom: []string{"/id"}, StateFrom: []string{"/status"}, ErrorFrom: []string{"/error/code", "/error/type"}, NeedsBody: true,
	AliasFrom: []string{"/latest_charge"}, LivemodeFrom: "/livemode",
	StateWhen: []reconcile.StateRule{
		{State: "succeeded", Path: "/captured", Is: "false", Means: "requires_capture"},
		{State: "complete", Path: "/payment_status", Is: "unpaid", Means: "processing"},
	},
	// A reused key is a 400 under /v1 and a 409 under /v2. The 409 of a request that is still running
	// can have the same type, so its message decides where it has no code.
	Conflict: append(
		[]reconcile.AnswerRule{{Status: 400, Code: new("idempotency_error")}, {Status: 409, Code: new("idempotency_error")}},
		provider.OnCodes("charge_already_captured", "charge_already_refunded")...),
	InFlight: []reconcile.AnswerRule{{Status: 409}, {Status: 409, Says: "in-progress request"}},
	States:   states, Kinds: kinds,
	Objects: []string{"re_", "pyr_", "cs_", "sub_", "in_", "pi_", "ch_", "tr_", "py_"},
	Reversals: []reconcile.Reversal{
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
	Operations: []reconcile.Operation{{Match: "/v2/**", Retention: 30 * provider.Day}},
}
