package drill

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/samekey/samekey/internal/tools/terminal"
	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/views/page"
)

// harms says what each kind of case did to its operation.
var harms = map[reconcile.Kind]string{
	reconcile.KindDuplicate:         "doubled",
	reconcile.KindPossibleDuplicate: "perhaps doubled",
	reconcile.KindSwallowed:         "swallowed",
	reconcile.KindConflict:          "refused",
	reconcile.KindUnconfirmed:       "abandoned",
}

// A problem is the cases of one route, kind and cause.
type problem []reconcile.Case

func (r Report) problems() (problems []problem) {
	for _, c := range r.Cases {
		i := slices.IndexFunc(problems, func(p problem) bool {
			return p[0].Route == c.Route && p[0].Kind == c.Kind && p[0].Cause == c.Cause
		})
		if i < 0 {
			i, problems = len(problems), append(problems, nil)
		}
		problems[i] = append(problems[i], c)
	}
	return problems
}

func (p problem) title() string {
	return fmt.Sprintf("%s: %s %s (%s)", p[0].Route, page.Count(len(p), "operation"), harms[p[0].Kind], p[0].Cause)
}

func (p problem) writeTo(text *terminal.Text) {
	text.Linef("%s", p.title())
	text.Paragraph("  Cause   ", p[0].Headline)
	if keys := p[0].Keys; len(keys) > 0 {
		text.Paragraph("  Keys    ", terminal.List(keys, len(keys)))
	}
	var paths []string
	for _, difference := range p[0].Differences {
		paths = append(paths, difference.Path)
	}
	if changed := terminal.List(paths, len(paths)); changed != "" {
		text.Paragraph("  Changed ", changed)
	}
	text.Paragraph("  Repair  ", p[0].Repair)
}

// Text is the report for a terminal.
func (r Report) Text() string {
	var text terminal.Text
	text.Blank()
	text.Linef("The drill saw %s in %s to %s, and withheld %s (seed %d).", page.Count(r.Operations, "operation"),
		page.Count(r.Writes, "write"), r.Receiver, page.Count(r.Withheld, "answer"), r.Seed)
	for _, p := range r.problems() {
		text.Blank()
		p.writeTo(&text)
	}
	for _, doubt := range r.Doubts {
		text.Blank()
		text.Linef("%s: %s", doubt.Route, r.titleOf(doubt))
		text.Paragraph("  Seen    ", doubt.what)
		text.Paragraph("  Why     ", doubt.why)
	}
	for _, gap := range r.Gaps {
		text.Blank()
		text.Linef("%s: %s was not tried", gap.Route, gap.What)
		text.Paragraph("  Why     ", gap.Why)
	}
	if len(r.Measures) > 0 {
		text.Blank()
		text.Measures(r.Measures)
	}
	text.Blank()
	switch {
	case len(r.Cases) > 0:
		text.Linef("The caller failed. To meet the same faults again, add --seed %d.", r.Seed)
	case r.Untested != nil:
	case len(r.Gaps) > 0:
		text.Paragraph("", "The caller passed only what was tried. Not tried: "+untried(r.Gaps)+".")
	default:
		text.Linef("The caller passed: no operation was doubled, swallowed or abandoned.")
	}
	return text.String()
}

// titleOf does not call writes unjudged that a problem above has counted.
func (r Report) titleOf(doubt Doubt) string {
	writes := page.Count(doubt.Writes, "write")
	failed := slices.ContainsFunc(r.Cases, func(c reconcile.Case) bool { return c.Route == doubt.Route })
	if failed && doubt.ambiguity == equalAfterSilence {
		return "for " + writes + ", the cause above is the likelier of two"
	}
	return writes + " could not be judged"
}

// judged says whether a route without a case has passed.
func (r Report) judged(route string) bool {
	inDoubt := slices.ContainsFunc(r.Doubts, func(d Doubt) bool { return d.Route == route })
	return r.Untested == nil && !inDoubt && !slices.Contains(r.Gaps, wholeGap(route))
}

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
	Output   string      `xml:"system-out"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit is the report for a CI server, with a test for each route and a skipped one for each gap.
func (r Report) JUnit() ([]byte, error) {
	suite := junitSuite{Name: "samekey drill", Output: r.Text()}
	problems, routes := r.problems(), slices.Clone(r.Routes)
	for _, p := range problems {
		routes = append(routes, p[0].Route) // the engine may see an id where the profile alone does not
	}
	slices.Sort(routes)
	for _, route := range slices.Compact(routes) {
		var titles []string
		var text terminal.Text
		for _, p := range problems {
			if p[0].Route == route {
				titles = append(titles, p.title())
				p.writeTo(&text)
			}
		}
		test := junitCase{Class: r.Receiver, Name: route}
		if len(titles) > 0 {
			test.Failure = &junitProblem{strings.Join(titles, "; "), text.String()}
			suite.Failures++
		} else if !r.judged(route) {
			continue
		}
		suite.Cases = append(suite.Cases, test)
	}
	for _, gap := range r.Gaps {
		test := junitCase{Class: r.Receiver, Name: gap.Route + ": " + gap.What, Skipped: &junitProblem{Message: gap.Why}}
		suite.Cases, suite.Skipped = append(suite.Cases, test), suite.Skipped+1
	}
	if r.Untested != nil {
		problem := &junitProblem{Message: r.Untested.Error()}
		suite.Cases, suite.Errors = append(suite.Cases, junitCase{Class: r.Receiver, Name: "drill", Error: problem}), 1
	}
	suite.Tests = len(suite.Cases)
	body, err := xml.MarshalIndent(suite, "", "  ")
	return slices.Concat([]byte(xml.Header), body, []byte("\n")), err
}
