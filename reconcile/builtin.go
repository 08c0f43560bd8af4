package reconcile

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

const day = 24 * time.Hour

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

// plain reads answers as most APIs write them.
func plain(p Profile) Profile {
	p.ResultFrom, p.StateFrom = []string{"/id"}, []string{"/status", "/state"}
	p.ErrorFrom = []string{"/error/code", "/errors/0/code", "/errorCode"}
	p.FailureFrom = []string{"/code", "/details/0/issue", "/error/type", "/name", "/type"}
	return p
}

var builtIn = withDefaults(plainProfiles, paymentProfiles, messagingProfiles, cloudProfiles)

var (
	genericConflict = []AnswerRule{{Code: new("idempotency_conflict")}, {Status: 409, Code: new("")}}
	genericInFlight = []AnswerRule{{Code: new("idempotency_in_progress")}}
)

// Like the other tables of profiles, plainProfiles leaves Retention zero where no figure is published.
var plainProfiles = map[string]Profile{
	"generic": plain(Profile{Conflict: genericConflict, InFlight: genericInFlight}),
	"messagehop": plain(Profile{
		Conflict: genericConflict, InFlight: genericInFlight, ChecksMaterial: true, SubjectFrom: "/recipient",
	}),
	"ietf": plain(Profile{
		Key:            KeyPlace{Header: keyHeader, Quoted: true},
		Conflict:       []AnswerRule{{Status: 422, Code: new("")}, {Status: 422, Mentions: "idempoten"}, {Code: new("idempotency_conflict")}},
		InFlight:       []AnswerRule{{Status: 409, Code: new("")}, {Status: 409, Mentions: "idempoten"}, {Code: new("idempotency_in_progress")}},
		ChecksMaterial: true,
	}),
}

func onCodes(codes ...string) []AnswerRule {
	rules := make([]AnswerRule, len(codes))
	for i := range codes {
		rules[i].Code = &codes[i]
	}
	return rules
}

func withDefaults(tables ...map[string]Profile) map[string]Profile {
	profiles := map[string]Profile{}
	for _, table := range tables {
		for name, p := range table {
			p.Name, p.Key = name, cmp.Or(p.Key, KeyPlace{Header: keyHeader})
			p.Ignore, p.Redact = slices.Concat(defaultIgnore, p.Ignore), slices.Concat(defaultRedact, p.Redact)
			p.Undone, p.Underway = slices.Concat(defaultUndone, p.Undone), slices.Concat(defaultUnderway, p.Underway)
			if p.Key.Path != "" {
				p.Ignore = append(p.Ignore, p.Key.Path)
			}
			if p.Retention == 0 {
				p.Retention, p.RetentionAssumed = day, true
			}
			profiles[name] = p
		}
	}
	return profiles
}

// BuiltIn returns a copy of the built-in profile of a lower-case name, to use or to change.
func BuiltIn(name string) (Profile, bool) {
	p, ok := builtIn[name]
	for _, list := range []*[]string{
		&p.Hosts, &p.Assumed, &p.ResultFrom, &p.StateFrom, &p.ErrorFrom, &p.FailureFrom,
		&p.AliasFrom, &p.PaidWith, &p.Settled, &p.Undone, &p.Idle, &p.Underway, &p.Objects, &p.Material, &p.Ignore, &p.Redact,
	} {
		*list = slices.Clone(*list)
	}
	p.Conflict, p.InFlight, p.Rejected = slices.Clone(p.Conflict), slices.Clone(p.InFlight), slices.Clone(p.Rejected)
	p.Reversals, p.Operations, p.Decimals = slices.Clone(p.Reversals), slices.Clone(p.Operations), maps.Clone(p.Decimals)
	p.Kinds, p.StateWhen = slices.Clone(p.Kinds), slices.Clone(p.StateWhen)
	for i := range p.Kinds {
		k := &p.Kinds[i]
		for _, list := range []*[]string{&k.Match, &k.Settled, &k.Underway, &k.Idle, &k.Undone} {
			*list = slices.Clone(*list)
		}
	}
	return p, ok
}

// BuiltInNames lists the built-in profiles in alphabetical order.
func BuiltInNames() []string { return slices.Sorted(maps.Keys(builtIn)) }

// Profile returns the receiver's configured profile, else the built-in one of its name, else the
// generic one. Its slices are shared, and must not be changed.
func (c Config) Profile(receiver string) Profile {
	if p, ok := c.Receivers[receiver]; ok {
		return p
	}
	if p, ok := builtIn[receiver]; ok {
		return p
	}
	p := builtIn["generic"]
	p.Fallback = true
	return p
}

// KeysKnown reports whether a profile or a setting says how the receiver treats the keys of an operation.
func (p Profile) KeysKnown(operation string) bool {
	ownRetention := p.operation(operation, func(o *Operation) bool { return o.Retention != 0 }).Retention
	return !p.Fallback && (!p.Unvouched || ownRetention != 0)
}
