package e2e

import (
	"bytes"
	"crypto/rand"
	"database/sql"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/pgtest"
	. "github.com/samekey/samekey/internal/testing/servertest"
)

const plainTable = `
	DROP TABLE IF EXISTS plain;
	CREATE TABLE plain (id bigserial PRIMARY KEY, key text UNIQUE, event text, result text, body text);
	CREATE INDEX ON plain (event); CREATE INDEX ON plain (result); CHECKPOINT`

func pgbenchRate(b *testing.B, s *server, lasts time.Duration) float64 {
	s.SQL(plainTable)
	script := writeFile(b, "insert.sql", `INSERT INTO plain (key, event, result, body)
		VALUES (gen_random_uuid(), gen_random_uuid(), gen_random_uuid(), repeat('x', 392));`)
	return number(`tps = ([\d.]+)`, succeed(b, exec.Command(pgtest.Program(b, "pgbench"),
		"-n", "-M", "prepared", "-c", "32", "-j", "2", "-T", fmt.Sprint(lasts.Seconds()), "-f", script, s.Database)))
}

func copyRate(b *testing.B, s *server, rows int) float64 {
	s.SQL(plainTable)
	var text bytes.Buffer
	for range rows {
		fmt.Fprintf(&text, "%s\t%s\t%s\t%s\n", rand.Text(), rand.Text(), rand.Text(), strings.Repeat("x", recordBytes-3*26))
	}
	psql := exec.Command(pgtest.Program(b, "psql"), "-c", `COPY plain (key, event, result, body) FROM STDIN`, s.Database)
	psql.Stdin = &text
	start := time.Now()
	succeed(b, psql)
	return float64(rows) / time.Since(start).Seconds()
}

// BenchmarkIngestSingly sends an operation's two records at the same time, and one after the other.
// The second costs more: a key that already has a record is read back and judged.
func BenchmarkIngestSingly(b *testing.B) {
	for _, sides := range []string{"together", "apart"} {
		b.Run(sides, func(b *testing.B) {
			s, lasts := serveDurably(b, durable(b)), time.Duration(scaled(8, 15))*time.Second
			limit := pgbenchRate(b, s, lasts)
			s.SQL(plainTable)
			singly := load{connections: 64, perRequest: 1, lasts: lasts}
			if sides == "together" {
				singly.make = sharedTraffic()
			}
			o := singly.timed(s)
			b.ReportMetric(o.rate, "records/s")
			b.ReportMetric(limit, "pgbench/s")
			b.ReportMetric(o.rate/limit, "x-pgbench")
			b.ReportMetric(milliseconds(o.latencies, 99), "p99-ms")
			b.ReportMetric(s.peakMB(), "peak-MB")
		})
	}
}

func BenchmarkIngestInBatches(b *testing.B) {
	s, records := serveDurably(b, durable(b)), scaled(200_000, 500_000)
	limit := copyRate(b, s, records)
	s.SQL(plainTable)
	o := load{connections: 4, perRequest: 500, records: int64(records)}.timed(s)
	b.ReportMetric(o.rate, "records/s")
	b.ReportMetric(limit, "COPY/s")
	b.ReportMetric(o.rate/limit, "x-COPY")

	half := load{connections: 4, perRequest: 500, lasts: 15 * time.Second, rate: o.rate / 2}
	b.ReportMetric(milliseconds(timesToACase(s, func() { half.run(s) }), 99), "to-case-p99-ms")
	b.ReportMetric(s.peakMB(), "peak-MB")

	key, id := rand.Text(), rand.Text()
	s.Expect(200, s.Ingest(loadRecord("caller", key, key, `"status":202,"result_id":"first"`)))
	// Records that are made within one microsecond would be duplicates, but for their ids.
	storm := load{connections: 1, perRequest: 500, records: 100_000, rate: 5000, make: func() []byte {
		return loadRecord("caller", key, id, `"status":409,"error_code":"idempotency_conflict","id":"`+rand.Text()+`"`)
	}}
	half.lasts = 20 * time.Second
	b.ReportMetric(milliseconds(timesToACase(s, func() {
		var both sync.WaitGroup
		both.Go(func() { storm.run(s) })
		half.run(s)
		both.Wait()
	}), 99), "in-storm-p99-ms")
	s.Settle()
	Equal(b, "the storm's attempts", s.Cases("key=" + key)[0].Attempts, int(storm.records))
	b.ReportMetric(s.peakMB(), "storm-peak-MB")
}

