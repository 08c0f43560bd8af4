package account

import (
	"slices"

	"github.com/samekey/samekey/reconcile"
)

// addElsewhere adds the money that the case's order moved at other receivers.
func (a *Account) addElsewhere() {
	sends := slices.DeleteFunc(mayCount(a.c.Around.Elsewhere), func(s reconcile.Send) bool {
		return thingOfSend(s) != a.thing && (a.thing != payment || !mayBePayment(s))
	})
	if len(sends) == 0 || !a.thing.movesMoney() || a.c.Test {
		return
	}
	a.elsewhere, a.otherReceivers = &tally{thing: a.thing}, Receivers(sends)
	for _, s := range sends {
		a.elsewhere.add(s)
	}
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

func (a *Account) storyElsewhere(v voice) []string {
	if a.elsewhere == nil {
		return nil
	}
	where := "With a different provider"
	if v.namesReceivers {
		where = "At " + List(a.otherReceivers)
	}
	opening := where + ", " + a.elsewhere.besides(" for the same order") + "."
	return slices.Concat([]string{opening}, a.elsewhere.others(failed), a.elsewhere.wentBack())
}
