package cases

import (
	"slices"

	"github.com/samekey/samekey/reconcile"
)

// Advised is what to do next. For a case that waits for nobody here, it is the engine's judgement
// as it stands. Otherwise it takes in what earlier decisions have led to.
func (c *Case) Advised() (reconcile.Recommendation, string) {
	if c.State != Open && c.State != AwaitingApproval {
		return c.Recommended, c.Advice
	}
	live, d := len(c.Live()), c.InForce()
	reversal := c.lastCompensation()
	keptIsGone := reversal != nil && !c.isLive(reversal.Keep)
	switch {
	case c.Caller == OwnCaller:
		return reconcile.RecommendReview, "This is a refund that Samekey asked for itself. It goes on finding out what came of it. Do not make it by hand."
	case reversal != nil && reversal.BySamekey() && c.outstanding(reversal):
		return reconcile.RecommendVerify, "A refund of Samekey's may yet go through. It goes on asking the receiver, " +
			"so return nothing by hand meanwhile."
	case c.mustCallOff(d):
		return reconcile.RecommendCancel, c.say("The reversal rested on records that no longer count. " +
			"The instruction is with $service: tell it to stop.")
	case c.unfounded(reversal):
		// Nothing is known to have gone back, so the records alone give the advice.
	case keptIsGone && d == reversal && c.StopsReversal():
		return reconcile.RecommendCancel, c.say("Reverse nothing more, or the customer is left with nothing. " +
			"The instruction is with $service: tell it to stop.")
	case d != nil && c.overshoots(d) && c.StopsReversal():
		return reconcile.RecommendCancel, c.say("The instruction to $service would now return too much. " +
			"Tell it to stop, and then decide on what is left.")
	case live == 0 && (reversal != nil || d != nil && len(d.Basis.Live) >= 2):
		return reconcile.RecommendReview, "There is nothing left to reverse. If the customer should have one, put that right with them, and mark the case as handled."
	case keptIsGone && live == 1:
		return reconcile.RecommendReview, "Reverse nothing more: the customer has just one. Mark the case as handled if that is right."
	case d != nil && d.Action == Cancel && live == 1:
		return reconcile.RecommendReview, "The customer has it, though it was cancelled. Have it reversed if they should not, and mark the case as handled."
	case reversal != nil && !reconcile.StandsTwice(&c.Standing):
		return reconcile.RecommendReview, "Return nothing more. See what the customer has paid in all, and mark the case as handled once that is right."
	}
	next, why := c.Next()
	if next == reconcile.RecommendCompensate && c.mayAddUp(Circumstances{}) {
		return reconcile.RecommendVerify, c.say("The records may not yet show a refund that $service has made. " +
			"Look at the payments before returning any more.")
	}
	return next, why
}

// AdvisesSending reports whether an unfinished case, taken by itself, would have its request sent.
func AdvisesSending(c *Case) bool {
	advised, _ := c.Advised()
	return !c.State.Closed() && Action(advised).Sends()
}

// advisedIn takes back advice to send what another decision may have had sent. The engine's advice
// rests on this case's records, which do not show that.
func (c *Case) advisedIn(in Circumstances) (reconcile.Recommendation, string) {
	if !AdvisesSending(c) || !c.orderedElsewhere(in) {
		return c.Advised()
	}
	if slices.ContainsFunc(in.Others, func(other Case) bool {
		_, surely := in.Profile.SameRequest(other.Incoming, c.Incoming)
		return surely && slices.ContainsFunc(other.Live(), func(r reconcile.Result) bool { return r.Reissued })
	}) {
		return reconcile.RecommendReview, "Another case issued a new event for this request, and that went through. " +
			"Send nothing more, and mark this case as handled."
	}
	return reconcile.RecommendReview, c.say(warnings[OrderedElsewhere]) + " Find that out first."
}
