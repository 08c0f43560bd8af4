package e2e

import (
	"database/sql"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/samekey/samekey/internal/testing/pgtest"
	. "github.com/samekey/samekey/internal/testing/servertest"
)

// A gate is a change of a refund's status, at which a test can stop the server that makes it.
type gate struct{ name, change string }

var (
	beforeRow    = gate{"killed before the row is written", "waiting unsure"}
	beforeAnswer = gate{"killed before the answer is stored", "unsure made"}
	beforeCheck  = gate{"killed before the last reading is stored", "made made"}
)

// gates also note which server wrote to a refund last. Each is known by its application_name.
const gates = `
	CREATE TABLE last_writer AS SELECT 0 AS server;
	CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
		PERFORM pg_advisory_xact_lock_shared(hashtext(OLD.status || ' ' || NEW.status));
		UPDATE last_writer SET server = current_setting('application_name')::integer;
		RETURN NEW;
	END $$;
	CREATE TRIGGER gate BEFORE UPDATE OF status ON refunds FOR EACH ROW EXECUTE FUNCTION gate()`

// A pair is two servers on one database.
type pair struct {
	t       *testing.T
	servers [2]*server
	db      *sql.DB
}

func startPair(t *testing.T) *pair {
	p := &pair{t: t}
	p.startOn(Database(t))
	p.exec(gates)
	return p
}

func (p *pair) startOn(database string) {
	db := Must(sql.Open("postgres", database))
	p.t.Cleanup(func() { _ = db.Close() })
	p.db = db
	p.exec(`DELETE FROM connection_leases`)
	for i := range p.servers {
		p.servers[i] = serveOn(p.t, fmt.Sprint(database, "&application_name=", i))
	}
}

func (p *pair) exec(statement string, args ...any) {
	p.t.Helper()
	_, err := p.db.Exec(statement, args...)
	Equal(p.t, statement, err, nil)
}

func (p *pair) number(query string) (n int) {
	p.t.Helper()
	Equal(p.t, query, p.db.QueryRow(query).Scan(&n), nil)
	return n
}

// shut makes a gate hold up whoever comes to it, until the transaction ends.
func (p *pair) shut(g gate) *sql.Tx {
	tx := Must(p.db.BeginTx(p.t.Context(), nil))
	Must(tx.Exec(`SELECT pg_advisory_xact_lock(hashtext($1))`, g.change))
	return tx
}

// atGate is the server that a gate holds up, or -1.
func (p *pair) atGate() int {
	return p.number(`
		SELECT coalesce(max(application_name::integer), -1) FROM pg_stat_activity
		WHERE datname = current_database() AND wait_event = 'advisory' AND query LIKE '%UPDATE refunds SET (status%'`)
}

// killRefunder takes the server that has the lease. Its statements end with it, and its lease is not waited for.
func (p *pair) killRefunder(i int) {
	p.servers[i].kill()
	p.exec(`
		SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity
		WHERE datname = current_database() AND application_name = $1`, fmt.Sprint(i))
	p.exec(`UPDATE connection_leases SET busy_until = now()`)
}

func (p *pair) backUp() (dump string) {
	dump = filepath.Join(p.t.TempDir(), "samekey.dump")
	succeed(p.t, exec.Command(pgtest.Program(p.t, "pg_dump"), "--format=custom", "--file", dump, p.servers[0].Database))
	return dump
}

func (p *pair) restore(dump string) {
	for _, s := range p.servers {
		s.kill()
	}
	database := pgtest.URL(p.t)
	said, err := exec.Command(pgtest.Program(p.t, "pg_restore"), "--no-owner", "--dbname", database, dump).CombinedOutput()
	// A cluster's dump goes into a plain database with the two errors that the manual tells of.
	if harmless := regexp.MustCompile(`(?s)EXTENSION citus.*errors ignored on restore: 2\n`); err != nil && !harmless.Match(said) {
		p.t.Fatalf("pg_restore: %v\n%s", err, said)
	}
	p.startOn(database)
}
