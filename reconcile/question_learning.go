package reconcile

import (
	"cmp"
	"slices"
)

// A lesson is what a route's traffic shows of its fields. Agreeing on a rare value says much, and agreeing on a
// common one says nothing. With few requests every value is rare, and what the fields are called decides.
type lesson struct {
	*columns

	// fields has those that the route's requests have, by the number of their column.
	fields map[int]*field
	// tokens and serials repeat what those say, for the passes over every value.
	tokens, serials columnSet
	// naming lists the columns that name a thing, the most telling first, and people those that name a customer.
	naming, people []int
	// varied is set where most requests have content of their own.
	varied bool
}

type field struct {
	// token is set where each try has another value, so that a difference says nothing.
	token bool
	// serial is set for any other id that no two different requests share. It may name the thing, or the try.
	serial bool
	// rank is how surely a shared value makes two requests one thing.
	rank              rank
	sentence, measure bool
	// once is set where nearly every value belongs to one request.
	once bool
}

type columnSet []bool

func (s columnSet) has(column int) bool { return column < len(s) && s[column] }

func (s *columnSet) add(column int) {
	*s = append(*s, make([]bool, max(0, column+1-len(*s)))...)
	(*s)[column] = true
}

type rank int

const (
	common rank = iota
	// A field may name a thing by the look of its values, by being called like an id, or like an order.
	namesByLook
	namesByName
	namesAnOrder
)

const (
	// mostNaming bounds the passes over a route.
	mostNaming = 4
	// fewRequests are too few to show that content is common.
	fewRequests = 30
)

func learn(of *columns, sightings []*sighting) *lesson {
	l := &lesson{columns: of, fields: map[int]*field{}}
	withoutTokens := spreads(sightings, func(int) bool { return true })
	for n, spread := range withoutTokens {
		c := &of.list[n]
		token := c.perTry || spread.unique() && namesToken.MatchString(c.name) && !namesPerson.MatchString(c.name)
		measure := n == sumColumn || namesMeasure.MatchString(c.name)
		l.fields[n] = &field{token: token, measure: measure, sentence: 2*c.sentences > c.values}
		if token {
			l.tokens.add(n)
		}
	}
	if l.tokens != nil {
		withoutTokens = spreads(sightings, l.lasts)
	}
	for n, spread := range withoutTokens {
		l.fields[n].serial = spread.unique() && l.rankByName(n) != common && !l.fields[n].sentence
		if l.fields[n].serial {
			l.serials.add(n)
		}
	}
	withoutSerials := spreads(sightings, l.isCore)
	for n, f := range l.fields {
		spread, counted := withoutSerials[n]
		switch {
		case namesPerson.MatchString(of.list[n].name):
			l.people = append(l.people, n)
		case of.list[n].perTry, counted && !spread.mostlyOwn(l.rankByName(n)):
		case l.rankByName(n) != common:
			f.rank, l.naming = l.rankByName(n), append(l.naming, n)
			f.once = !counted || 5*spread.values >= 4*spread.requests
		}
	}
	telling := func(a, b int) int {
		return cmp.Or(int(l.fields[b].rank-l.fields[a].rank), cmp.Compare(of.list[a].path, of.list[b].path))
	}
	slices.SortFunc(l.naming, telling)
	slices.SortFunc(l.people, telling)
	l.naming, l.people = l.naming[:min(len(l.naming), mostNaming)], l.people[:min(len(l.people), mostNaming)]
	l.varied = len(sightings) < fewRequests || 5*len(distinct(sightings, l.lasts)) >= 4*len(sightings)
	return l
}

// lasts is true of a column that two tries of one request agree in.
func (l *lesson) lasts(column int) bool { return !l.tokens.has(column) }

// isCore is true of one that they agree in even if each was given an id of its own.
func (l *lesson) isCore(column int) bool { return l.lasts(column) && !l.serials.has(column) }

func (l *lesson) rankByName(column int) rank {
	switch c := &l.list[column]; {
	case c.path == "", l.fields[column].measure, namesPerson.MatchString(c.name), namesKind.MatchString(c.name):
		return common
	case namesPurchase.MatchString(c.name):
		return namesAnOrder
	case namesThing.MatchString(c.name):
		return namesByName
	case namesID.MatchString(c.name), 2*(c.codes+c.numbered) > c.values:
		return namesByLook
	}
	return common
}

// A spread counts the different requests that have a field, and its different values.
type spread struct{ requests, values int }

func (s spread) unique() bool { return s.values == s.requests }

// mostlyOwn is true where most values belong to one request. What is called an order may have several.
func (s spread) mostlyOwn(called rank) bool {
	return 2*s.values >= s.requests || called >= namesByName && (s.requests < fewRequests || 5*s.values >= s.requests)
}

// spreads takes requests for different only if they differ in the chosen columns.
func spreads(sightings []*sighting, chosen func(column int) bool) map[int]spread {
	different, total := distinct(sightings, chosen), 0
	for _, s := range different {
		total += len(s.cells)
	}
	cells := make([]cell, 0, total)
	for _, s := range different {
		for _, c := range s.cells {
			if chosen(c.column()) {
				cells = append(cells, c)
			}
		}
	}
	slices.Sort(cells)
	all := map[int]spread{}
	for same := range runs(cells, func(a, b cell) int { return a.column() - b.column() }) {
		column, requests := same[0].column(), len(same)
		all[column] = spread{requests, len(slices.Compact(same))}
	}
	return all
}

func distinct(sightings []*sighting, chosen func(column int) bool) (first []*sighting) {
	met := make(map[uint64]bool, len(sightings))
	for _, s := range sightings {
		if term := s.term(chosen); !met[term] {
			met[term], first = true, append(first, s)
		}
	}
	return first
}

// term is equal for sends to one party that agree in the chosen columns.
func (s *sighting) term(chosen func(column int) bool) uint64 {
	term := s.to
	for _, c := range s.cells {
		if chosen(c.column()) {
			term = mix(term, uint64(c))
		}
	}
	return term
}
