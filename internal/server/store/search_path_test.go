package store

import (
	"database/sql"
	"testing"

	"github.com/samekey/samekey/internal/testing/pgtest"
)

// poolOfOne lends every statement the same session, as PgBouncer may.
func poolOfOne(t *testing.T, url string) *sql.DB {
	t.Helper()
	pool, err := Pool(url)
	wantRefusal(t, "connect", err, "")
	pool.SetMaxOpenConns(1)
	t.Cleanup(func() { _ = pool.Close() })
	return pool
}

func TestAStatementTakesEffectOnceInASessionThatADumpLeft(t *testing.T) {
	t.Parallel()
	pool := poolOfOne(t, pgtest.URL(t))
	_, err := pool.Exec(`CREATE TABLE marks (way text)`)
	wantRefusal(t, "create", err, "")
	const mark = `INSERT INTO marks VALUES ($1) RETURNING way`
	for way, run := range map[string]func(way string) error{
		"exec":  func(way string) error { _, err := pool.Exec(mark, way); return err },
		"query": func(way string) error { return pool.QueryRow(mark, way).Scan(&way) },
		"transaction": func(way string) error {
			tx, err := pool.Begin()
			if err != nil {
				return err
			}
			_, _ = tx.Exec(mark, way) // a failure fails the commit
			return tx.Commit()
		},
	} {
		_, err := pool.Exec(`SELECT pg_catalog.set_config('search_path', '', false)`)
		wantRefusal(t, "empty the path", err, "")
		wantRefusal(t, way, run(way), "")
		var marks int
		if err := pool.QueryRow(`SELECT count(*) FROM marks WHERE way = $1`, way).Scan(&marks); marks != 1 {
			t.Errorf("%s left %d rows: %v", way, marks, err)
		}
	}
	_, err = pool.Exec(`SELECT FROM nowhere`)
	wantRefusal(t, "a table that is really missing", err, `"nowhere" does not exist`)
}

func TestARepeatedStatementReportsItsCommit(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	pool := poolOfOne(t, url)
	// The first run of mark finds no table, as if the repeat were then lent another session.
	_, err := pool.Exec(`
		CREATE TABLE marks (n int UNIQUE DEFERRABLE INITIALLY DEFERRED);
		CREATE SEQUENCE runs;
		CREATE FUNCTION mark(n int) RETURNS int LANGUAGE plpgsql AS $$ BEGIN
			IF nextval('runs') % 2 = 1 THEN RAISE undefined_table; END IF;
			INSERT INTO marks VALUES (n);
			RETURN n;
		END $$`)
	wantRefusal(t, "create", err, "")
	q, err := connect(url, silenceLimit)
	wantRefusal(t, "connect", err, "")
	defer q.Close()
	for n, run := range []func(n int) error{
		func(n int) error { return Queries{db: q}.exec(t.Context(), `SELECT mark($1)`, n) },
		func(n int) error { _, err := one[int](t.Context(), Queries{db: q}, `SELECT mark($1)`, n); return err },
		func(n int) error { _, err := all[int](t.Context(), Queries{db: q}, `SELECT mark($1)`, n); return err },
	} {
		wantRefusal(t, "a new mark", run(n), "")
		wantRefusal(t, "the same mark, which only the commit refuses", run(n), "duplicate key")
	}
}

func TestAPathThatTheURLEmptiesIsLeftAlone(t *testing.T) {
	t.Parallel()
	tx, err := poolOfOne(t, pgtest.URL(t)+"&options=-c%20search_path%3D").Begin()
	if err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, "commit", tx.Commit(), "")
}
