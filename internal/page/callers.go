package page

import (
	"net/url"

	"github.com/samekey/samekey/internal/store"
)

// Callers lists the services that are told of decisions, with the form for one of them.
type Callers struct {
	Callers          []store.Caller
	Name, WebhookURL string
	// Known is set when the form is about a caller in the list.
	Known bool
}

// CallerSecret shows the secret with which a caller checks its instructions.
type CallerSecret struct{ Name, SigningSecret string }

// CallerURL is the address of the form for a caller's endpoint.
func CallerURL(name string) string { return "/settings/callers?name=" + url.QueryEscape(name) }

// CallerStatus says whether instructions are reaching a caller.
func CallerStatus(caller store.Caller) Label {
	switch {
	case caller.WebhookURL == "":
		return Label{Text: "No endpoint", Tone: Neutral}
	case caller.Gone:
		return Label{Text: "Gone: save it again to resume", Tone: Danger}
	case !caller.FailingSince.IsZero():
		return Label{Text: "Failing", Tone: Danger}
	}
	return Label{Text: "No failures", Tone: Good}
}
