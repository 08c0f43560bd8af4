// Package cases holds the life of a case. That is its states, the decisions on it, and the guards that keep a
// decision from causing a duplicate. It has no SQL and no clock.
package cases

import (
	"time"

	"github.com/samekey/samekey/reconcile"
)

type State string

const (
	Open             State = "open"
	AwaitingApproval State = "awaiting_approval"
	AwaitingCaller   State = "awaiting_caller"
	Resolved         State = "resolved"
	// Cleared means that later evidence removed the problem before anyone decided.
	Cleared State = "cleared"
)

// States lists every state, the unfinished ones first.
var States = []State{Open, AwaitingApproval, AwaitingCaller, Resolved, Cleared}

// Closed reports whether nobody is waiting on a case in this state.
func (s State) Closed() bool { return s == Resolved || s == Cleared }

// KindInquiry is that of a case which an operator opened on a request in which the engine sees no fault.
const KindInquiry = reconcile.KindInquiry

// Kinds lists every kind of case in the queue's order, worst harm first.
var Kinds = []reconcile.Kind{
	reconcile.KindDuplicate, reconcile.KindSwallowed, reconcile.KindConflict,
	reconcile.KindPossibleDuplicate, reconcile.KindUnconfirmed, KindInquiry,
}

// A Case is a finding with a lasting identity, a state and the decisions made on it.
type Case struct {
	ID    string
	State State
	// Version changes when the judgement does and with each decision, not with one more retry.
	Version int
	// Revision changes with every write, so that a judgement of older evidence replaces no newer one.
	Revision int
	// MergedInto names the case that this one turned out to be part of.
	MergedInto string

	Judgement

	OpenedAt time.Time
	// ClosedAt is zero until the case is resolved or cleared.
	ClosedAt time.Time
	// JudgedAt is when the evidence last changed anything.
	JudgedAt time.Time

	Assignee Person
	// Tickets are the help desk's references for the case, and for those merged into it.
	Tickets []string
	// Decisions are oldest first, and include those of the cases that were merged into this one.
	Decisions []Decision

	// Around is zero until it is read, for those who are shown the case.
	Around Surroundings
}

// A Judgement is what the evidence says about a case.
type Judgement struct {
	// Standing is the engine's answer, with its lists of records moved to Evidence. An inquiry counts as raised.
	reconcile.Standing
	// Identity is a digest of the incoming request, the same for each of its retries.
	Identity reconcile.Digest `json:"identity"`
	// Seed is what new keys are derived from. It is zero unless the identity has moved on without it.
	Seed Seed `json:"seed,omitzero"`
	// Attention says why a decided case is back in the queue.
	Attention string `json:"attention,omitzero"`
	// InGrace is set while only the grace after a new attempt keeps the engine from raising the case.
	InGrace bool `json:"in_grace,omitzero"`
	// Voided is set when the engine no longer raises the case, and records of its own were voided.
	Voided bool `json:"voided,omitzero"`

	// Unfounded has the ids of the compensations of which a target has left the records without being undone.
	Unfounded []string `json:"unfounded,omitempty"`

	// Expired is set once retention has removed the case's records. It is then never judged again.
	Expired bool `json:"expired,omitzero"`

	// Evidence is the first and last of the records behind the case, and RecordCount counts them all.
	Evidence    []RecordRef `json:"evidence"`
	RecordCount int         `json:"record_count"`
}

// A Unit stands for the records under one key. It is a hash, and means nothing outside the store.
type Unit int64

// A RecordRef finds a stored record.
type RecordRef struct {
	Unit   Unit             `json:"unit"`
	Digest reconcile.Digest `json:"digest"`
	// Own is set for a record of the request that the case is about, and not of its context.
	Own bool `json:"own,omitzero"`
}

// A Person is someone who acted on a case. The name is kept as it was at the time.
type Person struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// An Event is a line of a case's history that is neither a record nor a decision.
type Event struct {
	CaseID string    `json:"-"`
	At     time.Time `json:"time"`
	Kind   EventKind `json:"kind"`
	// Person is empty for what Samekey did by itself.
	Person string `json:"person,omitzero"`
	Text   string `json:"text"`
}

type EventKind string

// The kinds of event. Only a note and a reopening hold text that a person wrote.
const (
	EventOpened   EventKind = "opened"
	EventJudged   EventKind = "judged"
	EventState    EventKind = "state"
	EventMerged   EventKind = "merged"
	EventNote     EventKind = "note"
	EventAssigned EventKind = "assigned"
	EventReopened EventKind = "reopened"
	EventVerified EventKind = "verified"
)

// Deadlines has how long the team lets a case of each kind stay unfinished. A kind that it lacks has no deadline.
type Deadlines map[reconcile.Kind]time.Duration

func (d Deadlines) Missed(c *Case, now time.Time) bool {
	allowed, set := d[c.Kind]
	return set && !c.State.Closed() && now.Sub(c.OpenedAt) > allowed
}
