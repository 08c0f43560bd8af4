package cases

import (
	"slices"
	"sync"

	"github.com/samekey/samekey/reconcile/material"
)

// noteUnfounded finds the compensations with a target that no longer stands, though no record shows it undone.
// That happens when a finding is corrected or an import voided, and is no sign that anything went back.
func (r *Reading) noteUnfounded(c *Case) {
	if c.lastCompensation() == nil {
		return
	}
	// An erasure takes away the names by which to tell, so the last answer stays.
	if material.IsMasked(c.Incoming.Key) || slices.ContainsFunc(c.liveIDs(), material.IsMasked) {
		return
	}
	live := slices.Sorted(slices.Values(c.liveIDs()))
	undone := sync.OnceValue(func() map[string]bool { return r.Undone(&c.Judgement.Case) })
	vanished := func(id string) bool {
		_, stands := slices.BinarySearch(live, id)
		return !stands && !undone()[id]
	}
	c.Unfounded = nil
	for _, d := range c.Decisions {
		if (d.Status == InForce || d.Status == Replaced) && slices.ContainsFunc(d.Targets(), vanished) {
			c.Unfounded = append(c.Unfounded, d.ID)
		}
	}
}

func (c *Case) unfounded(d *Decision) bool { return d != nil && slices.Contains(c.Unfounded, d.ID) }

// mustCallOff reports whether the caller may hold a reversal whose grounds have left the records.
func (c *Case) mustCallOff(d *Decision) bool {
	return d != nil && d.Action == Compensate && (c.Voided || c.unfounded(d)) && !d.BySamekey() && c.outstanding(d)
}

// voids reports whether a decision has fallen with the case's records. One that calls a reversal off has not.
func (c *Case) voids(d *Decision) bool {
	return c.Voided && (d == nil || d.Action != Cancel || !c.StopsReversal())
}
