package store

import (
	"context"
	"maps"
	"slices"

	"github.com/samekey/samekey/internal/domain/cases"
)

// NotAlone lists those of the units that have further records, a case, a failure to be judged, or a seek that finds
// another unit. It is asked after their commit, so of two twins the later always finds the earlier. A unit may be
// listed twice.
func (q Queries) NotAlone(ctx context.Context, plain []PlainUnit) (notAlone []cases.Unit, err error) {
	if len(plain) == 0 {
		return nil, nil
	}
	for _, check := range []func(context.Context, []PlainUnit) ([]cases.Unit, error){
		q.withOtherRecords, q.withAPast, q.withNeighbours,
	} {
		units, err := check(ctx, plain)
		if err != nil {
			return nil, err
		}
		notAlone = append(notAlone, units...)
	}
	return notAlone, nil
}

func unitsOfPlain(plain []PlainUnit) []cases.Unit {
	units := make([]cases.Unit, len(plain))
	for i, p := range plain {
		units[i] = p.unit
	}
	return units
}

func (q Queries) withOtherRecords(ctx context.Context, plain []PlainUnit) (units []cases.Unit, err error) {
	stored := make(map[cases.Unit]int, len(plain))
	var unit, records int64
	err = q.unitsByShard(ctx, unitsOfPlain(plain), func(some []cases.Unit) error {
		return q.spread().each(ctx, []any{&unit, &records}, func() error {
			stored[cases.Unit(unit)] = int(records)
			return nil
		}, `SELECT * FROM count_records($1)`, unitList(some))
	})
	for _, p := range plain {
		if stored[p.unit] != p.records {
			units = append(units, p.unit)
		}
	}
	return units, err
}

func (q Queries) withAPast(ctx context.Context, plain []PlainUnit) ([]cases.Unit, error) {
	return all[cases.Unit](ctx, q, `
		SELECT unit FROM case_units WHERE unit = ANY ($1::bigint[])
		UNION SELECT unit FROM set_aside WHERE unit = ANY ($1::bigint[])`, unitList(unitsOfPlain(plain)))
}

func (q Queries) withNeighbours(ctx context.Context, plain []PlainUnit) (units []cases.Unit, err error) {
	// A seek may meet a few links of its own unit. Past these it cannot tell, and the unit is judged.
	const ownLinks = 8
	private, err := q.privateTerms(ctx, plain)
	if err != nil {
		return nil, err
	}
	seekers := map[Link][]company{}
	for _, p := range plain {
		for _, seek := range p.seeks {
			if _, isPrivate := private[seek.term]; !isPrivate {
				seekers[seek] = append(seekers[seek], p.company)
			}
		}
	}
	seeks, err := q.withoutFruitless(ctx, slices.Collect(maps.Keys(seekers)))
	if err != nil {
		return nil, err
	}
	found, err := q.Seek(ctx, seeks, ownLinks)
	for i, met := range found {
		for _, seeker := range seekers[seeks[i]] {
			if len(met) > ownLinks || slices.ContainsFunc(met, seeker.isStranger) {
				units = append(units, seeker.unit)
			}
		}
	}
	return units, err
}

// withoutFruitless leaves out the seeks of a term and scope that many look into, if it has no link of any subject.
// Every customer who pays a common sum asks whether one in trouble did, and nearly always nobody is.
func (q Queries) withoutFruitless(ctx context.Context, seeks []Link) ([]Link, error) {
	const many = 32
	ofAnyone := func(seek Link) Link { return Link{term: seek.term, scope: seek.scope} }
	counts := map[Link]int{}
	var common []Link
	for _, seek := range seeks {
		if counts[ofAnyone(seek)]++; counts[ofAnyone(seek)] == many {
			common = append(common, ofAnyone(seek))
		}
	}
	found, err := q.Seek(ctx, common, 0)
	fruitless := map[Link]bool{}
	for i, met := range found {
		fruitless[common[i]] = len(met) == 0
	}
	return slices.DeleteFunc(seeks, func(seek Link) bool { return fruitless[ofAnyone(seek)] }), err
}

// privateTerms gives terms that one company alone seeks, and that lead to nobody else in any scope. No seek of such a
// term can find a stranger. Most terms are like that, and one look at each costs far less than all its seeks.
// The list may lack some.
func (q Queries) privateTerms(ctx context.Context, plain []PlainUnit) (map[int64]company, error) {
	// A common term uses these up, and the terms after it are then not looked at.
	const rowsPerTerm, spare = 3, 100
	private := soughtByOne(plain)
	itself := func(term int64) int64 { return term }
	err := byShard(ctx, q, "links", slices.Sorted(maps.Keys(private)), itself, func(terms []int64) error {
		var term, unit int64
		rows, limit := 0, rowsPerTerm*len(terms)+spare
		err := q.spread().each(ctx, []any{&term, &unit}, func() error {
			if rows++; private[term].isStranger(cases.Unit(unit)) {
				delete(private, term)
			}
			return nil
		}, `SELECT * FROM links_of_terms($1, $2)`, numberList(terms), limit)
		if rows == limit {
			for _, unread := range terms[positionOf(terms, term):] {
				delete(private, unread)
			}
		}
		return err
	})
	return private, err
}

func soughtByOne(plain []PlainUnit) map[int64]company {
	seekers := make(map[int64]company, 3*len(plain))
	var shared []int64
	for _, p := range plain {
		for _, seek := range p.seeks {
			if first, sought := seekers[seek.term]; !sought {
				seekers[seek.term] = p.company
			} else if first != p.company && first != (company{p.companion, p.unit}) {
				shared = append(shared, seek.term)
			}
		}
	}
	for _, term := range shared {
		delete(seekers, term)
	}
	return seekers
}
