package page

import (
	"slices"
	"strings"

	"github.com/samekey/samekey/reconcile"
)

// A holding is what the records show that a case's customer has so far.
type holding int

const (
	hasNothing holding = iota
	hasTheFirst
	mayHaveOne
	hasThisOne
)

func (v Visit) holding() holding {
	received, around := v.Received(), v.Detail.Around
	inDoubt := func(send reconcile.Send) bool {
		return send.Fate == reconcile.FateUnknown || send.Idle || send.Unrecognised
	}
	stands := func(send reconcile.Send) bool { return send.Fate == reconcile.FateSucceeded }
	surelyStands := func(send reconcile.Send) bool { return stands(send) && !inDoubt(send) }
	switch {
	case len(v.Detail.Live()) > 0 || slices.ContainsFunc(around.Resent, surelyStands):
		return hasThisOne
	case slices.ContainsFunc(received, inDoubt), around.Uncounted,
		slices.ContainsFunc(slices.Concat(v.Detail.Perhaps, around.PerhapsResent), stands):
		return mayHaveOne
	case slices.ContainsFunc(received, stands):
		return hasTheFirst
	}
	return hasNothing
}

func (v Visit) ifPreserved() string {
	customer := v.Names().Fill("$Customer")
	switch v.holding() {
	case hasThisOne:
		return customer + " has it already, and gets nothing more."
	case mayHaveOne:
		return customer + " gets nothing new. Whether they have it already is not known."
	case hasTheFirst:
		first := "the first one" + v.particulars(func(c Change) Value { return c.Stored })
		if money := v.Detail.Original.Money; money.Positive() {
			first = "the first payment, of " + money.String()
		}
		return customer + " keeps " + first + ", and gets nothing new."
	}
	return customer + " does not get it, and has no earlier one."
}

func (v Visit) ifReissued() string {
	gets := " gets this one" + v.particulars(func(c Change) Value { return c.Incoming })
	switch money := v.Detail.Money; {
	case money.Positive() && v.Detail.Direction == reconcile.DirectionIn:
		gets = " is charged " + money.String()
	case money.Positive() && v.Detail.PaysOut():
		gets = " is paid " + money.String()
	}
	return v.Names().Fill("$Customer") + gets + map[holding]string{
		hasNothing:  ", and has no earlier one.",
		hasTheFirst: ", as well as the first.",
		mayHaveOne:  ", perhaps for the second time.",
		hasThisOne:  ", for the second time.",
	}[v.holding()]
}

func (v Visit) ifReturned() string {
	c := &v.Detail.Case
	customer, sum := v.Names().Fill("$Customer"), whatGoesBack(c)
	switch {
	case c.PaysOut():
		return customer + " has to give " + sum + " back, once " + v.CallerName() + " asks for it."
	case v.Detail.Asking.Refunds:
		return customer + " gets " + sum + " back. Samekey makes the refund at " + v.ReceiverName() + " itself."
	}
	return customer + " gets " + sum + " back, once " + v.CallerName() + " has made the refund."
}

// particulars tells one of two requests by its first few short values that matter: (template “shipped”).
func (v Visit) particulars(side func(Change) Value) string {
	const most = 2
	var told []string
	for _, difference := range v.Detail.Differences {
		change := v.changeOf(difference)
		value := side(change)
		ids := []string{v.Detail.EventID, v.Detail.Original.Request.EventID, v.Detail.Incoming.Key}
		short := !value.Absent && !value.Marked && len(value.Text) <= longValue
		if change.Class == reconcile.ClassMaterial && short && !slices.Contains(ids, value.Text) {
			name := change.Name[strings.LastIndexByte(change.Name, '.')+1:]
			told = append(told, inWords(name)+" “"+value.Text+"”")
		}
		if len(told) == most {
			break
		}
	}
	if told == nil {
		return ""
	}
	return " (" + strings.Join(told, ", ") + ")"
}
