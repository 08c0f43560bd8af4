package store

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/testing/pgtest"
	"github.com/samekey/samekey/reconcile"
)

// This holds where no cluster is at hand, as in CI.
func TestEveryStatementOnRecordsOrLinksKeepsToTheContractOfSpread(t *testing.T) {
	reads := regexp.MustCompile(
		`(FROM|JOIN|UPDATE|USING) (records|links)\b|probe_links|links_of_terms|count_records|deleteLinks`)
	runs := regexp.MustCompile(`^((one|all)\[|\w+(\.\w+(\(\))?)*\.(each|exec|change)\()`)
	writes := regexp.MustCompile(`(DELETE FROM|UPDATE) (records|links)\b`)
	found := 0
	for _, path := range must(filepath.Glob("*.go")) {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		source, files := must(os.ReadFile(path)), token.NewFileSet()
		for node := range ast.Preorder(must(parser.ParseFile(files, path, source, 0))) {
			call, isCall := node.(*ast.CallExpr)
			if !isCall {
				continue
			}
			text := string(source[files.Position(call.Pos()).Offset:files.Position(call.End()).Offset])
			if !runs.MatchString(text) || !reads.MatchString(text) {
				continue
			}
			if found++; !strings.Contains(text, ".spread()") {
				t.Errorf("%s: this statement does not run through spread", files.Position(call.Pos()))
			}
			if strings.Contains(text, "LATERAL") || writes.MatchString(text) && !strings.Contains(text, "unnest(") {
				t.Errorf("%s: this statement is not as spread asks", files.Position(call.Pos()))
			}
		}
	}
	if found == 0 {
		t.Error("no statement was found to look at")
	}
}

// onCluster leaves all recovery to the store.
func onCluster(t *testing.T) (*Store, *pgtest.Cluster) {
	t.Helper()
	cluster := pgtest.NewCluster(t, "citus.recover_2pc_interval=-1")
	url := cluster.Coordinator.URL("postgres")
	s := must(Open(t.Context(), url, master))
	t.Cleanup(func() { _ = s.Close() })
	ok(t, Distribute(t.Context(), url))
	return s, cluster
}

// betweenPhases stores records, and calls crash once the workers have prepared and the coordinator has logged its
// commit. It holds the commit there by having it wait for a standby that does not exist.
func betweenPhases(t *testing.T, s *Store, records []reconcile.Record, crash func()) error {
	t.Helper()
	ctx := t.Context()
	await := func(query string) {
		for holds := false; !holds; time.Sleep(10 * time.Millisecond) {
			holds, _ = one[bool](ctx, s.Queries, query) // the first try after a crash fails
		}
	}
	awaitStandby := func(name string) {
		ok(t, s.exec(ctx, `ALTER SYSTEM SET synchronous_standby_names = '`+name+`'`))
		ok(t, s.exec(ctx, `SELECT pg_reload_conf()`))
		await(`SELECT current_setting('synchronous_standby_names') = '` + name + `'`)
		ok(t, s.exec(ctx, `CHECKPOINT`)) // it is the checkpointer that puts the setting in force
	}
	awaitStandby("absent")
	stored := make(chan error)
	go func() {
		_, err := s.AddRecords(ctx, arrivals(records...))
		stored <- err
	}()
	await(`SELECT EXISTS (SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND query LIKE '%add_records%')`)
	crash()
	await(`SELECT true`)
	awaitStandby("")
	return <-stored
}

func TestNoReadOverlooksACommitThatACrashCutInHalf(t *testing.T) {
	t.Parallel()
	s, cluster := onCluster(t)
	ctx, worker := t.Context(), cluster.Workers[0]
	// Enough pairs of twins that each worker has records and links of some.
	const count = 40
	twins := func(prefix string) (keys []string, records []reconcile.Record) {
		for n := range count {
			keys = append(keys, fmt.Sprint(prefix, n))
			records = append(records, attempt(keys[n], func(r *reconcile.Record) { r.EventID = fmt.Sprint(prefix, n/2) }))
		}
		return keys, records
	}
	allAreFound := func(keys []string, records []reconcile.Record) {
		t.Helper()
		if hidden := must(one[int](ctx, s.Queries, `SELECT count(*) FROM records WHERE unit = ANY ($1::bigint[])`,
			unitList(unitsOf(s, keys...)))); hidden == count {
			t.Fatal("the crash hid no record from a plain read")
		}
		sameUnits(t, "not alone", sortedUnits(must(s.NotAlone(ctx, claim(t, s).Plain))), unitsOf(s, keys...))
		prints(t, "records", len(must(s.WholeUnits(ctx, unitsOf(s, keys...)))), fmt.Sprint(count))
		prints(t, "new when sent again", strings.Count(fmt.Sprint(add(t, s, records...)), "false"), "0")
	}

	keys, records := twins("worker")
	ok(t, betweenPhases(t, s, records, worker.Crash))
	for _, key := range keys[:2] {
		if _, err := s.WholeUnits(ctx, unitsOf(s, key)); !IsUnavailable(err) || !errors.Is(err, errWorkerAway) {
			t.Errorf("a read while the worker is away gave %v", err)
		}
	}
	ok(t, worker.Start())
	s.pool.SetMaxIdleConns(0) // a session finds out only by failing that its connection to the worker is gone
	allAreFound(keys, records)

	keys, records = twins("coordinator")
	err := betweenPhases(t, s, records, func() {
		cluster.Coordinator.Crash()
		ok(t, cluster.Coordinator.Start())
	})
	prints(t, "told to try again", IsUnavailable(err), "true")
	s.aside.SetMaxIdleConns(0)
	allAreFound(keys, records)
}

