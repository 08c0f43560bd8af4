package cases

import (
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/reconcile"
)

// The refusals of a decision.
var (
	IdempotencyConflict  = fault.Code{Name: "idempotency_conflict", Status: http.StatusConflict}
	StaleCase            = fault.Code{Name: "stale_case", Status: http.StatusConflict}
	AlreadyDecided       = fault.Code{Name: "already_decided", Status: http.StatusConflict}
	AlreadyIssued        = fault.Code{Name: "already_issued", Status: http.StatusConflict}
	CaseClosed           = fault.Code{Name: "case_closed", Status: http.StatusConflict}
	ActionNotOffered     = fault.Code{Name: "action_not_offered", Status: http.StatusUnprocessableEntity}
	UnsafeRetry          = fault.Code{Name: "unsafe_retry", Status: http.StatusUnprocessableEntity}
	NeedsAcknowledgement = fault.Code{Name: "needs_acknowledgement", Status: http.StatusUnprocessableEntity}
	ContentErased        = fault.Code{Name: "content_erased", Status: http.StatusUnprocessableEntity}
	OwnDecision          = fault.Code{Name: "own_decision", Status: http.StatusForbidden}
)

// MaxTextLength limits the characters of a reason or a note.
const MaxTextLength = 4000

// CheckText refuses a reason or a note that cannot be kept, and RequireText a blank one too.
func CheckText(field, text string) error   { return fault.CheckWords(field, text, MaxTextLength) }
func RequireText(field, text string) error { return fault.RequireWords(field, text, MaxTextLength) }

// A Choice is a decision as a person submits it.
type Choice struct {
	Action Action `json:"action"`
	Reason string `json:"reason"`
	// CaseVersion is the version that the person reviewed.
	CaseVersion int    `json:"case_version"`
	Acknowledge []Risk `json:"acknowledge,omitempty"`
	// Keep is the result or effect that a compensation leaves standing. Left out, it is the recommended one.
	Keep string `json:"keep,omitzero"`
	// AuthorID is set by a bulk decision, to the person who started it.
	AuthorID string `json:"-"`
}

// Validate refuses a choice that no case could take.
func (choice Choice) Validate() error {
	switch {
	case !slices.Contains(Actions, choice.Action):
		return fault.Invalid.New("The action must be one of %v.", Actions).With("field", "action")
	case choice.CaseVersion < 1:
		return fault.Invalid.New("Give the case_version that you reviewed.").With("field", "case_version")
	case slices.ContainsFunc(choice.Acknowledge, func(risk Risk) bool { return risk.Warning() == "" }):
		return fault.Invalid.New("The acknowledge list names something that is not a risk.").With("field", "acknowledge")
	}
	return RequireText("reason", choice.Reason)
}

// Circumstances are what the guards need beyond the case itself.
type Circumstances struct {
	Profile reconcile.Profile
	Now     time.Time
	// Earlier are the reissues of the same request, on this case or any other, oldest first.
	Earlier []Issue
	// Others are the other cases that have decisions under this one's [Topics].
	Others []Case
	// Strays are the new keys that may be the request's, and that no standing case accounts for.
	Strays []Stray
	// Parent is the case that issued this case's key, where the request is itself a reissue.
	Parent *Case
	// IgnoresKeys is set when the receiver has been seen to ignore keys on this route.
	IgnoresKeys bool
	Asking      Asking
}

// Guard refuses a choice that is out of date or unsafe. The first refusal that applies is given.
func (c *Case) Guard(choice Choice, in Circumstances) error {
	if choice.CaseVersion != c.Version {
		return c.overtaken(choice, in)
	}
	if refusal := c.Refusal(choice.Action, in); refusal != nil {
		return refusal
	}
	switch plan := c.PlanOf(choice.Keep); {
	case choice.Action != Compensate:
	case plan.Keep == "":
		return fault.Invalid.New("Say which one to keep; the others will be reversed.").
			With("field", "keep").With("live", c.liveIDs())
	case len(plan.Targets()) == 0:
		return fault.Invalid.New("That one has not taken its money yet, and may still fail. Keep one that has.").With("field", "keep")
	}
	risks := c.risksOf(choice, in)
	if missing := unacknowledged(risks, choice.Acknowledge); len(missing) > 0 {
		return c.needsAcknowledgement(risks, missing, in.Asking.Doubt)
	}
	return nil
}

func (c *Case) needsAcknowledgement(risks, missing []Risk, doubt string) *fault.Error {
	refusal := NeedsAcknowledgement.New("%s Accept each risk to go ahead.", c.say(warnings[missing[0]])).
		With("risks", risks).With("unacknowledged", missing)
	if missing[0] == NotChecked && doubt != "" {
		refusal.Message = doubt + " " + refusal.Message
		return refusal.With("cannot_tell", doubt)
	}
	return refusal
}

