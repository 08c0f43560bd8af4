package stripe

import (
	_ "embed"
	"regexp"

	"github.com/samekey/samekey/ingest/feeds"
)

var (
	//go:embed export.jq
	exportHelpers string
	//go:embed export_payments.jq
	paymentsProgram string
	//go:embed export_balance.jq
	balanceProgram string
)

// The Dashboard's lists and its reports head a column of metadata in different ways.
var metadataColumn = regexp.MustCompile(`(?i)^(.+) \(metadata\)$|^payment_metadata\[(.+)\]$`)

const createdColumn = "Created date (UTC)|Created (UTC)|Created date|Created"

var paymentsExport = feeds.Feed{
	Format: "stripe-payments", Title: "Stripe’s payments", FileOnly: true,
	Gives:   "From the Dashboard’s export: payments, with what was refunded or disputed of each.",
	Program: described + exportHelpers + paymentsProgram, Description: "Description",
	Export: &feeds.Export{
		Header:   []string{"id", createdColumn, "Amount", "Amount Refunded", "Currency", "Status"},
		Amounts:  []string{"Amount", "Amount Refunded", "Disputed Amount", "Fee"},
		Metadata: metadataColumn,
	},
}

var balanceExport = feeds.Feed{
	Format: "stripe-balance", Title: "Stripe’s balance transactions", FileOnly: true,
	Gives: "From the balance history, or an itemized balance or payout report with the column charge_id: " +
		"payments, refunds and disputes.",
	Program: described + exportHelpers + balanceProgram, Description: "Description",
	Export: &feeds.Export{
		Header: []string{
			"balance_transaction_id|Source", "reporting_category|Type", createdColumn, "gross|Amount", "net", "currency",
		},
		Amounts:  []string{"gross", "Amount", "customer_facing_amount", "fee"},
		Metadata: metadataColumn,
	},
}
