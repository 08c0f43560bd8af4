package paypal

import (
	_ "embed"

	"github.com/samekey/samekey/ingest/feeds"
)

//go:embed export.jq
var activityProgram string

var activityExport = feeds.Feed{
	Format: "paypal-activity", Title: "PayPal’s activity", Program: activityProgram, FileOnly: true,
	Gives: "From the download in English: payments that came in with their invoice numbers, refunds and disputes.",
	Export: &feeds.Export{
		Header:  []string{"Date", "Time", "TimeZone|Time Zone", "Type", "Status", "Currency", "Gross", "Transaction ID"},
		Amounts: []string{"Gross", "Fee"},
	},
}
