package store

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/samekey/samekey/internal/domain/cases"
)

// UnitsNaming finds, newest first, the units that may have text as their key or that are linked to any
// of the terms. It looks at no more than limit for each, so a list that long may be incomplete.
func (q Queries) UnitsNaming(ctx context.Context, text string, terms []string, limit int) ([]cases.Unit, error) {
	firstOfKey := int64(q.UnitOfKey("", "", text)) &^ scopeBits
	units, err := all[cases.Unit](ctx, q.spread(), `
		SELECT DISTINCT unit FROM records WHERE unit BETWEEN $1 AND $2 LIMIT $3`, firstOfKey, firstOfKey|scopeBits, limit)
	if err != nil {
		return nil, err
	}
	err = q.eachUnitOfTerms(ctx, terms, limit, func(_ string, unit cases.Unit) { units = append(units, unit) })
	if err != nil {
		return nil, err
	}
	samples, err := q.samplesOf(ctx, units)
	return slices.SortedFunc(maps.Keys(samples), func(a, b cases.Unit) int {
		return cmp.Or(samples[b].at.Compare(samples[a].at), cmp.Compare(a, b))
	}), err
}

// UnitsAtOtherReceivers lists the units that name an order, but for those at the receiver and account of all
// its cases.
func (q Queries) UnitsAtOtherReceivers(
	ctx context.Context, ofOrder map[string][]*cases.Case, perOrder int,
) (units []cases.Unit, err error) {
	err = q.eachUnitOfTerms(ctx, slices.Collect(maps.Keys(ofOrder)), perOrder, func(order string, unit cases.Unit) {
		isElsewhere := func(c *cases.Case) bool { return q.scopeOfCase(c) != int64(unit)&scopeBits }
		if slices.ContainsFunc(ofOrder[order], isElsewhere) {
			units = append(units, unit)
		}
	})
	slices.Sort(units)
	return slices.Compact(units), err
}

// eachUnitOfTerms visits the units of up to perTerm links of each term, at any receiver. It may repeat them.
func (q Queries) eachUnitOfTerms(
	ctx context.Context, terms []string, perTerm int, visit func(string, cases.Unit),
) error {
	byHash := map[int64]string{}
	for _, term := range terms {
		byHash[q.hash("term", term)] = term
	}
	hashes := slices.Sorted(maps.Keys(byHash))
	// The order makes a second read of a term begin with the links of the first, so none need be forgotten.
	return withQuota(hashes, perTerm, func(some []int64, limit int, keep func(int) bool) error {
		var term int64
		var unit cases.Unit
		return q.spread().each(ctx, []any{&term, &unit}, func() error {
			if keep(positionOf(some, term)) {
				visit(byHash[term], unit)
			}
			return nil
		}, `SELECT term, unit FROM links WHERE term = ANY ($1::bigint[]) ORDER BY term, scope, subject, unit LIMIT $2`,
			bigints(some, func(term int64) int64 { return term }), limit)
	})
}

const unfinishedFirst = ` ORDER BY closed_at IS NOT NULL, first_at DESC LIMIT $2`

// CasesOfUnits lists the first of the cases that the units bear on, the unfinished ones before the rest.
func (q Queries) CasesOfUnits(ctx context.Context, units []cases.Unit, limit int) ([]string, error) {
	return all[string](ctx, q, `
		SELECT id FROM cases WHERE id = ANY (ARRAY(SELECT case_id FROM case_units WHERE unit = ANY ($1::bigint[])))`+unfinishedFirst, unitList(units), limit)
}

// CasesWithText lists the first of the cases in whose names a text occurs, the unfinished ones before the rest.
func (q Queries) CasesWithText(ctx context.Context, text string, limit int) ([]string, error) {
	return all[string](ctx, q, `
		SELECT id FROM cases WHERE id IN (SELECT case_id FROM findings WHERE search_text LIKE $1)`+unfinishedFirst, containing(text), limit)
}
