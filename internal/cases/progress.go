package cases

import (
	"slices"

	"github.com/samekey/samekey/reconcile"
)

// progress is what the ledgers show of an instruction being carried out.
type progress int

const (
	unanswered progress = iota
	carriedOut
	// failed means that the new key was definitely not acted on, or that its result was undone.
	failed
)

func (c *Case) progress(d *Decision) progress {
	switch d.Action {
	case Reissue:
		return c.progressOfKey(d.NewKey)
	case Retry:
		answer := c.Original.CallerOutcome
		refusedAgain := answer == reconcile.OutcomeRejected && !slices.Contains(c.Throttled, c.Incoming.Key) && c.Original.Last.After(d.Basis.Last)
		if refusedAgain || answer.Success() && (!c.Raised || c.Kind != reconcile.KindUnconfirmed) {
			return carriedOut
		}
	case Compensate:
		live := c.liveIDs()
		slices.Sort(live)
		if !slices.ContainsFunc(d.Reverse, func(id string) bool { _, stands := slices.BinarySearch(live, id); return stands }) {
			return carriedOut
		}
	default:
		return carriedOut
	}
	return unanswered
}

func (c *Case) progressOfKey(key string) progress {
	fates := map[reconcile.Fate]bool{}
	for _, send := range c.Reissued {
		if send.Request.Key == key {
			fates[send.Fate] = true
		}
	}
	switch {
	case fates[reconcile.FateSucceeded]:
		return carriedOut
	case fates[reconcile.FateUnknown]:
		return unanswered
	case fates[reconcile.FateUndone], fates[reconcile.FateFailed] && !slices.Contains(c.Throttled, key):
		return failed
	}
	return unanswered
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

// IssuedKeys lists the new keys that the case has issued, oldest first.
func (c *Case) IssuedKeys() []string {
	var keys []string
	for _, d := range c.Decisions {
		if d.NewKey != "" && !slices.Contains(keys, d.NewKey) {
			keys = append(keys, d.NewKey)
		}
	}
	return keys
}

// sentUnder reports whether any ledger has an attempt under a key that the case issued.
func (c *Case) sentUnder(key string) bool {
	return slices.ContainsFunc(c.Reissued, func(send reconcile.Send) bool { return send.Request.Key == key })
}
