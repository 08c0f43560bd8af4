package cases

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/samekey/samekey/internal/base/secret"
	"github.com/samekey/samekey/reconcile"
)

// OwnCaller is the caller in the records of the refunds that Samekey makes itself.
const OwnCaller = "(samekey)"

// Asking is what a connection to a case's receiver adds to its circumstances. It is zero without one.
type Asking struct {
	// Unreachable is set if the receiver could not be asked how the case stands now.
	Unreachable bool `json:"unreachable"`
	// Doubt says why this one case cannot be checked there, even while the receiver answers.
	Doubt string `json:"-"`
	// Refunds is set if Samekey would carry a compensation out itself.
	Refunds bool `json:"refunds"`
	// Allowance is what is left of the daily limit in the case's currency.
	Allowance reconcile.Money `json:"allowance,omitzero"`
	Paused    bool            `json:"refunds_paused"`
}

// OverLimit reports whether refunding by a plan would take a second person.
func OverLimit(c *Case, action Action, plan reconcile.Plan, asking Asking) bool {
	return action == Compensate && asking.Refunds && c.Returns(plan).Minus(asking.Allowance).Positive()
}

// AllRefundable reports whether a refund would do for whichever result is reversed: each is a payment that
// has taken a known sum from the customer, and is one that can be given back.
func AllRefundable(c *Case, can func(resultID string) bool) bool {
	live := c.Live()
	return len(live) > 1 && c.Direction == reconcile.DirectionIn && c.Stage == "" &&
		!slices.ContainsFunc(live, func(r reconcile.Result) bool { return !can(r.ID) || !r.Holds.Positive() })
}

// RefundStatus is how far Samekey has got with one refund.
type RefundStatus string

// The statuses of a refund.
const (
	RefundWaiting RefundStatus = "waiting"
	// RefundUnsure is set before each try, and stays until the receiver shows what came of it.
	RefundUnsure RefundStatus = "unsure"
	// RefundMade means that the receiver has it. The records say whether it reaches the customer.
	RefundMade      RefundStatus = "made"
	RefundRefused   RefundStatus = "refused"
	RefundCalledOff RefundStatus = "called_off"
)

// A Refund is one step of a compensation that Samekey carries out.
type Refund struct {
	Payment string `json:"result_id"`
	reconcile.Money
	Status RefundStatus `json:"status"`
	Key    string       `json:"key,omitzero"`
	// ID is the receiver's for the refund.
	ID      string    `json:"refund_id,omitzero"`
	Tries   int       `json:"tries"`
	TriedAt time.Time `json:"tried_at,omitzero"`
	// Failure says what last held it up, or why it was not made.
	Failure string `json:"failure,omitzero"`
	// TooMuch is what the customer was found to have got back beyond what was owed, just afterwards.
	TooMuch reconcile.Money `json:"too_much,omitzero"`
	// NextAt is when Samekey works on it next. It is zero once nothing is left to do.
	NextAt time.Time `json:"-"`
}

// Instructs reports whether an action on a case comes with an instruction. To stop Samekey's own refunds,
// no caller has to be told.
func Instructs(c *Case, action Action) bool {
	last := c.lastCompensation()
	callerHasOne := slices.ContainsFunc(c.Decisions, func(d Decision) bool {
		return d.Action.AwaitsLedger() && d.Instruction != nil && !d.BySamekey()
	})
	return action.TellsCaller() && (action != Cancel || last == nil || callerHasOne)
}

// refundsFor puts whole payments before a part of one, since the making of a part ends the instruction.
func (c *Case) refundsFor(plan reconcile.Plan) []Refund {
	var refunds []Refund
	holds := c.holdings()
	for _, id := range plan.Reverse {
		refunds = append(refunds, Refund{Payment: id, Money: holds[id], Status: RefundWaiting})
	}
	for _, part := range plan.Refund {
		refunds = append(refunds, Refund{Payment: part.ResultID, Money: part.Money(), Status: RefundWaiting})
	}
	return refunds
}

// RefundKey is the first key for an amount of a payment that is not spent. It rests on nothing that is
// stored, so a server that was restored from a backup comes to the same one.
func RefundKey(payment string, minorUnits int64, spent func(key string) bool) string {
	for n := 0; ; n++ {
		sum := sha256.Sum256(secret.AppendParts(nil, payment, strconv.FormatInt(minorUnits, 10), strconv.Itoa(n)))
		if key := fmt.Sprintf("samekey-refund-%x", sum[:16]); !spent(key) {
			return key
		}
	}
}

