package page

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// Bulks lists the latest bulk decisions.
type Bulks struct{ Runs []cases.Bulk }

// Bulk is one bulk decision: the choice of an action, its preview, or its progress.
type Bulk struct {
	cases.Bulk
	// Paused is set while refunds are.
	Paused bool
	// Unabridged lists every exception, however many share a reason.
	Unabridged bool
}

// UnabridgedParameter asks for [Bulk.Unabridged].
const UnabridgedParameter = "all"

// UnabridgedURL is the address of this page with every exception, and a preview's boxes as they are ticked.
func (b Bulk) UnabridgedURL() string {
	query := url.Values{UnabridgedParameter: {"yes"}}
	if b.State == cases.BulkDraft {
		query["action"], query["acknowledge"] = []string{string(b.Action)}, strings.Fields(b.Counted())
	}
	return "/bulk/" + b.ID + "?" + query.Encode()
}

// MayHandOver waits for the run to stand still, so that the button takes the number that it names.
func (b Bulk) MayHandOver() bool {
	return b.Unsent > 0 && (b.State == cases.BulkDone || b.State == cases.BulkStopped)
}

func (b Bulk) HandOverButton() string {
	if b.Unsent > cases.HandOverLimit {
		return "Hand over the next " + Number(cases.HandOverLimit)
	}
	return "Hand over " + Count(b.Unsent, "decision")
}

// Paces are the speeds on offer, in cases a minute.
var Paces = []int{10, 60, cases.DefaultPerMinute, 1200, cases.MaxPerMinute}

var bulkStates = map[cases.BulkState]Label{
	cases.BulkRunning: {Text: "Running", Tone: Info},
	cases.BulkStopped: {Text: "Stopped", Tone: Warning},
	cases.BulkDone:    {Text: "Done", Tone: Good},
}

// BulkURL is the address of a draft's preview.
func BulkURL(id string, action cases.Action) string {
	return "/bulk/" + id + "?action=" + string(action)
}

// BulkAction labels what a bulk decision does.
func BulkAction(action cases.Action) Label {
	switch action {
	case cases.BulkApprove:
		return Label{Text: "Approve", Meaning: "Each proposal is checked again, and then takes effect."}
	case cases.BulkReject:
		return Label{Text: "Reject", Meaning: "Nothing is sent, and the cases return to the queue."}
	default:
		return Action(action)
	}
}

// Title says how many cases the preview's choice would decide.
func (b Bulk) Title() string {
	return b.Does().Text + ": " + Number(*b.WillDecide) + " of " + Count(b.Cases, "case")
}

// Does labels the action, as a refund where Samekey carries out all of it.
func (b Bulk) Does() Label {
	if b.Action == cases.Compensate && (b.allBySamekey() || b.Refunds.All() > 0 && b.Untold == 0) {
		return Label{Text: "Refund", Meaning: "Samekey reads each order's payments once more, and then makes the refund itself."}
	}
	return BulkAction(b.Action)
}

func (b Bulk) allBySamekey() bool { return b.BySamekey > 0 && b.BySamekey == *b.WillDecide }

// StartButton names the sum where pressing it is all that the money waits for.
func (b Bulk) StartButton() string {
	if b.allBySamekey() && b.NeedApproval == 0 && len(b.Returns) > 0 {
		return "Refund " + InAll(b.Returns)
	}
	return "Start on " + Count(*b.WillDecide, "case")
}

// PastLimitAt lists the receivers whose daily limit the run would pass.
func (b Bulk) PastLimitAt() []string { return slices.Sorted(maps.Keys(b.PastLimit)) }

// LimitURL leads to a receiver's daily limits.
func (b Bulk) LimitURL(receiver string) string { return limitURL(receiver, b.Returns...) }

// HeldByPause reports whether refunds of the run wait, or would, for the end of a pause.
func (b Bulk) HeldByPause() bool { return b.Paused && b.BySamekey+b.Refunds.Waiting > 0 }

// Sending reports whether more of the run's refunds may go out. Stopping the run does not stop those that it has decided.
func (b Bulk) Sending() bool { return !b.Paused && b.Changing() && b.Refunds.All() > 0 }

// Changing reports whether the run's page should keep itself up to date.
func (b Bulk) Changing() bool { return b.State == cases.BulkRunning || b.Refunds.Waiting > 0 }

