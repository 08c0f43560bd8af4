package reconcile

import (
	"encoding/json"
	"time"
)

// A Case is one request that went wrong, or may have, with the evidence and what to do about it.
type Case struct {
	Kind        Kind           `json:"kind"`
	Cause       Cause          `json:"cause"`
	Recommended Recommendation `json:"recommended"`

	Receiver  string `json:"receiver"`
	Account   string `json:"account"`
	Caller    string `json:"caller"`
	Operation string `json:"operation"`
	// Route is the operation with its ids taken out.
	Route string `json:"route,omitzero"`
	// Object is what the request makes, as [Send] has it.
	Object string `json:"object,omitzero"`
	// Keys is sorted, and empty for a send without a key.
	Keys    []string `json:"keys"`
	EventID string   `json:"event_id"`
	Subject string   `json:"subject"`
	// Amount is the number at the profile's amount path, as it is written. Money is in major units.
	Amount string `json:"amount,omitzero"`
	Money  Money  `json:"money,omitzero"`
	// Direction is empty where Money is. Test is set for a request in the receiver's test mode.
	Direction Direction `json:"direction,omitzero"`
	Test      bool      `json:"test_mode,omitzero"`
	// Owed is what several results hold together, less one payment. Overpaid is the same for money that went out.
	Owed     Money `json:"owed,omitzero"`
	Overpaid Money `json:"overpaid,omitzero"`

	// Fate is that of the original.
	Fate Fate `json:"fate"`
	// SentAs is the key under which the incoming request went through after all, or
	// "(no key)" if it did so without one.
	SentAs      string       `json:"sent_as"`
	Differences []Difference `json:"differences"`

	// Attempts counts the tries of the incoming request, once each even when both sides saw them.
	Attempts int       `json:"attempts"`
	First    time.Time `json:"first"`
	Last     time.Time `json:"last"`
	Builds   []string  `json:"builds,omitempty"`

	// Headline is one sentence on what happened to the customer. Summary is the whole account, fit
	// to be read out to them. Advice says why the recommendation follows. Repair is for an engineer.
	Headline string `json:"headline"`
	Summary  string `json:"summary"`
	Advice   string `json:"advice"`
	Repair   string `json:"repair"`
	// Clues point at what set the case off, the most telling first.
	Clues []Clue `json:"clues,omitempty"`
	// GenericProfile is set when the receiver is neither built in nor configured.
	GenericProfile bool `json:"generic_profile,omitzero"`

	// Incoming is the request that the case is about: the refused, swallowed or unconfirmed one,
	// or the latest of a duplicate's sends.
	Incoming Request `json:"incoming"`
	// Original is the send that it is held against: for an unconfirmed request its own send, and
	// for a duplicate the earliest.
	Original Send `json:"original"`
	// Sends are the sends of a duplicate or possible duplicate, oldest first. For the other kinds
	// they are the other sends of the incoming request.
	Sends []Send `json:"sends,omitempty"`
	// Perhaps are sends under other keys that may be of the incoming request, though that is not proved.
	Perhaps []Send `json:"perhaps_sent,omitempty"`
	// Plan is for a request that has several live results.
	Plan
	// Undone counts the results of a duplicate that have been undone already.
	Undone int `json:"undone,omitzero"`
	// PutRight is set for a duplicate of which nothing is left to undo or to return.
	PutRight bool `json:"put_right,omitzero"`
	// MayBeMeant is set where a duplicate could be instalments, a split bill or a deliberate resend.
	// MayBeSeparate is set too where its sends are far apart, or are described differently.
	MayBeMeant    bool `json:"may_be_meant,omitzero"`
	MayBeSeparate bool `json:"may_be_separate,omitzero"`
	// Stage and Effects describe the step that ran more than once, for [CauseRepeatedEffect]. Stage
	// also names the one that never ran, for [CauseMissingEffect].
	Stage   string   `json:"stage,omitzero"`
	Effects []Effect `json:"effects,omitempty"`
	// Cancelled is set when the caller's latest decision on the incoming request is to cancel it.
	Cancelled bool `json:"cancelled,omitzero"`

	// Records are the case's own records in order of time: those of the incoming request, of a
	// duplicate's sends, or of the repeated effects. Context holds the others that bear on it (the
	// original's, its states, verifications); it is a sample where those are many.
	Records []Digest `json:"records"`
	Context []Digest `json:"context,omitempty"`
}

// A Request is what was asked of a receiver, with its blanks filled from both sides' records.
type Request struct {
	Key          string `json:"key,omitzero"`
	Caller       string `json:"caller,omitzero"`
	Operation    string `json:"operation,omitzero"`
	EventID      string `json:"event_id,omitzero"`
	EventVersion string `json:"event_version,omitzero"`
	Subject      string `json:"subject,omitzero"`
	Material     Body   `json:"material,omitzero"`
	ContentType  string `json:"content_type,omitzero"`
	// CallerHash and ReceiverHash are each side's own hash of the material.
	CallerHash   string `json:"caller_hash,omitzero"`
	ReceiverHash string `json:"receiver_hash,omitzero"`
	// Time is when the attempt that carried this material began.
	Time time.Time `json:"time,omitzero"`
}

