package cases

import (
	"slices"

	"github.com/samekey/samekey/reconcile"
)

// An Action is something that an operator can decide.
//
// To add one, give it a constant and a row of actionFacts, say in Offers which cases it suits, and give it its
// risks if it can do harm. "go test ./cmd/dashboard -run EveryAction" then names each place that has yet to follow.
type Action string

// The actions.
const (
	Preserve   Action = "preserve"
	Reissue    Action = "reissue"
	Retry      Action = "retry"
	Compensate Action = "compensate"
	Cancel     Action = "cancel"
	Handled    Action = "handled"
	Dismiss    Action = "dismiss"
)

// ActionFacts are what holds of an action on any case.
type ActionFacts struct {
	Action Action
	// Button and Meaning offer it to an operator, and Phrase completes "decided to …". [Names] fill the Meaning.
	Button, Phrase, Meaning string

	asks demand
}

// A demand is what an action asks of the caller.
type demand int

const (
	nothing demand = iota
	toStop
	toSend
	toReverse
)

// actionFacts is where a new action starts. TestEveryActionIsFollowedEverywhere names the rest.
var actionFacts = []ActionFacts{
	{
		Preserve, "Preserve the original", "preserve the original",
		"$Customer gets nothing new, and $service is told to stop trying.", toStop,
	},
	{
		Reissue, "Issue a new event", "issue a new event",
		"$Customer gets this request, which $service is told to send under a new key.", toSend,
	},
	{
		Retry, "Retry with the same key", "retry with the same key",
		"The same request goes to $customer again, once $service has been told.", toSend,
	},
	{
		Compensate, "Keep one, reverse the rest", "keep one and reverse the rest",
		"$Customer keeps one, and $service is told to refund or undo the rest.", toReverse,
	},
	{
		Cancel, "Cancel the request", "cancel the request",
		"It is no longer wanted, and $service is told to drop it.", toStop,
	},
	{Handled, "Mark as handled", "mark it as handled", "It was put right some other way. Nobody is told.", nothing},
	{Dismiss, "Dismiss", "dismiss it", "It is not a problem. Nobody is told.", nothing},
}

// Actions lists every action.
var Actions = func() (all []Action) {
	for _, facts := range actionFacts {
		all = append(all, facts.Action)
	}
	return all
}()

// Facts are zero for what is no action.
func (a Action) Facts() ActionFacts {
	if i := slices.Index(Actions, a); i >= 0 {
		return actionFacts[i]
	}
	return ActionFacts{}
}

// TellsCaller reports whether the action comes with an instruction.
func (a Action) TellsCaller() bool { return a.Facts().asks != nothing }

// AwaitsLedger reports whether the case is resolved only once a ledger shows the result.
func (a Action) AwaitsLedger() bool { return a.Sends() || a.Facts().asks == toReverse }

// Sends reports whether obeying the action sends a request that could reach a customer.
func (a Action) Sends() bool { return a.Facts().asks == toSend }

// Offers reports whether an action suits a case of this kind and evidence.
func (c *Case) Offers(action Action) bool {
	turnedDown := c.Kind == reconcile.KindConflict || c.Kind == reconcile.KindSwallowed
	unconfirmed := c.Kind == reconcile.KindUnconfirmed
	if c.Caller == OwnCaller && action.TellsCaller() {
		return false
	}
	switch action {
	case Preserve:
		return turnedDown || unconfirmed && (c.Fate == reconcile.FateSucceeded || c.Fate == reconcile.FateUndone || len(c.Live()) > 0)
	case Reissue:
		return turnedDown || unconfirmed || c.Kind == KindInquiry
	case Retry:
		return unconfirmed && !c.Obstructs(reconcile.RecommendRetry, reconcile.ObstacleWentThrough)
	case Compensate:
		return len(c.Targets()) > 0
	case Cancel:
		return turnedDown || unconfirmed || c.StopsReversal() || c.Kind == KindInquiry && len(IssuedKeys(c)) > 0
	case Handled, Dismiss:
		return true
	}
	return false
}

// Offered lists the actions that suit the case.
func (c *Case) Offered() []Action {
	return slices.DeleteFunc(slices.Clone(Actions), func(action Action) bool { return !c.Offers(action) })
}

// Option says how an action that is offered stands on the case.
func (c *Case) Option(action Action, in Circumstances) Option {
	option := Option{Action: action, Risks: c.Risks(action, in), Refusal: c.Refusal(action, in)}
	if action == Compensate {
		option.BeingReversed = c.beingReversed(in)
	}
	return option
}
