// Package adyen describes Adyen.
package adyen

import (
	"github.com/samekey/samekey/ingest/feeds"
	"github.com/samekey/samekey/internal/providers/provider"
	"github.com/samekey/samekey/reconcile"
)

var Provider = provider.Provider{
	Name: "adyen", Profile: profile, Feeds: []feeds.Feed{feed, settlementExport},
	NoConnector: "Adyen has no way to list or read payments. Send its notifications to a source instead.",
	Assumes:     "what most of a transfer's states mean, from their names",
}

var profile = reconcile.Profile{
	Hosts: []string{"*.adyen.com", "*.adyenpayments.com"}, Retention: 7 * provider.Day,
	ResultFrom: []string{"/pspReference"}, StateFrom: []string{"/resultCode", "/status"}, ErrorFrom: []string{"/errorCode"}, NeedsBody: true,
	InFlight: provider.OnCodes("704"),
	States:   states, Kinds: kinds,
	Reversals: []reconcile.Reversal{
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
	Operations: []reconcile.Operation{{
		Match:      "POST /**/refund",
		AmountFrom: "/modificationAmount/value", CurrencyFrom: "/modificationAmount/currency",
	}},
}
