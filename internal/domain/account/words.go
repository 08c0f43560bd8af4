package account

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// predicates say what became of one send, and of several.
var predicates = [outcomes][2]string{
	went:     {"went through", "went through"},
	underway: {"is under way, with no money moved yet", "are under way, with no money moved yet"},
	unknown:  {"may or may not have gone through", "may or may not have gone through"},
	waiting:  {"has not been completed", "have not been completed"},
	stopped:  {"was stopped before it took effect", "were stopped before they took effect"},
	failed:   {"did not go through", "did not go through"},
}

func predicate(became outcome, n int) string { return predicates[became][countIf(n != 1)] }

func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return fmt.Sprint(n, " times")
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// mostListed is how many sums or names a sentence lists.
const mostListed = 4

// List writes "a, b and c", and counts what is past the first few.
func List(items []string) string {
	if len(items) > mostListed {
		items = append(slices.Clone(items[:mostListed-1]), fmt.Sprint(len(items)-mostListed+1, " more"))
	}
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

func listSums(sums []reconcile.Money) string {
	texts := make([]string, len(sums))
	for i, sum := range sums {
		texts[i] = sum.String()
	}
	return List(texts)
}

func allEqual(sums []reconcile.Money) bool { return len(slices.Compact(slices.Clone(sums))) <= 1 }

// ofSums is " of €5.00" or " of €5.00 each". Unequal sums are listed, or added up if they are many.
func (t *tally) ofSums(became outcome) string {
	sums := t.sums[became]
	switch {
	case len(sums) < t.count[became] || len(sums) == 0:
		return ""
	case len(sums) == 1:
		return " of " + sums[0].String()
	case allEqual(sums):
		return " of " + sums[0].String() + " each"
	case len(sums) <= mostListed:
		return " of " + listSums(sums)
	}
	var total cases.Sums
	for _, sum := range sums {
		total = total.Plus(sum)
	}
	return " of " + listSums(total) + " in all"
}

// named is "payment of €5.00", by the sum of the first send that tells most.
func (t *tally) named() string {
	sum := t.asked
	if first := t.first(); first < outcomes && len(t.sums[first]) > 0 {
		sum = t.sums[first][0]
	}
	if !t.thing.movesMoney() || !sum.Positive() {
		return string(t.thing)
	}
	return string(t.thing) + " of " + sum.String()
}

// others tells the outcomes after the first, and before a last one.
func (t *tally) others(before outcome) (sentences []string) {
	for became := t.first() + 1; became < before; became++ {
		if n := t.count[became]; n > 0 {
			sentences = append(sentences, fmt.Sprintf("%d more%s %s.", n, t.ofSums(became), predicate(became, n)))
		}
	}
	return sentences
}

// wentBack tells what has gone back or been undone, or is in doubt.
func (t *tally) wentBack() (sentences []string) {
	for _, part := range []struct {
		sums     cases.Sums
		sentence string
	}{
		{t.refunded, "%s has been refunded."},
		{t.pending, "A refund of %s is on its way."},
		{t.disputed, "%s is disputed with the bank."},
		{t.chargedBack, "%s has been charged back by the bank."},
		{t.reversed, "%s has gone back."},
	} {
		if len(part.sums) > 0 {
			sentences = append(sentences, fmt.Sprintf(part.sentence, listSums(part.sums)))
		}
	}
	if t.refundInDoubt {
		sentences = append(sentences, "A refund was asked for, and it is not yet known how much went back.")
	}
	switch {
	case t.undone == 0 || len(t.sums[went]) > 0:
		return sentences
	case t.count[went] == 1:
		return append(sentences, "It has since been undone.")
	case t.undone == 1:
		return append(sentences, "1 of them has since been undone.")
	}
	return append(sentences, fmt.Sprint(t.undone, " of them have since been undone."))
}

func clip(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return text
}
