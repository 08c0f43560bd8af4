package page

import (
	"testing"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

func TestEachChoiceSaysWhatTheCustomerWillHave(t *testing.T) {
	first := func(fate reconcile.Fate, subject string) reconcile.Send {
		return reconcile.Send{Fate: fate, ResultID: "m1", Request: reconcile.Request{Subject: subject}}
	}
	const none = "ada does not get it, and has no earlier one. ada gets this one, and has no earlier one."
	for name, c := range map[string]struct {
		original reconcile.Send
		same     bool
		want     string
	}{
		"another message": {
			first(reconcile.FateSucceeded, "ada"), false,
			"ada keeps the first one, and gets nothing new. ada gets this one, as well as the first.",
		},
		"the same message": {
			first(reconcile.FateSucceeded, "ada"), true,
			"ada has it already, and gets nothing more. ada gets this one, for the second time.",
		},
		"no answer": {
			first(reconcile.FateUnknown, "ada"), true,
			"ada gets nothing new. Whether they have it already is not known. " +
				"ada gets this one, perhaps for the second time.",
		},
		"another customer's": {first(reconcile.FateSucceeded, "bob"), false, none},
		"failed":             {first(reconcile.FateFailed, "ada"), false, none},
		"undone":             {first(reconcile.FateUndone, "ada"), true, none},
	} {
		v := Visit{Detail: &cases.Detail{}}
		v.Detail.Subject, v.Detail.Original, v.Detail.SameContent = "ada", c.original, c.same
		if got := v.Action(cases.Preserve).Meaning + " " + v.Action(cases.Reissue).Meaning; got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestOnlyWhatACustomerPaidIsRefunded(t *testing.T) {
	for direction, want := range map[reconcile.Direction]string{
		reconcile.DirectionIn: "Refund $29.00", reconcile.DirectionOut: "Take back $29.00",
		reconcile.DirectionNone: "Keep one, reverse the rest",
	} {
		var c cases.Case
		for _, id := range []string{"a", "b"} {
			c.Sends = append(c.Sends, reconcile.Send{
				Fate: reconcile.FateSucceeded, ResultID: id, Money: reconcile.Money{Amount: "29.00", Currency: "USD"},
			})
		}
		c.Direction, c.Plan = direction, c.PlanOf("a")
		if got := buttonOn(&c, cases.Compensate); got != want {
			t.Errorf("%s: got %q, want %q", direction, got, want)
		}
	}
}
