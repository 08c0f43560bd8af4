package cases

import (
	"slices"

	"github.com/samekey/samekey/reconcile"
)

// undermined says what has come in against a decision, or is empty. More of what its maker already
// saw is nothing against it.
func (c *Case) undermined(d *Decision) string {
	if why := c.resultsAgainst(d); why != "" {
		return why
	}
	sent := d.Action == Reissue && c.sentUnder(d.NewKey)
	switch {
	case !sent && c.worsenedSince(d):
		return "Since the decision, the records show a more serious problem."
	case d.Action == Preserve && d.Basis.ResultID != "" && d.Basis.ResultID != c.Original.ResultID:
		return c.say("Since the decision, the result that was preserved has been corrected, " +
			"and $service has to be told.")
	}
	if why := c.newObstacle(d, sent); why != "" {
		return why
	}
	switch {
	case d.Action == Reissue && !sent && !c.Raised:
		return "The records no longer show the problem for which the new event was issued."
	case d.Action == Retry && !c.Raised && !c.InGrace && c.Fate != reconcile.FateSucceeded && c.progress(d) == unanswered:
		return c.say("Since the decision, $service has cancelled the request or sent it another way.")
	}
	return ""
}

// resultsAgainst holds what stands now against what stood when the decision was made.
func (c *Case) resultsAgainst(d *Decision) string {
	live, twice := c.Live(), reconcile.StandsTwice(&c.Standing)
	known := map[string]bool{}
	for _, id := range d.Basis.Live {
		known[id] = true
	}
	unforeseen := slices.DeleteFunc(slices.Clone(live), func(r reconcile.Result) bool { return known[r.ID] || d.NewKey != "" && r.Key == d.NewKey })
	dismissedAsSuch := d.Action == Dismiss && len(d.Basis.Live) >= 2
	reversed := c.lastCompensation() != nil || d.Action == Handled && len(d.Basis.Live) >= 2
	switch {
	case c.unfounded(d):
		return "The records no longer show a result that was to be reversed, nor that it went back."
	case len(live) == 0 && len(d.Basis.Live) > 0 && reversed:
		return "Since the decision, every result has been undone. The customer is left with nothing."
	case c.leftShort() != "":
		return c.leftShort()
	case d.Action == Compensate && !c.isLive(d.Keep):
		return "Since the decision, the one that was to stay no longer stands. " +
			"The customer is left with what was to be reversed."
	case reversed && twice && !dismissedAsSuch && c.failedRefunds() > d.Basis.FailedRefunds:
		return "Since the decision, a refund has failed. That money has not gone back."
	case c.overshoots(d):
		return "The decision would now return too much, given what has gone back already."
	case c.overdone(d):
		return "Since the decision, more has gone back than it ordered. The customer has paid less than one payment."
	case d.Action == Cancel && reversed && twice:
		return "The reversal was called off, and the request still stands more than once."
	case d.Action == Cancel && c.unfounded(c.lastCompensation()) && c.Raised && c.Kind == reconcile.KindPossibleDuplicate:
		return "The reversal was called off, and the request may still have taken effect more than once."
	case len(unforeseen) == 0 && twice && d.Action == Compensate && c.progress(d) == carriedOut:
		return "The decision was carried out, but the results still hold more than one payment."
	case len(unforeseen) == 0 || dismissedAsSuch:
		return ""
	case twice:
		return "Since the decision, the records show that the request took effect more than once."
	case unforeseen[0].Reissued:
		return "Since the decision, the records show that the new event went through after all."
	case d.Action == Cancel:
		return "Since it was cancelled, the records show that the request went through after all."
	case d.Action == Reissue:
		return "Since the decision, the records show that the request went through without the new event."
	case d.Action == Retry && unforeseen[0].Key != c.Incoming.Key:
		return "Since the decision, the records show that the request went through under another key."
	}
	return ""
}

func (c *Case) worsenedSince(d *Decision) bool {
	rank := func(kind reconcile.Kind) int { return slices.Index(Kinds, kind) }
	return c.Raised && rank(c.Kind) < rank(d.Basis.Kind) && rank(c.Kind) <= rank(reconcile.KindConflict)
}

// newObstacle looks for one that the decision did not accept as a risk, and that still matters.
func (c *Case) newObstacle(d *Decision, sent bool) string {
	for _, obstacle := range c.obstacles(d.Action) {
		risk, acceptable := riskOf[obstacle]
		switch {
		case d.Action == Retry && obstacle == reconcile.ObstacleWentThrough:
			if c.progress(d) == unanswered && !c.mayBeRetrysDoing(d) {
				return "Since the decision, the request has been found at the receiver. It must not be sent again."
			}
		case acceptable && !slices.Contains(d.Acknowledged, risk) && c.stillMatters(obstacle, d, sent):
			return "The evidence changed after the decision. " + risk.Warning()
		}
	}
	return ""
}

// mayBeRetrysDoing reports whether the request may have gone through because the caller obeyed. A
// retry that rested on its not being there may have no key to stop it, so that takes a later attempt.
func (c *Case) mayBeRetrysDoing(d *Decision) bool {
	if d.Instruction == nil || d.Instruction.Status != Delivered {
		return false
	}
	return d.Basis.Fate != reconcile.FateFailed || c.Original.Last.After(d.Basis.Last)
}

func (c *Case) stillMatters(obstacle reconcile.Obstacle, d *Decision, sent bool) bool {
	switch {
	case d.Basis.Verdict == c.verdict() && (d.Action == Preserve || obstacle == reconcile.ObstacleSameEvent):
		// Nothing has changed since the person looked, so the obstacle is no news to them.
		return false
	case d.Action == Preserve:
		return true
	case obstacle == reconcile.ObstacleAmountUnknown && c.outstanding(d):
		// The refund that has no answer yet may well be the caller's obeying.
		return false
	case sent && obstacle == reconcile.ObstacleSameEvent:
		return false
	case sent && obstacle == reconcile.ObstaclePerhapsSent:
		return true
	case sent && obstacle == reconcile.ObstacleOutcomeUnknown:
		return false
	}
	return c.progress(d) == unanswered
}

// holdsBack reports whether a decision's instruction must not go out. Telling the caller to stop
// is still right when its case has returned.
func (c *Case) holdsBack(d *Decision) bool {
	return d.Action != Cancel && (c.undermined(d) != "" || c.partSeemsDone(d))
}

// standsBy reports whether a key that the case issued is still the one to send.
func (c *Case) standsBy(key string) bool {
	d := c.InForce()
	return d != nil && d.NewKey == key && c.MaySend(d)
}

// MaySend reports whether a decision's instruction may still go to the caller.
func (c *Case) MaySend(d *Decision) bool {
	return d.Status == InForce && d.Instruction != nil && !c.voids(d) && !c.holdsBack(d) &&
		(!d.Action.AwaitsLedger() || c.progress(d) == unanswered)
}

// Unsafe reports whether something outside the case now speaks against sending a decision's instruction.
func (c *Case) Unsafe(d *Decision, in Circumstances) bool {
	if d.Action.Sends() && in.strayed() && !slices.Contains(d.Acknowledged, OrderedElsewhere) {
		return true
	}
	if d.Action == Retry {
		return c.retryRefusal(in) != nil
	}
	return d.Action == Reissue && slices.ContainsFunc(in.Earlier, func(other Issue) bool { return other.Key != d.NewKey && !other.Failed })
}
