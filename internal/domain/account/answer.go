package account

import (
	"cmp"
	"slices"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// Answer tells an operator what happened, and how far it has been put right.
func (a *Account) Answer() string {
	which := ""
	if name := cmp.Or(a.c.EventID, a.c.Incoming.Key); name != "" && cases.IsReadable(name) {
		which = " for " + clip(name, 60)
	} else if number := cases.OrderNumber(a.c); number != "" {
		which = " for order " + clip(number, 60)
	}
	v := voice{the: "The", which: which + a.At(), whichOfSeveral: which + a.At(), namesReceivers: true}
	sentences := a.story(v)
	if a.c.Test {
		sentences = append(sentences, "That was in test mode.")
	}
	if a.mayBeMeant() && !a.c.State.Closed() {
		sentences = append(sentences, "That may have been meant.")
	}
	return join(slices.Concat(sentences, []string{a.debt(), a.progress()}, a.storyElsewhere(v)))
}

// owed is what is still to go back to the customer, as the totals count it.
func (a *Account) owed() reconcile.Money { return cases.CountedOvercharge(a.c).Part("owed") }

func (a *Account) debt() string {
	debt := ""
	if overpaid := cases.CountedOvercharge(a.c).Part("overpaid"); overpaid.Positive() {
		debt = overpaid.String() + " too much is still out."
	} else if a.owed().Positive() {
		debt = a.owed().String() + " is still owed."
	}
	switch {
	case debt == "" || a.refundInDoubt || a.made() < 2 && a.inDoubt():
		return ""
	case a.mayBeMeant():
		return "If not, " + debt
	case a.failedRefunds > 0:
		return "A refund failed. " + debt
	}
	return debt
}

func (a *Account) progress() string {
	switch a.c.State {
	case cases.Open:
		return "The case is open."
	case cases.AwaitingApproval, cases.AwaitingCaller:
		return "It is being dealt with."
	default:
		return map[cases.Action]string{
			cases.Handled: "It was marked as put right.", cases.Dismiss: "It was dismissed as no problem.",
			cases.Cancel: "It is no longer wanted.",
		}[a.c.ClosedBy()]
	}
}

// Tell says what became of some sends, one kind of thing after another. It does not say whether any is a repeat.
func Tell(sends []reconcile.Send) string {
	sends = distinct(sends)
	var nouns, sentences []string
	tallies := map[string]*tally{}
	for _, s := range sends {
		if toldWithItsPayment(s, sends) {
			continue
		}
		noun := nounAmong(s, sends)
		if tallies[noun] == nil {
			nouns, tallies[noun] = append(nouns, noun), &tally{thing: thingOfSend(s)}
		}
		tallies[noun].add(s)
	}
	for _, noun := range nouns {
		t := tallies[noun]
		first := t.first()
		opening := counted(t.count[first], noun) + t.ofSums(first) + " " + predicate(first, t.count[first]) + "."
		sentences = slices.Concat(sentences, []string{opening}, t.others(outcomes), t.wentBack())
	}
	return join(sentences)
}

func thingOfSend(s reconcile.Send) thing { return thingOf(s.Object, s.Request.Operation, s.Direction) }

// toldWithItsPayment is true of a refund that would otherwise be counted a second time.
func toldWithItsPayment(s reconcile.Send, sends []reconcile.Send) bool {
	isIt := func(back reconcile.Return) bool { return back.ID == s.ResultID }
	return s.Object == reconcile.ObjectRefund && s.ResultID != "" &&
		slices.ContainsFunc(sends, func(paid reconcile.Send) bool { return slices.ContainsFunc(paid.Returns, isIt) })
}

// nounAmong uses the receiver's own nouns where it has several for one thing: an invoice and its payment are
// not two payments.
func nounAmong(s reconcile.Send, sends []reconcile.Send) string {
	noun := string(thingOfSend(s))
	if s.Object != "" && slices.ContainsFunc(sends, func(other reconcile.Send) bool { return twoNamesForIt(s, other) }) {
		noun = s.Object
	}
	if s.Test {
		return "test " + noun
	}
	return noun
}

func twoNamesForIt(a, b reconcile.Send) bool {
	return a.Receiver == b.Receiver && a.Object != b.Object && a.Object != "" && b.Object != "" &&
		thingOfSend(a) == thingOfSend(b)
}
