package simulation

import (
	"cmp"
	"slices"
	"time"

	"github.com/samekey/samekey/reconcile"
)

// A decision is what the world notes of one.
type decision struct {
	action string
	// about is the operation whose request the case showed.
	about *Operation
	at    time.Time
}

// operate has an operator do something on a case, now and then from a page that is out of date.
func (d *Drill) operate() {
	w := d.world
	if len(d.seen) == 0 || !w.chance(0.2) {
		d.seen = d.desk.Cases()
	}
	if len(d.seen) == 0 {
		return
	}
	switch c := new(pick(w, d.seen)); {
	case c.State == "cleared":
	case c.State == "resolved":
		d.desk.Reopen(c)
	case c.State == "awaiting_approval":
		d.desk.Approve(c)
	case w.chance(0.3):
		d.lookUp(c)
	default:
		d.press(c)
	}
}

// accepts says which risks an operator ticks: those that do not say that this action gives the
// customer a second effect, or leaves them none. What a stale request does is neither.
func accepts(action, risk string) bool {
	return risk == "stale" || risk == "already_instructed" && action != "reissue" && action != "retry"
}

func (d *Drill) press(c *Case) {
	options := slices.DeleteFunc(slices.Clone(c.Options), func(o Option) bool {
		// Closing a case without telling anybody changes nothing in the world, so it is done seldom.
		return o.Refused != "" || (o.Action == "handled" || o.Action == "dismiss") && d.world.chance(0.9)
	})
	if len(options) == 0 {
		return
	}
	option, keep := pick(d.world, options), ""
	if option.Action == "compensate" {
		keep = pick(d.world, c.Live).ID
	}
	ticked := slices.DeleteFunc(slices.Clone(option.Risks), func(risk string) bool { return !accepts(option.Action, risk) })
	if id := d.desk.Decide(c, option.Action, keep, ticked); id != "" {
		d.decisions[id] = &decision{option.Action, d.world.OperationOf(c.Incoming), d.now}
	}
}

// lookUp records the truth about one of the case's sends.
func (d *Drill) lookUp(c *Case) {
	send := pick(d.world, slices.Concat([]reconcile.Send{c.Original}, c.Sends, c.Perhaps, c.Reissued))
	held := d.results(func(r *result) bool {
		sameAttempt := r.at.Sub(send.Request.Time).Abs() < workTime/4
		return r.key == send.Request.Key && (r.key != "" || sameAttempt) && (send.ResultID == "" || r.id == send.ResultID)
	})
	name := cmp.Or(send.Request.Key, send.Record.String())
	switch {
	case len(held) == 0:
		d.desk.Find(c, name, "", "")
	case held[0].undone, !d.describable(held[0], send):
		// A finding cannot say that it is there and was refunded, nor name content that no record has.
		return
	default:
		d.desk.Find(c, name, held[0].id, held[0].body)
	}
	d.Findings++
}

func (d *Drill) describable(held *result, send reconcile.Send) bool {
	reported, _ := d.shown(held, d.step)
	return reported || send.Request.Material == "" || held.of == d.world.OperationOf(send.Request)
}
