package page

import (
	"cmp"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/connection"
	"github.com/samekey/samekey/reconcile"
)

// Overview is the front page.
type Overview struct {
	analysis.Overview
	Money       []cases.Total
	Connections Connections
	StandIn     StandIn
}

// OffersStandIn is true in the demo, until its made-up account is connected.
func (o Overview) OffersStandIn() bool {
	connected := func(state connection.State) bool { return state.Name == o.StandIn.Name }
	return o.StandIn.URL != "" && !slices.ContainsFunc(o.Connections, connected)
}

// Verdict answers "is anything on fire?".
func (o Overview) Verdict() string {
	open := o.States[cases.Open]
	switch open {
	case 0:
		return "Nothing needs a decision."
	case 1:
		return "One case needs a decision."
	}
	return Number(open) + " cases need a decision."
}

// Backlogs leaves out inquiries while there are none.
func (o Overview) Backlogs() []analysis.Backlog {
	return slices.DeleteFunc(slices.Clone(o.Open), func(b analysis.Backlog) bool { return b.Kind == cases.KindInquiry && b.Cases == 0 })
}

// BandName says what times a band of times to resolve holds.
func (o Overview) BandName(i int) string {
	if i < len(analysis.ResolutionBands) {
		return "Under " + Span(analysis.ResolutionBands[i])
	}
	return "Longer"
}

// OpenOf links to the open cases of a kind.
func OpenOf(kind reconcile.Kind) string {
	return QueueURL(cases.Filter{State: string(cases.Open), Kind: string(kind)})
}

type Problems struct {
	Asked    analysis.Questions
	Status   analysis.Status
	Problems []analysis.Problem
	Pager    Pager
}

// Tabs switch between the problems that stand and those that are repaired.
func (p Problems) Tabs() []Link {
	repaired := p.Status == analysis.Repaired
	return []Link{{"To repair", "/problems", !repaired}, {"Repaired", "/problems?status=repaired", repaired}}
}

type Problem struct {
	analysis.Diagnosis
	// Emails are those of the latest cases' customers, by the case's id.
	Emails map[string]string
}

func ProblemStatus(status analysis.Status) Label {
	return map[analysis.Status]Label{
		analysis.Active:    {Text: "Active", Tone: Info},
		analysis.Repaired:  {Text: "Repaired", Tone: Good},
		analysis.Regressed: {Text: "Came back", Tone: Danger, Meaning: "It was marked repaired, and has been seen since"},
	}[status]
}

func Between(caller, receiver string) string {
	return Clip(cmp.Or(caller, "unnamed service"), 40) + " → " + Clip(receiver, 40)
}

type Scorecard struct {
	Unseen    []string
	Scores    []reconcile.Score
	CountedAt time.Time
	Counting  bool
}

func Grade(grade reconcile.Grade) Label {
	return map[reconcile.Grade]Label{
		reconcile.GradePass: {Text: "Pass", Tone: Good}, reconcile.GradeWarn: {Text: "Warning", Tone: Warning},
		reconcile.GradeFail: {Text: "Fail", Tone: Danger}, reconcile.GradeUnmeasured: {Text: "Unmeasured", Tone: Neutral},
	}[grade]
}

// Behind links to the cases behind a measure, in any state.
func Behind(score reconcile.Score, m reconcile.Measure) (links []Link) {
	if m.Grade == reconcile.GradeUnmeasured || m.Grade == reconcile.GradePass && m.Name != score.ChangedPayloads.Name {
		return nil
	}
	link := func(text string, filter cases.Filter) {
		filter.Caller, filter.Receiver = cmp.Or(score.Caller, cases.Unnamed), score.Receiver
		// A duplicate that was undone still counts, though that may have cleared its case.
		if filter.Kind != string(reconcile.KindDuplicate) {
			filter.Cleared = cases.No
		}
		links = append(links, Link{Text: text, URL: QueueURL(filter)})
	}
	if m.Name == score.DuplicateEffects.Name && score.DuplicateEffects.Likely > 0 {
		links = append(links, Link{Text: "Questions", URL: "/questions"})
	}
	for _, kind := range m.Kinds {
		link(Kind(kind).Text, cases.Filter{Kind: string(kind)})
	}
	for _, cause := range m.Causes {
		link(Cause(cause), cases.Filter{Cause: string(cause)})
	}
	return links
}