// AgainstRefund says why a refund must not be sent now, or is empty. It may be sent only if its decision
// stands, no caller may refund as well, what is left of the plan returns exactly what is owed, and each payment
// holds by the receiver's own count, in minor units, just what it does by the records.
func AgainstRefund(c *Case, d *Decision, r Refund, counted map[string]int64, in Circumstances) string {
	if !c.MaySend(d) || d.Instruction.Status != Waiting || !in.Now.Before(d.Instruction.ExpiresAt) {
		return "Its decision no longer stood."
	}
	if c.CallerMayRefund(in.Others) {
		return c.say("Another instruction to refund these payments is with $service, which may carry it out.")
	}
	left := c.leftOf(d)
	planned := func(step Refund) bool { return step.Payment == r.Payment && sameSum(step.Money, r.Money) }
	if !slices.ContainsFunc(c.refundsFor(left), planned) || !sameSum(c.Returns(left), c.OutstandingKeeping(d.Keep)) {
		return "The plan would no longer have returned exactly what is owed."
	}
	for _, send := range c.OwnSends() {
		holds, read := counted[send.ResultID]
		if !read && !send.Holds().Positive() {
			continue
		}
		onRecord, _ := in.Profile.InMinorUnits(send.Holds()) // zero for what is not known, which then differs
		if !read || onRecord != holds {
			return fmt.Sprintf("The receiver and the records disagree on what %s still holds.", send.Name())
		}
	}
	return ""
}

func sameSum(a, b reconcile.Money) bool {
	return a.Currency == b.Currency && !a.Minus(b).Positive() && !b.Minus(a).Positive()
}

// CallerMayRefund reports whether a caller holds an instruction to refund one of the case's payments, or is
// about to get one from another case, and no record shows what came of it. Samekey cannot know when the
// caller will act, and so leaves these payments to it.
func (c *Case) CallerMayRefund(others []Case) bool {
	instructed := func(of *Case, evenWaiting bool) bool {
		return slices.ContainsFunc(of.Decisions, func(d Decision) bool {
			return d.Action == Compensate && !d.BySamekey() && (of.outstanding(&d) || evenWaiting && d.waiting())
		})
	}
	return instructed(c, false) || slices.ContainsFunc(others, func(other Case) bool { return instructed(&other, true) })
}

// StopRefunding withdraws an instruction, so that none of its refunds is tried again.
func (d *Decision) StopRefunding() { d.stopInstruction(Withdrawn) }

// refundWith is the first refund of a decision that fits, or nil.
func (d *Decision) refundWith(fits func(Refund) bool) *Refund {
	if d.Instruction == nil {
		return nil
	}
	if i := slices.IndexFunc(d.Instruction.Refunds, fits); i >= 0 {
		return &d.Instruction.Refunds[i]
	}
	return nil
}

// BySamekey reports whether Samekey carries the decision out itself.
func (d *Decision) BySamekey() bool { return d.Instruction != nil && len(d.Instruction.Refunds) > 0 }

// refundsMayGoOn is true while Samekey has begun, and more money may yet move.
func (i *Instruction) refundsMayGoOn() bool {
	return slices.ContainsFunc(i.Refunds, func(r Refund) bool {
		return r.Status == RefundUnsure || r.Status == RefundMade && i.Status == Waiting
	})
}

// whyWithdrawn is for a decision whose instruction was.
func (d *Decision) whyWithdrawn() string {
	stopped := d.refundWith(func(r Refund) bool { return r.Status != RefundMade && r.Failure != "" })
	switch {
	case stopped != nil:
		return fmt.Sprintf("Samekey stopped refunding %s. %s Decide again.", stopped.Payment, stopped.Failure)
	case d.BySamekey():
		return "Samekey stopped before it had made every refund. Decide again."
	}
	names := Names{Service: d.Instruction.Caller}
	if d.Instruction.MayHaveArrived() {
		return names.Fill("The instruction was withdrawn, but $service may have it already. Decide again.")
	}
	return names.Fill("The instruction was withdrawn before $service got it. Decide again.")
}

func (c *Case) whyOverdue(d *Decision) string {
	if d.BySamekey() {
		return "Samekey has not been able to make the refund within an hour."
	}
	return c.say("No record shows that $service carried out the decision within an hour.")
}
