package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

type Figure struct {
	Name, Money string
	Tone        Tone
}

// Figures add up the money of a request that took effect more than once. There are none where it has no money.
func (v Visit) Figures() []Figure {
	outstanding, name := v.Detail.Owed, "still owed"
	if v.Detail.PaysOut() {
		outstanding, name = v.Detail.Overpaid, "still overpaid"
	}
	if outstanding == (reconcile.Money{}) || v.Detail.State == cases.Cleared && !v.Detail.PutRight {
		return nil
	}
	taken, held := outstanding.Minus(outstanding), outstanding.Minus(outstanding)
	for _, send := range v.Detail.Standing.Repeats() {
		taken, held = taken.Plus(send.Took()), held.Plus(send.Holds())
	}
	last := Figure{Name: name, Money: outstanding.String(), Tone: Danger}
	switch {
	case v.Detail.ClosedBy() == cases.Dismiss || v.Detail.ClosedBy() == cases.Handled && outstanding.Positive():
		last.Name, last.Tone = "more than one payment, by the records", Neutral
	case v.Detail.Test:
		last.Name, last.Tone = "too much, in test mode", Neutral
	case !outstanding.Positive():
		last.Tone = Good
	case v.Detail.Repeats() == nil || cases.CountedBalance(&v.Detail.Case) == (reconcile.Balance{}) && v.Detail.MayBeSeparate:
		last.Name, last.Tone = "too much, if it was meant only once", Warning
	}
	return []Figure{
		{Name: "paid" + cmp.Or(v.account().At(), " in all"), Money: taken.String()},
		{Name: "gone back", Money: taken.Minus(held).String()},
		last,
	}
}

// MoneyNews says what has become of a send's money, where that is more than that it was taken.
func MoneyNews(send reconcile.Send) []Label {
	var news []Label
	add := func(applies bool, tone Tone, text string) {
		if applies {
			news = append(news, Label{Text: Clip(text, 120), Tone: tone})
		}
	}
	add(send.Test, Neutral, "Test mode: no real money")
	add(send.Underway && send.Money.Positive(), Warning, "Not taken yet")
	add(send.Returned.Positive(), Neutral, send.Returned.String()+" of it given back, "+send.Holds().String()+" left")
	add(send.Pending.Positive(), Warning, "A refund of "+send.Pending.String()+" is pending")
	add(send.Disputed, Danger, "A dispute is open")
	add(send.RefundInDoubt, Warning, "A refund was asked for, and its outcome or amount is not known")
	for _, refund := range send.FailedRefunds[:min(len(send.FailedRefunds), mostResults)] {
		add(refund.Money.Positive(), Danger, "A refund of "+refund.Money.String()+" failed")
		add(!refund.Money.Positive(), Danger, "A refund failed")
	}
	return news
}

// A Keepable result is one that a compensation can leave standing, with what follows if it does.
type Keepable struct {
	reconcile.Result
	News []Label
	// Then is empty where there is no money to speak of.
	Then string
}

// Keepables lists the live results, but for those that cannot be relied on to stay.
func (c Confirmation) Keepables() []Keepable {
	var keepables []Keepable
	live, sends := c.Detail.Live(), c.Detail.OwnSends()
	for _, result := range live {
		keepable := Keepable{Result: result}
		// Each plan takes a pass over all the results.
		if len(live) <= mostResults || result.ID == c.Detail.Keep {
			plan := c.Detail.PlanOf(result.ID)
			if len(plan.Targets()) == 0 {
				continue
			}
			keepable.Then = c.ifKept(plan)
			if i := slices.IndexFunc(sends, func(send reconcile.Send) bool { return send.Name() == result.ID }); i >= 0 {
				keepable.News = MoneyNews(sends[i])
			}
		}
		keepables = append(keepables, keepable)
	}
	return keepables
}

func (c Confirmation) ifKept(plan reconcile.Plan) string {
	sum := c.Detail.Returns(plan)
	if sum == (reconcile.Money{}) {
		return ""
	} else if !sum.Positive() {
		return "If this one stays, what is under way is cancelled. No money has to go back."
	}
	var parts []string
	switch len(plan.Reverse) {
	case 0:
	case 1:
		parts = append(parts, "all that is left of "+Clip(plan.Reverse[0], 40))
	default:
		parts = append(parts, "all that is left of "+Count(len(plan.Reverse), "other"))
	}
	for _, refund := range plan.Refund {
		parts = append(parts, refund.Money().String()+" of "+Clip(refund.ResultID, 40))
	}
	return "If this one stays, " + sum.String() + " goes back: " + strings.Join(parts, ", and ") + "."
}

// InAll writes sums in several currencies as one phrase.
func InAll(sums cases.Sums) string {
	texts := make([]string, len(sums))
	for i, sum := range sums {
		texts[i] = sum.String()
	}
	if last := len(texts) - 1; last > 0 {
		return strings.Join(texts[:last], ", ") + " and " + texts[last]
	}
	return strings.Join(texts, "")
}

// WithAny lists the totals that have any of some parts.
func WithAny(totals []cases.Total, parts []string) []cases.Total {
	return slices.DeleteFunc(slices.Clone(totals), func(total cases.Total) bool { return !total.Has(parts) })
}

// WhyCleared says why a cleared case needs no decision. It is good news only where nothing is left to watch.
func WhyCleared(c *cases.Case) Label {
	label := Label{Text: "Nothing to do", Tone: Good}
	switch {
	case c.Voided:
		label.Tone = Neutral
		label.Meaning = "Records that this case rested on were voided. The account above is how it looked with them."
	case !c.PutRight:
		label.Meaning = "Records that came later showed that nothing was wrong. " +
			"The account above is how it looked before them."
	case slices.ContainsFunc(c.Sends, func(send reconcile.Send) bool { return send.Disputed }):
		label.Tone = Warning
		label.Meaning = "A dispute has taken the extra payment back. " +
			"Refund nothing: if you win it, this case returns to the queue."
	case slices.ContainsFunc(c.Sends, func(send reconcile.Send) bool { return send.Pending.Positive() }):
		label.Tone = Info
		label.Meaning = "The extra payment is being refunded. If the refund fails, this case returns to the queue."
	case len(c.Live()) == 0:
		label.Tone = Warning
		label.Meaning = "It did happen more than once, but none of the results stands now."
	default:
		label.Meaning = "It did happen more than once, and has been put right. It still counts in its problem's history."
	}
	return label
}
