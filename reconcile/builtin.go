package reconcile

import (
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
	}

	genericConflict = []AnswerRule{{Code: new("idempotency_conflict")}, {Status: 409, Code: new("")}}
	genericInFlight = []AnswerRule{{Code: new("idempotency_in_progress")}}
)

// builtIn leaves Retention zero where the receiver publishes no figure.
var builtIn = withDefaults(map[string]Profile{
	"generic": {Conflict: genericConflict, InFlight: genericInFlight},
	"a2a":     {Conflict: genericConflict, InFlight: genericInFlight},
	"messagehop": {
		Conflict: genericConflict, InFlight: genericInFlight,
		ChecksMaterial: true, SubjectFrom: "/recipient",
	},
	"ietf": {
		Conflict:       []AnswerRule{{Status: 422, Code: new("")}, {Code: new("idempotency_conflict")}},
		InFlight:       []AnswerRule{{Status: 409, Code: new("")}, {Code: new("idempotency_in_progress")}},
		ChecksMaterial: true,
	},
	"stripe": {
		Conflict:       []AnswerRule{{Status: 400, Code: new("idempotency_error")}},
		InFlight:       []AnswerRule{{Status: 409}},
		ChecksMaterial: true, Retention: day, AmountFrom: "/amount",
	},
	"resend": {
		Conflict: onCode("invalid_idempotent_request"), InFlight: onCode("concurrent_idempotent_requests"),
		ChecksMaterial: true, Retention: day,
	},
	"square": {Conflict: onCode("IDEMPOTENCY_KEY_REUSED"), ChecksMaterial: true},
	"adyen":  {InFlight: onCode("704"), Retention: 7 * day},
	"paypal": {
		Conflict: onCode("DUPLICATE_REQUEST_ID"), InFlight: onCode("PREVIOUS_REQUEST_IN_PROGRESS"),
		Retention: 6 * time.Hour,
	},
	"shopify": {
		Conflict: onCode("IDEMPOTENCY_KEY_PARAMETER_MISMATCH"), InFlight: onCode("IDEMPOTENCY_CONCURRENT_REQUEST"),
		ChecksMaterial: true, Retention: day,
	},
	"increase":        {Conflict: onCode("idempotency_key_already_used_error"), ChecksMaterial: true, Retention: NoExpiry},
	"ec2":             {Conflict: onCode("IdempotentParameterMismatch"), ChecksMaterial: true},
	"modern-treasury": {InFlight: []AnswerRule{{Status: 409}}, Retention: day},
	"svix":            {Retention: 12 * time.Hour},
	"sqs-fifo":        {Retention: 5 * time.Minute},
})

func onCode(code string) []AnswerRule { return []AnswerRule{{Code: &code}} }

func withDefaults(profiles map[string]Profile) map[string]Profile {
	for name, p := range profiles {
		p.Name = name
		p.Ignore, p.Redact, p.Undone = defaultIgnore, defaultRedact, defaultUndone
		if p.Retention == 0 {
			p.Retention, p.RetentionAssumed = day, true
		}
		profiles[name] = p
	}
	return profiles
}

// BuiltIn returns a copy of the built-in profile of a lower-case name, to use or to change.
func BuiltIn(name string) (Profile, bool) {
	p, ok := builtIn[name]
	p.Conflict, p.InFlight = slices.Clone(p.Conflict), slices.Clone(p.InFlight)
	p.Ignore, p.Redact, p.Undone = slices.Clone(p.Ignore), slices.Clone(p.Redact), slices.Clone(p.Undone)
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
