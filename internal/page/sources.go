package page

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/store"
)

// Sources lists the programs that may send records, with the form for one more.
type Sources struct {
	Sources []store.Source
	Name    string
	Binding ingest.Binding
}

// Source is one source, and what can be done with it.
type Source struct {
	Source   store.Source
	Endpoint Endpoint
}

// SourceCredentials shows a source's secrets for the one time that they can be seen.
type SourceCredentials struct {
	Endpoint             Endpoint
	Token, SigningSecret string
}

// SourceURL is the address of a source's page.
func SourceURL(source store.Source) string { return fmt.Sprint("/settings/sources/", source.ID) }

// SourceStatus says whether records are coming from a source.
func SourceStatus(source store.Source) Label {
	switch {
	case source.Disabled:
		return Label{Text: "Disabled", Tone: Neutral}
	case source.LastSeen.IsZero():
		return Label{Text: "No record yet", Tone: Warning}
	}
	return Label{Text: "Enabled", Tone: Good}
}

// SpeaksFor says what a source is bound to.
func SpeaksFor(source store.Source) string {
	var parts []string
	if source.Caller != "" {
		parts = append(parts, "from "+Clip(source.Caller, 40))
	}
	if source.Receiver != "" {
		parts = append(parts, "to "+Clip(source.Receiver, 40))
	}
	text := "Any request"
	if len(parts) > 0 {
		text = "Requests " + strings.Join(parts, " ")
	}
	if source.Side != "" {
		text += ", as the " + string(source.Side) + " saw it"
	}
	return text
}

// An Endpoint is where one source posts its records.
type Endpoint struct {
	PublicURL, Name string
	Binding         ingest.Binding
}

// URL is the address to post to.
func (e Endpoint) URL() string { return e.PublicURL + "/ingest/" + url.PathEscape(e.Name) }

// Example is a command that reports a refused request, and so opens a case. What the source is
// bound to is left out, since its records inherit that.
func (e Endpoint) Example(token string, now time.Time) string {
	parties := ""
	if e.Binding.Caller == "" {
		parties += ` "caller": "example-shop",`
	}
	if e.Binding.Receiver == "" {
		parties += ` "receiver": "example-sms",`
	}
	return fmt.Sprintf(`curl '%s' \
  -H "Authorization: Bearer %s" \
  -H 'Content-Type: application/json' \
  -d '{"time": "%s",%s
       "type": "conflict", "key": "example-order", "stored_result_id": "example-message",
       "stored_event_id": "example-order-shipped", "stored_material": {"template": "shipped"},
       "event_id": "example-order-delayed", "material": {"template": "delayed"}}'`,
		e.URL(), token, now.UTC().Format(time.RFC3339), parties)
}
