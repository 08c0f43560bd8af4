package cases

import (
	"cmp"
	"slices"
	"time"

	"github.com/samekey/samekey/reconcile"
)

// A Result is something that took effect for the request that a case is about.
type Result struct {
	// ID names the result or effect; for a success that named none, it is the key.
	ID     string    `json:"id"`
	Key    string    `json:"key,omitzero"`
	Time   time.Time `json:"time,omitzero"`
	State  string    `json:"state,omitzero"`
	Amount string    `json:"amount,omitzero"`
	// Reissued is set for a result of one of the case's own reissues.
	Reissued bool `json:"reissued,omitzero"`
}

// Live lists what stands for the case's request, oldest first. Two or more are a duplicate. The
// original of a conflict counts only where it is, or may be, that same request.
func (c *Case) Live() []Result {
	var live []Result
	if c.Cause == reconcile.CauseRepeatedEffect {
		for _, effect := range c.Effects {
			live = append(live, Result{ID: effect.ID, Time: effect.Time, State: effect.State})
		}
		return live
	}
	seen := map[string]bool{}
	add := func(sends []reconcile.Send, reissued bool) {
		for _, send := range sends {
			id := resultName(send)
			if send.Fate == reconcile.FateSucceeded && !seen[id] {
				seen[id] = true
				live = append(live, Result{id, send.Request.Key, send.First, send.State, send.Amount, reissued})
			}
		}
	}
	add(c.Reissued, true)
	add(c.Sends, false)
	if c.SameContent || c.reissuedBlind() {
		add([]reconcile.Send{c.Original}, false)
	}
	slices.SortStableFunc(live, func(a, b Result) int { return a.Time.Compare(b.Time) })
	return live
}

// reissuedBlind reports whether a new key was issued while the original's fate was unknown, for
// a request that the evidence does not show to be another business event.
func (c *Case) reissuedBlind() bool {
	distinct := slices.Contains([]reconcile.Cause{
		reconcile.CauseOtherOperation, reconcile.CauseKeyReused, reconcile.CauseSharedKey,
	}, c.Cause)
	return !distinct && slices.ContainsFunc(c.Decisions, func(d Decision) bool {
		return d.NewKey != "" && d.Basis.Fate == reconcile.FateUnknown
	})
}

func resultName(send reconcile.Send) string {
	return cmp.Or(send.ResultID, send.Request.Key, send.Record.String())
}

func (c *Case) liveIDs() []string {
	var ids []string
	for _, result := range c.Live() {
		ids = append(ids, result.ID)
	}
	return ids
}
