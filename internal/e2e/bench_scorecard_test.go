package e2e

import (
	"crypto/rand"
	"database/sql"
	"testing"
	"time"

	. "github.com/samekey/samekey/internal/testing/servertest"
)

// BenchmarkScorecard times how long after some records are acknowledged the scorecard and the questions have them.
func BenchmarkScorecard(b *testing.B) {
	const more, lateEvery = 10_000, 100
	s, records := serveDurably(b, durable(b)), scaled(200_000, 5_000_000)
	// Keys from all over the ledger are kept, to be tried again.
	var old traffic
	var keys []string
	made := 0
	load{connections: 1, perRequest: 500, records: int64(records), make: func() []byte {
		record := old.next()
		if made++; made%(records/(3*more/lateEvery)) == 0 {
			keys = append(keys, old.lastKey)
		}
		return record
	}}.timed(s)
	s.SQL(`ANALYZE`)
	b.ReportMetric(countScorecard(s).Seconds(), "first-count-s")

	timed := func(next func() []byte) float64 {
		var times []time.Duration
		for range 3 {
			before := attemptsCounted(s)
			load{connections: 1, perRequest: 500, records: more, make: next}.run(s)
			times = append(times, countScorecard(s))
			Equal(b, "more attempts are counted", attemptsCounted(s)-before >= more/2, true)
		}
		return milliseconds(times, 50) / 1000
	}
	b.ReportMetric(timed(nil), "new-s")
	seeded(b).Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	var fresh traffic
	made = 0
	b.ReportMetric(timed(func() []byte {
		if made++; made%lateEvery != 0 {
			return fresh.next()
		}
		key := keys[0]
		keys = keys[1:]
		return loadRecord("caller", key, rand.Text(), `"status":409,"error_code":"idempotency_conflict"`)
	}), "1%-late-s")

	s.restart()
	load{connections: 1, perRequest: 500, records: more}.run(s)
	b.ReportMetric(countScorecard(s).Seconds(), "restarted-s")
	b.ReportMetric(s.peakMB(), "peak-MB")

	s.SQL(`VACUUM FULL uncounted, pieces, shelves, sightings`)
	db := Must(sql.Open("postgres", s.Database))
	defer db.Close()
	var size float64
	Equal(b, "size", db.QueryRow(`
		SELECT sum(pg_total_relation_size(name))
		FROM unnest('{uncounted, piece_units, pieces, shelves, sightings}'::regclass[]) AS name`).Scan(&size), nil)
	b.ReportMetric(size/float64(s.Settle().Records), "disk-B/record")
}

// countScorecard keeps looking at it until it has every record that was acknowledged.
func countScorecard(s *server) time.Duration {
	start := time.Now()
	for {
		card := Decode[struct {
			CountedAt time.Time `json:"counted_at"`
		}](s.Admin(200, "GET /scorecard", nil))
		if card.CountedAt.After(start) {
			return time.Since(start)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func attemptsCounted(s *server) int {
	card := Decode[struct {
		Scorecard []struct {
			Coverage struct{ Attempts int } `json:"key_coverage"`
		}
	}](s.Admin(200, "GET /scorecard", nil))
	return card.Scorecard[0].Coverage.Attempts
}
