package core

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/store"
)

// addStrays finds the new keys that may be of each case's request, though no standing case says so.
func (c *Core) addStrays(ctx context.Context, q store.Queries, list []*cases.Case, around []cases.Circumstances) error {
	sendable := slices.DeleteFunc(slices.Clone(list), func(of *cases.Case) bool { return !of.Offers(cases.Reissue) })
	if len(sendable) == 0 {
		return nil
	}
	since := cases.StraysSince(slices.MinFunc(sendable, func(a, b *cases.Case) int { return a.First.Compare(b.First) }))
	voided, voidedAt, err := q.ReissuesOfVoided(ctx, since)
	if err != nil {
		return err
	}
	var unsettled []int
	for i, of := range list {
		if !of.Offers(cases.Reissue) {
			continue
		}
		if around[i].Strays = voidedStray(of, voided, voidedAt, around[i]); around[i].Strays == nil {
			unsettled = append(unsettled, i)
		}
	}
	unknown, err := q.UnknownReissues(ctx, sendable, since)
	if err != nil {
		return err
	}
	// Every try of a key asks for the same, so a few of its records are enough.
	const unitsAtOnce, recordsOfEach = 50, 4
	issuing := c.IssuingKey()
	for some := range slices.Chunk(unknown, unitsAtOnce) {
		units := make([]cases.Unit, len(some))
		for j := range some {
			units[j] = some[j].Unit
		}
		byUnit, err := q.RecordsOfUnits(ctx, units, recordsOfEach, math.MaxInt)
		if err != nil {
			return err
		}
		for _, i := range unsettled {
			concerns := q.MayConcern(list[i])
			for j := range some {
				if !concerns(some[j]) {
					continue
				}
				if stray, found := cases.StrayIn(list[i], byUnit[j].Records, issuing, around[i]); found {
					around[i].Strays = append(around[i].Strays, stray)
				}
			}
		}
	}
	return nil
}

// voidedStray has the first reissue of a voided case that may be of this one's request, or is nil.
func voidedStray(c *cases.Case, voided []cases.Issue, voidedAt time.Time, in cases.Circumstances) []cases.Stray {
	since := cases.StraysSince(c)
	for _, issue := range voided {
		if !voidedAt.Before(since) && !issue.At.Before(since) && cases.MayHaveHad(c, issue, in) {
			return []cases.Stray{{Key: issue.Key}}
		}
	}
	return nil
}
