package demo

import (
	"context"
	"fmt"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// The customers abroad whom checkout charged twice, and what the desk has done about each.
const (
	stillOwed = "ada@example.com"
	refunded  = "bram@example.com"
	putRight  = "kiri@example.com"
)

func chargedTwice(email string, minorUnits int, currency string) func(*history, order) {
	return func(h *history, o order) {
		o.customer.email, o.cents = email, minorUnits
		payment := o.payment().with("currency=usd", "currency="+currency)
		payment.subject = email
		h.loseAnswer(o.at, payment.under(h.newID("try")), h.created(payment))
		h.send(h.soon(o.at, 30*time.Second), payment.under(h.newID("try")))
		h.send(h.soon(o.at, time.Minute), o.receipt())
	}
}

// workTheDesk gives those customers' cases their tickets, and takes two of them to their end.
func (d demo) workTheDesk(ctx context.Context) error {
	byCustomer := map[string]*cases.Case{}
	for i, email := range []string{stillOwed, refunded, putRight} {
		found, err := d.app.Insight.Search(ctx, auth.CommandLine, email, "", "")
		if err != nil {
			return err
		} else if len(found.Cases) == 0 {
			return fmt.Errorf("the history has no case of %s", email)
		}
		byCustomer[email] = &found.Cases[0]
		if err := d.app.Desk.LinkTicket(ctx, auth.CommandLine, found.Cases[0].ID, fmt.Sprint("ZD-", 4411+i), true); err != nil {
			return err
		}
	}
	if _, err := d.decide(ctx, byCustomer[putRight], cases.Handled, "Refunded by bank transfer."); err != nil {
		return err
	}
	return d.refund(ctx, byCustomer[refunded])
}

func (d demo) decide(ctx context.Context, c *cases.Case, action cases.Action, reason string) (cases.Decision, error) {
	choice := cases.Choice{Action: action, Reason: reason, CaseVersion: c.Version, Keep: reconcile.ResultToKeep(&c.Standing).ID}
	return d.app.Desk.Decide(ctx, auth.CommandLine, c.ID, c.ID, choice)
}

// refund is a reversal that is passed on by hand, and that the receiver then reports.
func (d demo) refund(ctx context.Context, c *cases.Case) error {
	decision, err := d.decide(ctx, c, cases.Compensate, "The customer ordered once.")
	if err != nil {
		return err
	}
	if _, err := d.app.Desk.HandOver(ctx, auth.CommandLine, decision.ID); err != nil {
		return err
	}
	source, err := d.newSource(ctx, stripe.name+"-refunds", ingest.Binding{Side: reconcile.SideReceiver, Receiver: stripe.name})
	if err != nil {
		return err
	}
	state := reconcile.Record{Type: reconcile.TypeState, Time: d.app.Now(), ResultID: decision.Reverse[0], State: "refunded"}
	if _, err := source.Post(ctx, ingest.AppendJSON(nil, &state)); err != nil {
		return err
	}
	return d.awaitJudgement(ctx)
}
