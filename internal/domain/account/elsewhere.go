package account

import (
	"slices"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// OfOrder gives the account of a case together with the money that its order moved at other receivers.
func OfOrder(d *cases.Detail) *Account {
	a := Of(&d.Case)
	sends := slices.DeleteFunc(mayCount(d.Elsewhere), func(s reconcile.Send) bool {
		return thingOfSend(s) != a.thing && (a.thing != payment || !mayBePayment(s))
	})
	if len(sends) == 0 || !a.thing.movesMoney() || d.Test {
		return a
	}
	a.elsewhere, a.otherReceivers = &tally{thing: a.thing}, Receivers(sends)
	for _, s := range sends {
		a.elsewhere.add(s)
	}
	return a
}

// At is " at stripe" where the case's own counts and sums are not those of the whole order, or else is empty.
func (a *Account) At() string {
	if a.elsewhere == nil {
		return ""
	}
	return " at " + clip(a.c.Receiver, 40)
}

// besides is "1 other payment of €5.00 went through", with which before the verb.
func (t *tally) besides(which string) string {
	first := t.first()
	n := t.count[first]
	return counted(n, "other "+string(t.thing)) + t.ofSums(first) + which + " " + predicate(first, n)
}

func (a *Account) headlineElsewhere() string {
	if a.elsewhere == nil {
		return ""
	}
	return "; " + a.elsewhere.besides(" at "+List(a.otherReceivers))
}

func (a *Account) storyElsewhere() []string {
	if a.elsewhere == nil {
		return nil
	}
	opening := "With a different provider, " + a.elsewhere.besides(" for the same order") + "."
	return slices.Concat([]string{opening}, a.elsewhere.others(failed), a.elsewhere.wentBack())
}
