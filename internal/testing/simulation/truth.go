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

// Disclose gives the desk all the records of the present customer, and returns their world. Whole is set if
// those can show all that is so: they are of both sides, and each operation and result has an id of its own.
func (d *Drill) Disclose() (w *World, whole bool) {
	d.report(1)
	d.now = d.desk.Wait(2 * time.Hour)
	op := d.world.Operations[0]
	return d.world, d.view == bothSides && op.Bug != orderAsEvent && op.Receiver != saysOK
}
