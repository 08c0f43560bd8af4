package analysis

import (
	"cmp"
	"slices"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// A Sense is one of the things that a text may mean.
type Sense string

const (
	AsCustomer Sense = "customer"
	// AsOrder is an order's number, a key or an id.
	AsOrder  Sense = "order"
	AsTicket Sense = "ticket"
	// AsDetail is any other short value in a request. It counts only where the text means nothing else.
	AsDetail Sense = "detail"
)

// Valid is true of no sense at all, too.
func (s Sense) Valid() bool {
	return slices.Contains([]Sense{"", AsCustomer, AsOrder, AsTicket, AsDetail}, s)
}

// Senses lists those that the text may have, the likeliest first.
func (q Query) Senses() []Sense {
	switch {
	case q.label == "ticket" || q.label == "case":
		return []Sense{AsCustomer, AsTicket, AsOrder}
	case q.number != "":
		return []Sense{AsCustomer, AsOrder, AsTicket}
	}
	return []Sense{AsCustomer, AsOrder, AsTicket, AsDetail}
}

// PickCustomer keeps what has any of a person's names.
func (f Findings) PickCustomer(p *Person) Search {
	q := p.names[0].Query
	spellings := f.Customers(q)
	if !oneCustomer(spellings) {
		return Search{Text: q.Text, Sense: AsCustomer, Others: spellings}
	}
	s := f.pick(q, AsCustomer, func(send reconcile.Send) bool { return p.has(f.named(send)) }, nil)
	if s.Found() {
		s.Customer, s.Aliases, s.Customers = append(spellings, q.Text)[0], p.Texts()[1:], nil
		s.Others = firstOthers(p.Near)
	}
	return s
}

// oneCustomer is false of a number that was typed without its country, and is known in two.
func oneCustomer(spellings []string) bool {
	for i, spelling := range spellings {
		q := NewQuery(spelling)
		if slices.ContainsFunc(spellings[:i], func(other string) bool { return !q.Names(other) }) {
			return false
		}
	}
	return true
}

// Pick keeps what the text means in any other sense.
func (f Findings) Pick(q Query, sense Sense) Search {
	switch sense {
	case AsTicket:
		return f.pick(q, sense, func(reconcile.Send) bool { return false }, q.isTicketOf)
	case AsDetail:
		return f.pick(q, sense, func(send reconcile.Send) bool { return q.match(send) == inDetail }, nil)
	default:
		return f.pickOrder(q)
	}
}

// pickOrder takes a match in a detail only of a customer whose order it is. Any other is merely near.
func (f Findings) pickOrder(q Query) Search {
	named, theirs := map[reconcile.Digest]bool{}, map[string]bool{}
	for _, send := range f.Named {
		named[send.Record] = true
	}
	var near []string
	for _, send := range f.allSends() {
		switch subject := send.Request.Subject; q.match(send) {
		case onOrder:
			theirs[subject] = subject != ""
		case inDetail:
			near = append(near, subject)
		default:
		}
	}
	s := f.pick(q, AsOrder, func(send reconcile.Send) bool {
		match := q.match(send)
		return named[send.Record] || match == onOrder || match == inDetail && theirs[send.Request.Subject]
	}, q.isIDOf)
	s.Others = firstOthers(slices.DeleteFunc(near, func(subject string) bool { return theirs[subject] }))
	return s
}

// Near lists the customers of the cases that were found, for a text that means none of them.
func (f Findings) Near() []string {
	var subjects []string
	for i := range f.Cases {
		subjects = append(subjects, f.Cases[i].Subject)
	}
	return firstOthers(subjects)
}

// firstOthers offers no erased customer, since that would tie the pseudonym to what was searched for.
func firstOthers(subjects []string) []string {
	subjects = slices.DeleteFunc(distinct(subjects), material.IsMasked)
	return subjects[:min(len(subjects), othersShown)]
}

// pick keeps the sends that are taken, with their cases, and any cases that are named themselves.
func (f Findings) pick(q Query, sense Sense, takes func(reconcile.Send) bool, names func(*cases.Case) bool) Search {
	s, sends := Search{Text: q.Text, Sense: sense}, f.withTwins(takes)
	s.Cases = slices.DeleteFunc(slices.Clone(f.Cases), func(c cases.Case) bool {
		meant := names != nil && names(&c) || slices.ContainsFunc(sendsOf(&c), takes)
		return !meant && !slices.ContainsFunc(sends, func(send reconcile.Send) bool { return isOf(&c, send) })
	})
	slices.SortStableFunc(s.Cases, func(a, b cases.Case) int { return cmp.Compare(finished(&a), finished(&b)) })
	s.addRequests(sends, f.Raised, takes)

	var theirs []string
	for _, request := range s.Requests {
		theirs = append(theirs, request.Request.Subject)
	}
	for i := range s.Cases {
		theirs = append(theirs, s.Cases[i].Subject)
	}
	s.Customers = slices.CompactFunc(distinct(theirs), func(a, b string) bool { return NewQuery(a).Names(b) })
	return s
}

// withTwins lists the sends that are taken. A twin that does not say whose it is goes with them.
func (f Findings) withTwins(takes func(reconcile.Send) bool) []reconcile.Send {
	type eventOf struct{ receiver, account, event string }
	picked, subjects, events := map[reconcile.Digest]bool{}, map[string]bool{"": true}, map[eventOf]bool{}
	for _, send := range f.Sends {
		if takes(send) {
			picked[send.Record], subjects[send.Request.Subject] = true, true
			events[eventOf{send.Receiver, send.Account, send.Request.EventID}] = send.Request.EventID != ""
		}
	}
	return slices.DeleteFunc(slices.Clone(f.Sends), func(send reconcile.Send) bool {
		twin := subjects[send.Request.Subject] && events[eventOf{send.Receiver, send.Account, send.Request.EventID}]
		return !picked[send.Record] && !twin
	})
}

// Consider keeps another sense of the text beside this one, if it finds something that this does not.
func (s *Search) Consider(other Search) {
	knownCase := func(c cases.Case) bool {
		return slices.ContainsFunc(s.Cases, func(known cases.Case) bool { return known.ID == c.ID })
	}
	knownRequest := func(r Request) bool {
		theirs := func(name string) bool { return NewQuery(name).Names(r.Request.Subject) }
		return s.Customer != "" && (theirs(s.Customer) || slices.ContainsFunc(s.Aliases, theirs)) ||
			slices.ContainsFunc(s.Requests, func(known Request) bool { return known.Request == r.Request })
	}
	newCases := slices.DeleteFunc(slices.Clone(other.Cases), knownCase)
	if len(newCases)+len(slices.DeleteFunc(slices.Clone(other.Requests), knownRequest)) > 0 {
		s.Also = append(s.Also, other)
	}
}
