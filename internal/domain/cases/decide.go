package cases

import (
	"slices"
	"time"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/base/secret"
)

// Decide adds a decision that [Case.Guard] let through. It is only a proposal until [Case.Enact].
func (c *Case) Decide(id string, choice Choice, by Person, needsApproval bool, in Circumstances) *Decision {
	live := c.liveIDs()
	d := Decision{
		ID: id, CaseID: c.ID, CaseVersion: c.Version, Action: choice.Action, Status: Proposed,
		Reason: choice.Reason, Acknowledged: c.risksOf(choice, in),
		By: by, At: in.Now, AuthorID: choice.AuthorID, NeedsApproval: needsApproval,
		Basis: Basis{
			Verdict: c.verdict(), Recommended: c.Recommended, Kind: c.Kind, Cause: c.Cause, Fate: c.Fate,
			Last: c.Original.Last, Live: live, ResultID: c.Original.ResultID, FailedRefunds: c.failedRefunds(),
			Shortfalls: len(c.shortfalls()),
		},
	}
	if advised, _ := c.advisedIn(in); advised != c.Recommended {
		d.Basis.Advised = advised
	}
	if choice.Action == Compensate {
		d.Plan = c.PlanOf(choice.Keep)
		d.Basis.Returns = c.Returns(d.Plan)
		if len(d.Refund) > 0 {
			d.Basis.Holds = c.holdings()
		}
	}
	c.Decisions = append(c.Decisions, d)
	c.Version++
	return &c.Decisions[len(c.Decisions)-1]
}

// Review checks a second person's answer to a proposal, and records who gave it.
func (c *Case) Review(d *Decision, by Person, approve bool, in Circumstances) error {
	switch {
	case d.Status == Lapsed:
		return c.stale()
	case d.Status != Proposed:
		return AlreadyDecided.New("This decision is not waiting for approval.").With("decision_id", d.ID).With("decided_by", d.Reviewer.Name)
	case approve && d.IsOwn(by.ID):
		return OwnDecision.New("A different person has to approve your decision.")
	}
	if approve {
		// The proposal is guarded afresh, as if it were being made now.
		unproposed := *c
		unproposed.Decisions = slices.DeleteFunc(slices.Clone(c.Decisions), func(other Decision) bool { return other.ID == d.ID })
		unproposed.State, _ = unproposed.standing(in.Now)
		choice := Choice{Action: d.Action, CaseVersion: c.Version, Acknowledge: d.Acknowledged, Keep: d.Keep}
		if err := unproposed.Guard(choice, in); err != nil {
			return err
		}
	} else {
		d.Status, d.LoggedWithdrawn = Rejected, d.IsOwn(by.ID)
	}
	d.Reviewer, d.ReviewedAt = by, in.Now
	c.Version++
	return nil
}

// Enact puts a decision in force, in place of any earlier one. It returns the body of its
// instruction, if the caller is told, and the new key, if one was issued just now.
func (c *Case) Enact(d *Decision, issuing secret.Key, in Circumstances) (instruction []byte, fresh *Issue) {
	request := c.Incoming
	if d.Action == Reissue {
		issue := c.issue(issuing, d.By, in)
		d.NewKey, d.NewEventID, request = issue.Key, issue.EventID, issue.Replaces
		if !slices.ContainsFunc(in.Earlier, func(earlier Issue) bool { return earlier.Key == issue.Key }) {
			fresh = &issue
		}
	}
	c.setAside(c.InForce())
	d.Status = InForce
	if Instructs(c, d.Action) {
		instruction = c.instruct(d, request, in)
	}
	return instruction, fresh
}

// Reopen takes the decision in force back, so that the case can be decided again.
func Reopen(c *Case) error {
	switch {
	case c.State != Resolved:
		return fault.Invalid.New("Only a resolved case can be reopened.")
	case c.Expired:
		return CaseClosed.New("This case's records have been removed, so it cannot be reopened.")
	case !c.needsDecision():
		return CaseClosed.New("The records no longer show this problem, so there is nothing to reopen.")
	}
	c.setAside(c.InForce())
	c.Version++
	return nil
}

func (c *Case) setAside(d *Decision) {
	if d != nil {
		d.Status = Replaced
		d.stopInstruction(Withdrawn)
	}
}

func (d *Decision) stopInstruction(status InstructionStatus) {
	if d.Instruction != nil && d.Instruction.Status == Waiting {
		d.Instruction.Status = status
	}
}

// Decision finds one of the case's decisions, or is nil.
func (c *Case) Decision(id string) *Decision {
	if i := slices.IndexFunc(c.Decisions, func(d Decision) bool { return d.ID == id }); i >= 0 {
		return &c.Decisions[i]
	}
	return nil
}

// FirstAnswer is the decision as it was when made, which is what a repeat of its request is told.
func (d Decision) FirstAnswer() Decision {
	d.Status, d.Instruction, d.Reviewer, d.ReviewedAt = InForce, nil, Person{}, time.Time{}
	d.Ending = Ending{}
	if d.NeedsApproval {
		d.Status, d.NewEventID, d.NewKey = Proposed, "", ""
	}
	return d
}
