package offline

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/testing/simulation"
	"github.com/samekey/samekey/reconcile"
)

var end = time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)

func judgeInPieces(t *testing.T, records []reconcile.Record, config reconcile.Config, now time.Time, size int) *Answer {
	t.Helper()
	var ledger Ledger
	defer ledger.Close()
	if err := ledger.Add(records); err != nil {
		t.Fatal(err)
	}
	answer, err := ledger.judge(config, now, size)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

// With pieces of one record every group is judged alone, so this also holds links to the engine.
func TestJudgingInPiecesGivesTheAnswerOfJudgingWhole(t *testing.T) {
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		var records []reconcile.Record
		for _, r := range slices.Concat(simulation.New(seed, 3000, end).Records, simulation.NewThin(seed, 200, end).Records) {
			for _, field := range []*string{&r.EventID, &r.Subject, &r.RequestID, (*string)(&r.Material)} {
				if random.IntN(4) == 0 {
					*field = ""
				}
			}
			ingest.Seal(&r)
			records = append(records, slices.Repeat([]reconcile.Record{r}, random.IntN(3))...)
		}
		config := simulation.Config()
		thin := config.Profile(simulation.Thin)
		thin.Operations = []reconcile.Operation{
			{Match: "POST /reminders", OncePer: 24 * time.Hour},
			{Match: "POST /payouts", OncePer: time.Hour, Each: "/statement", Fresh: []string{"/envelope"}},
		}[:seed]
		config.Receivers[simulation.Thin] = thin

		size := []int{1, 1, pieceRecords}[seed]
		got, want := judgeInPieces(t, records, config, end, size), reconcile.Reconcile(records, config, end)
		if len(got.Cases) != len(want.Cases) || got.Records != want.Records {
			t.Fatalf("seed %d: %d cases in %d records, want %d in %d", seed, len(got.Cases), got.Records, len(want.Cases), want.Records)
		}
		for i := range want.Cases {
			if !reflect.DeepEqual(got.Cases[i], want.Cases[i]) {
				t.Fatalf("seed %d: got  %+v\nwant %+v", seed, got.Cases[i], want.Cases[i])
			}
		}
		if !reflect.DeepEqual(got.Scorecard(), want.Scorecard()) || !reflect.DeepEqual(got.Questions(), want.Questions()) {
			t.Errorf("seed %d: the scorecard or the questions differ", seed)
		}
	}
}

// Two spellings of one body have one digest, and which of them a case shows goes by the order of the records.
func TestASmallLedgerIsJudgedInItsOwnOrder(t *testing.T) {
	var records []reconcile.Record
	for _, r := range simulation.New(1, 500, end).Records {
		respelled := r
		respelled.Material = reconcile.Body(strings.Replace(string(r.Material), "{", "{ ", 1))
		ingest.Seal(&r)
		ingest.Seal(&respelled)
		records = append(records, r, respelled)
	}
	got := judgeInPieces(t, records, simulation.Config(), end, wholeRecords)
	if want := reconcile.Reconcile(records, simulation.Config(), end); !reflect.DeepEqual(got.Cases, want.Cases) {
		t.Error("the cases are not those of the records as they came")
	}
}
