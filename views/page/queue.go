package page

import (
	"maps"
	"net/url"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// anyState stands in an address for the filter without a state, since there no state means open.
const anyState = "all"

// A Place is the queue as someone has filtered it. It travels in the address from case to case.
type Place struct{ cases.Filter }

func ParsePlace(query url.Values) (Place, error) {
	own := url.Values{}
	maps.Copy(own, query)
	switch query.Get("state") {
	case "":
		own.Set("state", string(cases.Open))
	case anyState:
		own.Del("state")
	}
	filter, err := cases.ParseFilter(own)
	return Place{filter}, err
}

func (p Place) Parameters() url.Values {
	query := p.Query()
	switch cases.State(p.State) {
	case "":
		query.Set("state", anyState)
	case cases.Open:
		query.Del("state")
	}
	return query
}

// URL is the address of a page, as reached from this place.
func (p Place) URL(path string) string {
	return (&url.URL{Path: path, RawQuery: p.Parameters().Encode()}).String()
}

// Narrowed reports whether anything but the state is filtered on.
func (p Place) Narrowed() bool { return p.Filter != cases.Filter{State: p.State} }

func QueueURL(filter cases.Filter) string { return Place{filter}.URL("/queue") }

// Queue lists cases, worst harm first.
type Queue struct {
	Place Place
	// Here is the address of this very page of the list.
	Here  string
	Cases []cases.Case
	// Emails are those of their customers, by the case's id.
	Emails map[string]string
	// Counts has the number of matching cases in each unfinished state.
	Counts      map[cases.State]int
	Pager       Pager
	Colleagues  []cases.Person
	Deadlines   cases.Deadlines
	Connections Connections
	// NoRecords is set until the first record arrives.
	NoRecords bool
}

var Recommendations = []reconcile.Recommendation{
	reconcile.RecommendReissue, reconcile.RecommendCompensate, reconcile.RecommendRetry, reconcile.RecommendVerify,
	reconcile.RecommendReview, reconcile.RecommendCancel, reconcile.RecommendPreserve,
}

// Tabs link to the same filter in each state.
func (q Queue) Tabs() []Link {
	var tabs []Link
	add := func(text string, state cases.State) {
		filter := q.Place.Filter
		filter.State = string(state)
		if count := q.Counts[state]; count > 0 {
			text += " · " + Number(count)
		}
		tabs = append(tabs, Link{Text: text, URL: QueueURL(filter), Current: filter == q.Place.Filter})
	}
	for _, state := range cases.States {
		add(State(state).Text, state)
	}
	add("All", "")
	return tabs
}

// A Chip is a filter that came with a link and has no control of its own.
type Chip struct {
	Name, Value string
	// Without is the address of the queue without it.
	Without string
}

// Chips lists such filters as are in force.
func (q Queue) Chips() []Chip {
	var chips []Chip
	for _, name := range []string{"problem", "cause", "caller", "receiver", "operation", "key", "instruction", "cleared", "from", "to", "money", "currency"} {
		query := q.Place.Parameters()
		if value := query.Get(name); value != "" {
			query.Del(name)
			chips = append(chips, chipOf(name, value, "/queue?"+query.Encode()))
		}
	}
	return chips
}

func chipOf(name, value, without string) Chip {
	switch name {
	case "problem":
		return Chip{"problem", "this one only", without}
	case "cause":
		return Chip{name, Cause(reconcile.Cause(value)), without}
	case "caller":
		return Chip{"service", value, without}
	}
	return Chip{name, value, without}
}

// Lead is that of one of its cases, by the name that the desk knows the customer by.
func (q Queue) Lead(c *cases.Case) string { return lead(c, q.Emails[c.ID]) }

// Total counts the cases on all pages, or is zero where closed ones are among them.
func (q Queue) Total() int { return q.Counts[cases.State(q.Place.State)] }

// Decidable reports whether the list is one in which an operator has anything to select.
func (q Queue) Decidable() bool { return !cases.State(q.Place.State).Closed() }
