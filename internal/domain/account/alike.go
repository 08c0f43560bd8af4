package account

import (
	"fmt"
	"slices"

	"github.com/samekey/samekey/reconcile"
)

// A likeness is a reason to think that sends may be one request. Those with equal, non-empty marks share it.
type likeness struct {
	mark func(reconcile.Send) string
	say  func(alike []reconcile.Send) string
}

// likenesses are tried from the top. They ask less than the engine's rules do, since they only withhold a claim.
var likenesses = []likeness{
	{
		func(s reconcile.Send) string { return markIf(mayBePayment(s), s.Request.EventID) },
		func(alike []reconcile.Send) string {
			order := clip(alike[0].Request.EventID, 60)
			if at := Receivers(alike); len(at) > 1 {
				return "There are payments for " + order + " at " + List(at) + "."
			}
			return "There is more than one payment for " + order + "."
		},
	},
	{
		func(s reconcile.Send) string {
			return markIf(thingOfSend(s).movesMoney(), string(thingOfSend(s)), s.Money.String())
		},
		func(alike []reconcile.Send) string {
			return fmt.Sprintf("More than one %s is for %s.", thingOfSend(alike[0]), alike[0].Money)
		},
	},
	{
		func(s reconcile.Send) string {
			r := s.Request
			return markIf(true, r.Operation+" "+r.EventVersion+" "+r.Subject, r.EventID)
		},
		func(alike []reconcile.Send) string {
			return fmt.Sprintf("More than one %s is for %s.", thingOfSend(alike[0]), clip(alike[0].Request.EventID, 60))
		},
	},
	{
		func(s reconcile.Send) string {
			return markIf(true, s.Request.Operation+" "+s.Request.Subject, string(s.Request.Material))
		},
		func(alike []reconcile.Send) string {
			return fmt.Sprintf("More than one %s has the same content.", thingOfSend(alike[0]))
		},
	},
}

func markIf(applies bool, parts ...string) string {
	if !applies || slices.Contains(parts, "") {
		return ""
	}
	return fmt.Sprintf("%q", parts)
}

// mayBePayment is true too of what a payment provider made for a sum that was not reported.
func mayBePayment(s reconcile.Send) bool {
	return thingOfSend(s) == payment || thingOfSend(s) == request && s.Object != "" && s.Direction == ""
}

// mayCount keeps the sends that took effect, or may have or may yet, outside test mode.
func mayCount(sends []reconcile.Send) []reconcile.Send {
	return slices.DeleteFunc(distinct(sends), func(s reconcile.Send) bool {
		return s.Test || outcomeOf(s, thingOfSend(s)) > unknown
	})
}

// Alike names the first sign that some of the sends are one request, or is empty. Two that are inOneCase
// are that case's to tell.
func Alike(sends []reconcile.Send, inOneCase func(a, b reconcile.Send) bool) string {
	sends = mayCount(sends)
	for _, rule := range likenesses {
		marked := map[string][]reconcile.Send{}
		for _, s := range sends {
			mark := rule.mark(s)
			if mark == "" {
				continue
			}
			twin := func(other reconcile.Send) bool { return !inOneCase(s, other) && !twoNamesForIt(s, other) }
			if slices.ContainsFunc(marked[mark], twin) {
				return rule.say(append(marked[mark], s))
			}
			marked[mark] = append(marked[mark], s)
		}
	}
	return ""
}

// Incomparable says why sends that do not look alike may be one request all the same, or is empty.
func Incomparable(sends []reconcile.Send) string {
	sends = mayCount(sends)
	payments := slices.DeleteFunc(slices.Clone(sends), func(s reconcile.Send) bool { return !mayBePayment(s) })
	if at := Receivers(payments); len(at) > 1 {
		return "There are payments at " + List(at) + ", which may name one order differently."
	}
	if len(sends) > 1 && slices.ContainsFunc(sends, func(s reconcile.Send) bool { return s.Request.EventID == "" }) {
		return "Not all name their order or event."
	}
	return ""
}

// Receivers lists those of some sends, each once.
func Receivers(sends []reconcile.Send) (names []string) {
	for _, s := range sends {
		names = append(names, clip(s.Receiver, 40))
	}
	slices.Sort(names)
	return slices.Compact(names)
}
