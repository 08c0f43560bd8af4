package page

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/ingest/feeds"
	"github.com/samekey/samekey/internal/domain/connection"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/providers"
)

// Sources lists the programs that may send records, with the form for one more.
type Sources struct {
	Sources []setup.Source
	Notes   []setup.SourceNote
	Name    string
	Binding ingest.Binding
}

type NewSource struct {
	Feed    Feed
	Choices Choices
}

// ReceiverHint says what to type as the receiver, and what it means to type none.
func (p NewSource) ReceiverHint() string {
	switch {
	case p.Feed.Receiver != "":
		return "The name under which your own records know this provider."
	case p.Feed.NamesHosts:
		return "The system that the requests went to, such as stripe. Leave it empty to go by each request’s host."
	}
	return "The system that the requests went to, such as stripe. Leave it empty if each item names its own."
}

// Source is one source, what it has sent, and what can be done with it.
type Source struct {
	Source   setup.Source
	Endpoint Endpoint
	// Notes are those of every source, and Rejections the latest of this one.
	Notes      []setup.SourceNote
	Rejections []setup.Rejection
}

// Refusals are the latest reasons for which this source's requests were refused.
func (p Source) Refusals() []setup.SourceNote { return LatestRefusals(p.Notes, p.Source.Name) }

// Skips has the commonest reason first.
func (p Source) Skips() []setup.SourceNote {
	skips := slices.DeleteFunc(slices.Clone(p.Notes), func(n setup.SourceNote) bool { return n.SourceID != p.Source.ID || n.Status != 0 })
	slices.SortStableFunc(skips, func(a, b setup.SourceNote) int { return cmp.Compare(b.Times, a.Times) })
	return skips
}

// LatestRefusals keeps a few for each source, or for the one that is named.
func LatestRefusals(notes []setup.SourceNote, source string) (refusals []setup.SourceNote) {
	const perSource = 5
	kept := map[int32]int{}
	for _, note := range notes {
		if note.Status != 0 && (source == "" || source == note.Source) && kept[note.SourceID] < perSource {
			refusals = append(refusals, note)
			kept[note.SourceID]++
		}
	}
	return refusals
}

// SourceCredentials shows a source's secrets for the one time that they can be seen.
type SourceCredentials struct {
	Source               setup.Source
	Endpoint             Endpoint
	Token, SigningSecret string
	// ProviderSecretRemoved is set after a leak, when the provider needs a new secret too.
	ProviderSecretRemoved bool
}

func SourceURL(source setup.Source) string { return fmt.Sprint("/settings/sources/", source.ID) }

func RejectionsURL(source setup.Source) string {
	return "/settings/rejections?source=" + url.QueryEscape(source.Name)
}

// RejectionURL opens a rejected record as the sample for its source's mapping.
func RejectionURL(r setup.Rejection) string {
	return fmt.Sprint(SourceURL(setup.Source{ID: r.SourceID}), "/reading?rejection=", r.ID)
}

func ReadAs(source setup.Source) string {
	text := "Records"
	if source.Format != "" {
		text = FeedOf(source.Format).Title
	}
	if source.JQ != "" {
		text += ", by your own program"
	}
	if len(source.Columns) > 0 {
		text += ", with " + Clip(strings.Join(source.Columns.Rules(), ", "), 120)
	}
	return text
}

// latestNotes says when a source last had a request refused, and when an item skipped.
func latestNotes(source setup.Source, notes []setup.SourceNote) (refused, skipped time.Time) {
	for _, note := range notes {
		switch {
		case note.SourceID != source.ID:
		case note.Status != 0 && note.LastAt.After(refused):
			refused = note.LastAt
		case note.Status == 0 && note.LastAt.After(skipped):
			skipped = note.LastAt
		}
	}
	return refused, skipped
}

// LastHeard is when a source last sent anything that was read, whether or not it gave a record.
func LastHeard(source setup.Source, notes []setup.SourceNote) time.Time {
	_, skipped := latestNotes(source, notes)
	return slices.MaxFunc([]time.Time{source.LastSeen, source.Rejected.LastAt, skipped}, time.Time.Compare)
}

