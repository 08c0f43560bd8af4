package analysis

import (
	"regexp"
	"slices"

	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/reconcile"
)

// mostIDs is how many one email or phone may have, as where each checkout makes a new customer. One that
// has more stands for many people.
const mostIDs = 5

// A Person is a customer, under the name that was typed and the others that records tie to it.
// A name is tied only where nothing suggests that it is also someone else's.
type Person struct {
	names []Name
	// Near are the names that go with theirs, and may be another's.
	Near []string
}

// A Name is an id, an email or a phone number.
type Name struct {
	Query

	kind nameKind
	// receiver is set for a tied id such as 42, which at any other receiver is someone else.
	receiver string
}

type nameKind int

const (
	anID nameKind = iota
	anEmail
	aPhone
)

func kindOf(name string) nameKind {
	switch {
	case links.EmailIn(name) != "":
		return anEmail
	case links.PhoneNumber(name) != "":
		return aPhone
	}
	return anID
}

// commonplace matches an id that any two systems may both have given out.
var commonplace = regexp.MustCompile(`^(\d{1,9}|\pL+)$`)

func NewPerson(q Query) *Person { return &Person{names: []Name{{Query: q, kind: kindOf(q.Text)}}} }

// Terms lead to all that has any of their names.
func (p *Person) Terms() (terms []string) {
	for _, name := range p.names {
		terms = append(terms, name.WholeTerms()...)
	}
	return terms
}

// Texts are their names, the typed one first.
func (p *Person) Texts() (texts []string) {
	for _, name := range p.names {
		texts = append(texts, name.Text)
	}
	return texts
}

func (n Name) is(text, receiver string) bool {
	return (n.receiver == "" || n.receiver == receiver) && (n.Names(text) || n.Names(links.EmailIn(text)))
}

func (p *Person) is(text, receiver string) bool {
	return slices.ContainsFunc(p.names, func(n Name) bool { return n.is(text, receiver) })
}

func (p *Person) has(r namedRequest) bool {
	return slices.ContainsFunc(r.names, func(text string) bool { return p.is(text, r.receiver) })
}

func (p *Person) hasKind(kind nameKind) bool {
	return slices.ContainsFunc(p.names, func(n Name) bool { return n.kind == kind })
}

// Leads lists the further names on their requests that may be theirs. Where there are several of one
// kind, as with a gift or a message to many, those are only near.
func (p *Person) Leads(f Findings) (leads []Name) {
	var byKind [aPhone + 1][]Name
	for _, r := range f.requests() {
		if !p.has(r) {
			continue
		}
		for _, text := range r.names {
			kind := kindOf(text)
			known := slices.ContainsFunc(byKind[kind], func(n Name) bool { return n.is(text, r.receiver) })
			if !known && !p.is(text, r.receiver) && !slices.Contains(p.Near, text) && len(byKind[kind]) <= othersShown {
				byKind[kind] = append(byKind[kind], newName(text, r.receiver))
			}
		}
	}
	for kind, names := range byKind {
		onlyOne := len(names) == 1 || nameKind(kind) == anID && len(p.names) == 1 && len(names) <= mostIDs
		if onlyOne && !p.hasKind(nameKind(kind)) {
			leads = append(leads, names...)
			continue
		}
		for _, name := range names {
			p.Near = append(p.Near, name.Text)
		}
	}
	return leads
}

func newName(text, receiver string) Name {
	if email := links.EmailIn(text); email != "" {
		text = email
	}
	name := Name{Query: NewQuery(text), kind: kindOf(text)}
	if commonplace.MatchString(text) {
		name.receiver = receiver
	}
	return name
}

// Shares reports whether, in a page of what was found under a lead, it stands beside someone else's name,
// or beside more names than one person has.
func (p *Person) Shares(lead Name, f Findings) bool {
	var beside [aPhone + 1][]string
	for _, r := range f.requests() {
		if p.has(r) || !slices.ContainsFunc(r.names, func(text string) bool { return lead.is(text, r.receiver) }) {
			continue
		}
		for _, text := range r.names {
			if kind := kindOf(text); kind != lead.kind {
				beside[kind] = distinct(append(beside[kind], links.Alias(text)))
				if p.hasKind(kind) || len(beside[kind]) > mostIDs {
					return true
				}
			}
		}
	}
	return false
}

// Adopt takes a lead for one of their names.
func (p *Person) Adopt(lead Name) { p.names = append(p.names, lead) }

// A namedRequest is all that one request calls its customer.
type namedRequest struct {
	receiver string
	names    []string
}

func (f Findings) named(send reconcile.Send) namedRequest {
	r := send.Request
	own := links.Contacts(&reconcile.Record{Subject: r.Subject, Material: r.Material, ContentType: r.ContentType})
	return namedRequest{send.Receiver, distinct(slices.Concat([]string{r.Subject}, own, f.reported[send.Record]))}
}

func (f Findings) requests() (requests []namedRequest) {
	for _, send := range f.allSends() {
		requests = append(requests, f.named(send))
	}
	return requests
}

// AddGroup takes in the engine's answer on a group, and what its records call the customer of each send.
func (f *Findings) AddGroup(records []reconcile.Record, sends []reconcile.Send, raised []reconcile.Case) {
	f.Sends, f.Raised = append(f.Sends, sends...), append(f.Raised, raised...)
	if f.reported == nil {
		f.reported = map[reconcile.Digest][]string{}
	}
	ofRecord, ofResult := map[reconcile.Digest][]string{}, map[string][]string{}
	for i := range records {
		r := &records[i]
		names := []string{links.EmailIn(r.Email), r.Subject}
		ofRecord[r.Digest] = names
		// A replay or a conflict may name the result of another customer, whose key was used again.
		replayed := r.Outcome == reconcile.OutcomeReplayed || r.Replayed != nil && *r.Replayed
		refused := r.Type == reconcile.TypeConflict || r.Outcome == reconcile.OutcomeConflict
		if !replayed && !refused && r.Email != "" {
			ofResult[r.ResultID] = distinct(append(ofResult[r.ResultID], names...))
		}
	}
	for _, send := range sends {
		if f.reported[send.Record] = ofRecord[send.Record]; send.ResultID != "" {
			f.reported[send.Record] = slices.Concat(ofRecord[send.Record], ofResult[send.ResultID])
		}
	}
}
