package account

import (
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// A Reply is a few words to send to a customer, around one date that a page puts in its reader's time zone.
type Reply struct {
	Before string
	Day    time.Time
	After  string
}

// Given is false where the records give nothing to say.
func (r Reply) Given() bool { return r.Before != "" }

// DayInUTC is the date for a reader whose zone is not known.
func (r Reply) DayInUTC() string { return r.Day.UTC().Format("January 2 (UTC)") }

func (r Reply) String() string {
	if !r.Given() {
		return ""
	}
	return r.Before + r.DayInUTC() + r.After
}

// dayMark holds the date's place. No text of a record comes before it.
const dayMark = "\x00"

// Reply names no key or service, and promises only what has been decided and passed on.
func (a *Account) Reply() Reply {
	c := a.c
	if c.Voided || c.Test || c.ClosedBy() == cases.Dismiss {
		return Reply{}
	}
	v := voice{the: "Your", blame: " by mistake"}
	v.which, v.whichOfSeveral = " on "+dayMark, ", the first on "+dayMark+","
	if a.thing == message {
		v.the, v.which = "Our", " to you"+v.which
	}
	day, sentences := a.since, slices.Concat(a.story(v), a.storyElsewhere(v), []string{a.apology(), a.promise()})
	if c.ClosedBy() == cases.Handled && a.made() < 2 {
		// It was put right outside the records, so what they show may no longer be so.
		sentences = []string{"There was a problem with " + strings.ToLower(v.the) + " " + a.named() + v.which +
			", and we have put it right. We are sorry."}
	} else if a.toldAsEarlier() {
		day = a.earlier.since
	}
	before, after, _ := strings.Cut(join(sentences), dayMark)
	return Reply{before, day, after}
}

func (a *Account) apology() string {
	if a.surelyRepeated() || a.stepOutcome() != "" {
		return "We are sorry."
	}
	return ""
}

// promise says what happens next.
func (a *Account) promise() string {
	c := a.c
	// passedOn is set once the decision is with whoever carries it out.
	passedOn := c.State == cases.AwaitingCaller && !c.Untold()
	switch {
	case c.ClosedBy() == cases.Handled:
		return "We have put it right."
	case passedOn && c.InForce().Action.Sends():
		return "We are trying it again. Please do not repeat it yourself."
	case passedOn && c.InForce().Action == cases.Compensate:
		return a.beingReturned(c.InForce())
	case a.onlyOnce() && a.undone == 0:
		return "There is no need to try again."
	case c.State == cases.Resolved && a.made() == 0 && !a.inDoubt():
		return "We will not be trying it again."
	case c.State.Closed():
		return ""
	case a.mayBeMeant() && a.thing == payment:
		return "Could you tell us whether you meant that?"
	case a.made() == 0 && a.inDoubt():
		return "We are checking. Please do not try again until you hear from us."
	}
	return "We are looking into it, and will let you know."
}

func (a *Account) beingReturned(d *cases.Decision) string {
	// What was asked for is less than is owed where another refund has failed since.
	left := a.owed().Minus(a.owed().Minus(a.c.Returns(d.Plan)))
	switch {
	case left.Positive() && d.BySamekey():
		return "We are refunding " + left.String() + " to you."
	case left.Positive():
		return "We have asked for " + left.String() + " to be refunded to you."
	case reconcile.StandsTwice(&a.c.Standing):
		return "We have asked for all but one to be undone."
	}
	return ""
}
