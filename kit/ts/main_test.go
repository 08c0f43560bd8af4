// Package ts_test runs the TypeScript kit: its own tests, its README, and its likeness to the Go kit.
package ts_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/pgtest"
	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/internal/testing/skiptest"
)

// patience ends a process that hangs. It is no measure of speed.
const patience = 3 * time.Minute

var (
	packages = Must(filepath.Abs("../../node_modules"))
	// scratch has the kit's copy and the README's project, so that nothing is built in the repository.
	scratch = Must(os.MkdirTemp("", "samekey-ts-"))
)

func TestMain(m *testing.M) {
	code := pgtest.Run(m)
	_ = os.RemoveAll(scratch)
	os.Exit(code)
}

// copied reads every source, which also tells go test when its cached result is stale.
var copied = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(scratch, "kit")
	_, err := os.Stat("../../package-lock.json")
	err = errors.Join(err, os.CopyFS(dir, os.DirFS(".")), os.RemoveAll(filepath.Join(dir, "dist")))
	return dir, errors.Join(err, os.Symlink(packages, filepath.Join(dir, "node_modules")))
})

var compiled = sync.OnceValues(func() (string, error) {
	dir, err := copied()
	if err == nil {
		err = run(dir, tsc(), "--noEmit", "false", "--noCheck", "--rootDir", ".", "--outDir", "built")
	}
	return filepath.Join(dir, "built", "test"), err
})

func tsc() string { return filepath.Join(packages, ".bin", "tsc") }

func run(dir, program string, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	if printed, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, printed)
	}
	return nil
}

// fileIn names a file in a folder that is built on first use.
func fileIn(t *testing.T, build func() (string, error), name string) string {
	t.Helper()
	skiptest.Program(t, "npm")
	skiptest.NPMPackage(t, "miniflare")
	dir, err := build()
	Equal(t, "building", err, nil)
	return filepath.Join(dir, name)
}

// A script is a process of Node.js, which ends with the test at the latest.
type script struct {
	*exec.Cmd

	t *testing.T
}

func node(t *testing.T, args ...string) script {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "node", args...)
	cmd.Env, cmd.Stderr, cmd.WaitDelay = os.Environ(), t.Output(), 10*time.Second
	// Unlike a kill, this lets Miniflare take its own child along.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return script{cmd, t}
}

func (s script) with(variables ...string) script {
	s.Env = append(s.Env, variables...)
	return s
}

func (s script) given(job any) script {
	s.Stdin = bytes.NewReader(Must(json.Marshal(job)))
	return s
}

func (s script) printed() string {
	s.t.Helper()
	output, err := s.Output()
	if err != nil {
		s.t.Fatalf("%v\n%s", err, output)
	}
	return strings.TrimSpace(string(output))
}

func (s script) start() {
	s.t.Helper()
	Equal(s.t, "starting", s.Start(), nil)
	s.t.Cleanup(func() { _ = s.Wait() })
}

func (s script) firstLine() string {
	s.t.Helper()
	output := bufio.NewReader(Must(s.StdoutPipe()))
	s.start()
	line, err := output.ReadString('\n')
	Equal(s.t, "reading its first line", err, nil)
	return strings.TrimSpace(line)
}

func TestTheKitsOwnTests(t *testing.T) {
	t.Parallel()
	vectors := filepath.Join(t.TempDir(), "vectors.json")
	Equal(t, "copying the vectors", os.WriteFile(vectors, Must(os.ReadFile("../testdata/vectors.json")), 0o600), nil)
	for _, file := range Must(filepath.Glob(fileIn(t, compiled, "*.test.js"))) {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".test.js"), func(t *testing.T) {
			t.Parallel()
			t.Log(node(t, "--test-reporter=spec", file).with("DATABASE_URL="+pgtest.URL(t), "VECTORS="+vectors).printed())
		})
	}
}
