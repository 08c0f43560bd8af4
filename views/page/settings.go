package page

import (
	"strings"

	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/erasure"
	"github.com/samekey/samekey/internal/domain/setup"
)

// Alerts lists where alerts go, over the form that adds a place.
type Alerts struct {
	Targets []setup.AlertTarget
	Form    AlertForm
	// SigningSecret is that of the webhook that was just saved.
	SigningSecret string
}

// An AlertForm adds a target, or edits the one that is Saved.
type AlertForm struct {
	Saved             *setup.AlertTarget
	Name, Format, URL string
	Cases             analysis.Subscription
	// Least is the subscription's least amounts, as they were typed.
	Least string
}

func AlertTargetURL(name string) string { return "/settings/alerts/" + name }

var CaseEvents = map[string]string{
	analysis.CaseOpened: "A case opens", analysis.CaseResolved: "A case is resolved or cleared", analysis.CaseOverdue: "A case is overdue",
}

// Subscribed sums up which events of cases a target takes, and is empty for none.
func Subscribed(s analysis.Subscription) string {
	if len(s.Events) == 0 {
		return ""
	}
	var parts []string
	for _, event := range s.Events {
		parts = append(parts, CaseEvents[event])
	}
	for _, kind := range s.Kinds {
		parts = append(parts, Kind(kind).Text)
	}
	for _, least := range s.Least {
		parts = append(parts, "from "+least.String())
	}
	if s.NameCustomers {
		parts = append(parts, "names customers")
	}
	return strings.Join(parts, " · ")
}

// Erasure asks for a subject, then shows the preview or the receipt.
type Erasure struct {
	Subject string
	Receipt *erasure.Receipt
}

// AlsoErased lists what goes besides the customer's records and cases, or is empty.
func AlsoErased(receipt *erasure.Receipt) string {
	var parts []string
	for _, part := range []struct {
		count int
		noun  string
	}{{receipt.Mentions, "mention"}, {receipt.Rejected, "rejected record"}, {receipt.Uploads, "waiting upload"}} {
		if part.count > 0 {
			parts = append(parts, Count(part.count, part.noun))
		}
	}
	return strings.Join(parts, ", ")
}

func LostByCase(line erasure.CaseLine) string {
	if line.Own {
		return "loses its content, notes and reasons"
	}
	return "loses only what it has of this customer"
}