// Unacknowledged lists the risks for which a choice was refused.
func Unacknowledged(err error) []Risk {
	refusal, refused := errors.AsType[*fault.Error](err)
	if !refused {
		return nil
	}
	missing, _ := refusal.Details["unacknowledged"].([]Risk)
	return missing
}

// WaitsForReceiver reports whether a choice was refused only because its receiver is down. Waiting does
// nothing for a case that the receiver cannot tell of.
func WaitsForReceiver(err error) bool {
	refusal, refused := errors.AsType[*fault.Error](err)
	return refused && refusal.Details["cannot_tell"] == nil && slices.Equal(Unacknowledged(err), []Risk{NotChecked})
}

func unacknowledged(risks, acknowledged []Risk) []Risk {
	return slices.DeleteFunc(slices.Clone(risks), func(risk Risk) bool { return slices.Contains(acknowledged, risk) })
}

// overtaken explains what happened to the case after the version that a person reviewed.
func (c *Case) overtaken(choice Choice, in Circumstances) *fault.Error {
	for _, d := range slices.Backward(c.Decisions) {
		if d.Status != InForce && d.Status != Proposed || d.CaseID == c.ID && d.CaseVersion < choice.CaseVersion {
			continue
		}
		if issue := c.standingIssue(in); choice.Action == Reissue && d.NewKey != "" && issue != nil {
			return issue.refusal()
		}
		return d.refusal()
	}
	return c.stale()
}

// stale is the refusal of a decision on a judgement that has since changed.
func (c *Case) stale() *fault.Error {
	return StaleCase.New("The evidence has changed since you looked at this case. Review it again.").With("case_version", c.Version)
}

func (d *Decision) refusal() *fault.Error {
	verb := "decided"
	if d.Status == Proposed {
		verb = "proposed"
	}
	return AlreadyDecided.New("%s already %s to %s.", d.By.Name, verb, d.Action.Facts().Phrase).
		With("decision_id", d.ID).With("action", d.Action).With("decided_by", d.By.Name)
}

// Refusal says why an action cannot be taken on the case as it stands, or is nil.
func (c *Case) Refusal(action Action, in Circumstances) *fault.Error {
	standing := c.standingIssue(in)
	switch {
	case !c.Offers(action):
		return ActionNotOffered.New("That is not one of the things that can be done on this case.").
			With("offered", c.Offered())
	case action == Reissue && standing != nil && !c.maySendAgain(standing):
		return standing.refusal()
	case c.State == AwaitingApproval:
		return c.Proposal().refusal()
	case c.State == Resolved:
		return c.InForce().refusal()
	case c.State == Cleared:
		return CaseClosed.New("Later evidence cleared this case; there is nothing to decide.")
	case action.Sends() && IsErased(c):
		return ContentErased.New("This request's content was erased, so it cannot be sent again.")
	case c.namesErasedKey(action):
		return ContentErased.New("%s", c.say("This request's key was erased, so $service could not tell which "+
			"one is meant."))
	case action.Sends() && in.Parent != nil && (action == Reissue || c.Fate == reconcile.FateFailed):
		return AlreadyIssued.New("This request is itself a new event. Decide on the case that issued it, "+
			"so that only one is ever under way.").
			With("case_id", in.Parent.ID).With("key", c.Incoming.Key)
	case action == Retry:
		return c.retryRefusal(in)
	}
	return nil
}

// maySendAgain reports whether the case is back in the queue with its own new key still unused.
func (c *Case) maySendAgain(issue *Issue) bool {
	return c.State == Open && issue.CaseID == c.ID && c.progressOfKey(issue.Key) == unanswered
}

func (c *Case) retryRefusal(in Circumstances) *fault.Error {
	switch issue := c.standingIssue(in); {
	case issue != nil && (issue.CaseID != c.ID || c.sentUnder(issue.Key)), in.reissuedAndLost():
		return UnsafeRetry.New("A new event was issued for this request. A retry of the old key would send it twice.")
	case in.Parent != nil && !in.Parent.standsBy(c.Incoming.Key):
		return UnsafeRetry.New("This request is a new event that its own case no longer stands by. Decide on that case.").
			With("case_id", in.Parent.ID)
	case c.Obstructs(reconcile.RecommendRetry, reconcile.ObstacleNoKey):
		return UnsafeRetry.New("No key protects this request, so nothing would stop a second effect. Look it up at %s first.", c.Receiver)
	case !c.RetryUntil.IsZero() && !in.Now.Before(c.RetryUntil):
		return UnsafeRetry.New("The key is older than %s remembers, so a retry could take effect twice. Look it up there first.", c.Receiver)
	case in.IgnoresKeys && c.Fate != reconcile.FateFailed:
		return UnsafeRetry.New("On this route %s has been seen to ignore keys, so a retry could take effect twice. Look it up there first.", c.Receiver)
	}
	return nil
}
