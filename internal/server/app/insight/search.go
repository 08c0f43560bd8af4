package insight

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/internal/server/app/core"
)

const (
	// A search reads a page of units at a time, out of those that it looks at, and the cases on them all.
	unitsOnAPage = 50
	unitsLooked  = 2000
	casesLooked  = 100
	// judgedBehind is the pending work past which fresh cases are not expected within moments.
	judgedBehind = 1000
)

// Search finds a customer, the requests that a reference is to, or a ticket, with the cases on them.
// Without a sense it gives the likeliest that finds anything.
func (s *Service) Search(ctx context.Context, actor auth.Actor, text string, sense analysis.Sense, cursor string,
) (found analysis.Search, err error) {
	text = strings.TrimSpace(text)
	if err := cmp.Or(actor.Require(auth.Read), fault.RequireText("q", text, ingest.MaxNameBytes)); err != nil {
		return found, err
	}
	skipped, err := strconv.Atoi(cmp.Or(cursor, "0"))
	if err != nil || skipped < 0 {
		return found, fault.Invalid.New(`The cursor must be the "next" of an earlier page.`).With("field", "cursor")
	}
	if !sense.Valid() {
		return found, fault.Invalid.New("Search as a customer, an order, a ticket or a detail.").With("field", "as")
	}
	for i, q := range analysis.Readings(text) {
		next, err := s.searchFor(ctx, q, sense, skipped)
		if err != nil {
			return found, err
		}
		if i == 0 || next.Found() {
			found = next
		}
		if found.Sense != "" {
			break
		}
	}
	if err := s.core.Surround(ctx, core.Each(found.Cases)); err != nil {
		return found, err
	}
	return found, s.addDoubts(ctx, &found)
}

// CasesOfContact lists the cases that a search for an email or a phone number finds. No case holds a copy of
// those to be found by. For any other text it lists none.
func (s *Service) CasesOfContact(ctx context.Context, actor auth.Actor, text string) (ids []string, err error) {
	if err := actor.Require(auth.Read); err != nil || text == "" {
		return nil, err
	}
	for _, q := range analysis.Readings(text) {
		if !links.IsContact(q.Text) {
			continue
		}
		person, named, err := s.findPerson(ctx, q)
		if err != nil {
			return nil, err
		}
		for _, c := range named.PickCustomer(person).Cases {
			ids = append(ids, c.ID)
		}
		if len(ids) > 0 {
			break
		}
	}
	return ids, nil
}

// searchFor goes by the first pages in choosing a sense, so that every page has the same. It gives
// none where nothing is found.
func (s *Service) searchFor(
	ctx context.Context, q analysis.Query, wanted analysis.Sense, skipped int,
) (analysis.Search, error) {
	person, named, err := s.findPerson(ctx, q)
	if err != nil {
		return analysis.Search{}, err
	}
	referred, err := s.findReferences(ctx, q, named, person)
	if err != nil {
		return analysis.Search{}, err
	}
	var found []analysis.Search
	var near []string
	for _, sense := range q.Senses() {
		one := pick(q, sense, person, &named, &referred, 0)
		switch {
		case !one.Found():
			near = append(near, one.Others...)
		case sense == wanted:
			found = slices.Insert(found, 0, one)
		case sense != analysis.AsDetail || len(found) == 0:
			found = append(found, one)
		}
	}
	switch {
	case skipped > 0 && len(found) > 0:
		return s.laterPage(ctx, q, found[0].Sense, person, skipped)
	case skipped > 0:
		return s.laterPage(ctx, q, analysis.AsOrder, person, skipped)
	case len(found) == 0:
		return nothingFound(q, near, &referred), nil
	}
	for _, other := range found[1:] {
		found[0].Consider(other)
	}
	return found[0], nil
}

func nothingFound(q analysis.Query, near []string, seen *searchPage) analysis.Search {
	if len(near) == 0 {
		near = seen.Near()
	}
	nothing := seen.complete(analysis.Search{Text: q.Text, Others: near}, 0)
	// What is meant may be on a later page, behind others that only look like it.
	if nothing.Paged {
		nothing.Doubt(analysis.TooMuch)
	}
	return nothing
}

