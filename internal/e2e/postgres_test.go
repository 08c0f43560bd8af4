package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// needed skips a test whose program is missing, except in CI.
func needed(t testing.TB, name string, places ...string) string {
	t.Helper()
	for _, place := range places {
		if found, _ := filepath.Glob(filepath.Join(place, name)); len(found) > 0 {
			return found[len(found)-1]
		}
	}
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("skipped, since this machine has no", name)
	}
	return path
}

func postgresProgram(t testing.TB, name string) string {
	t.Helper()
	return needed(t, name, "/usr/lib/postgresql/*/bin")
}
