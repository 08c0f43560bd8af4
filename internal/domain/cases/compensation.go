package cases

import (
	"cmp"
	"slices"
	"time"

	"github.com/samekey/samekey/reconcile"
)

// PlanOf is what a compensation would do that keeps one result, or else the one that is recommended.
func (c *Case) PlanOf(keep string) reconcile.Plan {
	return reconcile.PlanKeeping(&c.Standing, cmp.Or(keep, c.Keep))
}

// stayWithKept never recommends keeping what the caller was told to reverse, while the result that it
// was told to keep will do. The caller might carry out both instructions.
func (c *Case) stayWithKept() {
	for _, d := range slices.Backward(c.Decisions) {
		if d.Instruction == nil || !d.Instruction.MayHaveArrived() || !slices.Contains(d.Targets(), c.Keep) {
			continue
		}
		if plan := reconcile.PlanKeeping(&c.Standing, d.Keep); len(plan.Targets()) > 0 {
			c.Plan = plan
			return
		}
	}
}

// holdings has what each live result holds, where that is known.
func (c *Case) holdings() map[string]reconcile.Money {
	holds := map[string]reconcile.Money{}
	for _, result := range c.Live() {
		if result.Holds != (reconcile.Money{}) {
			holds[result.ID] = result.Holds
		}
	}
	return holds
}

// goneBackSince is how much less the result of a partial refund holds than when that was decided.
func (c *Case) goneBackSince(d *Decision, refund reconcile.Refund) reconcile.Money {
	return d.Basis.Holds[refund.ResultID].Minus(c.holdings()[refund.ResultID])
}

// leftOf is the part of a compensation that could still be done. Only if it is not unfounded is the rest done.
func (c *Case) leftOf(d *Decision) reconcile.Plan {
	live, left := slices.Sorted(slices.Values(c.liveIDs())), reconcile.Plan{Keep: d.Keep}
	for _, id := range d.Reverse {
		if _, stands := slices.BinarySearch(live, id); stands {
			left.Reverse = append(left.Reverse, id)
		}
	}
	for _, refund := range d.Refund {
		if refund.Money().Minus(c.goneBackSince(d, refund)).Positive() {
			left.Refund = append(left.Refund, refund)
		}
	}
	return left
}

// overshoots reports whether the rest of a compensation would now return more than is outstanding.
func (c *Case) overshoots(d *Decision) bool {
	return d.Action == Compensate && c.Returns(c.leftOf(d)).Minus(c.OutstandingKeeping(d.Keep)).Positive()
}

// partSeemsDone is true once a partial refund that was ordered has gone back, by whoever's hand. The
// instruction would have it made a second time.
func (c *Case) partSeemsDone(d *Decision) bool { return len(c.leftOf(d).Refund) < len(d.Refund) }

// overdone reports whether a result has given back more than the part that was ordered.
func (c *Case) overdone(d *Decision) bool {
	return !reconcile.StandsTwice(&c.Standing) && slices.ContainsFunc(d.Refund, func(refund reconcile.Refund) bool {
		return c.goneBackSince(d, refund).Minus(refund.Money()).Positive()
	})
}

// disputedSince is true where it may be a bank, and not the caller, that has taken the money back.
func (c *Case) disputedSince(d *Decision) bool {
	return d.Action == Compensate && !slices.Contains(d.Acknowledged, Disputed) &&
		c.Obstructs(reconcile.RecommendCompensate, reconcile.ObstacleDisputed)
}

func (c *Case) failedRefunds() (count int) {
	seen := map[string]bool{}
	for _, send := range c.OwnSends() {
		if !seen[send.Name()] {
			seen[send.Name()], count = true, count+len(send.FailedRefunds)
		}
	}
	return count
}

// clocksDiffer is how far a receiver's clock may be behind this server's.
const clocksDiffer = time.Minute

// triedInVain reports whether all that is left of a compensation was asked for after it, and failed.
func (c *Case) triedInVain(d *Decision) bool {
	if c.unfounded(d) || c.failedRefunds() <= d.Basis.FailedRefunds {
		return false
	}
	left := c.leftOf(d).Targets()
	return !slices.ContainsFunc(c.OwnSends(), func(send reconcile.Send) bool {
		part := slices.IndexFunc(d.Refund, func(refund reconcile.Refund) bool { return refund.ResultID == send.Name() })
		ordered := func(failed reconcile.FailedRefund) bool {
			return failed.Asked.After(d.Since().Add(-clocksDiffer)) && (part < 0 || failed.Money == d.Refund[part].Money())
		}
		return slices.Contains(left, send.Name()) && !slices.ContainsFunc(send.FailedRefunds, ordered)
	})
}

// mayAddUp reports whether a compensation that may yet be carried out and a new one could together
// return too much. A whole result can be reversed only once, but a part of one can be refunded twice.
func (c *Case) mayAddUp(in Circumstances) bool {
	partly := slices.ContainsFunc(c.Live(), func(r reconcile.Result) bool { return r.Returned.Positive() })
	pending := func(of *Case, evenWaiting bool) bool {
		return slices.ContainsFunc(of.Decisions, func(d Decision) bool {
			return d.Action == Compensate && (partly || len(d.Refund) > 0) && (of.outstanding(&d) || evenWaiting && d.waiting())
		})
	}
	return pending(c, false) || slices.ContainsFunc(in.Others, func(other Case) bool { return pending(&other, true) })
}

// RefundTexts writes each partial refund as "pi_1:29.00:USD", for the audit log and exports.
func (d *Decision) RefundTexts() []string {
	texts := make([]string, len(d.Refund))
	for i, refund := range d.Refund {
		texts[i] = refund.ResultID + ":" + refund.Amount + ":" + refund.Currency
	}
	return texts
}
