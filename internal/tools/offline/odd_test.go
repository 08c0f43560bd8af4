package offline

import (
	"flag"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/testing/simulation"
	"github.com/samekey/samekey/reconcile"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the seed of the first odd ledger")
	ledgers   = flag.Uint64("ledgers", 2000, "how many odd ledgers to try")
)

func TestTheLinkedGroupsOfAnOddLedgerGiveTheAnswerOfTheWhole(t *testing.T) {
	config, now := simulation.OddConfig(), simulation.OddMoment.Add(48*time.Hour)
	differs := func(records []reconcile.Record) bool {
		got, want := judgeInPieces(t, records, config, now, 1), reconcile.Reconcile(records, config, now)
		all := slices.Concat(want.Cases, want.PutRight)
		cannotBeStored := func(c reconcile.Case) bool { return c.First.IsZero() || len(c.Records) == 0 }
		return slices.ContainsFunc(all, cannotBeStored) ||
			!reflect.DeepEqual(slices.Concat(got.Cases, got.PutRight), all) ||
			!reflect.DeepEqual(got.Scorecard(), want.Scorecard()) || got.Records != want.Records
	}
	for seed, failures := *firstSeed, 0; seed < *firstSeed+*ledgers && failures < 5; seed++ {
		records := simulation.Odd(seed)
		for i := range records {
			ingest.Seal(&records[i])
		}
		if differs(records) {
			failures++
			t.Errorf("seed %d, of which these are enough:\n%s", seed, lines(shrink(records, differs)))
		}
	}
}

// shrink leaves out each record without which the fault still shows.
func shrink(records []reconcile.Record, faulty func([]reconcile.Record) bool) []reconcile.Record {
	for i := range records {
		if fewer := slices.Concat(records[:i], records[i+1:]); faulty(fewer) {
			return shrink(fewer, faulty)
		}
	}
	return records
}

func lines(records []reconcile.Record) (text []byte) {
	for i := range records {
		text = append(ingest.AppendJSON(text, &records[i]), '\n')
	}
	return text
}
