package counting_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/testing/apptest"
	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/internal/testing/simulation"
	"github.com/samekey/samekey/reconcile"
)

var (
	seed    = flag.Uint64("seed", 1, "the seed of the first random ledger")
	ledgers = flag.Uint64("ledgers", 2, "how many random ledgers to count")
)

var configurations = []string{
	"keep_records: 2d",
	"keep_records: 2d\ngrace: 2h",
	"keep_records: 2d\nreceivers: {twilio: {retry_horizon: 4d}, shop: {redact: [/source]}}",
	`keep_records: 2d
receivers:
  shop:
    event_id_from: /order
    subject_from: /customer
    operations:
      - {match: POST /reminders, once_per: 10m}
      - {match: POST /codes, expects: [delivery]}
      - {match: POST /parcels, also: [POST /bulk], once_per: 1h, each: /order, fresh: [/source]}`,
}

// randomLedger has small tangles that follow no story, beside traffic that raises questions. It is in no order.
func randomLedger(random *rand.Rand, now time.Time) []reconcile.Record {
	now = now.Truncate(time.Second)
	records := simulation.NewThin(random.Uint64(), 4, now).Records
	for range 120 {
		for _, r := range simulation.Odd(random.Uint64()) {
			if r.Time = r.Time.Add(now.Sub(simulation.OddMoment)); !r.LastTime.IsZero() {
				r.LastTime = r.LastTime.Add(now.Sub(simulation.OddMoment))
			}
			records = append(records, r)
		}
	}
	random.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	return records
}

func TestTheSumsEqualReconcileWhateverHappensInBetween(t *testing.T) {
	t.Parallel()
	for n := range *ledgers {
		t.Run(fmt.Sprint("seed ", *seed+n), func(t *testing.T) {
			t.Parallel()
			b, random, ctx := newBooks(t), rand.New(rand.NewPCG(*seed+n, 0)), t.Context()
			servers := []*apptest.Team{b.Team, b.Twin()}
			var imports []int64
			var arrived []reconcile.Record
			events := []struct {
				name   string
				happen func()
			}{
				{"a void", func() {
					b.OK(b.Intake.Void(ctx, auth.CommandLine, imports[random.IntN(len(imports))], "A mistake."))
				}},
				{"an erasure", func() {
					if subject := arrived[random.IntN(len(arrived))].Subject; subject != "" {
						_, err := b.Eraser.Erase(ctx, auth.CommandLine, subject, true)
						if apptest.RefusalCode(err) != "nothing_to_erase" {
							b.OK(err)
						}
					}
				}},
				{"a new configuration", func() {
					next := configurations[random.IntN(len(configurations))]
					b.OK(b.Settings.Configure(ctx, auth.CommandLine, next, true))
				}},
				{"some minutes", func() { b.Skip(time.Duration(random.IntN(90)) * time.Minute) }},
				{"retention", func() {
					b.Skip(25 * time.Hour)
					Must(b.Retention.Retain(ctx, cases.Unit(random.Uint64())))
				}},
				{"a little counting unasked", func() {
					b.exec(`UPDATE uncounted SET noted_at = noted_at - interval '1 hour'`)
					for range 1 + random.IntN(3) {
						b.OK(b.Background.Counter.Count(ctx))
					}
				}},
			}
			b.OK(b.Settings.Configure(ctx, auth.CommandLine, configurations[0], true))
			ledger := randomLedger(random, b.Now())
			order := slices.Concat(random.Perm(len(events)), random.Perm(len(events)), random.Perm(len(events)))
			for some := range slices.Chunk(ledger, 1+len(ledger)/len(order)) {
				b.Team = servers[random.IntN(len(servers))]
				// Each server goes by the configuration that it last read.
				Must(b.Settings.Configuration(ctx, auth.CommandLine))
				imports, arrived = append(imports, b.add(some...)), append(arrived, some...)
				if random.IntN(2) == 0 {
					b.agrees("arrivals")
				}
				event := events[order[len(imports)-1]]
				if event.happen(); random.IntN(3) > 0 {
					b.agrees(event.name)
				}
			}
			b.agrees("everything")
			Equal(t, "differences", b.check(), "")
		})
	}
}
