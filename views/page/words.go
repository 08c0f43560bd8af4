package page

import (
	"cmp"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// A Tone is the colour of a badge or notice. It never carries meaning that the words do not.
type Tone string

// The tones, each a class of the style sheet.
const (
	Neutral Tone = "neutral"
	Info    Tone = "info"
	Good    Tone = "good"
	Warning Tone = "warning"
	Danger  Tone = "danger"
	Violet  Tone = "violet"
)

// A Label is how the pages name something, and what that means in the words of support staff.
type Label struct {
	Text    string
	Tone    Tone
	Meaning string
}

var kinds = map[reconcile.Kind]Label{
	reconcile.KindDuplicate:         {"Duplicate", Danger, "It happened more than once"},
	reconcile.KindSwallowed:         {"Swallowed", Violet, "It looked sent, but never happened"},
	reconcile.KindConflict:          {"Conflict", Warning, "It was refused"},
	reconcile.KindPossibleDuplicate: {"Possible duplicate", Info, "It may have happened more than once"},
	reconcile.KindUnconfirmed:       {"Unconfirmed", Neutral, "The sender does not know if it happened"},
	cases.KindInquiry:               {"Inquiry", Neutral, "An operator asked for a look"},
}

func Kind(kind reconcile.Kind) Label {
	return cmp.Or(kinds[kind], Label{Text: Words(kind), Tone: Neutral})
}

var states = map[cases.State]Label{
	cases.Open:             {"Open", Info, "Someone has to decide"},
	cases.AwaitingApproval: {"Awaiting approval", Warning, "A second person has to agree"},
	cases.AwaitingCaller:   {"In progress", Violet, "Decided, and not yet seen carried out"},
	cases.Resolved:         {"Resolved", Good, "Decided and done"},
	cases.Cleared:          {"Cleared", Neutral, "Later records showed that nothing was wrong, or that it was put right"},
}

func State(state cases.State) Label { return states[state] }

var fates = map[reconcile.Fate]Label{
	reconcile.FateSucceeded: {Text: "Went through", Tone: Good},
	reconcile.FateUndone:    {Text: "Undone", Tone: Neutral},
	reconcile.FateFailed:    {Text: "Did not go through", Tone: Danger},
	reconcile.FateUnknown:   {Text: "Outcome unknown", Tone: Warning},
}

func Fate(fate reconcile.Fate) Label { return cmp.Or(fates[fate], fates[reconcile.FateUnknown]) }

func Cause(cause reconcile.Cause) string { return cmp.Or(cause.Facts().Title, Words(cause)) }

func Action(action cases.Action) Label {
	return Label{Text: cmp.Or(action.Facts().Button, Words(action)), Meaning: cases.Names{}.Fill(action.Facts().Meaning)}
}

func Recommendation(recommended reconcile.Recommendation) string {
	switch recommended {
	case reconcile.RecommendVerify:
		return "Check with the receiver"
	case reconcile.RecommendReview:
		return "Review and choose"
	default:
		return Action(cases.Action(recommended)).Text
	}
}

func Route(c *cases.Case) string {
	return Between(c.Caller, c.Receiver)
}
