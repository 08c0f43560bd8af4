package cases

import (
	"slices"

	"github.com/samekey/samekey/reconcile"
)

// progress is how far the engine's answer shows an instruction to be carried out.
type progress int

const (
	unanswered progress = iota
	carriedOut
	// failed means that the new key was definitely not acted on, or that its result was undone.
	failed
)

func (c *Case) progress(d *Decision) progress {
	switch {
	case d.Action == Reissue:
		return c.progressOfKey(d.NewKey)
	case d.Action == Retry && !c.retryAnswered(d):
		return unanswered
	case d.Action == Compensate && (c.unfounded(d) || len(c.leftOf(d).Targets()) > 0):
		return unanswered
	}
	return carriedOut
}

// ShowsOutcome reports whether the records show what came of a decision's instruction. They may cease to,
// as when they are voided.
func (c *Case) ShowsOutcome(d *Decision) bool {
	return c.progress(d) != unanswered && (d.Action != Retry || !c.Voided)
}

func (c *Case) progressOfKey(key string) progress {
	switch reconcile.FateUnder(&c.Standing, key) {
	case reconcile.FateSucceeded:
		return carriedOut
	case reconcile.FateFailed, reconcile.FateUndone:
		return failed
	default:
		return unanswered
	}
}

// retryAnswered reports whether the caller has had a definite answer since the decision.
func (c *Case) retryAnswered(d *Decision) bool {
	if c.Raised && c.Kind == reconcile.KindUnconfirmed {
		return false
	}
	// A retry without a key is a send of its own.
	keyless := c.Incoming.Key == "" && slices.ContainsFunc(c.Live(), func(r reconcile.Result) bool { return r.Key == "" && r.Told })
	refused := reconcile.FateUnder(&c.Standing, c.Incoming.Key) == reconcile.FateFailed && c.Original.Last.After(d.Basis.Last)
	return c.Original.CallerOutcome.Success() || keyless || refused
}

func (c *Case) liveIDs() []string {
	var ids []string
	for _, result := range c.Live() {
		ids = append(ids, result.ID)
	}
	return ids
}

func (c *Case) isLive(id string) bool { return slices.Contains(c.liveIDs(), id) }

// outstanding reports whether the caller may hold the decision's instruction, and no record shows
// what came of it. An instruction that has expired may have been carried out before it did.
func (c *Case) outstanding(d *Decision) bool {
	return c.unconfirmed(d) && (d.Action != Compensate || !c.triedInVain(d))
}

// unconfirmed is true as well of a compensation whose refunds seem to have failed.
func (c *Case) unconfirmed(d *Decision) bool {
	return d.Action.AwaitsLedger() && d.Instruction != nil && d.Instruction.MayHaveArrived() && c.progress(d) == unanswered
}

// lastCompensation is the last one that came into force, or nil.
func (c *Case) lastCompensation() *Decision {
	for i := range slices.Backward(c.Decisions) {
		if d := &c.Decisions[i]; d.Action == Compensate && (d.Status == InForce || d.Status == Replaced) {
			return d
		}
	}
	return nil
}

// StopsReversal reports whether the caller may be about to reverse something that still stands,
// so that cancelling would tell it not to.
func (c *Case) StopsReversal() bool {
	return slices.ContainsFunc(c.Decisions, func(d Decision) bool { return d.Action == Compensate && c.outstanding(&d) })
}

// unfailedReissue returns the first decision that issued a key which has not definitely failed.
func (c *Case) unfailedReissue() *Decision {
	for i := range c.Decisions {
		if d := &c.Decisions[i]; d.NewKey != "" && c.progressOfKey(d.NewKey) != failed {
			return d
		}
	}
	return nil
}

// reissues lists the new keys that the case has issued, oldest first.
func (c *Case) reissues() []reconcile.Reissue {
	var issued []reconcile.Reissue
	for _, d := range c.Decisions {
		if d.NewKey != "" && !slices.ContainsFunc(issued, func(r reconcile.Reissue) bool { return r.Key == d.NewKey }) {
			issued = append(issued, reconcile.Reissue{Key: d.NewKey, OriginalWas: d.Basis.Fate})
		}
	}
	return issued
}

// IssuedKeys lists the keys of those reissues.
func IssuedKeys(c *Case) []string {
	var keys []string
	for _, reissue := range c.reissues() {
		keys = append(keys, reissue.Key)
	}
	return keys
}

// sentUnder reports whether any ledger has an attempt under a key that the case issued.
func (c *Case) sentUnder(key string) bool {
	return slices.ContainsFunc(c.Reissued, func(send reconcile.Send) bool { return send.Request.Key == key })
}
