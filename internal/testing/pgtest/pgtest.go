// Package pgtest gives each test a database of its own on a real PostgreSQL.
package pgtest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	_ "github.com/lib/pq" // the "postgres" driver

	"github.com/samekey/samekey/internal/base/localpg"
)

const emptyTemplate = "template1"

// A host makes databases on all of its nodes. It starts when it is first used.
type host struct {
	start func(*host) error

	once sync.Once
	err  error
	// nodes has the address of a database on each. Tests connect to the first.
	nodes []string
	stop  func() error
}

var (
	inMain        bool
	plain, shared = &host{start: startPlain}, &host{start: startShared}
	databases     atomic.Int64
	// cluster is that of the shared host.
	cluster *Cluster
)

// Main runs a package's tests from TestMain, and then stops the server if any of them used it.
func Main(m *testing.M) { os.Exit(Run(m)) }

// Run is Main for a TestMain that has more to do afterwards. It returns the exit code.
func Run(m *testing.M) int {
	inMain = true
	if bin := os.Getenv(citusVariable); bin != "" {
		// An older pg_dump would refuse the cluster.
		_ = os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	code := m.Run()
	if err := errors.Join(plain.close(), shared.close()); err != nil {
		fmt.Fprintln(os.Stderr, "pgtest:", err)
		return 1
	}
	return code
}

// URL creates an empty database that lasts until the test ends. It is safe in parallel tests.
func URL(t testing.TB) string {
	t.Helper()
	return plain.forTest(t, emptyTemplate)
}

// Template prepares a database once, and returns a function like [URL] that gives copies of it.
// Copying takes a fraction of the time that migrating does. Prepare must leave no connection open.
//
// Where the tests are given a PostgreSQL that has Citus, the database is on a cluster, and is then distributed.
func Template(prepare func(url string) error, distribute func(context.Context, string) error) func(testing.TB) string {
	on := plain
	if os.Getenv(citusVariable) != "" {
		on = shared
	}
	prepared := sync.OnceValues(func() (string, error) {
		name, address, err := on.create(emptyTemplate)
		if err != nil {
			return "", err
		}
		if err := prepare(address); err != nil || on == plain {
			return name, err
		}
		if err := cluster.join(name); err != nil {
			return "", err
		}
		if err := distribute(context.Background(), address); err != nil {
			return "", err
		}
		// Citus keeps a connection of its own to each database, which would keep this one from being copied.
		return name, on.everywhere("ALTER DATABASE "+name+" ALLOW_CONNECTIONS false",
			"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '"+name+"'")
	})
	return func(t testing.TB) string {
		t.Helper()
		template, err := prepared()
		if err != nil {
			t.Fatalf("pgtest: %v", err)
		}
		return on.forTest(t, template)
	}
}

func (h *host) forTest(t testing.TB, template string) string {
	t.Helper()
	name, address, err := h.create(template)
	if err != nil {
		t.Fatalf("pgtest: %v", err)
	}
	t.Cleanup(func() {
		if err := h.drop(name); err != nil {
			t.Errorf("pgtest: %v", err)
		}
	})
	return address
}

// Open is URL with a pool of connections to the database.
func Open(t testing.TB) *sql.DB {
	t.Helper()
	db, err := sql.Open("postgres", URL(t)+"&binary_parameters=yes")
	if err != nil {
		t.Fatalf("pgtest: %v", err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// Create is URL for examples, which have no testing.TB.
func Create() (address string, remove func() error, err error) {
	name, address, err := plain.create(emptyTemplate)
	return address, func() error { return plain.drop(name) }, err
}

func (h *host) create(template string) (name, address string, err error) {
	if !inMain {
		return "", "", errors.New("call pgtest.Main from TestMain, or nothing removes the server's files")
	}
	if h.once.Do(func() { h.err = h.start(h) }); h.err != nil {
		return "", "", h.err
	}
	name = fmt.Sprint("test_", databases.Add(1))
	if err := h.everywhere("CREATE DATABASE " + name + " TEMPLATE " + template); err != nil {
		return "", "", err
	}
	parsed, err := url.Parse(h.nodes[0])
	if err != nil {
		return "", "", err
	}
	parsed.Path = "/" + name
	return name, parsed.String(), nil
}

// drop tries again, since Citus's own process for the database may be waiting to connect to it, and outlast one try.
func (h *host) drop(name string) (err error) {
	for range 3 {
		if err = h.everywhere("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)"); err == nil {
			break
		}
	}
	return err
}

func (h *host) everywhere(statements ...string) (err error) {
	for _, node := range h.nodes {
		err = errors.Join(err, execIn(node, statements...))
	}
	return err
}

func (h *host) close() error {
	if h.stop == nil {
		return nil
	}
	return h.stop()
}

func startPlain(h *host) error {
	dir, err := os.MkdirTemp("", "samekey-test-")
	if err != nil {
		return err
	}
	server, err := localpg.Start(context.Background(), dir, localpg.Options{Disposable: true})
	if err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	h.nodes, h.stop = []string{server.URL()}, func() error { return errors.Join(server.Stop(), os.RemoveAll(dir)) }
	return nil
}

func startShared(h *host) (err error) {
	cluster, err = startCluster("fsync=off", "full_page_writes=off", "jit=off")
	h.stop = cluster.stop
	for _, node := range cluster.Nodes() {
		h.nodes = append(h.nodes, node.URL("postgres"))
	}
	return err
}
