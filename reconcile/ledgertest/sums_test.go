package ledgertest

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/internal/testing/simulation"
	"github.com/samekey/samekey/reconcile"
)

func sameFigures(a, b *reconcile.Scoring) bool {
	figures := func(s *reconcile.Scoring) []any {
		return []any{s.Scorecard(), s.Questions(), s.Unseen(), s.Sums(), s.Sightings()}
	}
	return reflect.DeepEqual(figures(a), figures(b))
}

// requireAnySplitAgrees counts some reports in one go, and then apart: once to be merged, and once to be stored.
func requireAnySplitAgrees(t *testing.T, name string, reports []*reconcile.Report) *reconcile.Scoring {
	t.Helper()
	random := rand.New(rand.NewPCG(*seed, 0))
	var whole, merged, stored reconcile.Scoring
	for _, report := range reports {
		whole.Add(report)
	}
	parts := make([]reconcile.Scoring, 3)
	for _, i := range random.Perm(len(reports)) {
		parts[random.IntN(len(parts))].Add(reports[i])
	}
	for i := range parts {
		err := stored.AddSums(parts[i].Sums())
		for _, some := range parts[i].Sightings() {
			err = errors.Join(err, stored.AddSightings(some.Encoded))
		}
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		merged.Merge(&parts[i])
	}
	if !sameFigures(&merged, &whole) || !sameFigures(&stored, &whole) {
		t.Errorf("%s, -seed %d: whole, merged and stored differ:\n%q\n%q\n%q",
			name, *seed, whole.Sums(), merged.Sums(), stored.Sums())
	}
	return &whole
}

func reportsOf(records []reconcile.Record, size int, config reconcile.Config) (reports []*reconcile.Report) {
	for some := range slices.Chunk(records, size) {
		reports = append(reports, reconcile.Reconcile(some, config, end))
	}
	return reports
}

func TestCountsThatAreMergedOrStoredEqualOneCount(t *testing.T) {
	for _, file := range must(os.ReadDir("testdata/scenarios")) {
		s, records, settings := load(file.Name())
		reports := reportsOf(records, 1, settings)
		for _, account := range []string{"b", "c", "d"} {
			copied := slices.Clone(records)
			for i := range copied {
				copied[i].Account = account
				ingest.Seal(&copied[i])
			}
			reports = append(reports, reconcile.Reconcile(copied, settings, s.Now))
		}
		requireAnySplitAgrees(t, file.Name(), reports)
	}
	requireAnySplitAgrees(t, "thin", reportsOf(simulation.NewThin(*seed, 60, end).Records, 50, providers.Config()))
	requireAnySplitAgrees(t, "world", reportsOf(simulation.New(*seed, 500, end).Records, 50, simulation.Config()))
	var odd []*reconcile.Report
	for i := range uint64(300) {
		odd = append(odd, reconcile.Reconcile(simulation.Odd(*seed+i), simulation.OddConfig(), end))
	}
	requireAnySplitAgrees(t, "odd", odd)
}

func TestMemberNamesThatAreDataNeitherHideAFieldNorMakeOrderMatter(t *testing.T) {
	records := make([]reconcile.Record, 3000)
	for i := range records {
		order := i - i%1000/999
		records[i] = reconcile.Record{
			Time: end.Add(time.Duration(i-len(records)) * time.Second), Receiver: "shop", Operation: "POST /shipments",
			Status: 201, ResultID: fmt.Sprint(i), Material: reconcile.Body(fmt.Sprintf(
				`{"a%d":{"job_id":"x"},"b%[1]d":"y","c%[1]d":"z","details":{"order_id":"o-%[1]d"}}`, order)),
		}
		ingest.Seal(&records[i])
	}
	asked := requireAnySplitAgrees(t, "data", reportsOf(records, 100, providers.Config())).Questions()
	if len(asked) != 2 || asked[0].Each != "/details/order_id" || asked[0].Affected != 3 ||
		asked[1].Path != "/details/order_id" {
		t.Errorf("asked %+v", asked)
	}
}

func TestSumsThatAreCutShortOrOfAnotherVersionAreRefused(t *testing.T) {
	var scoring reconcile.Scoring
	scoring.Add(judged(t, "sms", "", `0 "key":"k","result_id":"r","material":{"order":"1"}`))
	for _, c := range []struct {
		whole []byte
		add   func(*reconcile.Scoring, []byte) error
	}{
		{scoring.Sums(), (*reconcile.Scoring).AddSums},
		{scoring.Sightings()[0].Encoded, (*reconcile.Scoring).AddSightings},
	} {
		bad := [][]byte{append([]byte{0}, c.whole[1:]...), append(bytes.Clone(c.whole), 0)}
		for n := range len(c.whole) {
			bad = append(bad, c.whole[:n])
		}
		for _, encoded := range bad {
			if err := c.add(new(reconcile.Scoring), encoded); !errors.Is(err, reconcile.ErrUnreadableSums) {
				t.Errorf("%q: got %v", encoded, err)
			}
		}
	}
}
