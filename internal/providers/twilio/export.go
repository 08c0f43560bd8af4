package twilio

import (
	_ "embed"

	"github.com/samekey/samekey/ingest/feeds"
)

//go:embed export.jq
var messagesProgram string

var messagesExport = feeds.Feed{
	Format: "twilio-messages", Title: "Twilio’s message log", Program: messagesProgram, FileOnly: true,
	Gives: "Messages that were sent through the API, with their texts and states.",
	Export: &feeds.Export{
		Header: []string{"From", "To", "Body", "Status", "SentDate|Sent Date", "AccountSid|Account Sid", "Sid", "Direction"},
	},
}
