package cases

import (
	"slices"

	"github.com/samekey/samekey/reconcile"
)

// An Action is something that an operator can decide.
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

// Actions lists every action.
var Actions = []Action{Preserve, Reissue, Retry, Compensate, Cancel, Handled, Dismiss}

// TellsCaller reports whether the action comes with an instruction.
func (a Action) TellsCaller() bool { return a != Handled && a != Dismiss }

// AwaitsLedger reports whether the case is resolved only once a ledger shows the result.
func (a Action) AwaitsLedger() bool { return a.Sends() || a == Compensate }

// Sends reports whether obeying the action sends a request that could reach a customer.
func (a Action) Sends() bool { return a == Reissue || a == Retry }

// Offers reports whether an action suits a case of this kind and evidence.
func (c *Case) Offers(action Action) bool {
	turnedDown := c.Kind == reconcile.KindConflict || c.Kind == reconcile.KindSwallowed
	unconfirmed := c.Kind == reconcile.KindUnconfirmed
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
		return turnedDown || unconfirmed || c.StopsReversal() || c.Kind == KindInquiry && len(c.IssuedKeys()) > 0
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
		option.BeingReversed = c.BeingReversed(in)
	}
	return option
}

// phrase completes "decided to …".
func (a Action) phrase() string {
	return map[Action]string{
		Preserve: "preserve the original", Reissue: "issue a new event", Retry: "retry under the same key",
		Compensate: "keep one result and reverse the rest", Cancel: "cancel the request",
		Handled: "mark it as handled elsewhere", Dismiss: "dismiss it",
	}[a]
}
