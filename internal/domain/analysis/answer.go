package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samekey/samekey/internal/domain/account"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// tells reports whether a case says anything about its customer. A cleared one does only where it was a duplicate that was undone.
func tells(c *cases.Case) bool {
	undone := slices.ContainsFunc(c.Repeats(), func(send reconcile.Send) bool { return send.Fate == reconcile.FateUndone })
	return c.State != cases.Cleared || undone || c.PutRight
}

// Answer says what happened to the customer: the account of their first case, or else of all their requests.
func (s *Search) Answer() string {
	telling := slices.DeleteFunc(slices.Clone(s.Cases), func(c cases.Case) bool {
		return !tells(&c) || c.Kind == cases.KindInquiry && c.State.Closed() && c.Repeats() == nil
	})
	var sentences []string
	switch {
	case len(telling) > 0:
		sentences = s.firstOf(telling)
	case len(s.Requests)+len(s.Cases) == 0:
		return ""
	case !s.Paged:
		sentences = []string{account.Tell(s.Sends())}
	}
	sentences = append(sentences, s.onRepeats(len(telling) > 0))
	return strings.Join(slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" }), " ")
}

func (s *Search) firstOf(telling []cases.Case) (sentences []string) {
	if len(s.Customers) > 1 {
		// The one who asks may be any of them.
		who := cmp.Or(telling[0].Subject, "an unnamed one")
		sentences = append(sentences, "Of several customers, this is about "+who+".")
	}
	sentences = append(sentences, account.Of(&telling[0]).Answer())
	switch more := len(telling) - 1; more {
	case 0:
		return sentences
	case 1:
		return append(sentences, "There is 1 more case.")
	default:
		return append(sentences, fmt.Sprintf("There are %d more cases.", more))
	}
}

// onRepeats speaks of the repeats that no case tells. That there are none is a claim: it is made only where all
// was read and nothing looks alike, and it says what the records could not have shown.
func (s *Search) onRepeats(besideCases bool) string {
	sends, caseOf := s.Sends(), map[reconcile.Digest]*cases.Case{}
	for _, request := range s.Requests {
		caseOf[request.Record] = request.Case
	}
	alike := account.Alike(sends, func(a, b reconcile.Send) bool {
		return besideCases && caseOf[a.Record] != nil && caseOf[a.Record] == caseOf[b.Record]
	})
	switch {
	case alike != "" && besideCases:
		return alike + " No one case has them all, so compare them for a repeat."
	case alike != "":
		return alike + " No case is open on that, so compare them for a repeat."
	case besideCases:
		return ""
	case len(s.Doubts) > 0:
		return "No case was found, but this may not be everything."
	case s.Paged || len(sends) == 0:
		return "No case stands on any of these requests."
	case account.Incomparable(sends) != "":
		return account.Incomparable(sends) + " Compare them for a repeat."
	}
	return "These records show no repeat. They would miss one that was not reported, such as one outside " +
		account.List(account.Receivers(sends)) + ", or that is under another name."
}