// A Send is one request's passage to a receiver: an original and its fate.
type Send struct {
	Receiver string  `json:"receiver"`
	Account  string  `json:"account,omitzero"`
	Request  Request `json:"request"`
	Fate     Fate    `json:"fate"`
	ResultID string  `json:"result_id,omitzero"`
	// Object is what the request makes, such as "payment", "refund", "invoice" or "message", where that is known.
	Object string `json:"object,omitzero"`
	// Run numbers the results of one key that have no ids, from 1.
	Run int `json:"run,omitzero"`
	// State is the result's latest lifecycle state.
	State string `json:"state,omitzero"`
	// Idle is set while the result has done nothing and waits for someone, and Unrecognised while its
	// state is one that the profile does not list. It is then not live. One that is Underway is live,
	// and has taken no money yet.
	Idle         bool `json:"idle,omitzero"`
	Unrecognised bool `json:"unrecognised,omitzero"`
	Underway     bool `json:"underway,omitzero"`
	// StoodUntil is when a result that had been live was undone. TakenBack is set if it had taken effect.
	StoodUntil time.Time `json:"stood_until,omitzero"`
	TakenBack  bool      `json:"taken_back,omitzero"`
	// Booked is set when a row of the caller's own tables names the result.
	Booked bool `json:"booked,omitzero"`
	Test   bool `json:"test_mode,omitzero"`

	Amount    string    `json:"amount,omitzero"`
	Money     Money     `json:"money,omitzero"`
	Direction Direction `json:"direction,omitzero"`
	// Returned is what refunds and disputes have taken back of a result that still stands, or of one
	// that has given back more than it took. Pending is the part of any result's refunds that has yet
	// to reach the customer.
	Returned Money `json:"returned,omitzero"`
	Pending  Money `json:"pending,omitzero"`
	// Disputed is set while a dispute is open, and RefundInDoubt while a refund's outcome or amount is not known.
	Disputed      bool           `json:"disputed,omitzero"`
	RefundInDoubt bool           `json:"refund_in_doubt,omitzero"`
	FailedRefunds []FailedRefund `json:"failed_refunds,omitempty"`
	// Returns lists the result's refunds, cancellations and disputes, oldest first. No verdict rests on it.
	Returns []Return `json:"returns,omitempty"`

	Attempts int       `json:"attempts"`
	First    time.Time `json:"first,omitzero"`
	Last     time.Time `json:"last,omitzero"`
	// CallerOutcome is the best answer that the caller has: a success if it ever saw one, else its
	// latest. It is empty when only the receiver reported.
	CallerOutcome Outcome `json:"caller_outcome,omitzero"`
	// Record is the original's digest.
	Record Digest `json:"record,omitzero"`
}

// An Effect is one occurrence of a downstream step.
type Effect struct {
	ID    string    `json:"id"`
	Time  time.Time `json:"time"`
	State string    `json:"state,omitzero"`
}

// A Difference is one place where the stored and the incoming material part ways.
type Difference struct {
	// Path is a JSON Pointer.
	Path  string `json:"path"`
	Class Class  `json:"class"`
	// Stored and Incoming are canonical JSON, or empty where that side has nothing at the path.
	Stored   json.RawMessage `json:"stored,omitempty"`
	Incoming json.RawMessage `json:"incoming,omitempty"`
}

// Class says how much a difference matters.
type Class string

// The classes of difference.
const (
	ClassVolatile Class = "volatile"
	ClassCosmetic Class = "cosmetic"
	ClassMaterial Class = "material"
)

// Fate is what became of an original.
type Fate string

// The fates of an original.
const (
	FateUndone    Fate = "undone"
	FateSucceeded Fate = "succeeded"
	FateFailed    Fate = "failed"
	FateUnknown   Fate = "unknown"
)

// Kind is the sort of harm that a case is about.
type Kind string

// The kinds of case, worst first.
const (
	KindDuplicate         Kind = "duplicate"
	KindSwallowed         Kind = "swallowed"
	KindConflict          Kind = "conflict"
	KindPossibleDuplicate Kind = "possible_duplicate"
	KindUnconfirmed       Kind = "unconfirmed"
)

// Recommendation is what the evidence says to do next.
type Recommendation string

// The recommendations. Verify and review ask for a person's look; the others name an action.
const (
	RecommendPreserve   Recommendation = "preserve"
	RecommendReissue    Recommendation = "reissue"
	RecommendRetry      Recommendation = "retry"
	RecommendCompensate Recommendation = "compensate"
	RecommendCancel     Recommendation = "cancel"
	RecommendVerify     Recommendation = "verify"
	RecommendReview     Recommendation = "review"
)
