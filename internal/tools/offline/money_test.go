package offline

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/internal/testing/simulation/money"
	"github.com/samekey/samekey/reconcile"
)

// Payments are tied by their orders, aliases, refunds and sums, and links must follow each of those.
func TestJudgingPaymentsInPiecesGivesTheAnswerOfJudgingWhole(t *testing.T) {
	for seed, reported := range []float64{1, 0.7, 0.4} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		items, now := money.Ledger(uint64(seed), 250)
		var records []reconcile.Record
		for _, item := range items {
			if random.Float64() >= reported {
				continue
			}
			mapping := ingest.Mapping{Format: item.Format, Columns: item.Columns}
			options := ingest.Options{Config: providers.Config(), Feeds: providers.Feeds, Now: now}
			batch, err := mapping.ReadRequest(bytes.NewReader(item.Body), "application/json", "", options)
			if err != nil || len(batch.Rejected) > 0 {
				t.Fatalf("%s: %v %v", item.Body, err, batch.Rejected)
			}
			records = append(records, batch.Records...)
		}

		pieces := judgeInPieces(t, records, providers.Config(), now, 1)
		whole := reconcile.Reconcile(records, providers.Config(), now)
		got, want := slices.Concat(pieces.Cases, pieces.PutRight), slices.Concat(whole.Cases, whole.PutRight)
		for i := range min(len(got), len(want)) {
			if !reflect.DeepEqual(got[i], want[i]) {
				t.Fatalf("seed %d: got  %+v\nwant %+v", seed, got[i], want[i])
			}
		}
		for _, c := range want {
			checkReturnsAddUp(t, c.Sends)
		}
		if len(got) != len(want) || len(want) == 0 {
			t.Fatalf("seed %d: %d cases, want %d", seed, len(got), len(want))
		}
		if !reflect.DeepEqual(pieces.Scorecard(), whole.Scorecard()) {
			t.Errorf("seed %d: the scorecards differ", seed)
		}
	}
}

// checkReturnsAddUp holds the items that a payment lists against the sum that its verdict rests on.
func checkReturnsAddUp(t *testing.T, sends []reconcile.Send) {
	t.Helper()
	for _, s := range sends {
		var listed reconcile.Money
		for _, back := range s.Returns {
			if back.Status.Counts() {
				listed = listed.Plus(back.Money)
			}
		}
		gone := cmp.Or(s.Returned, s.Took().Minus(s.Holds()))
		if len(s.Returns) > 0 && s.Took().Positive() && (listed.Minus(gone).Positive() || gone.Minus(listed).Positive()) {
			t.Errorf("%s has given back %s of %s, and lists %+v", s.Name(), gone, s.Money, s.Returns)
		}
	}
}
