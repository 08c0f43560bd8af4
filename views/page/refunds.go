package page

import (
	"slices"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/reconcile"
)

var refunding = Label{"Refunding", Violet, "Samekey is making the refund, or waits for it to complete"}

// StateOf labels the state of one case.
func StateOf(c *cases.Case) Label {
	label := State(c.State)
	switch {
	case c.State == cases.AwaitingCaller && samekeyRefunds(c):
		return refunding
	case c.State == cases.AwaitingCaller:
		label.Text = "Waiting for " + serviceName(c.Caller, 24)
	}
	return label
}

// samekeyRefunds reports whether the decision in force is one that Samekey carries out.
func samekeyRefunds(c *cases.Case) bool {
	d := c.InForce()
	return d != nil && d.BySamekey()
}

// WouldRefund reports whether Samekey would carry an action out itself, were it chosen now.
func (v Visit) WouldRefund(action cases.Action) bool {
	return action == cases.Compensate && v.Detail.Asking.Refunds
}

// PastLimit says why refunding by a plan takes a second person. It is empty if the daily limit is not the reason.
func (v Visit) PastLimit(action cases.Action, plan reconcile.Plan) string {
	switch sum, left := v.Detail.Returns(plan), v.Detail.Asking.Allowance; {
	case !cases.OverLimit(&v.Detail.Case, action, plan, v.Detail.Asking):
		return ""
	case left == reconcile.Money{}:
		return "There is no daily limit for " + sum.Currency + ", so a second person has to approve this refund."
	default:
		return "Only " + left.String() + " is left of the daily limit, so a second person has to approve this refund."
	}
}

// LimitURL leads to the limit of a plan's currency.
func (v Visit) LimitURL(plan reconcile.Plan) string {
	return limitURL(v.Detail.Receiver, v.Detail.Returns(plan))
}

// limitURL leads to a connection's refund key and limits, with a row for the currency of each sum.
func limitURL(name string, sums ...reconcile.Money) string {
	var currencies []string
	for _, sum := range sums {
		currencies = append(currencies, sum.Currency)
	}
	return withCurrencies(ConnectionURL(name), currencies) + "#refunds"
}

// RefundStanding says how far one of a decision's refunds has got. The records have the last word on one that was made.
func (v Visit) RefundStanding(d *cases.Decision, r cases.Refund) Label {
	switch wanted := d.Instruction.Status == cases.Waiting; {
	case r.Status == cases.RefundMade:
		return v.madeRefund(d, r)
	case r.Status == cases.RefundRefused:
		return Label{Text: "Refused", Tone: Danger}
	case r.Status == cases.RefundUnsure:
		return Label{"Sent, with no answer yet", Warning, "Samekey is finding out what came of it. Do not refund by hand."}
	case r.Status == cases.RefundCalledOff || !wanted:
		return Label{Text: "Not made", Tone: Neutral}
	case v.Detail.Asking.Paused:
		return Label{Text: "Waiting, while refunds are paused", Tone: Warning}
	case !v.Detail.Asking.Refunds:
		return Label{"Waiting", Warning, "An admin should see that the connection is still there, with its refund key."}
	}
	return Label{Text: "Waiting to be sent", Tone: Info}
}

func (v Visit) madeRefund(d *cases.Decision, r cases.Refund) Label {
	var payment reconcile.Send
	for _, send := range v.Detail.OwnSends() {
		if send.ResultID == r.Payment {
			payment = send
		}
	}
	// The receiver's times are whole seconds.
	failedSince := func(refund reconcile.FailedRefund) bool {
		return !refund.Failed.Before(d.Since().Truncate(time.Second))
	}
	switch {
	case slices.ContainsFunc(payment.FailedRefunds, failedSince):
		return Label{Text: "Made, and then failed", Tone: Danger}
	case payment.Pending.Positive():
		return Label{Text: "Made, and pending at " + v.ReceiverName(), Tone: Info}
	}
	return Label{Text: "Refunded", Tone: Good}
}

// ResultURL is the address of a result in its provider's own dashboard, or empty.
func (v Visit) ResultURL(id string) string {
	if link := providers.Named(v.Detail.Profile.Name).Link; link != nil {
		return link(id, v.Detail.Test)
	}
	return ""
}

var refundAnswers = map[reconcile.Outcome]Label{
	reconcile.OutcomeAccepted: {Text: "it was accepted", Tone: Good},
	reconcile.OutcomeRejected: {Text: "was refused", Tone: Danger},
}

// isOwnRefund is false on a case about that refund itself, where Samekey is the caller like any other.
func (v Visit) isOwnRefund(r *cases.StoredRecord) bool {
	return r.Caller == cases.OwnCaller && r.Reverses != "" && v.Detail.Caller != cases.OwnCaller
}

// ownRefundLabel is for the record of one of Samekey's own tries.
func (v Visit) ownRefundLabel(r *cases.StoredRecord) Label {
	answer, definite := refundAnswers[r.Outcome]
	if !definite {
		answer = Label{Text: "got no clear answer", Tone: Warning}
	}
	answer.Text = "Samekey asked for a refund of " + Clip(v.inItsCurrency(r, r.Amount), 60) + ", and " + answer.Text
	return answer
}
