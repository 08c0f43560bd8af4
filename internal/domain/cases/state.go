package cases

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/base/secret"
	"github.com/samekey/samekey/reconcile"
)

// OverdueAfter is how long a case waits for its caller before it returns to the queue.
const OverdueAfter = time.Hour

// verdict is a digest of all that a decision rests on. One more identical retry leaves it as it is.
func (c *Case) verdict() reconcile.Digest {
	parts := []string{fmt.Sprint(c.Raised, c.Cancelled, c.Superseded, c.SameContent), c.Identity.String()}
	parts = append(parts, string(c.Kind), string(c.Cause), string(c.Recommended), string(c.Fate), c.SentAs, c.Original.ResultID)
	for _, difference := range c.Differences {
		if difference.Class == reconcile.ClassMaterial {
			parts = append(parts, difference.Path, string(difference.Stored), string(difference.Incoming))
		}
	}
	for _, key := range IssuedKeys(c) {
		if c.sentUnder(key) {
			parts = append(parts, key, fmt.Sprint(c.progressOfKey(key)))
		}
	}
	for _, send := range c.Perhaps {
		parts = append(parts, LookupName(send), string(send.Fate))
	}
	for _, send := range c.OwnSends() {
		if send.Returned.Positive() || send.Disputed || send.RefundInDoubt || send.Underway && send.Money.Positive() {
			parts = append(parts, fmt.Sprint(send.Name(), send.Holds(), send.Returned, send.Disputed, send.RefundInDoubt))
		}
	}
	return sha256.Sum256(secret.AppendParts(nil, slices.Concat(parts, c.Keys, c.liveIDs())...))
}

// Settle derives the state from the decisions, the evidence and the time, so it can never be left
// behind by them. It stops an instruction that is undermined or already carried out.
func (c *Case) Settle(now time.Time) {
	if proposal := c.Proposal(); proposal != nil && (c.voids(proposal) || proposal.Basis.Verdict != c.verdict()) {
		proposal.Status = Lapsed
	}
	if d := c.InForce(); d != nil {
		switch {
		case c.voids(d), c.disputedSince(d):
			d.stopInstruction(Withdrawn)
		case d.Action.AwaitsLedger() && c.progress(d) != unanswered:
			d.stopInstruction(Obeyed)
		case c.holdsBack(d):
			d.stopInstruction(Withdrawn)
		}
	}
	c.State, c.Attention = c.standing(now)
	switch {
	case !c.State.Closed():
		c.ClosedAt = time.Time{}
	case c.ClosedAt.IsZero():
		c.ClosedAt = now
	}
}

// standing is the case's state, and the reason if a decided case is back in the queue.
func (c *Case) standing(now time.Time) (State, string) {
	d := c.InForce()
	switch {
	case c.Proposal() != nil:
		return AwaitingApproval, ""
	case (c.Voided || d == nil) && c.leftShort() != "":
		return Open, c.leftShort()
	case c.Voided && c.mustCallOff(d):
		return Open, c.say("Records that the decision rested on were voided, and $service may still carry it out.")
	case c.voids(d):
		return Cleared, ""
	case d == nil && c.needsDecision():
		return Open, ""
	case d == nil:
		return Cleared, ""
	}
	if why := c.undermined(d); why != "" {
		return Open, why
	}
	switch progress := c.progress(d); {
	case progress == carriedOut:
		return c.onceCarriedOut(d, now)
	case progress == failed:
		return Open, "The new event did not go through: the receiver refused it, or it was undone. Another may be issued."
	case c.newKeyInConflict(d):
		return Open, "The receiver refused the new key as already used for something else."
	case d.Instruction != nil && d.Instruction.Status == Withdrawn:
		return Open, d.whyWithdrawn()
	case !now.Before(d.Since().Add(OverdueAfter)):
		return Open, c.whyOverdue(d)
	}
	return AwaitingCaller, ""
}

func (c *Case) needsDecision() bool {
	return c.Raised || len(IssuedKeys(c)) > 0 && reconcile.StandsTwice(&c.Standing)
}

func (c *Case) newKeyInConflict(d *Decision) bool {
	return slices.ContainsFunc(c.Reissued, func(send reconcile.Send) bool {
		return send.Request.Key == d.NewKey && send.CallerOutcome == reconcile.OutcomeConflict
	})
}

// OverdueAt is when the passing of time alone returns the case to the queue, or zero.
func OverdueAt(c *Case) time.Time {
	d := c.InForce()
	switch {
	case c.State != AwaitingCaller:
		return time.Time{}
	case c.progress(d) == carriedOut:
		return c.refundsEndBy(d)
	}
	return d.Since().Add(OverdueAfter)
}
