package page

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// Search is a customer's page, or that of a reference.
type Search struct {
	analysis.Search

	// Emails are those of its cases' customers, by the case's id.
	Emails map[string]string
	Pager  Pager
}

func SearchURL(text string) string { return "/search?q=" + url.QueryEscape(text) }

func (s Search) Title() string { return Clip(cmp.Or(s.Customer, s.Text), 80) }

// Meaning says what the text is in this search's sense.
func (s Search) Meaning() string {
	return map[analysis.Sense]string{
		analysis.AsCustomer: "a customer", analysis.AsOrder: "an order or a reference",
		analysis.AsTicket: "a ticket", analysis.AsDetail: "a detail of a request",
	}[s.Sense]
}

// URL leads to the text in this search's sense.
func (s Search) URL() string { return SearchURL(s.Text) + "&as=" + string(s.Sense) }

// IsTheirs reports whether a request's subject is the one in the title, and so need not be shown.
func (s Search) IsTheirs(subject string) bool {
	return len(s.Aliases) == 0 && analysis.NewQuery(s.Customer).Names(subject)
}

func (s Search) Tone() Tone {
	switch {
	case slices.ContainsFunc(s.Cases, func(c cases.Case) bool { return !c.State.Closed() }):
		return Danger
	case len(s.Doubts) > 0:
		return Warning
	}
	return Info
}

func Became(r analysis.Request) Label {
	switch {
	case !r.Unsent && r.Idle:
		return Label{Text: "Waiting on the customer", Tone: Warning}
	case !r.Unsent && r.Unrecognised:
		return Progress(r.Send)
	case !r.Unsent:
		return Fate(r.Fate)
	case r.Case.Kind == reconcile.KindConflict:
		return Label{Text: "Refused", Tone: Danger}
	case r.Case.Kind == reconcile.KindSwallowed:
		return Label{Text: "Swallowed", Tone: Danger}
	}
	return Fate(reconcile.FateUnknown)
}

// CaseStanding says of a case, in a few words, what it is and where it stands.
func CaseStanding(c *cases.Case) string {
	standing := cmp.Or(map[cases.Action]string{cases.Handled: "Handled", cases.Dismiss: "Dismissed"}[c.ClosedBy()], State(c.State).Text)
	return Kind(c.Kind).Text + ": " + standing
}
