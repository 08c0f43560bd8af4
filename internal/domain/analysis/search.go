package analysis

import (
	"cmp"
	"slices"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

const (
	requestsShown = 200
	othersShown   = 10
)

// Findings are what the index led to, among which a search picks what was meant.
type Findings struct {
	// Sends and Raised are the engine's answer on one page of the records.
	Sends  []reconcile.Send
	Raised []reconcile.Case
	// Named has the sends that have the text as a request's id, which a send does not carry.
	Named []reconcile.Send
	// Cases are the stored ones, of every page.
	Cases []cases.Case

	// reported has, by a send's record, the names that its records give beside the request's own.
	reported map[reconcile.Digest][]string
}

// allSends has a send for every request that was found, those of the cases included.
func (f Findings) allSends() []reconcile.Send {
	sends := slices.Clone(f.Sends)
	for i := range f.Raised {
		sends = append(sends, reconcile.Send{Receiver: f.Raised[i].Receiver, Request: f.Raised[i].Incoming})
	}
	for i := range f.Cases {
		sends = append(sends, sendsOf(&f.Cases[i])...)
	}
	return sends
}

// Customers lists the spellings of the customer that a query names.
func (f Findings) Customers(q Query) (spellings []string) {
	for _, r := range f.requests() {
		spellings = append(spellings, slices.DeleteFunc(r.names, func(name string) bool { return !q.Names(name) })...)
	}
	return distinct(spellings)
}

func distinct(subjects []string) []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(subjects))), func(s string) bool { return s == "" })
}

// A Search is what the ledgers hold on a customer or a reference.
type Search struct {
	Text  string
	Sense Sense
	// Customer is set if the text names one, with the other names that records tie to it in Aliases.
	// Otherwise Customers lists those whose requests it refers to.
	Customer  string
	Aliases   []string
	Customers []string
	// Others are customers who came near, and count for nothing here.
	Others []string
	// Requests are one page, newest first. Cases are those of every page, the unfinished ones first.
	Requests []Request
	Cases    []cases.Case
	// Next is the cursor of the next page, and Paged is set on every page if there are several.
	Next  string
	Paged bool
	// Doubts say why this may not be everything.
	Doubts []string
	// Also has what the text finds in its other senses, where that is something else.
	Also []Search
}

// Found reports whether there is a request or a case to show.
func (s *Search) Found() bool { return len(s.Requests)+len(s.Cases) > 0 }

// A Request is something that was asked of a receiver, with what became of it.
type Request struct {
	reconcile.Send
	// Case is the one that it is in, or nil.
	Case *cases.Case
	// Unsent is set for one that the receiver refused or swallowed, or that is lost among others under its key.
	// It is then no send of its own, and only its case knows what became of it.
	Unsent bool
}

const (
	TooMuch  = "There is more than a search reads."
	Unjudged = "Some records have not been judged yet."
)

func finished(c *cases.Case) int {
	if c.State.Closed() {
		return 1
	}
	return 0
}

// sendsOf has the request that a case is about, and its sends. The one that held its key may be another customer's.
func sendsOf(c *cases.Case) []reconcile.Send {
	incoming := c.Incoming
	incoming.Subject = cmp.Or(incoming.Subject, c.Subject)
	return append(ownSends(c), reconcile.Send{Receiver: c.Receiver, Request: incoming})
}

// ownSends are the sends of a case's request.
func ownSends(c *cases.Case) []reconcile.Send {
	sends := slices.Concat(c.Sends, c.Reissued)
	if !unsent(c) {
		sends = append(sends, c.Original)
	}
	return sends
}

func isOf(c *cases.Case, send reconcile.Send) bool {
	return slices.ContainsFunc(ownSends(c), func(own reconcile.Send) bool { return own.Record == send.Record })
}

func unsent(c *cases.Case) bool {
	turnedDown := c.Kind == reconcile.KindConflict || c.Kind == reconcile.KindSwallowed
	return turnedDown && !c.SameContent || c.Cause == reconcile.CauseSharedKey
}

func (s *Search) addRequests(sends []reconcile.Send, raised []reconcile.Case, takes func(reconcile.Send) bool) {
	for _, send := range sends {
		s.Requests = append(s.Requests, Request{Send: send, Case: s.caseWith(func(c *cases.Case) bool { return isOf(c, send) })})
	}
	for i := range raised {
		found := &raised[i]
		request := Request{Send: reconcile.Send{
			Receiver: found.Receiver, Account: found.Account, Request: found.Incoming, Amount: found.Amount, Money: found.Money,
			Attempts: found.Attempts, First: found.First, Last: found.Last,
		}}
		if !takes(request.Send) {
			continue
		}
		request.Case = s.caseWith(func(c *cases.Case) bool {
			return c.Kind == found.Kind && slices.ContainsFunc(c.Evidence, func(ref cases.RecordRef) bool { return ref.Own && slices.Contains(found.Records, ref.Digest) })
		})
		if request.Case == nil {
			s.Doubt(Unjudged)
		} else if request.Unsent = unsent(request.Case); request.Unsent {
			s.Requests = append(s.Requests, request)
		}
	}
	slices.SortStableFunc(s.Requests, func(a, b Request) int { return b.First.Compare(a.First) })
	if len(s.Requests) > requestsShown {
		s.Requests = s.Requests[:requestsShown]
		s.Doubt(TooMuch)
	}
}

func (s *Search) caseWith(fits func(*cases.Case) bool) *cases.Case {
	for i := range s.Cases {
		if c := &s.Cases[i]; tells(c) && fits(c) {
			return c
		}
	}
	return nil
}

// Doubt adds a reason why the search may not have found everything.
func (s *Search) Doubt(why string) {
	if !slices.Contains(s.Doubts, why) {
		s.Doubts = append(s.Doubts, why)
	}
}

// Sends are the requests that were sends of their own.
func (s *Search) Sends() []reconcile.Send {
	var sends []reconcile.Send
	for _, request := range s.Requests {
		if !request.Unsent {
			sends = append(sends, request.Send)
		}
	}
	return sends
}
