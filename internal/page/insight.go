package page

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/cases"
	"github.com/samekey/samekey/internal/insight"
	"github.com/samekey/samekey/reconcile"
)

// Overview is the front page.
type Overview struct{ insight.Overview }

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
func (o Overview) Backlogs() []insight.Backlog {
	return slices.DeleteFunc(slices.Clone(o.Open), func(b insight.Backlog) bool { return b.Kind == cases.KindInquiry && b.Cases == 0 })
}

// BandName says what times a band of times to resolve holds.
func (o Overview) BandName(i int) string {
	if i < len(insight.ResolutionBands) {
		return "Under " + Span(insight.ResolutionBands[i])
	}
	return "Longer"
}

// OpenOf links to the open cases of a kind.
func OpenOf(kind reconcile.Kind) string {
	return QueueURL(cases.Filter{State: string(cases.Open), Kind: string(kind)})
}

// Problems is a page of the list of problems.
type Problems struct {
	Status   insight.Status
	Problems []insight.Problem
	Pager    Pager
}

// Tabs switch between the problems that stand and those that are repaired.
func (p Problems) Tabs() []Link {
	repaired := p.Status == insight.Repaired
	return []Link{{"To repair", "/problems", !repaired}, {"Repaired", "/problems?status=repaired", repaired}}
}

// Problem is one problem's page.
type Problem struct{ insight.Diagnosis }

// ProblemStatus labels whether a problem is thought to be fixed.
func ProblemStatus(status insight.Status) Label {
	return map[insight.Status]Label{
		insight.Active:    {Text: "Active", Tone: Info},
		insight.Repaired:  {Text: "Repaired", Tone: Good},
		insight.Regressed: {Text: "Came back", Tone: Danger, Meaning: "It was marked repaired, and has been seen since"},
	}[status]
}

// Between says from which service to which.
func Between(caller, receiver string) string {
	return Clip(cmp.Or(caller, "unnamed caller"), 40) + " → " + Clip(receiver, 40)
}

// Scorecard grades each integration.
type Scorecard struct {
	Scores    []reconcile.Score
	CountedAt time.Time
	Counting  bool
}

// Grade labels a measure's verdict.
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
	for _, kind := range m.Kinds {
		links = append(links, Link{Text: Kind(kind).Text, URL: QueueURL(cases.Filter{Caller: score.Caller, Receiver: score.Receiver, Kind: string(kind)})})
	}
	for _, cause := range m.Causes {
		links = append(links, Link{Text: Cause(cause), URL: QueueURL(cases.Filter{Caller: score.Caller, Receiver: score.Receiver, Cause: string(cause)})})
	}
	return links
}

// Search is what the ledgers hold on some text.
type Search struct {
	cases.Lookup

	Text string
}

// Answer counts the sends by what became of them.
func (s Search) Answer() string {
	counts := map[reconcile.Fate]int{}
	for _, send := range s.Sends {
		counts[send.Fate]++
	}
	fates := []string{Number(counts[reconcile.FateSucceeded]) + " went through"}
	for _, other := range []struct {
		fate  reconcile.Fate
		words string
	}{{reconcile.FateUndone, "undone"}, {reconcile.FateFailed, "did not"}, {reconcile.FateUnknown, "unknown"}} {
		if counts[other.fate] > 0 {
			fates = append(fates, Number(counts[other.fate])+" "+other.words)
		}
	}
	answer := fmt.Sprintf("%s: %s.", Count(len(s.Sends), "request"), strings.Join(fates, ", "))
	if unfinished := len(slices.DeleteFunc(slices.Clone(s.Cases), func(c cases.Case) bool { return c.State.Closed() })); unfinished > 0 {
		answer += " See " + Count(unfinished, "unfinished case") + " for what was refused, lost or repeated."
	}
	return answer
}

// CaseOn is the id of a case that a send is in, or is empty.
func (s Search) CaseOn(send reconcile.Send) string {
	for _, c := range s.Cases {
		if c.State != cases.Cleared && slices.ContainsFunc(c.Evidence, func(ref cases.RecordRef) bool { return ref.Digest == send.Record }) {
			return c.ID
		}
	}
	return ""
}

// SearchURL links to a search.
func SearchURL(text string) string { return "/search?q=" + url.QueryEscape(text) }
