package page

import (
	"cmp"
	"slices"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// Confirmation asks an operator to confirm one action on one case.
type Confirmation struct {
	Visit
	// Choice is what was typed so far, and the version of the case that is on screen.
	Choice cases.Choice
	// IdempotencyKey makes a form that is sent twice count once.
	IdempotencyKey string
}

// Blocked says why the action cannot be taken, or is empty.
func (c Confirmation) Blocked() string {
	option, offered := c.Option(c.Choice.Action)
	switch {
	case c.Detail.State.Closed():
		return "This case is " + string(c.Detail.State) + ", so there is nothing left to decide."
	case !offered:
		return "That is not one of the things that can be done on this case."
	case option.Refusal != nil:
		return option.Refusal.Message
	}
	return ""
}

// Chosen is how the action stands on the case.
func (c Confirmation) Chosen() cases.Option {
	option, _ := c.Option(c.Choice.Action)
	return option
}

// Consequence says what confirming sets in motion.
func (c Confirmation) Consequence() string {
	tells, receiver := "Samekey tells "+c.CallerName(), c.ReceiverName()
	if c.Detail.Channel == cases.ByHand {
		tells = "You tell the team of " + c.CallerName()
	}
	if c.WouldRefund(c.Choice.Action) {
		return c.Action(cases.Compensate).Meaning + " It first reads the payments once more. " +
			"Do not refund by hand as well. The case is resolved once the refund is complete."
	}
	switch c.Choice.Action {
	case cases.Reissue:
		return c.ifReissued() + " " + tells + " to send this request to " + receiver + " as a new event, under a new key. " +
			"The case is resolved once the records show that it went through."
	case cases.Retry:
		return tells + c.retryConsequence()
	case cases.Compensate:
		customer := c.Names().Fill("$customer")
		if returnsMoney(&c.Detail.Case) && c.Detail.PaysOut() {
			return tells + " to take " + whatGoesBack(&c.Detail.Case) + " back from " + customer +
				". The case is resolved once the records show that."
		} else if returnsMoney(&c.Detail.Case) {
			return tells + " to refund " + whatGoesBack(&c.Detail.Case) + " to " + customer +
				", and no more. The case is resolved once the records show the refund."
		}
		return tells + " to reverse all but the one that you keep. " +
			"The case is resolved once the records show them undone."
	case cases.Preserve:
		return c.ifPreserved() + " " + tells + " what became of the original, and to stop trying."
	case cases.Cancel:
		if c.Detail.StopsReversal() && samekeyRefunds(&c.Detail.Case) {
			return c.Action(cases.Cancel).Meaning
		} else if c.Detail.StopsReversal() {
			return tells + " not to carry out the reversal. What it has reversed already stays reversed."
		}
		return tells + " to drop this request, under every key. Anything that already went through is not undone."
	default:
		return "The case is resolved, with your reason on record. Nothing is sent, and nobody is told."
	}
}

// retryConsequence calls a retry harmless only where it is advised because of its key.
func (c Confirmation) retryConsequence() string {
	switch {
	case c.Detail.Incoming.Key == "" || c.Detail.Profile.Key.None:
		return " to send the same request again. No key protects it, so if " + c.ReceiverName() +
			" has it after all, the customer gets it twice."
	case c.Detail.Recommended == reconcile.RecommendRetry && c.Detail.Fate == reconcile.FateUnknown:
		return " to send the same request under the same key. If " + c.ReceiverName() +
			" already has it, it gives the earlier result back and does nothing more."
	}
	return " to send the same request under the same key. If " + c.ReceiverName() +
		" has it after all, and ignores the key or has forgotten it, the customer gets it twice."
}

// Against names the recommendation where the action goes against a definite one, and is otherwise empty.
func (c Confirmation) Against() string {
	advised, why := c.Detail.Advised()
	if !c.Choice.Action.Contradicts(advised) {
		return ""
	}
	return NextStep(&c.Detail.Case) + ". " + why
}

// Keeping is the result that the form has chosen to stay, and why that one is put forward.
func (c Confirmation) Keeping() (chosen, suggested, why string) {
	keep, reversing := reconcile.ResultToKeep(&c.Detail.Standing), c.Chosen().BeingReversed
	live := c.Detail.Live()
	spared := slices.IndexFunc(live, func(r reconcile.Result) bool { return !slices.Contains(reversing, r.ID) })
	switch {
	case slices.Contains(reversing, keep.ID) && spared >= 0:
		keep, why = live[spared], "an earlier decision kept it"
	case keep.Booked:
		why = "your own books name this one"
	case slices.ContainsFunc(live, func(r reconcile.Result) bool { return r.Told == keep.Told && keep.Holds.Minus(r.Holds).Positive() }):
		why = "it holds the most"
	case keep.Told:
		why = "the earliest that " + c.CallerName() + " knows of, so its books hold this one"
	default:
		why = "the earliest"
	}
	return cmp.Or(c.Choice.Keep, keep.ID), keep.ID, why
}

// Outcome says what a decision has set in motion.
func (v Visit) Outcome(d *cases.Decision) string {
	phrase := phraseOf(&v.Detail.Case, d)
	switch {
	case d.Status == cases.Proposed:
		return "You proposed to " + phrase + ". It waits for a colleague to approve."
	case d.BySamekey() && v.Detail.Asking.Paused:
		return "You decided to " + phrase + ". It waits until refunds are resumed."
	case d.BySamekey():
		return "You decided to " + phrase + ". Samekey makes the refund itself."
	case v.Untold(d):
		return "You decided to " + phrase + ". Samekey has not told " + v.CallerName() + "."
	case cases.Instructs(&v.Detail.Case, d.Action):
		return "You decided to " + phrase + ", and " + v.CallerName() + " is being told."
	}
	return "You decided to " + phrase + "."
}
