package account

import (
	"fmt"

	"github.com/samekey/samekey/reconcile"
)

// A voice is how a story refers to its request. The facts are the same in any.
type voice struct {
	// the stands before the thing, and which after it: "Your", " on May 4". whichOfSeveral follows a count of things.
	the, which, whichOfSeveral string
	// blame follows a repeat that was surely not meant.
	blame string
	// namesReceivers is for an operator. A customer does not know them.
	namesReceivers bool
}

// story tells what took effect, what did not or may have, and what has gone back.
func (a *Account) story(v voice) []string {
	if a.toldAsEarlier() {
		sentences := append([]string{a.earlier.opening(v) + "."}, a.earlier.wentBack()...)
		return append(sentences, a.laterTry())
	}
	sentences := []string{a.firstSentence(v)}
	// Tries that came to nothing are no news, beside one that came to something.
	sentences = append(sentences, a.others(failed)...)
	sentences = append(sentences, a.step())
	sentences = append(sentences, a.wentBack()...)
	if n := a.similar; n > 0 {
		sentences = append(sentences, fmt.Sprintf("%s %s made too.",
			counted(n, "similar "+string(a.thing)), []string{"was", "were"}[countIf(n > 1)]))
	}
	if n := a.strangers; n > 0 {
		sentences = append(sentences, fmt.Sprint(n, " more went through under another name."))
	}
	if a.earlier != nil {
		what := "A separate, earlier " + a.earlier.named()
		if a.changed {
			what = "An earlier " + a.earlier.named() + ", with other details,"
		}
		sentences = append(sentences, what+" "+predicate(a.earlier.first(), 1)+".")
		sentences = append(sentences, a.earlier.wentBack()...)
	}
	return sentences
}

// toldAsEarlier is true where a request went through, and only a change to it came to nothing.
func (a *Account) toldAsEarlier() bool { return a.changed && a.first() == failed && a.similar == 0 }

func (a *Account) laterTry() string {
	if a.thing.movesMoney() && a.asked.Positive() && a.asked != a.earlier.asked {
		return "A later try, for " + a.asked.String() + ", was not carried out."
	}
	return "A later try, with other details, was not carried out."
}

func (t *tally) opening(v voice) string {
	return v.the + " " + t.named() + v.which + " " + predicate(min(t.first(), failed), 1)
}

func (a *Account) firstSentence(v voice) string {
	first := a.first()
	switch {
	case first > underway && a.similar > 0, first == outcomes:
		return v.the + " " + a.named() + v.which + " " + predicate(unknown, 1) + "."
	case first > underway:
		return a.opening(v) + "."
	}
	n, blame := a.count[first], ""
	if a.surelyRepeated() {
		blame = v.blame
	}
	separate := !allEqual(a.sums[first]) || a.mayBeSeparate()
	switch {
	case n > 1 && (separate || first == underway):
		return counted(n, string(a.thing)) + a.ofSums(first) + v.whichOfSeveral + " " + predicate(first, n) + "."
	case n > 1:
		return a.opening(v) + " " + times(n) + blame + "."
	case a.onlyOnce():
		return a.opening(v) + " once."
	}
	return a.opening(v) + "."
}

// onlyOnce reports whether one send took effect, and nothing else has or may yet. A case about a step
// has not looked for the request's other sends.
func (a *Account) onlyOnce() bool {
	return a.count[went] == 1 && a.made() == 1 && !a.inDoubt() && !a.changed && a.c.Stage == "" && a.strangers == 0 &&
		a.elsewhere == nil
}

// step tells of a later step, such as a receipt, that ran too often or never.
func (a *Account) step() string {
	if a.stepOutcome() == "" {
		return ""
	}
	return "Its “" + clip(a.c.Stage, 40) + "” step " + a.stepOutcome() + "."
}

func (a *Account) stepOutcome() string {
	switch c := a.c; {
	case c.Cause == reconcile.CauseMissingEffect && c.Raised:
		return "has not followed"
	case c.Cause != reconcile.CauseRepeatedEffect:
		return ""
	case len(c.Effects) > 1:
		return "ran " + times(len(c.Effects))
	}
	return "was repeated, and the repeat was undone"
}
