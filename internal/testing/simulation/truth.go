package simulation

import (
	"slices"
	"time"

	"github.com/samekey/samekey/reconcile"
)

// OperationOf goes by the attempt that carried the request's content. It is nil if there was none.
func (w *World) OperationOf(request reconcile.Request) *Operation {
	carried := func(i int) bool {
		r := &w.Records[i]
		return r.Key == request.Key && r.Material == request.Material && r.Time.Sub(request.Time).Abs() < time.Millisecond
	}
	for _, op := range w.Operations {
		if slices.ContainsFunc(op.Records, carried) {
			return op
		}
	}
	return nil
}

// Customer is whom the operation was for.
func (o *Operation) Customer() string { return o.subject }

// Standing counts its effects that were not undone.
func (o *Operation) Standing() int { return len(o.live()) }

// A Sight is how much some records can show.
type Sight struct {
	// Without BothSides, an unanswered try may have taken effect unseen.
	BothSides bool
	// Without Events, one operation may pass for another. Without Results, so may one result.
	Events, Results bool
}

// Whole reports whether they can show all that is so.
func (s Sight) Whole() bool { return s.BothSides && s.Events && s.Results }

// Disclose gives the desk all the records of the present customer, and returns their world.
func (d *Drill) Disclose() (*World, Sight) {
	d.report(1)
	d.now = d.desk.Wait(2 * time.Hour)
	op := d.world.Operations[0]
	return d.world, Sight{
		BothSides: d.view == bothSides, Events: d.view != withoutEvents && op.Bug != orderAsEvent,
		Results: op.Receiver != saysOK,
	}
}
