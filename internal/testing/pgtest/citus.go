package pgtest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/skiptest"
)

// citusVariable names the folder of the programs of a PostgreSQL that has Citus.
const citusVariable = "SAMEKEY_TEST_CITUS"

// nodeSettings keep a node to loopback, and from reporting to its makers. Few shards make a database cheap to copy.
var nodeSettings = []string{
	"listen_addresses=127.0.0.1", "unix_socket_directories=", "max_connections=400", "max_prepared_transactions=400",
	"max_worker_processes=64", "shared_preload_libraries=citus", "citus.enable_statistics_collection=off",
	"citus.local_hostname=127.0.0.1", "citus.node_conninfo=sslmode=disable", "citus.shard_count=4",
}

// A Cluster is a coordinator and two workers of Citus.
type Cluster struct {
	Coordinator *Node
	Workers     []*Node

	dir string
}

// A Node is one PostgreSQL of a cluster.
type Node struct {
	dir      string
	port     int
	settings []string
	running  *exec.Cmd
}

// NewCluster starts one that the test may crash, with Citus in the database "postgres". Without a PostgreSQL that has
// Citus, the test is skipped.
func NewCluster(t testing.TB, settings ...string) *Cluster {
	t.Helper()
	skiptest.UnlessNamed(t, citusVariable, "the bin folder of a PostgreSQL that has Citus")
	c, err := startCluster(settings...)
	t.Cleanup(func() { _ = c.stop() })
	if err == nil {
		err = c.join("postgres")
	}
	if err != nil {
		t.Fatalf("pgtest: %v", err)
	}
	return c
}

func (c *Cluster) Nodes() []*Node { return append([]*Node{c.Coordinator}, c.Workers...) }

// startCluster returns a cluster to stop even if it fails.
func startCluster(settings ...string) (c *Cluster, err error) {
	c = &Cluster{Coordinator: new(Node), Workers: []*Node{new(Node), new(Node)}}
	if c.dir, err = os.MkdirTemp("", "samekey-cluster-"); err != nil {
		return c, err
	}
	if err := handOver(c.dir); err != nil {
		return c, err
	}
	for i, node := range c.Nodes() {
		*node = Node{dir: filepath.Join(c.dir, fmt.Sprint(i)), port: freePort(), settings: settings}
		initdb := citusProgram("initdb", "-D", node.dir, "-U", "samekey", "-A", "trust", "-E", "UTF8", "--locale=C", "-N")
		if printed, err := initdb.CombinedOutput(); err != nil {
			return c, fmt.Errorf("initdb: %w\n%s", err, printed)
		}
		if err := node.Start(); err != nil {
			return c, err
		}
	}
	return c, nil
}

// join makes the nodes' databases of one name a cluster.
func (c *Cluster) join(database string) error {
	for _, node := range c.Nodes() {
		if err := execIn(node.URL(database), `CREATE EXTENSION citus`); err != nil {
			return err
		}
	}
	statements := []string{fmt.Sprintf(`SELECT citus_set_coordinator_host('127.0.0.1', %d)`, c.Coordinator.port)}
	for _, worker := range c.Workers {
		statements = append(statements, fmt.Sprintf(`SELECT citus_add_node('127.0.0.1', %d)`, worker.port))
	}
	return execIn(c.Coordinator.URL(database), statements...)
}

func (c *Cluster) stop() error {
	for _, node := range c.Nodes() {
		node.Crash()
	}
	return os.RemoveAll(c.dir)
}

func (n *Node) URL(database string) string {
	return fmt.Sprintf("postgres://samekey@127.0.0.1:%d/%s?sslmode=disable", n.port, database)
}

// Pid is that of the process whose children do the node's work.
func (n *Node) Pid() int { return n.running.Process.Pid }

// Start returns once the node answers.
func (n *Node) Start() error {
	log, err := os.Create(n.dir + ".log")
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := citusProgram("postgres", "-D", n.dir, "-p", fmt.Sprint(n.port))
	for _, setting := range append(nodeSettings, n.settings...) {
		cmd.Args = append(cmd.Args, "-c", setting)
	}
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	n.running = cmd
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if err = execIn(n.URL("postgres"), `SELECT`); err == nil {
			return nil
		}
	}
	printed, _ := os.ReadFile(log.Name())
	return fmt.Errorf("a node did not start: %w\n%s", err, printed)
}

// Crash ends the node with no checkpoint and no goodbye, so that it has to recover from its log.
func (n *Node) Crash() {
	if n.running != nil {
		_ = n.running.Process.Signal(syscall.SIGQUIT)
		_ = n.running.Wait()
		n.running = nil
	}
}

func citusProgram(name string, args ...string) *exec.Cmd {
	//nolint:gosec // Whoever runs the tests names the folder.
	cmd := exec.CommandContext(context.Background(), filepath.Join(os.Getenv(citusVariable), name), args...)
	cmd.Dir, cmd.SysProcAttr = os.TempDir(), nodeAccount()
	return cmd
}

// freePort stays below the ports that the system hands out, so that none is taken during a restart.
func freePort() int {
	for {
		port := 28_500 + rand.IntN(4000)
		listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", fmt.Sprint("127.0.0.1:", port))
		if err == nil {
			_ = listener.Close()
			return port
		}
	}
}

func execIn(url string, statements ...string) error {
	db, err := sql.Open("postgres", url)
	if err != nil {
		return err
	}
	for i := 0; i < len(statements) && err == nil; i++ {
		_, err = db.ExecContext(context.Background(), statements[i])
	}
	return errors.Join(err, db.Close())
}
