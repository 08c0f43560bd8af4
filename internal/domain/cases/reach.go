package cases

import (
	"time"

	"github.com/samekey/samekey/internal/base/fault"
)

// Channel is how a caller learns of decisions.
type Channel string

// The channels.
const (
	ByWebhook Channel = "webhook"
	// ByFetch means that the caller has asked for its instructions within [FetchedLately].
	ByFetch Channel = "fetch"
	// ByHand means that the caller is not told: the operator passes the decision on.
	ByHand Channel = "none"
)

// FetchedLately is how long a caller counts as collecting its instructions after it last did.
const FetchedLately = time.Hour

// Reach says whether a decision would get to a caller by itself.
type Reach struct {
	Channel Channel `db:"channel"`
	// Reachable is false without a channel, and while the only one is an endpoint that is failing.
	Reachable bool `db:"reachable"`
}

// Untold reports whether the decision in force waits with nothing taking it to the caller.
func (c *Case) Untold() bool {
	d := c.InForce()
	return d != nil && d.Instruction != nil && d.Instruction.Untold
}

// HandOver notes that a person passed a decision on to the caller's team. It does so even for an
// instruction that was withdrawn meanwhile, since a later decision must know that the team has it.
func (d *Decision) HandOver(by Person, now time.Time) error {
	i := d.Instruction
	switch {
	case i == nil:
		return fault.Invalid.New("This decision has no instruction to hand over.")
	case d.BySamekey():
		return fault.Invalid.New("Samekey makes these refunds itself. Nobody else should.")
	case i.Status == Delivered || i.Status == Obeyed:
		return AlreadyDecided.New("%s", Names{Service: i.Caller}.Fill(
			"This instruction has already reached $service. Make sure that its team does not carry it out twice."))
	}
	i.Status, i.DeliveredAt, i.HandedOverBy, i.Untold, i.Held = Delivered, now, by.Name, false, false
	return nil
}

// StillToDo reports whether a decision may be passed on to the caller's team now.
func StillToDo(c *Case, d *Decision, now time.Time) bool {
	return c.MaySend(d) && now.Before(d.Instruction.ExpiresAt)
}
