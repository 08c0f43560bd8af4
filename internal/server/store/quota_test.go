package store

import (
	"fmt"
	"slices"
	"testing"

	"github.com/samekey/samekey/internal/domain/cases"
)

func TestEachKeyGetsAllOfItsRowsOrItsQuota(t *testing.T) {
	const quota, millions = 20, 5_000_000
	for name, test := range map[string]struct {
		sizes          []int
		mostStatements int
	}{
		"no key":                     {nil, 0},
		"a few rows each":            {slices.Repeat([]int{0, 2, 21}, 500), 1},
		"one large key, first":       {append([]int{millions}, slices.Repeat([]int{2}, 1000)...), 3},
		"one large key, last":        {append(slices.Repeat([]int{2}, 1000), millions), 21},
		"only large keys":            {slices.Repeat([]int{millions}, 10), 10},
		"many just under the quota":  {slices.Repeat([]int{quota - 1}, 1000), 31},
		"just the statement's limit": {[]int{quota + 2*usualRows + spareRows, 1}, 2},
	} {
		keys, got, statements := make([]int, len(test.sizes)), make([]int, len(test.sizes)), 0
		for i := range keys {
			keys[i] = i
		}
		ok(t, withQuota(keys, quota, func(some []int, limit int, keep func(int) bool) error {
			statements++
			for position, key := range some {
				got[key] = 0
				for row := 0; row < test.sizes[key] && limit > 0; row, limit = row+1, limit-1 {
					if keep(position) {
						got[key]++
					}
				}
			}
			return nil
		}))
		for key, size := range test.sizes {
			if got[key] != min(size, quota) {
				t.Errorf("%s: key %d has %d rows, and got %d", name, key, size, got[key])
			}
		}
		if statements > test.mostStatements {
			t.Errorf("%s: took %d statements, want at most %d", name, statements, test.mostStatements)
		}
	}
}

func TestACrowdHidesNoOtherLinkOrRecord(t *testing.T) {
	t.Parallel()
	s, ctx := newStore(t), t.Context()
	terms := []string{"a", "crowded", "b", "thronged", "c"}
	var seeks []Link
	var stored []UnitLink
	for i, term := range terms {
		link := Link{term: s.hash("term", term)}
		seeks = append(seeks, link)
		for n := range 1 + i%2*3*spareRows {
			stored = append(stored, UnitLink{link, cases.Unit(i + 10*n)})
		}
	}
	ok(t, s.AddLinks(ctx, stored))
	ok(t, s.exec(ctx, `
		INSERT INTO records (unit, at, source_id, digest, receiver, facts)
		SELECT unit, now(), 1, int4send(n), 'sms', '2{}'
		FROM generate_series(0, 4) AS unit, generate_series(0, unit % 2 * 3 * $1::integer) AS n`, spareRows))

	var sizes []string
	records := must(s.RecordsOfUnits(ctx, []cases.Unit{0, 1, 2, 3, 4}, 2, 10*recordOverhead))
	for i, met := range must(s.Seek(ctx, seeks, 2)) {
		sizes = append(sizes, fmt.Sprint(len(met), "/", len(records[i].Records)))
	}
	prints(t, "links and records", sizes, "[1/1 3/3 1/1 3/3 1/1]")
	prints(t, "searched", must(s.UnitsNaming(ctx, "", terms, 2)), "[0 1 2 3 4]")
}
