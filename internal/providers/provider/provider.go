// Package provider has what a provider's folder is written with.
package provider

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/ingest/feeds"
	"github.com/samekey/samekey/reconcile"
)

// A Provider is all that is particular to one built-in receiver.
type Provider struct {
	// Name selects the profile. Without its hyphens it is the name of the provider's folder.
	Name string
	// Profile leaves Retention zero where no figure is published, and Key where that is the usual header.
	Profile reconcile.Profile
	// Assumes says what else in the profile its documentation does not confirm, besides whole settings.
	Assumes string
	// RequestIDHeader is set where an answer names its request in a header of the provider's own.
	RequestIDHeader string
	// RetryHeader is the header of an answer which, if it says "false", keeps the provider's SDKs from retrying.
	RetryHeader string
	// Card is nil unless the provider tells its clients where to send their requests.
	Card *Card
	// Protocol is nil where clients take any JSON for an answer.
	Protocol *Protocol
	// Feeds are the formats of its events.
	Feeds []feeds.Feed
	// Connector is nil where Samekey cannot ask it. NoConnector says why, where the provider is the reason.
	Connector   *Connector
	NoConnector string
	// Link is the address of a result in its own dashboard, or empty. It may be nil.
	Link func(resultID string, testMode bool) string
}

// A Card is a document that gives a receiver's addresses. A proxy must put its own there, or clients go round it.
type Card struct {
	AskedBy func(operation string) bool
	// Readdress rewrites an answer that has a card, unless nothing in it moves. For each address, move gives the
	// one to use, and whether that leads to the proxy.
	Readdress func(answer []byte, move func(address string) (string, bool)) (rewritten []byte, changed bool)
}

const (
	Day       = 24 * time.Hour
	KeyHeader = "Idempotency-Key"
)

// What every profile starts with. Names such as nonce and request_id are left out on purpose: they
// are material in some APIs, and a wrong guess would hide a real change.
var (
	defaultIgnore = []string{
		"/**/trace_id", "/**/traceparent", "/**/tracestate", "/**/span_id", "/**/correlation_id",
		"/**/authorization", "/**/api_key", "/**/access_token", "/**/idempotency_key",
	}
	defaultRedact = []string{
		"/**/authorization", "/**/password", "/**/secret", "/**/client_secret", "/**/api_key",
		"/**/access_token", "/**/cvc", "/**/cvv",
	}
	defaultUndone = []string{
		"failed", "undelivered", "cancelled", "canceled", "voided", "reversed", "refunded", "deleted",
		"refused", "declined", "denied", "rejected", "returned", "bounced", "dropped", "crashed",
	}
	defaultUnderway = []string{"pending", "processing", "queued", "scheduled", "sending", "submitted"}
)

// WholeProfile adds to the profile what every one starts with.
func (of Provider) WholeProfile() reconcile.Profile {
	p := of.Profile
	p.Name, p.Key = of.Name, cmp.Or(p.Key, reconcile.KeyPlace{Header: KeyHeader})
	p.Ignore, p.Redact = slices.Concat(defaultIgnore, p.Ignore), slices.Concat(defaultRedact, p.Redact)
	p.Undone, p.Underway = slices.Concat(defaultUndone, p.Undone), slices.Concat(defaultUnderway, p.Underway)
	if p.Key.Path != "" {
		p.Ignore = append(p.Ignore, p.Key.Path)
	}
	if p.Retention == 0 {
		p.Retention, p.RetentionAssumed = Day, true
	}
	return p
}

// Plain reads answers as most APIs write them.
func Plain(p reconcile.Profile) reconcile.Profile {
	p.ResultFrom, p.StateFrom = []string{"/id"}, []string{"/status", "/state"}
	p.ErrorFrom = []string{"/error/code", "/errors/0/code", "/errorCode"}
	p.FailureFrom = []string{"/code", "/details/0/issue", "/error/type", "/name", "/type"}
	return p
}

var (
	UsualConflict = []reconcile.AnswerRule{{Code: new("idempotency_conflict")}, {Status: 409, Code: new("")}}
	UsualInFlight = []reconcile.AnswerRule{{Code: new("idempotency_in_progress")}}
)

func OnCodes(codes ...string) []reconcile.AnswerRule {
	rules := make([]reconcile.AnswerRule, len(codes))
	for i := range codes {
		rules[i].Code = &codes[i]
	}
	return rules
}

// Stages has each stage's states as words with spaces between them. A state is placed by these rules:
//
//   - It is settled once money has moved and no further state is due. An object that carries no
//     money is settled for as long as it exists, whether or not it is switched on.
//   - It is undone if it is a failure for good, or if it can follow a settled state and end its effect.
//   - Any other failure is idle, since the result can still recover.
//   - A word that means "nobody knows" has no place, so that it holds back advice.
//
// A failure that the answer to the request itself can name goes in the profile's own Undone, from
// which the kit learns that a 2xx was a refusal.
type Stages struct{ Settled, Underway, Idle, Undone string }

func (s Stages) States() reconcile.States {
	return reconcile.States{
		Settled: stateWords(s.Settled), Underway: stateWords(s.Underway),
		Idle: stateWords(s.Idle), Undone: stateWords(s.Undone),
	}
}

func stateWords(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Fields(text)
}

// RoutesUnder is a collection's route that makes an object, and then those that act on one.
func RoutesUnder(path string) []string { return []string{"POST " + path, path + "/**"} }