// In one phase a worker would commit first, and a crash could keep a change and lose the work of judging it.
func TestAWriteToASingleWorkerCommitsInTwoPhases(t *testing.T) {
	t.Parallel()
	s, _ := onCluster(t)
	ctx, single := t.Context(), arrivals(attempt("a"))
	units := unitsOf(s, "a")
	for _, write := range []func(*Tx) error{
		func(tx *Tx) error {
			single.Submission = must(tx.AddSubmission(ctx, setup.Submission{Kind: KindImport}))
			_, err := tx.AddRecords(ctx, single)
			return err
		},
		func(tx *Tx) error { return tx.AddLinks(ctx, []UnitLink{{Unit: units[0]}}) },
		func(tx *Tx) error { return tx.RemoveLinks(ctx, []UnitLink{{Unit: units[0]}}) },
		func(tx *Tx) error { return tx.RewriteRecords(ctx, single.Records) },
		func(tx *Tx) error {
			_, err := tx.VoidSome(ctx, single.Submission, 1)
			return err
		},
		func(tx *Tx) error { return tx.RemoveRecords(ctx, units, nil, time.Now()) },
	} {
		ok(t, s.spread().awaitWorkers(ctx))
		ok(t, s.Atomically(ctx, write))
		if len(must(all[string](ctx, s.Queries, `SELECT gid FROM pg_dist_transaction`))) == 0 {
			t.Error("a write was committed in one phase")
		}
	}
}

func TestLaterMigrationsApplyToADistributedInstallation(t *testing.T) {
	t.Parallel()
	const firstThatSpreads = 35
	ctx, url := t.Context(), pgtest.NewCluster(t).Coordinator.URL("postgres")
	db := must(connect(url, silenceLimit))
	defer db.Close()
	s := &Store{Queries: Queries{db: db, aside: db, indexKey: master.Key("index")}, pool: db}
	files := must(migrationFiles(ctx, db)).(fstest.MapFS)
	// This one has every record judged again, and does to the large tables what other released migrations did.
	files["09999_columns.sql"] = &fstest.MapFile{Data: append(slices.Clip(files["00031_sameness.sql"].Data), `
		ALTER TABLE records ADD COLUMN note text;
		CREATE INDEX records_by_note ON records (note);
		UPDATE records SET note = receiver;
		CREATE TABLE noted AS SELECT unit, note FROM records;
		DELETE FROM links WHERE unit IN (SELECT unit FROM noted);
		CREATE FUNCTION count_noted() RETURNS bigint LANGUAGE sql AS 'SELECT count(note) FROM noted';`...)}
	provider := must(goose.NewProvider(goose.DialectPostgres, db.DB, files))

	must(provider.UpTo(ctx, firstThatSpreads))
	add(t, s, attempt("a"), attempt("b"))
	claim(t, s)
	ok(t, Distribute(ctx, url))
	must(provider.Up(ctx))

	prints(t, "noted", must(one[int](ctx, s.Queries, `SELECT count_noted()`)), "2")
	sameUnits(t, "to be linked again", sortedUnits(claim(t, s).Unlinked), unitsOf(s, "a", "b"))
	prints(t, "duplicates", add(t, s, attempt("a"), attempt("c")), "[true false]")
}

func TestAnOrdinaryUserDistributesOnceAllowedToRecover(t *testing.T) {
	t.Parallel()
	ctx, superuser := t.Context(), pgtest.NewCluster(t).Coordinator.URL("postgres")
	admin := must(connect(superuser, silenceLimit))
	defer admin.Close()
	for _, statement := range []string{`CREATE ROLE shop LOGIN`, `GRANT CREATE ON SCHEMA public TO shop`, `CREATE EXTENSION pg_trgm`} {
		must(admin.ExecContext(ctx, statement))
	}
	url := strings.Replace(superuser, "samekey@", "shop@", 1)
	s := must(Open(ctx, url, master))
	defer s.Close()
	add(t, s, attempt("before"))
	prints(t, "not yet spread", counting(t, s, "before"), "[1]")

	wantRefusal(t, "without the right", Distribute(ctx, url), "GRANT EXECUTE ON FUNCTION recover_prepared_transactions")
	must(admin.ExecContext(ctx, `GRANT EXECUTE ON FUNCTION recover_prepared_transactions TO shop`))
	ok(t, Distribute(ctx, url))
	add(t, s, attempt("after"))
	prints(t, "spread", counting(t, s, "before", "after"), "[1 1]")
}
