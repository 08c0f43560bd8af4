package account

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// A thing is what a customer would call a request.
type thing string

const (
	payment  thing = "payment"
	refund   thing = "refund"
	payout   thing = "payout"
	reversal thing = "reversal"
	message  thing = "message"
	request  thing = "request"
)

// thingOf goes by the operation too, since a case that an earlier release stored has no object.
func thingOf(object, operation string, direction reconcile.Direction) thing {
	out := direction == reconcile.DirectionOut
	switch {
	case object == reconcile.ObjectReversal:
		return reversal
	case direction == reconcile.DirectionIn:
		return payment
	case object == reconcile.ObjectRefund, out && object == "" && strings.Contains(strings.ToLower(operation), "refund"):
		return refund
	case out:
		return payout
	case object == reconcile.ObjectMessage:
		return message
	}
	return request
}

func (t thing) movesMoney() bool { return t == payment || t == refund || t == payout }

// An outcome is what became of one send. They are told in this order.
type outcome int

const (
	// went is that of what took effect, whether or not it was undone since.
	went outcome = iota
	underway
	unknown
	waiting
	// stopped is that of a result which was ended before it took effect.
	stopped
	failed
	outcomes
)

func outcomeOf(s reconcile.Send, of thing) outcome {
	switch {
	case s.Fate == reconcile.FateUndone && s.TakenBack:
		return went
	case s.Fate == reconcile.FateUndone && !s.StoodUntil.IsZero():
		return stopped
	case s.Fate == reconcile.FateUndone, s.Fate == reconcile.FateFailed:
		return failed
	case s.Fate != reconcile.FateSucceeded, s.Unrecognised:
		return unknown
	case s.Idle:
		return waiting
	case s.Underway && of.movesMoney():
		return underway
	}
	return went
}

// A tally adds up some sends of one kind of thing.
type tally struct {
	thing thing
	// asked is the sum of a send that does not give its own.
	asked reconcile.Money
	// since is when the first of those that tell most began.
	since time.Time
	count [outcomes]int
	sums  [outcomes][]reconcile.Money
	// undone counts those that went through, and no longer stand.
	undone int

	// What has gone back, by how. No money is in two of these.
	refunded, pending, disputed, chargedBack, reversed cases.Sums
	failedRefunds                                      int
	refundInDoubt                                      bool
}

func (t *tally) add(s reconcile.Send) {
	became, money := outcomeOf(s, t.thing), cmp.Or(s.Money, t.asked)
	first := t.count[became] == 0 && became < t.first() || became == t.first() && s.First.Before(t.since)
	if first && !s.First.IsZero() {
		t.since = s.First
	}
	t.count[became]++
	t.undone += countIf(became == went && s.Fate == reconcile.FateUndone)
	if !t.thing.movesMoney() || !money.Positive() {
		return
	}
	t.sums[became] = append(t.sums[became], money)
	if became == went {
		t.addReturns(s, money)
	}
}

func (t *tally) addReturns(s reconcile.Send, took reconcile.Money) {
	t.failedRefunds, t.refundInDoubt = t.failedRefunds+len(s.FailedRefunds), t.refundInDoubt || s.RefundInDoubt
	rest := s.Returned
	if s.Fate == reconcile.FateUndone {
		rest = cmp.Or(rest, took)
	}
	// move takes no more than is left, so that the parts add up to what the engine counts.
	move := func(to *cases.Sums, money reconcile.Money) {
		left := rest.Minus(money)
		*to, rest = to.Plus(rest.Minus(left)), left
	}
	byRefund := s.Fate != reconcile.FateUndone || strings.EqualFold(s.State, "refunded")
	for _, back := range s.Returns {
		switch back.Status {
		case reconcile.ReturnDisputed:
			move(&t.disputed, cmp.Or(back.Money, rest))
		case reconcile.ReturnChargedBack:
			move(&t.chargedBack, cmp.Or(back.Money, rest))
		case reconcile.ReturnRefunded, reconcile.ReturnPending:
			byRefund = true
		default:
		}
	}
	move(&t.pending, s.Pending)
	if byRefund && t.thing == payment && (len(s.Returns) > 0 || !s.Disputed) {
		move(&t.refunded, rest)
	}
	move(&t.reversed, rest)
}

// first is the outcome that tells most, or is outcomes for an empty tally.
func (t *tally) first() outcome {
	became := went
	for became < outcomes && t.count[became] == 0 {
		became++
	}
	return became
}

// made counts what took effect or goes on by itself.
func (t *tally) made() int { return t.count[went] + t.count[underway] }

// distinct keeps one send for each result, since a later call on a result is no further one. That which
// gives the sum comes first.
func distinct(sends []reconcile.Send) (kept []reconcile.Send) {
	at := map[[3]string]int{}
	for _, s := range sends {
		if i, known := at[nameOf(s)]; !known {
			at[nameOf(s)], kept = len(kept), append(kept, s)
		} else if !kept[i].Money.Positive() && s.Money.Positive() {
			kept[i] = s
		}
	}
	slices.SortStableFunc(kept, func(a, b reconcile.Send) int { return a.First.Compare(b.First) })
	doubtSecondSights(kept)
	return kept
}

// doubtSecondSights is for successes without a key, where the caller tells of one and only the receiver of
// another. Unless both have an id, nothing shows that they are two, so just one of each pair surely counts.
func doubtSecondSights(sends []reconcile.Send) {
	var ofCaller, ofReceiver []*reconcile.Send
	for i := range sends {
		switch s := &sends[i]; {
		case s.Request.Key != "" || s.Fate != reconcile.FateSucceeded:
		case s.CallerOutcome == "":
			ofReceiver = append(ofReceiver, s)
		default:
			ofCaller = append(ofCaller, s)
		}
	}
	for _, told := range ofCaller {
		i := slices.IndexFunc(ofReceiver, func(seen *reconcile.Send) bool { return mayBeOne(told, seen) })
		if i < 0 {
			continue
		}
		nameless := told
		if told.ResultID != "" {
			nameless = ofReceiver[i]
		}
		nameless.Fate, ofReceiver = reconcile.FateUnknown, slices.Delete(ofReceiver, i, i+1)
	}
}

func mayBeOne(a, b *reconcile.Send) bool {
	otherEvent := a.Request.EventID != "" && b.Request.EventID != "" && a.Request.EventID != b.Request.EventID
	return (a.ResultID == "" || b.ResultID == "") && a.Receiver == b.Receiver && a.Account == b.Account &&
		!otherEvent && !strangers(a.Request.Subject, b.Request.Subject)
}

func nameOf(s reconcile.Send) [3]string {
	if s.ResultID == "" {
		return [3]string{s.Receiver, s.Account, s.Name() + " " + s.Record.String()}
	}
	return [3]string{s.Receiver, s.Account, s.Name()}
}

func sameResult(a, b reconcile.Send) bool { return nameOf(a) == nameOf(b) }
