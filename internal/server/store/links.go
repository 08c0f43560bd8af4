package store

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/samekey/samekey/internal/domain/cases"
)

// A UnitLink is a link with the unit that it leads to.
type UnitLink struct {
	Link
	Unit cases.Unit
}

func linkColumns(links []UnitLink) []any {
	slices.SortFunc(links, func(a, b UnitLink) int {
		if a.term != b.term {
			return cmp.Compare(a.term, b.term)
		}
		return cmp.Or(cmp.Compare(a.scope, b.scope), cmp.Compare(a.subject, b.subject), cmp.Compare(a.Unit, b.Unit))
	})
	links = slices.Compact(links)
	return []any{
		bigints(links, func(p UnitLink) int64 { return p.term }),
		integers(links, func(p UnitLink) int32 { return p.scope }),
		integers(links, func(p UnitLink) int32 { return p.subject }),
		bigints(links, func(p UnitLink) int64 { return int64(p.Unit) }),
	}
}

// AddLinks stores the links that are not there yet.
func (q Queries) AddLinks(ctx context.Context, links []UnitLink) error {
	if len(links) == 0 {
		return nil
	}
	return q.exec(ctx, `
		INSERT INTO links (term, scope, subject, unit)
		SELECT * FROM unnest($1::bigint[], $2::integer[], $3::integer[], $4::bigint[]) ON CONFLICT DO NOTHING`,
		linkColumns(links)...)
}

// A reach says which of a term's links a seek meets.
type reach uint8

const (
	ofSubject reach = iota
	upToSecond
	fromSecond
)

// A probe reads the links of one term and scope whose subjects lie in a range.
type probe struct {
	term            int64
	scope, from, to int32
}

func (seek Link) probes() []probe {
	between := func(from, to int32) probe { return probe{seek.term, seek.scope, from, to} }
	switch {
	case seek.reach == upToSecond:
		return []probe{between(math.MinInt32, seek.subject)}
	case seek.reach == fromSecond:
		return []probe{between(seek.subject, math.MaxInt32)}
	case seek.subject == anySubject:
		return []probe{between(math.MinInt32, math.MaxInt32)}
	}
	return []probe{between(anySubject, anySubject), between(seek.subject, seek.subject)}
}

// probesOf gives them in the order of the index, and without repeats.
func probesOf(seeks []Link) (probes []probe) {
	for _, seek := range seeks {
		probes = append(probes, seek.probes()...)
	}
	slices.SortFunc(probes, func(a, b probe) int {
		return cmp.Or(cmp.Compare(a.term, b.term), cmp.Compare(a.scope, b.scope),
			cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
	})
	return slices.Compact(probes)
}

// Seek finds, for each link, the units of the stored links that it meets. A list longer than
// limit may be incomplete.
func (q Queries) Seek(ctx context.Context, seeks []Link, limit int) ([][]cases.Unit, error) {
	met := map[probe][]cases.Unit{}
	termOf := func(p probe) int64 { return p.term }
	read := func(some []probe, limit int, keep func(int) bool) error {
		for _, p := range some {
			delete(met, p)
		}
		var position, unit int64
		return q.spread().each(ctx, []any{&position, &unit}, func() error {
			if p := some[position]; keep(int(position)) {
				met[p] = append(met[p], cases.Unit(unit))
			}
			return nil
		}, `SELECT * FROM probe_links($1, $2, $3, $4, $5)`,
			bigints(some, termOf),
			integers(some, func(p probe) int32 { return p.scope }),
			integers(some, func(p probe) int32 { return p.from }),
			integers(some, func(p probe) int32 { return p.to }),
			limit)
	}
	readAll := func(some []probe) error { return withQuota(some, limit+1, read) }
	err := byShard(ctx, q, "links", probesOf(seeks), termOf, readAll)
	found := make([][]cases.Unit, len(seeks))
	for i, seek := range seeks {
		for _, p := range seek.probes() {
			found[i] = append(found[i], met[p]...)
		}
	}
	return found, err
}

// deleteLinks takes [linkColumns] as its first parameters.
const deleteLinks = `
	DELETE FROM links USING unnest($1::bigint[], $2::integer[], $3::integer[], $4::bigint[])
		AS gone (its_term, its_scope, its_subject, its_unit)
	WHERE term = its_term AND scope = its_scope AND subject = its_subject AND unit = its_unit`

// RemoveLinks takes links back. Their units are judged once more, since a record that came meanwhile
// may have counted on them.
func (q Queries) RemoveLinks(ctx context.Context, links []UnitLink) error {
	if len(links) == 0 {
		return nil
	}
	return q.spread().exec(ctx, `
		WITH removed AS (`+deleteLinks+` RETURNING unit)
		INSERT INTO pending (lane, units)
		SELECT $5::integer, array_agg(DISTINCT unit)
		FROM (SELECT unit, row_number() OVER () / $6::integer AS part FROM removed) AS parts GROUP BY part`,
		append(linkColumns(links), LaneFollowUp, unitsPerRow)...)
}
