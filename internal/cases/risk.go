package cases

import (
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
	NoLongerWanted    Risk = "no_longer_wanted"
	Stale             Risk = "stale"
	KeyMayHaveExpired Risk = "key_may_have_expired"
	NothingSent       Risk = "nothing_sent"
	AlreadyInstructed Risk = "already_instructed"
)

// staleAfter is the age past which a message may confuse more than it helps.
const staleAfter = 24 * time.Hour

var riskRules = []struct {
	risk    Risk
	on      []Action
	warning string
	applies func(*Case, Circumstances) bool
}{
	{
		MayHaveBeenSent,
		[]Action{Reissue},
		"Nobody knows whether the request went through. If it did, the customer gets it twice.",
		func(c *Case, _ Circumstances) bool {
			return c.Recommended == reconcile.RecommendVerify ||
				c.Kind == reconcile.KindUnconfirmed && c.Fate != reconcile.FateFailed
		},
	},
	{
		AlreadySent,
		[]Action{Reissue},
		"The caller already sent this request another way, and it went through. The customer gets it twice.",
		func(c *Case, _ Circumstances) bool { return c.SentAs != "" },
	},
	{
		SameContent,
		[]Action{Reissue},
		"The original went through and says the same thing. The customer gets it twice.",
		func(c *Case, _ Circumstances) bool { return c.SameContent && c.Fate == reconcile.FateSucceeded },
	},
	{
		NoLongerWanted,
		[]Action{Reissue, Retry},
		"The caller cancelled this request, or a later version of it went through. The customer gets something out of date.",
		func(c *Case, _ Circumstances) bool { return c.Cancelled || c.Superseded },
	},
	{
		Stale,
		[]Action{Reissue, Retry},
		"The request is more than a day old, and may no longer make sense to the customer.",
		func(c *Case, in Circumstances) bool { return in.Now.Sub(c.First) > staleAfter },
	},
	{
		KeyMayHaveExpired,
		[]Action{Reissue},
		"The new key was issued so long ago that the receiver may have forgotten it, and would not stop a repeat.",
		func(c *Case, in Circumstances) bool {
			first := c.unfailedReissue()
			return first != nil && in.Now.Sub(first.Since()) > in.Profile.Retention
		},
	},
	{
		NothingSent,
		[]Action{Preserve},
		"No record shows that anything went through. The customer may be left with nothing.",
		func(c *Case, _ Circumstances) bool { return !c.somethingWentThrough() },
	},
	{
		AlreadyInstructed, Actions,
		"The caller was given an earlier instruction about this request, and may still carry it out.",
		func(c *Case, in Circumstances) bool {
			return slices.ContainsFunc(c.Decisions, func(d Decision) bool { return c.mayYetBeObeyed(&d, in.Now) })
		},
	},
}

// Risks lists the harm that an action may do on this case.
func (c *Case) Risks(action Action, in Circumstances) []Risk {
	var risks []Risk
	for _, rule := range riskRules {
		if slices.Contains(rule.on, action) && rule.applies(c, in) {
			risks = append(risks, rule.risk)
		}
	}
	return risks
}

// Warning says in plain words what the risk is. It is empty for a name that is no risk.
func (r Risk) Warning() string {
	for _, rule := range riskRules {
		if rule.risk == r {
			return rule.warning
		}
	}
	return ""
}

func (c *Case) mayYetBeObeyed(d *Decision, now time.Time) bool {
	return d.Action.AwaitsLedger() && d.Instruction != nil && d.Instruction.MayHaveArrived() &&
		now.Before(d.Instruction.ExpiresAt) && c.progress(d) == unanswered
}
