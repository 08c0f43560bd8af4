package page

import (
	"slices"
	"strconv"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// A Step is something that an operator can do next.
type Step struct {
	Label
	URL string
	// Blocked says why it cannot be done now.
	Blocked     string
	Recommended bool
}

// Steps gives the few that deserve a button, the recommended one first, and the rest.
func (v Visit) Steps() (main, more []Step) {
	advised, _ := v.Detail.Advised()
	place := func(step Step, prominent bool) {
		switch {
		case step.Blocked == "" && step.Recommended:
			main = slices.Insert(main, 0, step)
		case step.Blocked == "" && prominent:
			main = append(main, step)
		default:
			more = append(more, step)
		}
	}
	if v.Verifiable() {
		label := Label{Text: "Record what you found"}
		label.Meaning = "Look it up at " + v.ReceiverName() + ", and say whether it is there."
		place(Step{Label: label, URL: v.URL("/verify"), Recommended: advised == reconcile.RecommendVerify}, false)
	}
	for _, option := range v.Detail.Options {
		step := Step{
			Label: v.Action(option.Action), Recommended: string(option.Action) == string(advised),
			URL: v.urlWith(v.Detail.ID, "/decide/"+string(option.Action), SeenParameter, strconv.Itoa(v.Detail.Version)),
		}
		if option.Refusal != nil {
			step.Blocked = option.Refusal.Message
		}
		// While the outcome is unknown, nothing but finding out is put forward. Nor is a risk.
		risky := slices.ContainsFunc(option.Risks, hidesButton)
		place(step, advised != reconcile.RecommendVerify && !risky && v.isUsual(option.Action, advised))
	}
	return main, more
}

// hidesButton is false of the risks that advice to review leaves the operator to weigh.
func hidesButton(risk cases.Risk) bool {
	return risk != cases.Stale && risk != cases.SameEvent && risk != cases.MayBeMeant
}

// isUsual reports whether an action is among those that a case of this kind mostly comes down to.
func (v Visit) isUsual(action cases.Action, advised reconcile.Recommendation) bool {
	if v.Detail.Attention != "" && advised == reconcile.RecommendReview && action == cases.Handled {
		return true
	}
	switch v.Detail.Kind {
	case reconcile.KindConflict, reconcile.KindSwallowed:
		return action == cases.Preserve || action == cases.Reissue
	case reconcile.KindDuplicate:
		return action == cases.Compensate || action == cases.Handled || action == cases.Dismiss && v.Detail.MayBeMeant
	case reconcile.KindPossibleDuplicate:
		return action == cases.Compensate || action == cases.Dismiss
	case cases.KindInquiry:
		return action == cases.Reissue || action == cases.Dismiss
	default:
		return action == cases.Retry || action == cases.Preserve
	}
}

// Action labels a decision as the button that makes it on this case. Its meaning is what the customer gets.
func (v Visit) Action(action cases.Action) Label {
	c := &v.Detail.Case
	label := Label{Text: buttonOn(c, action), Meaning: v.Names().Fill(action.Facts().Meaning)}
	switch {
	case action == cases.Preserve:
		label.Meaning = v.ifPreserved()
	case action == cases.Reissue:
		label.Meaning = v.ifReissued()
	case action == cases.Compensate && returnsMoney(c):
		label.Meaning = v.ifReturned()
	case action == cases.Cancel && c.StopsReversal() && samekeyRefunds(c):
		label.Meaning = "Samekey sends no further refund. One that it has sent stays."
	case action == cases.Cancel && c.StopsReversal():
		label.Meaning = "Nothing more is to be reversed, and " + v.CallerName() + " is told so."
	}
	return label
}

func buttonOn(c *cases.Case, action cases.Action) string {
	switch {
	case action == cases.Compensate && returnsMoney(c) && c.PaysOut():
		return "Take back " + whatGoesBack(c)
	case action == cases.Compensate && returnsMoney(c):
		return "Refund " + whatGoesBack(c)
	case action == cases.Cancel && c.StopsReversal() && samekeyRefunds(c):
		return "Stop refunding"
	case action == cases.Cancel && c.StopsReversal():
		return "Stop the reversal"
	}
	return Action(action).Text
}

// returnsMoney is false where the results have an amount that nobody paid, such as an invoice's line.
func returnsMoney(c *cases.Case) bool {
	return c.Direction != reconcile.DirectionNone && c.Returns(c.Plan).Positive()
}

// whatGoesBack names the sum, unless that may depend on which payment is kept.
func whatGoesBack(c *cases.Case) string {
	sum, live := c.Returns(c.Plan), c.Live()
	differs := func(kept reconcile.Result) bool {
		plan := c.PlanOf(kept.ID)
		return len(plan.Targets()) > 0 && c.Returns(plan) != sum
	}
	// Each plan takes a pass over all the results.
	if len(live) > mostResults || slices.ContainsFunc(live, differs) {
		return "all but one payment"
	}
	return sum.String()
}

// NextStep words a case's advice as the button that follows it.
func NextStep(c *cases.Case) string {
	switch advised, _ := c.Advised(); advised {
	case reconcile.RecommendVerify:
		return "Check with " + Clip(c.Receiver, 24)
	case reconcile.RecommendReview:
		return Recommendation(advised)
	default:
		return buttonOn(c, cases.Action(advised))
	}
}

// NextStepOfMany words a recommendation as it is for all the cases that have it.
func NextStepOfMany(advised reconcile.Recommendation) string {
	if advised == reconcile.RecommendCompensate {
		return "Refund, or reverse the rest"
	}
	return Recommendation(advised)
}
