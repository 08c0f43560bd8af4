package cases

import (
	"slices"

	"github.com/samekey/samekey/reconcile"
)

// undermined says what evidence has come in against a decision, or is empty. More of what its
// maker already saw is no such evidence.
func (c *Case) undermined(d *Decision) string {
	live := c.Live()
	known := map[string]bool{}
	for _, id := range d.Basis.Live {
		known[id] = true
	}
	unforeseen := slices.ContainsFunc(live, func(result Result) bool {
		return !known[result.ID] && (d.NewKey == "" || result.Key != d.NewKey)
	})
	dismissedAsSuch := d.Action == Dismiss && len(d.Basis.Live) >= 2
	switch {
	case unforeseen && len(live) >= 2 && !dismissedAsSuch:
		return "Since the decision, the records show that the request took effect more than once."
	case d.Action == Compensate && c.progress(d) == unanswered && !slices.Contains(c.liveIDs(), d.Keep):
		return "Since the decision, the one that was to stay has been undone. Reversing the rest would leave nothing."
	case d.Action == Reissue && unforeseen:
		return "Since the decision, the records show that the request went through without the new event."
	case d.Action == Reissue && c.sentUnder(d.NewKey):
		// From here on the engine sees the reissue itself, which is no evidence against it.
		return ""
	case d.Action == Retry && unforeseen && live[0].Key != c.Incoming.Key:
		return "Since the decision, the records show that the request went through under another key."
	case c.worsenedSince(d):
		return "Since the decision, the records show a more serious problem."
	case d.Action == Reissue && !c.Raised:
		return "The records no longer show the problem for which the new event was issued."
	case d.Action == Retry && !c.Raised && !c.InGrace && c.Fate != reconcile.FateSucceeded && c.progress(d) == unanswered:
		return "Since the decision, the caller has cancelled the request or sent it another way."
	}
	return c.newRisk(d)
}

func (c *Case) worsenedSince(d *Decision) bool {
	rank := func(kind reconcile.Kind) int { return slices.Index(Kinds, kind) }
	return c.Raised && rank(c.Kind) < rank(d.Basis.Kind) && rank(c.Kind) <= rank(reconcile.KindConflict)
}

// newRisk looks for a risk in the evidence that the decision did not acknowledge.
func (c *Case) newRisk(d *Decision) string {
	if d.Action == Retry && c.progress(d) != unanswered {
		return ""
	}
	for _, rule := range riskRules {
		fromEvidence := rule.risk != Stale && rule.risk != KeyMayHaveExpired && rule.risk != AlreadyInstructed
		if fromEvidence && slices.Contains(rule.on, d.Action) && !slices.Contains(d.Acknowledged, rule.risk) && rule.applies(c, Circumstances{}) {
			return "The evidence changed after the decision. " + rule.warning
		}
	}
	if !c.Raised || d.Basis.Recommended != reconcile.Recommendation(d.Action) {
		return ""
	}
	switch {
	case d.Action == Preserve && c.Recommended == reconcile.RecommendReissue:
		return "The original was preserved, but the records now show that the other request was a different one."
	case d.Action == Retry && c.Recommended == reconcile.RecommendVerify:
		return "The records no longer show that a retry is safe."
	}
	return ""
}

// MaySend reports whether a decision's instruction may still go to the caller.
func (c *Case) MaySend(d *Decision) bool {
	return d.Status == InForce && d.Instruction != nil && c.undermined(d) == "" &&
		(!d.Action.AwaitsLedger() || c.progress(d) == unanswered)
}

// Unsafe reports whether something outside the case now speaks against sending a decision's instruction.
func (c *Case) Unsafe(d *Decision, in Circumstances) bool {
	if d.Action == Retry {
		return c.retryRefusal(in) != nil
	}
	return d.Action == Reissue && slices.ContainsFunc(in.Earlier, func(other Issue) bool { return other.Key != d.NewKey && !other.Failed })
}
