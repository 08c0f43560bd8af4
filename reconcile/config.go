package reconcile

import "time"

// Config is what the engine is told besides the records. The zero value gives the defaults.
type Config struct {
	// Grace is how long an unanswered request may be retried before it is a case. Zero means
	// [DefaultGrace]; a negative value means none.
	Grace time.Duration
	// Receivers holds whole profiles by lower-case name. Any other receiver takes the built-in
	// profile of its name, or else the generic one.
	Receivers map[string]Profile
}

// DefaultGrace outlasts the back-off of ordinary retry loops.
const DefaultGrace = 15 * time.Minute

// A Profile describes how one receiver treats keys. Its paths are JSON Pointers that cover what
// lies below them, in which * stands for one segment and ** for any number.
type Profile struct {
	// Name is that of the built-in profile that this one starts from.
	Name string
	// Fallback is set when the receiver is neither built in nor configured.
	Fallback bool

	// Conflict and InFlight tell "other content" from "still running" among the receiver's answers.
	Conflict []AnswerRule
	InFlight []AnswerRule
	// ChecksMaterial is whether the receiver refuses other content under a used key.
	ChecksMaterial bool
	// Retention is how long the receiver honours a key, or [NoExpiry].
	Retention time.Duration
	// RetentionAssumed is set where the receiver publishes no figure and none was configured.
	RetentionAssumed bool
	// RetryHorizon is the longest that callers may go on retrying; zero when it is not known.
	RetryHorizon time.Duration

	// Material lists the only paths that matter; when it is empty, all but the ignored ones do.
	Material []string
	Ignore   []string
	// Redact lists the paths whose values are never stored. They match in any letter case.
	Redact []string

	EventIDFrom string
	SubjectFrom string
	AmountFrom  string

	// Undone lists, in lower case, the states in which a result no longer has effect.
	Undone []string
}

// NoExpiry is the retention of a receiver that honours keys for good.
const NoExpiry time.Duration = 1<<63 - 1

// An AnswerRule matches an answer when each part that it gives matches.
type AnswerRule struct {
	// Status is an HTTP status, or zero for any.
	Status int
	// Code is an error code in any letter case: nil for any, and empty for an answer without one.
	Code *string
}
