package cases

import (
	"cmp"
	"slices"
	"time"

	"github.com/samekey/samekey/reconcile"
)

// Status is how far a decision counts.
type Status string

// The statuses of a decision.
const (
	// Proposed awaits a second person.
	Proposed Status = "proposed"
	InForce  Status = "in_force"
	// Replaced was in force until a later decision, a merger or a reopening.
	Replaced Status = "replaced"
	Rejected Status = "rejected"
	// Lapsed was proposed, and the evidence changed before anyone approved it.
	Lapsed Status = "lapsed"
)

// A Decision is what a person chose to do about a case, and why.
type Decision struct {
	ID          string
	CaseID      string
	CaseVersion int
	Action      Action
	Status      Status
	Reason      string
	// ReasonCut is set once an erasure has taken a mention out of the reason.
	ReasonCut    bool
	Acknowledged []Risk
	// Plan is that of a compensation.
	reconcile.Plan
	// NewEventID and NewKey are set once a reissue is in force.
	NewEventID string
	NewKey     string

	By Person
	At time.Time
	// AuthorID is the person who started the bulk decision that made it, which another may have resumed.
	AuthorID string

	NeedsApproval bool
	// Reviewer approved or rejected it.
	Reviewer   Person
	ReviewedAt time.Time
	// LoggedWithdrawn is set where the audit log has it as withdrawn. Earlier releases logged that as a rejection.
	LoggedWithdrawn bool
	// Ending is zero unless a person rejected or withdrew it, or reopened its case.
	Ending Ending

	Basis Basis
	// Instruction is nil where nobody is told, and until a proposal is approved.
	Instruction *Instruction
}

// A Basis is what the evidence said when a decision was made.
type Basis struct {
	// Verdict is the digest of the judgement that was on screen.
	Verdict     reconcile.Digest         `json:"verdict"`
	Recommended reconcile.Recommendation `json:"recommended"`
	// Advised is the next step that was on screen, where that was not the engine's recommendation.
	Advised reconcile.Recommendation `json:"advised,omitzero"`
	Kind    reconcile.Kind           `json:"kind"`
	Cause   reconcile.Cause          `json:"cause"`
	Fate    reconcile.Fate           `json:"fate"`
	// Last is the time of the latest attempt of the original.
	Last time.Time `json:"last"`
	// Live lists the results and effects that were known to be live.
	Live []string `json:"live,omitempty"`
	// ResultID is that of the original.
	ResultID string `json:"result_id,omitzero"`
	// Returns is how much a compensation was to give back. Holds has what each live result held, where
	// it refunds a part of one.
	Returns reconcile.Money            `json:"returns,omitzero"`
	Holds   map[string]reconcile.Money `json:"holds,omitempty"`
	// FailedRefunds and Shortfalls count those that were known.
	FailedRefunds int `json:"failed_refunds,omitzero"`
	Shortfalls    int `json:"shortfalls,omitzero"`
}

// Advice is what the person who decided was advised to do.
func (b Basis) Advice() reconcile.Recommendation { return cmp.Or(b.Advised, b.Recommended) }

// IsOwn reports whether a person had a part in making the decision, and so cannot approve it.
func (d *Decision) IsOwn(personID string) bool { return personID == d.By.ID || personID == d.AuthorID }

// Since is when the decision came into force.
func (d *Decision) Since() time.Time {
	if d.NeedsApproval {
		return d.ReviewedAt
	}
	return d.At
}

// InForce returns the decision that governs the case, or nil.
func (c *Case) InForce() *Decision { return c.decisionWith(InForce) }

// Proposal returns the decision that awaits a second person, or nil.
func (c *Case) Proposal() *Decision { return c.decisionWith(Proposed) }

func (c *Case) decisionWith(status Status) *Decision {
	if i := slices.IndexFunc(c.Decisions, func(d Decision) bool { return d.Status == status }); i >= 0 {
		return &c.Decisions[i]
	}
	return nil
}

// InstructionStatus is how far an instruction has got.
type InstructionStatus string

// The statuses of an instruction.
const (
	Waiting   InstructionStatus = "waiting"
	Delivered InstructionStatus = "delivered"
	Withdrawn InstructionStatus = "withdrawn"
	Expired   InstructionStatus = "expired"
	// Obeyed means that a ledger showed it carried out before its delivery was confirmed.
	Obeyed InstructionStatus = "obeyed"
)

// An Instruction tells the caller of a decision, under the decision's id.
type Instruction struct {
	Caller    string            `json:"caller"`
	Status    InstructionStatus `json:"status"`
	ExpiresAt time.Time         `json:"expires_at"`
	NextTryAt time.Time         `json:"-"`
	// FetchedAt and DeliveredAt are zero until then.
	FetchedAt   time.Time `json:"fetched_at,omitzero"`
	DeliveredAt time.Time `json:"delivered_at,omitzero"`
	Tries       []Try     `json:"tries"`
	// Untold is set while it waits, and nothing is known to be taking it to the caller.
	Untold bool `json:"caller_not_told,omitzero"`
	// Held is set while it is for a person to hand over, and goes out on no channel unless an admin releases it.
	Held bool `json:"held,omitzero"`
	// HandedOverBy names the person who delivered it, by passing it on to the caller's team.
	HandedOverBy string `json:"handed_over_by,omitzero"`
	// Refunds are there if Samekey carries it out itself. The caller is then only told, once it is obeyed.
	Refunds []Refund `json:"refunds,omitempty"`
}

// A Try is one attempt to post an instruction to its caller.
type Try struct {
	At time.Time `json:"time"`
	// Status is the endpoint's answer, or zero if none came.
	Status int    `json:"status,omitzero"`
	Error  string `json:"error,omitzero"`
	// TurnedAway is set when the endpoint refused the instruction or could not be reached.
	TurnedAway bool `json:"-"`
}

// MayHaveArrived reports whether the caller could be holding the instruction. A try that got no
// answer counts: that is the very failure that Samekey exists for.
func (i *Instruction) MayHaveArrived() bool {
	if len(i.Refunds) > 0 {
		return i.Status == Obeyed || i.refundsMayGoOn()
	}
	return i.Status == Delivered || i.Status == Obeyed || !i.FetchedAt.IsZero() ||
		slices.ContainsFunc(i.Tries, func(try Try) bool { return !try.TurnedAway })
}