// Compensated reports whether the run has ended, with reversals in effect.
func (b Bulk) Compensated() bool {
	return b.Action == cases.Compensate && !b.Changing() && b.InEffect() > 0
}

// Counted lists the ticked risks that the preview's count includes, in the order of their boxes.
func (b Bulk) Counted() string {
	var names []string
	for _, risk := range b.RiskList() {
		if slices.Contains(b.Acknowledge, risk) {
			names = append(names, string(risk))
		}
	}
	return strings.Join(names, " ")
}

// RiskList has the risks of the preview in a fixed order.
func (b Bulk) RiskList() []cases.Risk { return slices.Sorted(maps.Keys(b.Risks)) }

// Left counts the cases that have not had their turn.
func (b Bulk) Left() int { return b.Cases - b.Decided - len(b.Skipped) }

// Made says what became of a run's decisions: "0 decided, 20 awaiting approval".
func (b Bulk) Made() string {
	switch b.Action {
	case cases.BulkApprove:
		return Number(b.Decided) + " approved"
	case cases.BulkReject:
		return Number(b.Decided) + " rejected"
	default:
	}
	made := Number(b.InEffect()) + " decided"
	if b.AwaitingApproval > 0 {
		made += ", " + Number(b.AwaitingApproval) + " awaiting approval"
	}
	if b.NotApproved > 0 {
		made += ", " + Number(b.NotApproved) + " not approved"
	}
	return made
}

// Standing labels how far the run has got. It is not done while its refunds are being made, or its decisions await approval.
func (b Bulk) Standing() Label {
	switch {
	case b.WaitsFor != "":
		return Label{Text: "Waiting", Tone: Warning}
	case b.State == cases.BulkDone && b.Refunds.Waiting > 0:
		return refunding
	case b.State == cases.BulkDone && b.AwaitingApproval > 0:
		return State(cases.AwaitingApproval)
	case b.State == cases.BulkDone && b.Decided == 0:
		return Label{Text: "Nothing was decided", Tone: Warning}
	}
	return bulkStates[b.State]
}

// exceptionsShown is how many cases are listed under one reason.
const exceptionsShown = 100

// Exceptions are the cases of a bulk decision that share a reason.
type Exceptions struct {
	Reason string
	Cases  int
	Shown  []cases.Exception
	// Detailed is set where each case's own detail says more than the reason, in words fit for an operator.
	Detailed bool
}

// Skips groups the cases that were, or would be, left alone.
func (b Bulk) Skips() []Exceptions {
	return b.grouped(slices.Concat(b.Skipped, b.Unacknowledged), func(e cases.Exception) (string, bool) {
		switch e.Code {
		case cases.NeedsAcknowledgement.Name:
			return "a risk is not ticked. " + e.Detail, false
		case cases.ActionNotOffered.Name:
			return "this action does not apply", false
		}
		return cmp.Or(skipReasons[e.Code], strings.ToLower(Words(e.Code))), true
	})
}

// Warnings groups the cases on which the choice goes against the advice.
func (b Bulk) Warnings() []Exceptions {
	return b.grouped(b.AgainstAdvice, func(e cases.Exception) (string, bool) {
		return "the advice is “" + Recommendation(reconcile.Recommendation(e.Code)) + "”", false
	})
}

// grouped puts the largest group first.
func (b Bulk) grouped(
	list []cases.Exception, reasonOf func(cases.Exception) (reason string, detailed bool),
) []Exceptions {
	byReason := map[string]Exceptions{}
	for _, e := range list {
		reason, detailed := reasonOf(e)
		group := byReason[reason]
		if group.Cases++; group.Cases <= exceptionsShown || b.Unabridged {
			group.Reason, group.Detailed, group.Shown = reason, detailed, append(group.Shown, e)
		}
		byReason[reason] = group
	}
	return slices.SortedFunc(maps.Values(byReason), func(a, b Exceptions) int { return cmp.Or(b.Cases-a.Cases, cmp.Compare(a.Reason, b.Reason)) })
}

var skipReasons = map[string]string{
	cases.StaleCase.Name:      "the evidence changed",
	cases.AlreadyDecided.Name: "already decided",
	cases.AlreadyIssued.Name:  "a new event was already issued",
	cases.CaseClosed.Name:     "cleared by later records",
	cases.UnsafeRetry.Name:    "a retry would not be safe",
	cases.ContentErased.Name:  "the content was erased",
	cases.OwnDecision.Name:    "your own proposal needs a colleague",
}