func SourceStatus(source setup.Source, notes []setup.SourceNote) Label {
	refused, skipped := latestNotes(source, notes)
	noRecord, rejected := source.LastSeen.IsZero(), source.Rejected.Kept > 0
	switch {
	case source.Disabled:
		return Label{Text: "Disabled", Tone: Neutral}
	case FeedOf(source.Format).Secret() != "" && !source.HasProviderSecret && LastHeard(source, notes).IsZero():
		return Label{Text: "Needs its secret", Tone: Warning}
	case refused.After(LastHeard(source, notes)):
		return Label{Text: "Requests refused", Tone: Danger}
	case rejected && noRecord:
		return Label{Text: "All rejected", Tone: Danger}
	case rejected:
		return Label{Text: "Some rejected", Tone: Warning}
	case noRecord && !skipped.IsZero():
		return Label{Text: "All skipped", Tone: Warning}
	case noRecord:
		return Label{Text: "No record yet", Tone: Warning}
	}
	return Label{Text: "Enabled", Tone: Good}
}

// NotKept tells of the rejected records that there was no room for.
func NotKept(count int64) string {
	return "There was no room to keep " + Count(count, "rejected record") + ", which only the sender can give again."
}

func SpeaksFor(source setup.Source) string {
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

type Endpoint struct {
	PublicURL, Name string
	Binding         ingest.Binding
	Feed            Feed
	// TakesRecords is set where nothing is mapped, so that a plain record serves as an example.
	TakesRecords bool
	// Choices read a file as the source's requests are read.
	Choices Choices
}

func EndpointOf(source setup.Source, publicURL string) Endpoint {
	choices := ChoicesOf(source.Mapping)
	for name, value := range map[string]string{"receiver": source.Receiver, "caller": source.Caller, "side": string(source.Side)} {
		if value != "" {
			choices.Set(name, value)
		}
	}
	return Endpoint{
		PublicURL: publicURL, Name: source.Name, Binding: source.Binding(), Feed: FeedOf(source.Format), Choices: choices,
		TakesRecords: source.Format == "" && source.JQ == "" && len(source.Columns) == 0,
	}
}

// IsLocal reports whether only this machine can reach the endpoint.
func (e Endpoint) IsLocal() bool { return connection.IsLocal(e.PublicURL) }

func (e Endpoint) URL() string { return e.PublicURL + "/ingest/" + url.PathEscape(e.Name) }

// Example is a command that reports a refused request, and so opens a case. What the source is
// bound to is left out, since its records inherit that. Its ids have the source's name, so that each
// source's example opens a case of its own.
func (e Endpoint) Example(token string, now time.Time) string {
	parties := ""
	if e.Binding.Caller == "" {
		parties += ` "caller": "example-shop",`
	}
	if e.Binding.Receiver == "" {
		parties += ` "receiver": "example-sms",`
	}
	return fmt.Sprintf(`curl '%[1]s' \
  -H "Authorization: Bearer %[2]s" \
  -H 'Content-Type: application/json' \
  -d '{"time": "%[3]s",%[4]s
       "type": "conflict", "key": "example-%[5]s", "stored_result_id": "example-%[5]s-message",
       "stored_event_id": "example-%[5]s-shipped", "stored_material": {"template": "shipped"},
       "event_id": "example-%[5]s-delayed", "material": {"template": "delayed"}}'`,
		e.URL(), token, now.UTC().Format(time.RFC3339), parties, e.Name)
}

// A Feed is one answer to "What do you have?".
type Feed struct{ feeds.Feed }

// Feeds has the built-in formats that a source takes in their order, and then a team's own.
func Feeds() (all []Feed) {
	for _, feed := range providers.Feeds {
		if !feed.FileOnly {
			all = append(all, Feed{feed})
		}
	}
	return append(all, Feed{feeds.Own})
}

// FeedOf finds a format's words. Any other name is a team's own JSON.
func FeedOf(format string) Feed {
	if feed, known := providers.Feeds.Named(format); known {
		return Feed{feed}
	}
	return Feed{feeds.Own}
}

// Secret is what the provider calls the secret that it signs with. It is empty for other senders.
func (f Feed) Secret() string {
	if f.Signature == nil {
		return ""
	}
	return f.Signature.Secret
}

// OnlyStates reports whether the feed tells what became of requests, and not of the requests themselves.
func (f Feed) OnlyStates() bool { return f.Secret() != "" && !f.HasMetadata() }

// HasMetadata reports whether the feed's objects carry a team's own names, such as an order's id.
func (f Feed) HasMetadata() bool { return f.Metadata != "" }

// SaysSide reports whether the items themselves say whose records they are.
func (f Feed) SaysSide() bool { return f.Secret() != "" || f.Format == feeds.OTLP }

// CodeFor fills in a source's address and token.
func (f Feed) CodeFor(e Endpoint, token string) string {
	return strings.NewReplacer("{url}", e.URL(), "{token}", token).Replace(f.Code)
}
