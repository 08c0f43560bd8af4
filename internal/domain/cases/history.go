package cases

import (
	"regexp"
	"strings"

	"github.com/samekey/samekey/reconcile"
)

// judgementInWords is the kind, the cause and the recommendation, for a case's history.
func judgementInWords(c *reconcile.Case) string {
	words := strings.ReplaceAll(string(c.Kind), "_", " ")
	if title := c.Cause.Facts().Title; title != "" {
		words += " (" + strings.ToLower(title) + ")"
	}
	switch phrase := Action(c.Recommended).Facts().Phrase; {
	case c.Recommended == reconcile.RecommendVerify:
		return words + ". The advice was to look it up"
	case phrase == "":
		return words + ". The advice was to review it"
	case Action(c.Recommended) == Compensate && c.Owed.Positive():
		return words + ". The advice was to refund what is owed"
	default:
		return words + ". The advice was to " + phrase
	}
}

// judgementInCodes matches the end of a line in which an earlier release gave those three by their codes.
var judgementInCodes = regexp.MustCompile(`: ([a-z ]+), ([a-z ]*); recommended: ([a-z]+)\.$`)

// InWords is the event's text for an operator, whichever release stored it.
func (e Event) InWords() string {
	found := judgementInCodes.FindStringSubmatch(e.Text)
	if found == nil || e.Kind != EventOpened && e.Kind != EventJudged {
		return e.Text
	}
	code := strings.NewReplacer(" ", "_").Replace
	return strings.TrimSuffix(e.Text, found[0]) + ": " + judgementInWords(&reconcile.Case{
		Kind: reconcile.Kind(code(found[1])), Cause: reconcile.Cause(code(found[2])),
		Recommended: reconcile.Recommendation(found[3]),
	}) + "."
}
