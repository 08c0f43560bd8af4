package cases

import (
	"slices"
	"time"

	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// A Hold keeps a case's records from retention and from erasure.
type Hold struct {
	By     string    `json:"by" db:"held_by"`
	At     time.Time `json:"at" db:"held_at"`
	Reason string    `json:"reason" db:"reason"`
}

// IsErased reports whether the incoming request's content was erased.
func IsErased(c *Case) bool {
	return material.IsMasked(c.Incoming.Subject) || material.Masked(string(c.Incoming.Material), c.Incoming.ContentType)
}

// namesErasedKey reports whether an action's instruction would rest on a key that its caller does not know.
func (c *Case) namesErasedKey(action Action) bool {
	if action == Compensate {
		return slices.ContainsFunc(c.liveIDs(), material.IsMasked)
	}
	return action.TellsCaller() && material.IsMasked(c.Incoming.Key)
}

// StopSending withdraws whatever instruction would have the request sent.
func StopSending(c *Case) { c.withdraw(Action.Sends) }

// StopAwaiting withdraws whatever instruction the case waits to see carried out, which an erasure leaves with no body.
func StopAwaiting(c *Case) { c.withdraw(Action.AwaitsLedger) }

func (c *Case) withdraw(chosen func(Action) bool) {
	for i := range c.Decisions {
		if d := &c.Decisions[i]; chosen(d.Action) {
			d.stopInstruction(Withdrawn)
		}
	}
}

// Expire takes out of a closed case the copies of its records' material. Its verdict and decisions stay.
func Expire(c *Case) {
	c.Expired, c.Evidence, c.Differences = true, nil, nil
	c.Incoming.Material, c.Original.Request.Material, c.Seed = "", "", Seed{}
	for _, sends := range [][]reconcile.Send{c.Sends, c.Perhaps, c.Reissued} {
		for i := range sends {
			sends[i].Request.Material = ""
		}
	}
}

// FamilyOf lists the ids under which the case's decisions were made, its own first.
func FamilyOf(c *Case) []string {
	ids := []string{c.ID}
	for _, d := range c.Decisions {
		if !slices.Contains(ids, d.CaseID) {
			ids = append(ids, d.CaseID)
		}
	}
	return ids
}
