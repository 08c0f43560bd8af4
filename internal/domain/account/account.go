// Package account says what happened to a customer, from the results alone. The queue's headline, search's answer
// and the reply to a ticket are all written from one [Account], so they cannot disagree. A case's kind only
// says whose the results are: no sentence is chosen by it.
package account

import (
	"slices"
	"strings"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// An Account is what became of one case's request.
type Account struct {
	tally

	c *cases.Case
	// earlier is what the same customer had asked for under the key of a request that was turned down, or nil.
	// changed is set if that is no separate request, but another version of this one.
	earlier *tally
	changed bool
	// strangers counts the results for the same order that are under other names.
	strangers int
	// similar counts the results that may be of this request, though that is not proved.
	similar int
	// elsewhere is what the same order came to at otherReceivers, or nil.
	elsewhere      *tally
	otherReceivers []string
}

// Of gives the account of a case.
func Of(c *cases.Case) *Account {
	a := &Account{c: c, similar: c.Kin}
	a.thing, a.asked, a.since = thingOf(c.Object, c.Operation, c.Direction), c.Money, c.First
	own, perhaps := distinct(a.ownSends()), slices.Concat(c.Perhaps, c.Around.PerhapsResent)
	// Beside a result of its own, another would be a repeat that this case neither plans for nor counts as owed.
	if slices.ContainsFunc(own, func(s reconcile.Send) bool { return outcomeOf(s, a.thing) <= underway }) {
		perhaps = append(perhaps, c.Around.Resent...)
	} else {
		own = distinct(slices.Concat(own, c.Around.Resent))
	}
	for _, send := range own {
		if c.Kind == reconcile.KindPossibleDuplicate && strangers(send.Request.Subject, c.Subject) {
			a.strangers += countIf(outcomeOf(send, a.thing) == went)
		} else {
			a.add(send)
		}
	}
	for _, send := range distinct(perhaps) {
		if !slices.ContainsFunc(own, func(known reconcile.Send) bool { return sameResult(known, send) }) {
			a.addPerhaps(send)
		}
	}
	if !a.ownsOriginal() {
		a.addTurnedDown()
	}
	if c.Around.Uncounted && a.count[unknown] == 0 {
		a.count[unknown]++
	}
	a.addElsewhere()
	return a
}

func (a *Account) aboutTwins() bool {
	return a.c.Kind == reconcile.KindDuplicate || a.c.Kind == reconcile.KindPossibleDuplicate
}

// ownsOriginal is false where the key was held by another request, or by another version of this one.
func (a *Account) ownsOriginal() bool { return a.c.SameContent || a.aboutTwins() }

func (a *Account) ownSends() []reconcile.Send {
	c := a.c
	sends := slices.Concat(c.Reissued, c.Sends)
	switch {
	case c.Cause == reconcile.CauseRepeatedEffect:
		return append(sends, c.Original)
	case a.aboutTwins() || !c.SameContent:
		return sends
	case outcomeOf(c.Original, a.thing) == went && c.Original.Fate == reconcile.FateSucceeded &&
		c.Obstructs(reconcile.RecommendPreserve, reconcile.ObstacleNothingStands):
		// The success is contradicted, or may be that of another request.
		return append(sends, reconcile.Send{Fate: reconcile.FateUnknown, First: c.First})
	}
	return append(sends, c.Original)
}

func (a *Account) addPerhaps(send reconcile.Send) {
	switch outcomeOf(send, a.thing) {
	case went, underway:
		a.similar++
	case unknown:
		a.count[unknown]++
	default:
	}
}

// addTurnedDown adds the request that is no send of its own, and what held its key.
func (a *Account) addTurnedDown() {
	c, first := a.c, a.c.Original
	if c.Obstructs(reconcile.RecommendReissue, reconcile.ObstacleOutcomeUnknown) && a.count[unknown] == 0 {
		a.count[unknown]++
	} else {
		a.count[failed]++
	}
	// Where the key was another request's, only equal names show that it was this customer's too.
	separate, named := c.Cause.Facts().AnotherRequest, first.Request.Subject != "" && c.Subject != ""
	if strangers(first.Request.Subject, c.Subject) || separate && !named {
		return
	}
	earlier := &tally{thing: thingOf(first.Object, first.Request.Operation, first.Direction), asked: first.Money}
	earlier.add(first)
	if earlier.count[went]+earlier.count[underway] > 0 && (!separate || earlier.thing.movesMoney()) {
		a.earlier, a.changed = earlier, !separate
	}
}

// surelyRepeated reports whether the request is known to have taken effect more than once, and not by design.
func (a *Account) surelyRepeated() bool { return a.c.Repeats() != nil && !a.mayBeMeant() }

// mayBeMeant is true of what could be instalments or shares, until someone decides that it is not.
func (a *Account) mayBeMeant() bool {
	decided := a.c.InForce() != nil && a.c.InForce().Action == cases.Compensate
	return a.made() > 1 && (a.c.Repeats() == nil || a.c.MayBeMeant && !decided)
}

// mayBeSeparate reports whether the results are better told as several things than as one that was repeated.
func (a *Account) mayBeSeparate() bool {
	return a.mayBeMeant() && (a.c.MayBeSeparate || a.c.Repeats() == nil)
}

// inDoubt reports whether more may have taken effect than is known.
func (a *Account) inDoubt() bool { return a.count[unknown]+a.similar > 0 }

func strangers(a, b string) bool {
	return a != "" && b != "" && material.FoldSubject(a) != material.FoldSubject(b)
}

func countIf(fits bool) int {
	if fits {
		return 1
	}
	return 0
}

func join(sentences []string) string {
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}