// BenchmarkPages times every page at a tenth of its full size, and then at all of it.
func BenchmarkPages(b *testing.B) {
	s, records := serveDurably(b, durable(b)), int64(scaled(500_000, 5_000_000))
	admin := s.Visitor("admin")
	var small map[string]float64
	for _, more := range []int64{records / 10, records - records/10} {
		o := load{connections: 4, perRequest: 500, records: more}.timed(s)
		// The traffic makes a case of every 200 records, and these make it more than one of every 100.
		for made := int64(0); made < more/200; made += 250 {
			var extra []Object
			for range 250 {
				extra = append(extra, Conflict(rand.Text())...)
			}
			s.Post(extra...)
			s.Post(doubleCharges(made+more, 50)...)
		}
		s.Settle()
		s.SQL(`ANALYZE`)
		b.Logf("%.0f records a second", o.rate)
		b.Logf("the scorecard took %.0f s", countScorecard(s).Seconds())
		times := timePages(s, admin)
		for _, name := range slices.Sorted(maps.Keys(small)) {
			fmt.Printf("%-12s p95 %5.1f ms, then %5.1f ms\n", name, small[name], times[name])
		}
		small = times
	}
	b.ReportMetric(slices.Max(slices.Collect(maps.Values(small))), "slowest-p95-ms")
	var size float64
	db := Must(sql.Open("postgres", s.Database))
	defer db.Close()
	Equal(b, "size", db.QueryRow(`SELECT pg_database_size(current_database())`).Scan(&size), nil)
	b.ReportMetric(size/float64(s.Settle().Records), "disk-B/record")
	b.ReportMetric(s.peakMB(), "peak-MB")
}

// doubleCharges spreads some over three currencies and a year, with order numbers from first on.
func doubleCharges(first, count int64) (records []Object) {
	for n := first; n < first+count; n++ {
		at := time.Now().Add(-time.Duration(1+n%365) * 24 * time.Hour)
		records = append(records, DoubleCharge(fmt.Sprintf("payer%d@example.com", n), fmt.Sprint("order-", n), 1200, []string{"eur", "usd", "jpy"}[n%3], at)...)
	}
	return records
}

func timePages(s *server, admin Visitor) map[string]float64 {
	sample := Decode[struct{ Cases []Case }](s.Admin(200, "GET /cases?limit=60&receiver=messagehop", nil)).Cases
	times := map[string][]time.Duration{}
	charged := Decode[struct{ Cases []Case }](s.Admin(200, "GET /cases?limit=60&receiver=stripe", nil)).Cases
	for i, c := range sample {
		payer := charged[i%len(charged)]
		for name, path := range map[string]string{
			"customer": "/search?q=" + url.QueryEscape(strings.ToUpper(payer.Subject)), "reference": "/search?q=" + strings.Split(payer.Keys[0], "-")[1],
			"money": "/api/v1/money", "money owed": "/queue?state=all&money=owed&currency=EUR", "its money": "/problems/" + payer.Problem,
			"overview": "/", "queue": "/queue", "filtered": "/queue?state=open&q=" + c.Subject, "case": "/cases/" + c.ID,
			"reissue": "/cases/" + c.ID + "/decide/reissue", "problems": "/problems", "problem": "/problems/" + c.Problem,
			"its queue": "/queue?state=open&problem=" + c.Problem, "search": "/search?q=" + c.Subject, "no match": "/search?q=" + rand.Text(),
			"next step": "/queue?recommended=reissue",
			"audit":     "/audit", "sources": "/settings", "scorecard": "/scorecard", "questions": "/questions",
		} {
			start := time.Now()
			s.Expect(200, s.Visit(admin, "GET", path))
			times[name] = append(times[name], time.Since(start))
		}
	}
	p95 := map[string]float64{}
	for name, all := range times {
		p95[name] = milliseconds(all, 95)
	}
	return p95
}

