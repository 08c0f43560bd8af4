package adyen

import (
	_ "embed"

	"github.com/samekey/samekey/ingest/feeds"
)

//go:embed export.jq
var settlementProgram string

var settlementExport = feeds.Feed{
	Format: "adyen-settlement", Title: "Adyen’s settlement details", Program: settlementProgram, FileOnly: true,
	Gives: "Settled payments with their orders, refunds and chargebacks.",
	Export: &feeds.Export{
		Header: []string{
			"Psp Reference", "Merchant Reference", "Creation Date", "TimeZone|Time Zone", "Type", "Modification Reference",
			"Gross Currency", "Gross Debit (GC)", "Gross Credit (GC)",
		},
		Amounts: []string{"Gross Debit (GC)", "Gross Credit (GC)", "Commission (NC)", "Markup (NC)"},
	},
}
