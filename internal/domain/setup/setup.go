// Package setup holds what an admin looks after, as plain data.
package setup

import (
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

type Source struct {
	ID        int32          `json:"-"`
	Name      string         `json:"name"`
	Side      reconcile.Side `json:"side,omitzero"`
	Caller    string         `json:"caller,omitzero"`
	Receiver  string         `json:"receiver,omitzero"`
	Disabled  bool           `json:"disabled"`
	CreatedAt time.Time      `json:"created_at"`
	Records   int64          `json:"records"`
	// LastSeen is when it last sent a new record, or zero.
	LastSeen time.Time `json:"last_seen,omitzero"`
	// PreviousValidUntil is when the last of its replaced credentials stop, or stopped, working.
	PreviousValidUntil time.Time `json:"previous_valid_until,omitzero"`
	// OldSecretsEnd has that time for each that still work, soonest first.
	OldSecretsEnd []time.Time `json:"-"`
	Rejected      Rejected    `json:"-"`

	ingest.Mapping
	HasProviderSecret bool `json:"has_provider_secret,omitzero"`
}

func (s Source) Binding() ingest.Binding {
	return ingest.Binding{Side: s.Side, Caller: s.Caller, Receiver: s.Receiver}
}

// Rejected counts a source's rejected records: those that can be read again, and those that there was no room for.
type Rejected struct {
	SourceID int32     `db:"source_id"`
	Kept     int64     `db:"kept"`
	NotKept  int64     `db:"not_kept"`
	LastAt   time.Time `db:"last_at"`
}

// A SourceNote counts what a source sent that left neither a record nor a rejection, for one reason.
type SourceNote struct {
	SourceID int32  `db:"source_id" json:"-"`
	Source   string `db:"source"    json:"source"`
	// Status is that of requests which were refused whole, or zero for items that were skipped.
	Status int       `db:"status"  json:"status,omitzero"`
	Reason string    `db:"reason"  json:"reason"`
	Times  int64     `db:"times"   json:"times"`
	LastAt time.Time `db:"last_at" json:"last_at"`
}

// A Rejection is a record that a source sent and that was not stored.
type Rejection struct {
	ID         int64     `db:"id"`
	SourceID   int32     `db:"source_id"`
	Source     string    `db:"source"`
	ReceivedAt time.Time `db:"received_at"`
	Index      int       `db:"position"`
	Field      string    `db:"field"`
	Message    string    `db:"message"`
	// Record is redacted JSON, or empty where the bytes could not be parsed or were very many.
	Record []byte `db:"record"`
}

// A Submission is an imported file or one verification: what an admin can void as a whole.
type Submission struct {
	ID          int64     `json:"id"`
	Kind        string    `json:"kind"`
	Name        string    `json:"name"`
	SubmittedBy string    `json:"submitted_by"`
	SubmittedAt time.Time `json:"submitted_at"`
	VoidedBy    string    `json:"voided_by,omitzero"`
	VoidedAt    time.Time `json:"voided_at,omitzero"`
	// Counts is set for an import.
	*Counts
}

// KindVerification is the kind of submission that is named after its case.
const KindVerification = "verification"

// CaseID is empty for any but a verification.
func (s Submission) CaseID() string {
	if s.Kind != KindVerification {
		return ""
	}
	return s.Name
}

// Counts say what became of a file's records, and how many of its items were skipped.
type Counts struct {
	Accepted   int `json:"accepted"`
	Duplicates int `json:"duplicates"`
	Rejected   int `json:"rejected"`
	Skipped    int `json:"skipped"`
}

// SetAside is a unit that could not be judged.
type SetAside struct {
	Unit     cases.Unit `json:"-"`
	Reason   string     `json:"reason"`
	Since    time.Time  `json:"since"`
	Receiver string     `json:"receiver"`
	Key      string     `json:"key"`
}

type AlertTarget struct {
	Name   string `db:"name" json:"name"`
	Format string `db:"format" json:"format"`
	Host   string `db:"host" json:"host"`
	// URL and Secret are sealed.
	URL         []byte     `db:"url" json:"-"`
	Secret      []byte     `db:"signing_secret" json:"-"`
	LastError   string     `db:"last_error" json:"last_error,omitzero"`
	LastTriedAt *time.Time `db:"last_tried_at" json:"last_tried_at,omitzero"`
	// Gone is set once the endpoint has answered 410, and PausedUntil when it has asked for a wait.
	Gone        bool                  `db:"gone" json:"-"`
	PausedUntil *time.Time            `db:"paused_until" json:"-"`
	Cases       analysis.Subscription `db:"cases" json:"cases"`
	// Waiting counts the alerts that it has yet to take, and GivenUp those that ran out of tries since it was saved.
	Waiting int `db:"waiting" json:"waiting,omitzero"`
	GivenUp int `db:"given_up" json:"given_up,omitzero"`
}

// A Caller is a service that is given instructions.
type Caller struct {
	Name       string `json:"name"`
	WebhookURL string `json:"webhook_url"`
	// Gone is set when the endpoint answered 410; saving the caller again clears it.
	Gone         bool      `json:"gone"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	// LastFailure is how the latest post went, while the endpoint is failing.
	LastFailure string    `json:"last_failure,omitzero"`
	FetchedAt   time.Time `json:"fetched_at,omitzero"`
	// Waiting counts its undelivered instructions, and Held those of them that wait for an admin.
	Waiting int `json:"waiting"`
	Held    int `json:"held"`
	// Saved is false for a caller that only its instructions name.
	Saved bool `json:"saved"`
	// Reached is set once its present endpoint has taken an instruction or a test, until it fails a test.
	Reached bool `json:"-"`
	// OldSecretsEnd says when each replaced secret that still signs will stop, soonest first.
	OldSecretsEnd []time.Time `json:"-"`
}

type ConfigurationVersion struct {
	Version int    `db:"version"`
	YAML    string `db:"yaml"`
	// EditedBy is empty for one that a file has.
	EditedBy  string    `db:"edited_by"`
	CreatedAt time.Time `db:"created_at"`
}