// BenchmarkOverload sends far more of the largest bodies than fit in memory, beside clients that stall.
func BenchmarkOverload(b *testing.B) {
	s := serveDurably(b, durable(b))
	admin, c := s.Visitor("admin"), s.Open(Conflict("a")...)
	for range 200 {
		stalled := Must(net.Dial("tcp", strings.TrimPrefix(s.URL, "http://")))
		defer stalled.Close()
		fmt.Fprintf(stalled, "POST /ingest/all HTTP/1.1\r\nHost: samekey\r\nAuthorization: Bearer %s\r\nContent-Length: 1000\r\n\r\n{", s.Source.Token)
	}
	var huge []Object
	for range 1600 {
		huge = append(huge, Text(rand.Text(), strings.Repeat("x", 300), time.Hour, Sent(rand.Text()), Object{"material": strings.Repeat(rand.Text(), 370)}))
	}
	body := []byte(lines(huge...))
	var pages []time.Duration
	var answers sync.Map
	toCase := timesToACase(s, func() {
		var senders sync.WaitGroup
		for i := range 64 {
			senders.Go(func() {
				answers.Store(i, s.Ingest(body, "Content-Type", "application/x-ndjson", "Expect", "100-continue").Status)
			})
		}
		senders.Go(func() {
			for range 50 {
				start := time.Now()
				s.Expect(200, s.Visit(admin, "GET", "/cases/"+c.ID))
				pages = append(pages, time.Since(start))
				time.Sleep(50 * time.Millisecond)
			}
		})
		senders.Wait()
	})
	counts := map[any]float64{}
	for _, status := range answers.Range {
		counts[status]++
	}
	b.ReportMetric(counts[200], "stored")
	b.ReportMetric(counts[503], "told-to-retry")
	b.ReportMetric(milliseconds(pages, 95), "page-p95-ms")
	b.ReportMetric(milliseconds(toCase, 100), "other-source-max-ms")
	b.ReportMetric(s.peakMB(), "peak-MB")
}

func BenchmarkExport(b *testing.B) {
	s := serveDurably(b, durable(b))
	for range scaled(10, 100) {
		var records []Object
		for range 1000 {
			records = append(records, Conflict(rand.Text())...)
		}
		s.Post(records...)
	}
	for Decode[Status](s.Admin(200, "GET /status", nil)).Pending > 0 {
		time.Sleep(time.Second)
	}
	for _, format := range []string{"csv", "jsonl", "bundle"} {
		s.restart()
		var times []time.Duration
		for range 3 {
			start := time.Now()
			request := Must(http.NewRequest("GET", s.URL+"/api/v1/export?format="+format, nil))
			request.Header.Set("Authorization", "Bearer "+AdminToken)
			response := Must(http.DefaultClient.Do(request))
			Must(io.Copy(io.Discard, response.Body))
			Equal(b, "status", response.StatusCode, 200)
			_ = response.Body.Close()
			times = append(times, time.Since(start))
		}
		b.ReportMetric(milliseconds(times, 50)/1000, format+"-s")
		b.ReportMetric(s.peakMB(), format+"-peak-MB")
	}
}

// BenchmarkProxy holds the observing proxy, with its reports going to disk, against a bare reverse proxy.
func BenchmarkProxy(b *testing.B) {
	Benchmarking = true
	receiver, sink := newKeyless(b), httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		Must(io.Copy(io.Discard, r.Body))
		fmt.Fprint(w, `{"accepted":1,"duplicates":0,"rejected":[]}`)
	}))
	defer sink.Close()
	bare := exec.Command(os.Args[0])
	address := freeAddress()
	bare.Env = append(os.Environ(), bareProxyVariable+"="+address+" "+receiver.url)
	launch(b, bare).await(`(listening)`)
	observing := startProxy(b, receiver.url, "--report-url", sink.URL, "--report-token", "t")

	body := loadRecord("caller", "k", rand.Text(), `"status":0`)
	rate := func(url string) float64 {
		const lasts = 3 * time.Second
		before, start := receiver.effects.Load(), time.Now()
		var senders sync.WaitGroup
		for range 32 {
			senders.Go(func() {
				for time.Since(start) < lasts {
					Send("POST", url, "", body, "Idempotency-Key", rand.Text())
				}
			})
		}
		senders.Wait()
		return float64(receiver.effects.Load()-before) / time.Since(start).Seconds()
	}
	var plain, observed float64
	for range 4 {
		plain, observed = plain+rate("http://"+address)/4, observed+rate(observing.url)/4
	}
	b.ReportMetric(observed, "requests/s")
	b.ReportMetric(observed/plain, "x-bare")
}

// bareProxyVariable makes the test program a bare proxy, so that both have a process to themselves.
const bareProxyVariable = "SAMEKEY_TEST_BARE_PROXY"

func init() {
	if address, upstream, asked := strings.Cut(os.Getenv(bareProxyVariable), " "); asked {
		proxy := httputil.NewSingleHostReverseProxy(Must(url.Parse(upstream)))
		proxy.Transport = &http.Transport{MaxIdleConnsPerHost: 128}
		listener := Must(net.Listen("tcp", address))
		fmt.Println("listening")
		panic(http.Serve(listener, proxy))
	}
}