func pick(
	q analysis.Query, sense analysis.Sense, person *analysis.Person, named, referred *searchPage, skipped int,
) analysis.Search {
	switch sense {
	case analysis.AsCustomer:
		return named.complete(named.PickCustomer(person), skipped)
	case analysis.AsTicket:
		return referred.Pick(q, sense)
	default:
		return referred.complete(referred.Pick(q, sense), skipped)
	}
}

func (s *Service) laterPage(
	ctx context.Context, q analysis.Query, sense analysis.Sense, person *analysis.Person, skipped int,
) (analysis.Search, error) {
	terms := q.AllTerms()
	if sense == analysis.AsCustomer {
		terms = person.Terms()
	}
	seen, err := s.lookAt(ctx, q, terms, skipped)
	if err == nil {
		err = s.addCasesNaming(ctx, q, person, &seen)
	}
	return pick(q, sense, person, &seen, &seen, skipped), err
}

// findPerson follows the text, as a customer's name, to their other names. It gives the first page of all.
func (s *Service) findPerson(ctx context.Context, q analysis.Query) (*analysis.Person, searchPage, error) {
	// Each round may add a kind of name, and the text is of the third.
	const rounds = 2
	person := analysis.NewPerson(q)
	seen, err := s.lookAt(ctx, q, person.Terms(), 0)
	for round, grew := 0, true; round < rounds && grew && err == nil; round++ {
		grew = false
		for _, lead := range person.Leads(seen.Findings) {
			adopted, err := s.weigh(ctx, person, lead)
			if err != nil {
				return nil, seen, err
			}
			grew = grew || adopted
		}
		if grew {
			seen, err = s.lookAt(ctx, q, person.Terms(), 0)
		}
	}
	if err == nil {
		err = s.addCasesNaming(ctx, q, person, &seen)
	}
	return person, seen, err
}

// weigh takes a lead for the person's own unless any page under it shows that it is shared.
func (s *Service) weigh(ctx context.Context, person *analysis.Person, lead analysis.Name) (adopted bool, err error) {
	for skipped, units := 0, 1; skipped < units; skipped += unitsOnAPage {
		under, err := s.lookAt(ctx, lead.Query, lead.WholeTerms(), skipped)
		if err != nil {
			return false, err
		} else if person.Shares(lead, under.Findings) {
			person.Near = append(person.Near, lead.Text)
			return false, nil
		}
		units = under.units
	}
	person.Adopt(lead)
	return true, nil
}

// findReferences gives the first page of what has the text as an id, as a word, or as a ticket.
func (s *Service) findReferences(ctx context.Context, q analysis.Query, named searchPage, person *analysis.Person,
) (seen searchPage, err error) {
	if seen = named; !slices.Equal(q.AllTerms(), person.Terms()) {
		if seen, err = s.lookAt(ctx, q, q.AllTerms(), 0); err != nil {
			return seen, err
		}
	}
	seen.Cases = slices.Clone(seen.Cases)
	for _, c := range named.Cases {
		if !seen.has(c.ID) {
			seen.Cases = append(seen.Cases, c)
		}
	}
	for _, ticket := range q.IDs() {
		ids, err := s.store.CasesOfTicket(ctx, ticket, casesLooked)
		if err := s.addCases(ctx, &seen, ids, err); err != nil {
			return seen, err
		}
	}
	return seen, nil
}

func (s *Service) addDoubts(ctx context.Context, found *analysis.Search) error {
	status, err := s.store.Status(ctx, s.core.Now())
	if err != nil {
		return err
	}
	if status.Pending > judgedBehind {
		found.Doubt(analysis.Unjudged)
	}
	silences, err := s.store.Silences(ctx)
	for _, silence := range silences {
		if silence.Unusual(s.core.Now()) {
			found.Doubt("The source " + silence.Source + " has gone quiet.")
		}
	}
	return err
}
