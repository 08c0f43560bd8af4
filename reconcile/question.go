package reconcile

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// A Question is something about a route that the records cannot settle and its team can, once, in
// the configuration. It opens no case.
type Question struct {
	// ID is the same for as long as the question is asked.
	ID       string `json:"id"`
	About    Topic  `json:"about"`
	Receiver string `json:"receiver"`
	// Operation is a route. It is empty where the records name none, or the question is about several.
	Operation string `json:"operation"`
	// Text asks the question, and names no customer.
	Text string `json:"text"`

	// Affected of the route's Of subjects had a repeat, usually GapSeconds after the first. Subjects
	// lists the first of them in alphabetical order.
	Subjects   []string `json:"subjects,omitempty"`
	Affected   int      `json:"affected,omitzero"`
	Of         int      `json:"of,omitzero"`
	GapSeconds float64  `json:"gap_seconds,omitzero"`
	// Same is set where the repeats differ in their ids alone, and came within seconds. It lists the
	// paths that they share, and is what an [Operation] would need to know them by.
	Same []string `json:"same,omitempty"`

	// Status and Code are those of an answer that no rule reads. Says is set where it is the answer's
	// message that speaks of a duplicate, to the words that do.
	Status int    `json:"status,omitzero"`
	Code   string `json:"code,omitzero"`
	Says   string `json:"says,omitzero"`
	// State is one that the profile does not list.
	State string `json:"state,omitzero"`
	// Count is how many such answers or results there were, or how many requests have the Path.
	Count int `json:"count,omitzero"`

	// Path looks like the Field that the records lack, "event_id" or "subject". Examples are some of its values.
	Field    string   `json:"field,omitzero"`
	Path     string   `json:"path,omitzero"`
	Examples []string `json:"examples,omitempty"`

	// weight orders the questions of one topic, the heaviest first.
	weight int
}

// A Topic is what a question is about.
type Topic string

// The topics, in the order in which they are asked.
const (
	TopicState    Topic = "state"
	TopicRepeats  Topic = "repeats"
	TopicAnswer   Topic = "answer"
	TopicIdentity Topic = "identity"
)

// Questions lists what the team should be asked, by topic, and of each the weightiest first.
func (r *Report) Questions() []Question {
	var a asking
	a.add(r)
	return a.questions()
}

// Questions lists those that all the reports so far raise between them.
func (s *Scoring) Questions() []Question { return s.asking.questions() }

// asking gathers evidence for questions from reports that need not bear on each other.
type asking struct {
	states     stateCensus
	repeats    repeatCensus
	answers    answerCensus
	identities identityCensus
}

func (a *asking) add(report *Report) {
	for _, ns := range report.namespaces {
		routeOf := ns.router()
		for _, s := range ns.sends {
			a.states.add(ns, s, routeOf)
			a.repeats.add(ns, s, routeOf)
			a.identities.add(ns, s, routeOf)
		}
		for _, l := range ns.histories {
			for _, r := range l.records {
				a.answers.add(ns, r, routeOf)
			}
		}
	}
}

type route struct{ receiver, name string }

// router returns a function that gives an operation's route, and remembers the common ones.
func (ns *namespace) router() func(operation string) route {
	routes := map[string]string{}
	return func(operation string) route {
		name, known := routes[operation]
		if !known {
			// Only operations without ids come again, and there are few of those.
			if name = ns.profile.Route(operation); name == operation {
				routes[operation] = name
			}
		}
		return route{ns.receiver, name}
	}
}

func (r route) String() string {
	if r.name == "" {
		return shorten(r.receiver)
	}
	return quote(r.name) + " at " + shorten(r.receiver)
}

func (a *asking) questions() []Question {
	all := []Question{}
	for _, ofTopic := range [][]Question{a.states.questions(), a.repeats.questions(), a.answers.questions(), a.identities.questions()} {
		for i := range ofTopic {
			q := &ofTopic[i]
			operation := q.Operation
			if q.About != TopicRepeats {
				operation = "" // They are answered for the whole receiver.
			}
			sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %d %q %q %q", q.About, q.Receiver, operation, q.Status, q.Code+q.State, q.Says, q.Path))
			q.ID = Digest(sum).String()[:16]
		}
		slices.SortFunc(ofTopic, func(a, b Question) int {
			return cmp.Or(b.weight-a.weight, b.Affected-a.Affected, cmp.Compare(a.ID, b.ID))
		})
		all = append(all, ofTopic...)
	}
	return all
}

// oneRoute remembers the route of some records, for as long as they all have the same.
type oneRoute struct {
	name    string
	seen    bool
	several bool
}

func (o *oneRoute) note(r route) {
	if o.several = o.several || o.seen && o.name != r.name; o.several {
		o.name = ""
	} else {
		o.name, o.seen = r.name, true
	}
}

// addFirst keeps the first few of some texts in alphabetical order, whatever order they come in.
func addFirst(first []string, text string, most int) []string {
	i, known := slices.BinarySearch(first, text)
	if known || i >= most {
		return first
	}
	first = slices.Insert(first, i, strings.Clone(text))
	return first[:min(len(first), most)]
}
