package e2e

import (
	"database/sql"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/pgtest"
	. "github.com/samekey/samekey/internal/testing/servertest"
)

func TestDistributeSaysWhatAPlainPostgreSQLLacks(t *testing.T) {
	t.Parallel()
	for want, args := range map[string][]string{
		"this database has no Citus": {"distribute", "--database-url", pgtest.URL(t)},
		"give --database-url":        {"distribute"},
	} {
		if printed := run(t, 2, args...); !strings.Contains(printed, want) {
			t.Errorf("got %q, want %q", printed, want)
		}
	}
}

// The tests below need SAMEKEY_TEST_CITUS, which also moves those that call serve onto a cluster.

// recordsOnWorkers runs "distribute", and reads its answer.
func (s *server) recordsOnWorkers() (records []int) {
	s.T.Helper()
	for _, match := range regexp.MustCompile(`has (\d+) records`).FindAllStringSubmatch(s.command(0, "distribute"), -1) {
		records = append(records, Must(strconv.Atoi(match[1])))
	}
	return records
}

func TestDistributingUnderARunningServerCanBeInterruptedAndRunAgain(t *testing.T) {
	t.Parallel()
	s := serveOn(t, pgtest.NewCluster(t).Coordinator.URL("postgres"))
	s.Source = s.NewSource(Object{"name": "all"})
	db := Must(sql.Open("postgres", s.Database))
	defer db.Close()
	ask := func(query string) (answer string) {
		Equal(t, query, db.QueryRow(query).Scan(&answer), nil)
		return answer
	}
	var ledger []Object
	workGoesOn := func(stage string) {
		for n := range 20 {
			ledger = append(ledger, Conflict(fmt.Sprint(stage, n))...)
		}
		s.Post(ledger...)
		Equal(t, stage+": records", s.Settle().Records, len(ledger))
		Equal(t, stage+": cases", len(s.Cases("state=open&limit=500")), len(ledger)/2)
	}

	workGoesOn("before")
	// A reader lets a table be copied, and keeps the coordinator's rows from being dropped.
	for spread, table := range []string{"records", "links"} {
		reader := Must(db.Begin())
		Must(reader.Exec(`LOCK TABLE ` + table + ` IN ACCESS SHARE MODE`))
		distribute := launch(t, program("distribute", "--database-url", s.Database))
		Eventually(t, table+" is on its way", func() bool {
			return ask(`SELECT count(*) FROM pg_locks WHERE NOT granted AND mode = 'AccessExclusiveLock'`) != "0"
		})
		distribute.kill()
		Equal(t, "the reader's end", reader.Rollback(), nil)
		workGoesOn(table)
		Equal(t, "spread tables", ask(`SELECT count(*) FROM pg_dist_partition`), fmt.Sprint(spread))
	}

	for range 2 {
		records := s.recordsOnWorkers()
		if len(records) != 2 || records[0]+records[1] != len(ledger) || records[0] == 0 || records[1] == 0 {
			t.Errorf("the workers have %v of %d records", records, len(ledger))
		}
	}
	Equal(t, "bytes left on the coordinator", ask(`SELECT pg_relation_size('records') + pg_relation_size('links')`), "0")
	workGoesOn("after")
	s.agreesWithReconcile(lines(ledger...))
	s.command(0, "check")
}

func TestAWorkerThatIsAwayShowsInReadinessInMetricsAndToDistribute(t *testing.T) {
	t.Parallel()
	nodes := pgtest.NewCluster(t)
	s := serveOn(t, nodes.Coordinator.URL("postgres"))
	s.command(0, "distribute")
	health := func() string {
		metrics := Send("GET", s.URL+"/metrics", AdminToken, nil).Body
		up := regexp.MustCompile(`(?m)^samekey_database_up \d`).Find(metrics)
		return fmt.Sprintf("%d %s", Send("GET", s.URL+"/readyz", "", nil).Status, up)
	}
	Equal(t, "with every worker", health(), "200 samekey_database_up 1")

	nodes.Workers[1].Crash()
	Equal(t, "without one", health(), "503 samekey_database_up 0")
	printed := s.command(2, "distribute")
	if !regexp.MustCompile(`the worker 127.0.0.1:\d+ is not answering`).MatchString(printed) {
		t.Errorf("distribute printed %q", printed)
	}

	Equal(t, "starting it", nodes.Workers[1].Start(), nil)
	Equal(t, "once it is back", health(), "200 samekey_database_up 1")
}

func TestNothingAcknowledgedIsLostWhileAClustersNodesAndServersAreKilled(t *testing.T) {
	t.Parallel()
	nodes := pgtest.NewCluster(t)
	random, tr := seeded(t), startTrial(t, nodes.Coordinator.URL("postgres"))
	tr.flood.awaitMore(t)
	tr.servers[0].command(0, "distribute")

	// So many keys that some belong on each worker.
	var batch []Object
	for n := range 50 {
		name := fmt.Sprint("batch", n)
		batch = append(batch, Text(name, name, time.Hour, Sent(name), Object{"receiver": "post", "subject": name}))
	}
	from := tr.servers[0].NewSource(Object{"name": "batches"})
	stop := func(node *pgtest.Node) func() {
		return func() {
			node.Crash()
			a := Send("POST", tr.servers[0].URL+"/ingest/"+from.Name, from.Token, batch)
			if a.Status != 503 || a.Header.Get("Retry-After") == "" {
				t.Errorf("with a node away, got %d %s", a.Status, a.Body)
			}
			time.Sleep(time.Second)
			Equal(t, "starting the node", node.Start(), nil)
		}
	}
	faults := []func(){
		func() { tr.servers[0].restart() }, func() { tr.servers[1].restart() },
		stop(nodes.Workers[0]), stop(nodes.Workers[1]), stop(nodes.Coordinator),
	}
	for range scaled(1, 10) {
		for _, i := range random.Perm(len(faults)) {
			tr.flood.awaitMore(t)
			faults[i]()
		}
	}
	tr.conclude()
}
