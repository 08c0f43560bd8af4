package money

import (
	"encoding/json"
	"slices"
)

// The caller trusts the desk wholly. It checks nothing against what it knows itself, so that no
// fault of the desk's is covered up.

func (d *Drill) fetch() {
	for _, body := range d.desk.Fetch() {
		in := &instruction{fetched: d.step}
		if err := json.Unmarshal(body, in); err != nil {
			d.fault("unreadable", "%v", err)
		}
		d.inbox = append(d.inbox, in)
	}
}

func (d *Drill) obeyOne() {
	if len(d.inbox) == 0 {
		return
	}
	i := d.random.IntN(len(d.inbox))
	in := d.inbox[i]
	if d.inbox = slices.Delete(d.inbox, i, i+1); d.calledOff[in.Data.DecisionID] {
		d.Figures["instructions called off in time"]++
		d.stopped = true
		return
	}
	for _, id := range in.Data.CallsOff {
		d.calledOff[id] = true
	}
	d.Figures["obeyed "+in.Type]++
	switch first := d.keyed[in.Data.Key]; {
	case in.Type == "operation.compensate":
		d.compensate(in)
	case first != nil:
		d.repeat(first)
	case in.Data.Key != "":
		// No request is lost in this world, so there is never cause to send one under a new key.
		d.fault("sent again", "%s under the new key %s", in.Type, in.Data.Key)
	}
}

func (d *Drill) compensate(in *instruction) {
	for _, id := range in.Data.Reverse {
		d.undo(in, id, 0)
	}
	for _, part := range in.Data.Refund {
		switch amount := Minor(part.Amount, part.Currency); {
		case amount <= 0 || part.Currency != d.order.currency:
			d.fault("unreadable", "a refund of %s %s", part.Amount, part.Currency)
		case d.onlyReverses:
			d.unable = true
		default:
			d.Figures["partial refunds ordered"]++
			d.undo(in, part.ResultID, amount)
		}
	}
}

// undo returns an amount of a result, or all of it for zero.
func (d *Drill) undo(in *instruction, id string, amount int64) {
	payments := d.order.payments()
	i := slices.IndexFunc(payments, func(p *payment) bool { return p.id == id || p.charge == id })
	if i < 0 {
		d.fault("no payment", "the caller is told to reverse %s", id)
		return
	}
	switch p := payments[i]; {
	case p.stage() == processing, p.stage() == cancelled, p.test:
		// Stripe cancels no debit that is with the bank, and a live key finds nothing of test mode.
		d.unable = true
	case p.stage() != taken:
		d.act(p, "cancel", in.Data.DecisionID, d.cancel)
		d.checkCancelled(in, p)
	default:
		refund := d.giveBack(p, amount, in.Data.DecisionID, !d.mishap(0.15))
		if refund == nil {
			d.unable = true
			return
		}
		refund.ordered, d.obeyed = in, true
		d.checkShort(p.of)
	}
}
