package cases

import (
	"errors"
	"slices"
	"strings"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/reconcile"
)

// A BulkPreview says what a draft would do with an action and the risks acknowledged so far.
type BulkPreview struct {
	// WillDecide is nil outside a preview.
	WillDecide *int `json:"will_decide,omitzero"`
	// Risks counts the cases that carry each risk, acknowledged or not.
	Risks map[Risk]int `json:"risks,omitempty"`
	// Unacknowledged lists the cases that will be skipped for a risk.
	Unacknowledged []Exception `json:"unacknowledged,omitempty"`
	// AgainstAdvice lists the cases that will be decided although something else is advised, which is their code.
	AgainstAdvice []Exception `json:"against_advice,omitempty"`
	// BySamekey counts those that Samekey would refund itself.
	BySamekey int `json:"refunded_by_samekey,omitzero"`
	// PastLimit counts, by receiver, those of them that the daily limit would leave to a second person.
	PastLimit map[string]int `json:"-"`
	// WillWait counts those that the run would decide only once their receiver can be asked.
	WillWait int `json:"-"`
	// NeedApproval counts those that will wait for a second person.
	NeedApproval int `json:"need_approval,omitzero"`
	// Returns is what its compensations would give back to customers, and Recovers what they would
	// take back of money that went out.
	Returns  Sums `json:"returns,omitempty"`
	Recovers Sums `json:"recovers,omitempty"`
	// Proposals sums up what a review would answer.
	Proposals []ProposalGroup `json:"proposals,omitempty"`
}

// A ProposalGroup counts the proposals that say the same.
type ProposalGroup struct {
	Action Action `json:"action"`
	By     string `json:"by"`
	Reason string `json:"reason"`
	Cases  int    `json:"cases"`
}

// An Exception is a case that a bulk decision leaves alone or warns of, and why.
type Exception struct {
	CaseID string `json:"case_id" db:"case_id"`
	Code   string `json:"code" db:"refusal"`
	Detail string `json:"detail" db:"detail"`
	// Subject and Headline are read from the case, and never stored with the run.
	Subject  string `json:"subject,omitzero" db:"-"`
	Headline string `json:"headline,omitzero" db:"-"`
}

// Skip is the exception for a case that a guard refused. For a risk it has the risk's general
// warning: a run keeps it, so it must name no customer.
func Skip(caseID string, refusal *fault.Error) Exception {
	skip := Exception{CaseID: caseID, Code: refusal.Code.Name, Detail: refusal.Message}
	if missing := Unacknowledged(refusal); len(missing) > 0 {
		doubt, _ := refusal.Details["cannot_tell"].(string)
		skip.Detail = strings.TrimSpace(doubt + " " + missing[0].Warning())
	}
	return skip
}

// About adds whom the exception concerns.
func (e Exception) About(c *Case) Exception {
	e.Subject, e.Headline = c.Subject, c.Headline
	return e
}

// PreviewDecision adds what the choice would do on one case, and reports whether it would be made.
func (b *Bulk) PreviewDecision(c *Case, version int, in Circumstances) bool {
	choice := b.On(version)
	choice.Acknowledge = c.Risks(b.Action, in)
	if b.refuses(&b.Skipped, c, c.Guard(choice, in)) {
		return false
	}
	for _, risk := range choice.Acknowledge {
		b.Risks[risk]++
	}
	if b.refuses(&b.Unacknowledged, c, c.Guard(b.On(version), in)) {
		return false
	}
	b.count(c, b.Action, c.Plan, in)
	return true
}

// PreviewReview adds what answering a case's proposal would do. It returns the proposal, unless that would be refused.
func (b *Bulk) PreviewReview(c *Case, proposalID string, by Person, in Circumstances) *Decision {
	d := c.Decision(proposalID)
	if d == nil {
		b.refuses(&b.Skipped, c, NoProposal())
		return nil
	}
	trial := copyOf(c)
	if b.refuses(&b.Skipped, c, trial.Review(trial.Decision(d.ID), by, b.Action == BulkApprove, in)) {
		return nil
	}
	i := slices.IndexFunc(b.Proposals, func(g ProposalGroup) bool { return g.Action == d.Action && g.By == d.By.Name && g.Reason == d.Reason })
	if i < 0 {
		i, b.Proposals = len(b.Proposals), append(b.Proposals, ProposalGroup{Action: d.Action, By: d.By.Name, Reason: d.Reason})
	}
	b.Proposals[i].Cases++
	for _, risk := range d.Acknowledged {
		b.Risks[risk]++
	}
	b.count(c, d.Action, d.Plan, in)
	return d
}

func (b *Bulk) refuses(list *[]Exception, c *Case, err error) bool {
	if WaitsForReceiver(err) {
		b.WillWait++
		return false
	}
	refusal, refused := errors.AsType[*fault.Error](err)
	if refused {
		*list = append(*list, Skip(c.ID, refusal).About(c))
	}
	return refused
}

func (b *Bulk) count(c *Case, action Action, plan reconcile.Plan, in Circumstances) {
	*b.WillDecide++
	switch {
	case action != Compensate || c.Test:
	case c.Direction == reconcile.DirectionIn:
		b.Returns = b.Returns.Plus(c.Returns(plan))
	case c.PaysOut():
		b.Recovers = b.Recovers.Plus(c.Returns(plan))
	}
	if advised, why := c.advisedIn(in); b.Action != BulkReject && action.Contradicts(advised) {
		b.AgainstAdvice = append(b.AgainstAdvice, Exception{CaseID: c.ID, Code: string(advised), Detail: why}.About(c))
	}
}

// Contradicts reports whether the action goes against definite advice. What was put right some other way goes against none.
func (a Action) Contradicts(advised reconcile.Recommendation) bool {
	return string(advised) != string(a) && advised != reconcile.RecommendReview && a != Handled
}
