package insight

import (
	"context"
	"slices"
	"strconv"

	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/judge"
	"github.com/samekey/samekey/reconcile"
)

// A searchPage is one page of what the index holds for a query.
type searchPage struct {
	analysis.Findings

	groups []judge.GroupReading
	// units counts those of every page.
	units   int
	partial bool
}

// complete says in a search how far its page is from everything.
func (seen *searchPage) complete(found analysis.Search, skipped int) analysis.Search {
	if found.Paged = seen.units > unitsOnAPage; skipped < seen.units-unitsOnAPage {
		found.Next = strconv.Itoa(skipped + unitsOnAPage)
	}
	if seen.partial {
		found.Doubt(analysis.TooMuch)
	}
	return found
}

func (s *Service) lookAt(ctx context.Context, q analysis.Query, terms []string, skipped int) (seen searchPage, err error) {
	current, err := s.core.Configured(ctx)
	if err != nil {
		return seen, err
	}
	units, err := s.unitsNaming(ctx, q, terms)
	if err != nil || len(units) == 0 {
		return seen, err
	}
	page := units[min(skipped, len(units)):]
	if seen.groups, seen.partial, err = s.core.Judge(current).ReadGroups(ctx, page[:min(unitsOnAPage, len(page))]); err != nil {
		return seen, err
	}
	for _, group := range seen.groups {
		named := map[reconcile.Digest]bool{}
		for i := range group.Records {
			if r := &group.Records[i]; r.RequestID == q.Text || r.ResultID == q.Text {
				named[r.Digest] = true
			}
		}
		seen.Named = append(seen.Named, group.SendsAbout(func(record reconcile.Digest) bool { return named[record] })...)
		seen.AddGroup(group.Records, group.Sends(), group.Cases)
	}
	ids, err := s.store.CasesOfUnits(ctx, units, casesLooked)
	seen.units, seen.partial = len(units), seen.partial || len(units) >= unitsLooked || len(ids) == casesLooked
	return seen, s.addCases(ctx, &seen, ids, err)
}

func (s *Service) unitsNaming(ctx context.Context, q analysis.Query, terms []string) (units []cases.Unit, err error) {
	for _, key := range q.IDs() {
		more, err := s.store.UnitsNaming(ctx, key, terms, unitsLooked)
		if err != nil {
			return nil, err
		}
		more = slices.DeleteFunc(more, func(unit cases.Unit) bool { return slices.Contains(units, unit) })
		units, terms = append(units, more...), nil
	}
	return units, nil
}

func (s *Service) addCases(ctx context.Context, seen *searchPage, ids []string, err error) error {
	if err != nil {
		return err
	}
	more, err := s.store.Cases(ctx, slices.DeleteFunc(ids, seen.has))
	seen.Cases = append(seen.Cases, more...)
	return err
}

func (seen *searchPage) has(caseID string) bool {
	return slices.ContainsFunc(seen.Cases, func(c cases.Case) bool { return c.ID == caseID })
}

// addCasesNaming asks the cases themselves for what the index of records cannot give: a case's id, a
// near match, and a customer's cases whose records are gone or were too many to look at.
func (s *Service) addCasesNaming(
	ctx context.Context, q analysis.Query, person *analysis.Person, seen *searchPage,
) error {
	var texts []string
	for _, name := range append(seen.Customers(q), person.Texts()[1:]...) {
		texts = append(texts, cases.Whole(name))
	}
	if texts == nil && (seen.partial || len(seen.Sends)+len(seen.Cases) == 0) {
		texts = []string{cases.Whole(q.Text), q.Text}
	}
	for _, text := range texts {
		ids, err := s.store.CasesWithText(ctx, text, casesLooked)
		if err := s.addCases(ctx, seen, ids, err); err != nil {
			return err
		}
	}
	return nil
}
