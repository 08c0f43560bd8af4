package cases

import (
	"fmt"
	"slices"
	"testing"

	"github.com/samekey/samekey/reconcile"
)

func (d *desk) void(picked func(reconcile.Record) bool) {
	d.records = slices.DeleteFunc(slices.Clone(d.records), picked)
	d.judge()
}

func TestAReversalIsNotCarriedOutByItsTargetsLeavingTheRecords(t *testing.T) {
	const charge = `"event_id":"a","material":{"for":"a"},"amount":64,"currency":"USD"`
	for name, row := range map[string]struct {
		change         func(*desk)
		waiting, after string
	}{
		"withdrawn": {
			func(d *desk) { d.void(func(r reconcile.Record) bool { return r.Type == reconcile.TypeVerification }) },
			"open withdrawn verify", "open waiting verify",
		},
		"another id": {
			func(d *desk) { d.find(d.first(), Verification{Key: "k1", Found: true, ResultID: "p1", Corrects: true}) },
			"open withdrawn compensate", "open waiting compensate",
		},
		"not there": {
			func(d *desk) { d.find(d.first(), Verification{Key: "k1", Corrects: true}) },
			"open withdrawn review", "resolved waiting",
		},
		"all voided": {
			func(d *desk) { d.void(func(reconcile.Record) bool { return true }) },
			"cleared withdrawn", "resolved waiting",
		},
	} {
		for _, told := range []bool{false, true} {
			d := newDesk(t, `60 "key":"k1",`+charge, `59.5 "key":"k2","status":200,"result_id":"p2",`+charge)
			standing := func() string {
				if d.first().State.Closed() {
					return d.status()
				}
				return d.status() + " " + d.advice()
			}
			d.find(d.first(), Verification{Key: "k1", Found: true, ResultID: "wrong"})
			refund := d.decide(Compensate, "p2").ID
			if !told {
				row.change(d)
				d.want(name, standing(), row.waiting)
				continue
			}
			d.deliver()
			row.change(d)
			d.want(name+", told", standing(), "open delivered cancel")
			stop := d.decide(Cancel, "", AlreadyInstructed, NothingSent)
			d.want(name+", calls off", fmt.Sprint(d.instruction(stop).CallsOff, d.first().MaySend(stop)), "["+refund+"] true")
			d.want(name+", called off", standing(), row.after)
		}
	}
}

func TestAVoidedPaymentIsNotTakenForARefundedOne(t *testing.T) {
	d := newDesk(t, accepted, repeated, third)
	d.decide(Compensate, "m1")
	d.deliver()
	d.void(func(r reconcile.Record) bool { return r.ResultID == "m3" })
	d.post(refund("m2"))
	d.want("with one voided", d.status(), "open delivered")
	d.post(third, refund("m3"))
	d.want("with both refunded", d.status(), "resolved delivered")
}
