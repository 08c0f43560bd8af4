package page

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/config"
	"github.com/samekey/samekey/internal/store"
	"github.com/samekey/samekey/reconcile"
)

// Submissions lists the imports and verifications, each of which can be voided.
type Submissions struct{ Submissions []store.Submission }

// Rejections lists the records that were not stored, and the keys that could not be judged.
type Rejections struct {
	Rejections []store.Rejection
	Pager      Pager
	SetAside   []store.SetAside
}

// Profiles shows what Samekey takes each receiver to do.
type Profiles struct {
	config.File
	YAML string
}

// A Receiver is a profile under the name that selects it.
type Receiver struct {
	Name string
	reconcile.Profile
	Approval []string
}

// Configured lists the receivers of the configuration file.
func (p Profiles) Configured() []Receiver {
	return p.receivers(slices.Sorted(maps.Keys(p.Engine.Receivers)))
}

// BuiltIn lists the receivers that are known without any.
func (p Profiles) BuiltIn() []Receiver {
	return p.receivers(slices.DeleteFunc(reconcile.BuiltInNames(), func(name string) bool {
		_, configured := p.Engine.Receivers[name]
		return configured
	}))
}

func (p Profiles) receivers(names []string) []Receiver {
	receivers := make([]Receiver, len(names))
	for i, name := range names {
		receivers[i] = Receiver{name, p.Engine.Profile(name), p.Approval[name]}
	}
	return receivers
}

// Grace is how long a request may go unanswered before it is a case.
func (p Profiles) Grace() time.Duration { return cmp.Or(p.Engine.Grace, reconcile.DefaultGrace) }

// Retention says for how long a receiver honours a key.
func Retention(p reconcile.Profile) string {
	switch {
	case p.Retention == reconcile.NoExpiry:
		return "For good"
	case p.RetentionAssumed:
		return Span(p.Retention) + " (assumed)"
	}
	return Span(p.Retention)
}

// Rules lists the rest of a receiver's profile, without what is not set.
func (r Receiver) Rules() []Field {
	var rules []Field
	add := func(name string, values ...string) {
		if text := strings.Join(values, ", "); text != "" {
			rules = append(rules, Field{name, Value{Text: text, Literal: true}})
		}
	}
	add("Starts from", r.Profile.Name)
	add("Refuses with", answers(r.Conflict)...)
	add("Still working", answers(r.InFlight)...)
	add("Compares only", r.Material...)
	add("Ignores", r.Ignore...)
	add("Redacts", r.Redact...)
	add("Event id at", r.EventIDFrom)
	add("Customer at", r.SubjectFrom)
	add("Amount at", r.AmountFrom)
	add("Undone when", r.Undone...)
	if r.RetryHorizon > 0 {
		add("Callers retry for", Span(r.RetryHorizon))
	}
	return rules
}

func answers(rules []reconcile.AnswerRule) []string {
	texts := make([]string, len(rules))
	for i, rule := range rules {
		var parts []string
		if rule.Status != 0 {
			parts = append(parts, fmt.Sprint(rule.Status))
		}
		if rule.Code != nil {
			parts = append(parts, cmp.Or(*rule.Code, "without a code"))
		}
		texts[i] = strings.Join(parts, " ")
	}
	return texts
}

// Excerpt is as much of a rejected record as a page of fifty has room for.
func Excerpt(record []byte) string {
	const mostCharacters = 4000
	return Clip(strings.ToValidUTF8(string(record), "\uFFFD"), mostCharacters)
}
