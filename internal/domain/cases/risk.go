package cases

import (
	"maps"
	"slices"
	"time"

	"github.com/samekey/samekey/reconcile"
)

// A Risk is a way in which a decision may do harm. The decision has to acknowledge each by name.
type Risk string

// The risks.
const (
	MayHaveBeenSent   Risk = "may_have_been_sent"
	AlreadySent       Risk = "already_sent"
	SameContent       Risk = "same_content"
	SameEvent         Risk = "same_event"
	NoLongerWanted    Risk = "no_longer_wanted"
	NothingSent       Risk = "nothing_sent"
	MayBeMeant        Risk = "may_be_meant"
	Stale             Risk = "stale"
	KeyMayHaveExpired Risk = "key_may_have_expired"
	AlreadyInstructed Risk = "already_instructed"
	OrderedElsewhere  Risk = "ordered_elsewhere"
	NothingLeft       Risk = "nothing_left"
	Disputed          Risk = "disputed"
	AmountUnknown     Risk = "amount_unknown"
	MayReturnTooMuch  Risk = "may_return_too_much"
	NotChecked        Risk = "not_checked"
)

var warnings = map[Risk]string{
	MayHaveBeenSent: "Nobody knows whether the request went through. If it did, $customer gets it twice.",
	AlreadySent:     "This request was already sent another way, and it went through. $Customer gets it twice.",
	SameContent:     "The original went through and says the same thing. $Customer gets it twice.",
	SameEvent:       "This event already went through, with other content. $Customer gets both.",
	NoLongerWanted: "This request was cancelled or undone, or a later version of it went through. " +
		"$Customer gets something out of date.",
	NothingSent: "The records do not show that this request went through. $Customer may be left without it.",
	MayBeMeant: "These may be separate requests that look alike, such as instalments. " +
		"If so, $customer loses one that was meant.",
	Stale: "The request is more than a day old, and may no longer make sense to $customer.",
	KeyMayHaveExpired: "The new key was issued so long ago that the receiver may have forgotten it. " +
		"$Customer may get it twice.",
	AlreadyInstructed: "An earlier decision about this request may have been carried out, or may still be. " +
		"$Customer then gets what both decisions lead to.",
	OrderedElsewhere: "On another case, or before a restore, $service was told to send what may be this same request. " +
		"If it is, $customer gets it twice.",
	NothingLeft: "An earlier decision was to reverse the one that you keep. " +
		"If both are carried out, $customer is left with nothing.",
	Disputed: "A dispute is open on one of the payments. $Customer may get the money back twice.",
	AmountUnknown: "The records do not show for certain what each payment still holds. " +
		"$Customer may get too much back.",
	MayReturnTooMuch: "An earlier decision was to return money, which may have gone back, or may still. " +
		"$Customer may get it back twice.",
	NotChecked: "The receiver could not be asked how this stands now. " +
		"Something may have happened there that the records do not show.",
}

// AllRisks is in alphabetical order.
func AllRisks() []Risk { return slices.Sorted(maps.Keys(warnings)) }

// Warning says in plain words what the risk is. It is empty for a name that is no risk.
func (r Risk) Warning() string { return r.WarningTo(Names{}) }

// WarningTo is [Risk.Warning] with names.
func (r Risk) WarningTo(names Names) string { return names.Fill(warnings[r]) }

// riskOf names the engine's obstacles as risks. One that is not here cannot be accepted at all.
var riskOf = map[reconcile.Obstacle]Risk{
	reconcile.ObstacleOutcomeUnknown: MayHaveBeenSent,
	reconcile.ObstaclePerhapsSent:    MayHaveBeenSent,
	reconcile.ObstacleAlreadySent:    AlreadySent,
	reconcile.ObstacleWentThrough:    SameContent,
	reconcile.ObstacleSameEvent:      SameEvent,
	reconcile.ObstacleUnwanted:       NoLongerWanted,
	reconcile.ObstacleNothingStands:  NothingSent,
	reconcile.ObstacleMayBeMeant:     MayBeMeant,
	reconcile.ObstacleDisputed:       Disputed,
	reconcile.ObstacleAmountUnknown:  AmountUnknown,
}

// staleAfter is the age past which a message may confuse more than it helps.
const staleAfter = 24 * time.Hour

type riskRule struct {
	risk    Risk
	on      []Action
	applies func(*Case, Circumstances) bool
}

// riskRules are the risks that come of time and of other decisions, which no record shows.
var riskRules = []riskRule{
	{Stale, []Action{Reissue, Retry}, func(c *Case, in Circumstances) bool { return in.Now.Sub(c.First) > staleAfter }},
	{KeyMayHaveExpired, []Action{Reissue}, func(c *Case, in Circumstances) bool {
		first := c.unfailedReissue()
		return first != nil && in.Now.Sub(first.Since()) > in.Profile.RetentionOf(c.Operation)
	}},
	{AlreadyInstructed, Actions, func(c *Case, _ Circumstances) bool {
		return slices.ContainsFunc(c.Decisions, func(d Decision) bool { return c.outstanding(&d) })
	}},
	{OrderedElsewhere, []Action{Reissue, Retry}, (*Case).orderedElsewhere},
	{NothingLeft, []Action{Compensate}, func(c *Case, in Circumstances) bool { return len(c.beingReversed(in)) > 0 }},
	{MayReturnTooMuch, []Action{Compensate}, (*Case).mayAddUp},
	{NotChecked, []Action{Reissue, Retry, Compensate}, func(_ *Case, in Circumstances) bool {
		return in.Asking.Unreachable || in.Asking.Doubt != ""
	}},
}

// Risks lists the harm that an action may do on this case. [NothingLeft] is among them if it
// applies to any choice of what to keep.
func (c *Case) Risks(action Action, in Circumstances) []Risk {
	var risks []Risk
	for _, obstacle := range c.obstacles(action) {
		if risk, known := riskOf[obstacle]; known && !slices.Contains(risks, risk) {
			risks = append(risks, risk)
		}
	}
	for _, rule := range riskRules {
		if slices.Contains(rule.on, action) && rule.applies(c, in) {
			risks = append(risks, rule.risk)
		}
	}
	return risks
}

// risksOf lists those that a choice has to acknowledge.
func (c *Case) risksOf(choice Choice, in Circumstances) []Risk {
	return slices.DeleteFunc(c.Risks(choice.Action, in), func(risk Risk) bool {
		return risk == NothingLeft && !slices.Contains(c.beingReversed(in), c.PlanOf(choice.Keep).Keep)
	})
}

func (c *Case) obstacles(action Action) []reconcile.Obstacle {
	return c.Obstacles[reconcile.Recommendation(action)]
}
