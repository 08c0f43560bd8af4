package reconcile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// A blindCensus counts, for each receiver, what no rule could look at.
type blindCensus map[string]*blindSpots

type blindSpots struct {
	// states counts the records that are of no request, and anonymous the receiver's that have no key or id.
	reads, states, anonymous int
	// Of all sends, blank ones are live and have no event or content.
	sends, blank int
	// Of the payments that the receiver told of, so many name no order. noOrder is set if the team says that none does.
	payments, orderless int
	noOrder             bool
}

// OrderPath is what the team lists under NotIdentity to say that a receiver's payments name no order.
const OrderPath = "/metadata"

func (c *blindCensus) add(ns *namespace) {
	b := entryOf(c, ns.receiver)
	b.reads, b.states, b.sends = b.reads+len(ns.reads), b.states+ns.states, b.sends+len(ns.sends)
	b.noOrder = slices.Contains(ns.profile.NotIdentity, OrderPath)
	for _, l := range ns.histories {
		if l.first == nil && l.records[0].isAttempt() {
			b.anonymous++
		}
	}
	for _, s := range ns.sends {
		switch {
		case !s.live || s.harmless || s.seenBefore:
		case s.noticed().takesIn:
			if b.payments++; s.EventID == "" && s.noticed().events == nil {
				b.orderless++
			}
		case s.EventID == "" && !s.facets().comparable():
			b.blank++
		}
	}
}

// questions asks for the order's field where most payments lack one. Some, such as a subscription's, always do.
func (c blindCensus) questions() (questions []Question) {
	for receiver, b := range c {
		if 2*b.orderless > b.payments && !b.noOrder {
			questions = append(questions, Question{
				About: TopicOrder, Receiver: receiver, Count: b.orderless, Of: b.payments, weight: b.orderless,
				Text: fmt.Sprintf("No order is named in %d of %s at %s, so one that was paid twice opens no case. "+
					"Which field of a payment names its order?", b.orderless, count(b.payments, "payment"), shorten(receiver)),
			})
		}
	}
	return questions
}

// Unseen says what the records could not have shown, and what would. Without it, "no cases" would claim too much.
func (s *Scoring) Unseen() []string {
	unseen := []string{}
	for _, receiver := range slices.Sorted(maps.Keys(s.asking.blind)) {
		b := s.asking.blind[receiver]
		say := func(n int, noun, consequence string) {
			if n > 0 {
				unseen = append(unseen, fmt.Sprintf("%s: %s %s", shorten(receiver), count(n, noun), consequence))
			}
		}
		if b.sends == 0 {
			say(b.states, "record", "of states and no request, so no duplicate could appear. Add your own log.")
		}
		say(b.reads, "read", "left out. If a GET there sends something, give its route writes: true.")
		say(b.anonymous, "record", "of its own with no key or id, which could not be judged. Report result_id or request_id.")
		say(b.blank, "result", "with no event or content, so a repeat under a new key can go unseen. "+
			"Report event_id or material.")
		say(b.orderless, "payment", "with no order, so a second payment for one opens no case. "+
			"Choose the field that names it.")
	}
	repeats := s.asking.repeatFindings()
	for _, note := range []struct {
		routes []route
		words  string
	}{
		{repeats.habits, "Some repeats on %s look like a habit, and those are not asked about. If they are faults, set once_per."},
		{repeats.cut, "Only the latest 100,000 sends of %s were searched for likely repeats. An answer applies to all."},
	} {
		slices.SortFunc(note.routes, func(a, b route) int { return cmp.Compare(a.String(), b.String()) })
		if len(note.routes) > 0 {
			unseen = append(unseen, fmt.Sprintf(note.words, listOf(note.routes, route.String)))
		}
	}
	return unseen
}
