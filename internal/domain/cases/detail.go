package cases

import (
	"time"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/reconcile"
)

// A Detail is a case with all that a person needs to decide it.
type Detail struct {
	Case
	// Records are those of the case's evidence that are still kept, in order of time.
	Records []StoredRecord
	Events  []Event
	Profile reconcile.Profile
	// Options has an entry for each action that the case offers. A closed case has none.
	Options []Option
	Reach
	// Silent lists the sources that should have reported on the case, and have sent nothing since
	// before its latest attempt.
	Silent []SilentSource
	// Asking and LookUp are zero where the receiver has no connection.
	Asking Asking
	LookUp LookUp
	// Hold is nil unless the case is under legal hold.
	Hold *Hold
}

// A StoredRecord is a record with where it came from.
type StoredRecord struct {
	reconcile.Record
	Unit       Unit
	Source     string
	ReceivedAt time.Time
	// ByOperator is set for a finding that was recorded here.
	ByOperator bool
	// ByConnection is set for what a connection read or did.
	ByConnection bool
	// Submission is the import or verification that brought it, or zero.
	Submission int64
	Voided     bool
	// Own is set for a record of the request that a case is about, and not of its context.
	Own bool
}

// An Option is an action as it stands on one case.
type Option struct {
	Action Action
	Risks  []Risk
	// BeingReversed lists, for a compensation, the results that cannot be kept without [NothingLeft].
	BeingReversed []string
	// Refusal is why the action cannot be taken now, or nil.
	Refusal       *fault.Error
	NeedsApproval bool
}

// A SilentSource is a source from which evidence may still be on its way.
type SilentSource struct {
	Name string `json:"name"`
	// LastSeen is zero if it never reported.
	LastSeen time.Time `json:"last_seen,omitzero"`
}

// A Verification is what an operator found on looking a request up at the receiver.
type Verification struct {
	// Key is the [LookupName] of the send that was looked up. It may be left out where there is no doubt.
	Key      string `json:"key,omitzero"`
	Found    bool   `json:"found"`
	ResultID string `json:"result_id,omitzero"`
	// Holds is the digest of the record whose material the receiver has, where the attempts differ.
	Holds reconcile.Digest `json:"holds,omitzero"`
	// Note says where the operator looked.
	Note string `json:"note,omitzero"`
	// Corrects confirms a finding that contradicts an earlier one, or the result that the records name.
	Corrects bool `json:"corrects,omitzero"`
}

// A LookUp is how far a connection has got with asking the receiver about a case.
type LookUp struct {
	At time.Time `json:"looked_at"`
	// Doubt says why there was no telling. Any other answer is among the records, as a finding.
	Doubt string `json:"cannot_tell,omitzero"`
	// NextAt is zero once it looks no more.
	NextAt time.Time `json:"next_at,omitzero"`
}

// AddRisks adds to an option the risks that showed only when its receiver was asked.
func AddRisks(d *Detail, action Action, risks []Risk) {
	for i := range d.Options {
		if option := &d.Options[i]; option.Action == action {
			option.Risks = append(option.Risks, unacknowledged(risks, option.Risks)...)
		}
	}
}
