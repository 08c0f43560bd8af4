package account

import (
	"cmp"
	"slices"

	"github.com/samekey/samekey/reconcile"
)

// Headline names the customer as given, the thing and the sum: "cus_7035 was charged €329.00 twice".
func (a *Account) Headline(customer string) string {
	headline := clip(cmp.Or(customer, "A customer"), 48) + " " + a.befell() + a.headlineElsewhere()
	if a.c.Test {
		return headline + ", in test mode"
	}
	return headline
}

func (a *Account) befell() string {
	made, most := a.made(), a.made()+a.count[unknown]
	switch {
	case a.stepOutcome() != "":
		return "had a " + a.named() + " whose “" + clip(a.c.Stage, 40) + "” step " + a.stepOutcome()
	case made > 1 && !a.thing.movesMoney() && a.c.Repeats() == nil:
		return a.got(mayHave, made)
	case made < 2 && most > 1:
		return a.got(mayHave, most)
	case made == 0:
		return "had a " + a.named() + " " + a.cameToNothing()
	}
	tense := did
	if a.count[underway] > 0 {
		tense = isBeing
	}
	switch befell := a.got(tense, made) + a.At(); {
	case a.strangers > 0:
		return befell + ", as was someone under another name"
	case a.mayBeSeparate():
		return befell + ", which may be meant"
	case a.onlyOnce():
		return befell + " once"
	default:
		return befell
	}
}

type tense int

const (
	did tense = iota
	isBeing
	mayHave
)

// got is "was charged €5.00", with how often if that is more than once.
func (a *Account) got(when tense, n int) string {
	sums, often := slices.Concat(a.sums[went], a.sums[underway]), ""
	if when == mayHave {
		sums = append(sums, a.sums[unknown]...)
	}
	if n > 1 {
		often = " " + times(n)
	}
	if n > 1 && when != mayHave && a.similar+a.count[unknown] > 0 {
		often = " at least" + often
	}
	verb := map[thing]string{payment: "charged", refund: "refunded", payout: "paid"}[a.thing]
	auxiliary := []string{did: "was ", isBeing: "is being ", mayHave: "may have been "}[when]
	switch {
	case len(sums) > 0 && !allEqual(sums):
		return auxiliary + verb + " " + listSums(sums)
	case len(sums) > 0:
		return auxiliary + verb + " " + sums[0].String() + often
	case verb != "":
		return auxiliary + verb + often
	case n == 1:
		return "had a " + a.named() + " go through"
	}
	what := "the same thing"
	if a.thing == message {
		what = "the same message"
	}
	if when == mayHave {
		return "may have got " + what + often
	}
	return "got " + what + often
}

func (a *Account) cameToNothing() string {
	how := "that " + predicate(min(a.first(), failed), 1)
	switch {
	case a.inDoubt() || a.first() == outcomes:
		how = "left unconfirmed"
	case a.first() == failed && a.c.Kind == reconcile.KindConflict:
		how = "refused"
	}
	if a.earlier == nil {
		return how
	}
	if sums := a.earlier.sums[went]; len(sums) > 0 {
		return how + ", after a " + a.earlier.named() + " went through"
	}
	if a.changed && a.earlier.count[went] > 0 {
		return how + ", after an earlier version went through"
	}
	return how
}
