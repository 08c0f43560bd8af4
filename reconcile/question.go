package reconcile

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/samekey/samekey/reconcile/material"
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

	// Affected of the route's Of customers, orders or other Things had a repeat, usually GapSeconds after the
	// first. Subjects lists the first of their subjects in alphabetical order.
	Subjects   []string `json:"subjects,omitempty"`
	Affected   int      `json:"affected,omitzero"`
	Of         int      `json:"of,omitzero"`
	Thing      string   `json:"thing,omitzero"`
	GapSeconds float64  `json:"gap_seconds,omitzero"`
	// OncePer, Each, Fresh and Also are what an [Operation] would need to make cases of those repeats.
	OncePer string   `json:"once_per,omitzero"`
	Each    string   `json:"each,omitzero"`
	Fresh   []string `json:"fresh,omitempty"`
	Also    string   `json:"also,omitzero"`
	// OtherEvents counts the repeats whose two sends name different events, such as two orders.
	OtherEvents int `json:"other_events,omitzero"`
	// Loose is set where they differ in more than two tries of one request would.
	Loose bool `json:"loose,omitzero"`

	// Status and Code are those of an answer that no rule reads. Says is set where it is the answer's
	// message that speaks of a duplicate, to the words that do.
	Status int    `json:"status,omitzero"`
	Code   string `json:"code,omitzero"`
	Says   string `json:"says,omitzero"`
	// State is one that the profile does not list.
	State string `json:"state,omitzero"`
	// Count is how many such repeats, answers or results there were, or how many requests have the Path.
	Count int `json:"count,omitzero"`

	// Path looks like the Field that the records lack, "event_id" or "subject".
	Field string `json:"field,omitzero"`
	Path  string `json:"path,omitzero"`

	// Examples are some of that path's values, or else pairs of the records that raised the question.
	Examples []Example `json:"examples,omitempty"`

	// pairs become examples by [Quote].
	pairs [][2]RecordRef
	// weight orders the questions of one topic, the heaviest first.
	weight int
}

// A Topic is what a question is about.
type Topic string

// The topics.
const (
	TopicState    Topic = "state"
	TopicRepeats  Topic = "repeats"
	TopicOrder    Topic = "order"
	TopicRead     Topic = "read"
	TopicResult   Topic = "result"
	TopicResultID Topic = "result_id"
	TopicReplay   Topic = "replay"
	TopicAnswer   Topic = "answer"
	TopicIdentity Topic = "identity"
)

var topicsInOrder = []Topic{
	TopicState, TopicRepeats, TopicOrder, TopicRead, TopicResult, TopicResultID, TopicReplay, TopicAnswer, TopicIdentity,
}

// Questions lists what the team should be asked, by topic, and of each the weightiest first.
func (r *Report) Questions() []Question {
	var a asking
	a.add(r, nil)
	questions, records := a.questions(), map[Digest]Record{}
	for _, ref := range Quoted(questions) {
		records[ref.Digest] = Record{}
	}
	for i := 0; len(records) > 0 && i < len(r.given); i++ {
		record := withDigest(&r.given[i])
		if _, wanted := records[record.Digest]; wanted {
			records[record.Digest] = *record
		}
	}
	Quote(questions, records)
	return questions
}

// Questions lists those that all the reports so far raise between them. They have no pairs until [Quote] is called.
func (s *Scoring) Questions() []Question { return s.asking.questions() }

// asking gathers evidence for questions from reports that need not bear on each other.
type asking struct {
	states     stateCensus
	repeats    repeatCensus
	oddities   oddityCensus
	answers    answerCensus
	identities identityCensus
	blind      blindCensus
	// found is nil until it is asked for, and again once more is added.
	found *repeatFindings
}

func (a *asking) add(report *Report, placeOf func(Digest) int64) {
	refOf := func(r *Record) RecordRef {
		if placeOf == nil {
			return RecordRef{Digest: r.Digest}
		}
		return RecordRef{r.Digest, placeOf(r.Digest)}
	}
	a.found = nil
	for _, ns := range report.namespaces {
		routeOf := ns.router()
		a.blind.add(ns)
		for _, s := range ns.sends {
			body := sentBody{ns: ns, sent: s}
			a.states.add(ns, s, routeOf)
			a.repeats.add(ns, s, &body, routeOf, refOf(s.source))
			a.oddities.add(ns, s, routeOf, refOf)
			a.identities.add(ns, s, &body, routeOf)
		}
		for _, l := range ns.histories {
			a.answers.add(ns, l, routeOf)
		}
		for _, r := range ns.reads {
			a.oddities.addRead(ns, r, routeOf, refOf(r))
		}
	}
}

// A sentBody is parsed at most once, however many censuses read it.
type sentBody struct {
	ns     *namespace
	sent   *send
	value  material.Value
	parsed bool
}

func (b *sentBody) content() material.Value {
	if !b.parsed {
		b.value, b.parsed = b.ns.bodies.peek(b.sent.Material, b.sent.ContentType, &b.ns.profile), true
	}
	return b.value
}

func (a *asking) repeatFindings() *repeatFindings {
	if a.found == nil {
		a.found = a.repeats.findings()
	}
	return a.found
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
	all := append([]Question{}, slices.Concat(
		a.states.questions(), a.repeatFindings().questions, a.blind.questions(), a.oddities.questions(),
		a.answers.questions(), a.identities.questions(),
	)...)
	for i := range all {
		q := &all[i]
		operation := q.Operation
		if q.About == TopicState || q.About == TopicAnswer || q.About == TopicIdentity {
			operation = "" // They are answered for the whole receiver.
		}
		name := fmt.Appendf(nil, "%q %q %q %d %q %q %q", q.About, q.Receiver, operation, q.Status, q.Code+q.State, q.Says, q.Path)
		if q.Loose {
			name = fmt.Appendf(name, " %q", q.Also)
		}
		q.ID = Digest(sha256.Sum256(name)).String()[:16]
	}
	slices.SortFunc(all, func(a, b Question) int {
		byTopic := slices.Index(topicsInOrder, a.About) - slices.Index(topicsInOrder, b.About)
		return cmp.Or(byTopic, b.weight-a.weight, b.Affected-a.Affected, cmp.Compare(a.ID, b.ID))
	})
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
