package analysis

import (
	"slices"
	"strings"

	"github.com/nyaruka/phonenumbers"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// shortestCaseID is how much of a case's id finds it.
const shortestCaseID = 8

// A Query is what someone typed into the search box: a customer, a reference to a request, or a ticket.
type Query struct {
	Text string
	// number is the text without its label, where it has one such as "#" or "order no.".
	label, number string
	// runs are the words that it may be within a longer text, and word is the term of the index that says most.
	runs  [][]string
	word  string
	phone string
}

func NewQuery(text string) Query {
	q := Query{Text: text, phone: links.PhoneNumber(text)}
	runs := [][]string{links.Words(text)}
	if parts := labelled.FindStringSubmatch(text); parts != nil {
		q.label, q.number = strings.ToLower(parts[1]), parts[2]
		runs = [][]string{links.Words(q.label + " " + q.number), links.Words(q.number)}
	}
	terms := links.WordTerms(runs[0])
	if len(runs[0]) == 1 {
		// A code in capitals may be typed without them.
		terms = links.WordTerms([]string{strings.ToUpper(runs[0][0])})
	}
	if len(q.number) > 0 && len(links.WordTerms(runs[1])) > 0 {
		terms = links.WordTerms(runs[1])
	}
	if len(terms) > 0 && !strings.Contains(text, "@") {
		q.runs, q.word = runs, slices.MaxFunc(terms, func(a, b string) int { return len(a) - len(b) })
	}
	return q
}

// IDs are what the text may be as a whole: a key, the id of an event, or a ticket.
func (q Query) IDs() []string {
	if q.number == "" {
		return []string{q.Text}
	}
	return []string{q.Text, q.number}
}

// WholeTerms lead to what has the text as a whole: a customer in any spelling, or an id.
func (q Query) WholeTerms() []string { return slices.Compact(append(q.IDs(), links.Alias(q.Text))) }

// AllTerms also lead to what has it as a word.
func (q Query) AllTerms() []string {
	if q.word == "" {
		return q.WholeTerms()
	}
	return append(q.WholeTerms(), q.word)
}

// Names reports whether the text is a subject, in any spelling.
func (q Query) Names(subject string) bool {
	if subject == "" {
		return false
	}
	return material.FoldSubject(subject) == material.FoldSubject(q.Text) || q.phone != "" && samePhone(q.Text, subject)
}

// shortestAbroad counts a number's digits with its country's. Fewer are an id, perhaps with zeros in front.
const shortestAbroad = 10

// samePhone takes a number without a country for one with any, and forgives a missing plus.
// Two that both lack it may as well be customers' numbers, and must have the same digits.
func samePhone(a, b string) bool {
	a, b = internationally(a), internationally(b)
	if len(a) > shortestAbroad && len(b) > shortestAbroad && (a == "+"+b || b == "+"+a) {
		return true
	}
	if a == "" || b == "" || a[0] != '+' && b[0] != '+' {
		return a != "" && a == b
	}
	match := phonenumbers.IsNumberMatch(a, b)
	return a == b || match == phonenumbers.EXACT_MATCH || match == phonenumbers.NSN_MATCH
}

func internationally(text string) string {
	number := links.PhoneNumber(text)
	// Abroad is 00 in most countries.
	if rest, abroad := strings.CutPrefix(number, "00"); abroad && len(rest) >= shortestAbroad && rest[0] != '0' {
		return "+" + rest
	}
	return number
}

// A match is how a text refers to a request.
type match int

const (
	noMatch match = iota
	// inDetail is a match on any other short value in it, such as a product's number.
	inDetail
	// onOrder is one on its key, its event, its result, or a value that says it is an order's.
	onOrder
)

func (q Query) match(send reconcile.Send) (best match) {
	r := send.Request
	if slices.Contains(q.IDs(), r.Key) || slices.Contains(q.IDs(), r.EventID) || send.ResultID == q.Text {
		return onOrder
	}
	if q.word == "" {
		return noMatch
	}
	for pointer, words := range links.References(r) {
		if !slices.ContainsFunc(q.runs, func(run []string) bool { return q.occurs(run, words) }) {
			continue
		}
		if best = inDetail; pointer == "" || ofOrder.MatchString(pointer+" "+strings.Join(words, " ")) {
			return onOrder
		}
	}
	return best
}

func (q Query) occurs(run, words []string) bool {
	for i := 0; i+len(run) <= len(words); i++ {
		// A plain word is no reference, even where it is spelled like a code.
		found := words[i : i+len(run)]
		if slices.EqualFunc(found, run, strings.EqualFold) && slices.Contains(links.WordTerms(found), q.word) {
			return true
		}
	}
	return false
}

func (q Query) isIDOf(c *cases.Case) bool {
	return slices.ContainsFunc(q.IDs(), func(id string) bool {
		return len(id) >= shortestCaseID && strings.HasPrefix(c.ID, strings.ToLower(id))
	})
}

func (q Query) isTicketOf(c *cases.Case) bool {
	return slices.ContainsFunc(c.Tickets, func(ticket string) bool {
		return slices.ContainsFunc(q.IDs(), func(id string) bool {
			return cases.TicketHandle(ticket) == cases.TicketHandle(id)
		})
	})
}
