package skiptest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

// A supplier is a package of Debian's, and its like in Homebrew.
type supplier struct {
	debian, homebrew string
	programs         []string
}

var suppliers = []supplier{
	{"chromium", "--cask google-chrome", []string{"chromium"}},
	{"curl", "curl", []string{"curl"}},
	{"openssl", "openssl", []string{"openssl"}},
	{"nginx-light", "nginx", []string{"nginx"}},
	{"nodejs npm", "node", []string{"node", "npm"}},
	{"pgbouncer", "pgbouncer", []string{"pgbouncer"}},
	{"postgresql", "postgresql", []string{
		"initdb", "pg_basebackup", "pg_ctl", "pg_dump", "pg_restore", "pgbench", "postgres", "psql",
	}},
}

// supplierOf fails on every machine for a program that has no row, and not only on those that lack it.
func supplierOf(t testing.TB, program string) supplier {
	t.Helper()
	i := slices.IndexFunc(suppliers, func(s supplier) bool { return slices.Contains(s.programs, program) })
	if i < 0 {
		t.Fatalf("skiptest does not know how to get %s: add it to the suppliers", program)
	}
	return suppliers[i]
}

func (s supplier) command() string {
	if runtime.GOOS == "darwin" {
		return "brew install " + s.homebrew
	}
	return "apt install " + s.debian
}

// Missing skips a test for want of a program, as [OutsideCI] does.
func Missing(t testing.TB, program string) {
	t.Helper()
	OutsideCI(t, "it needs "+program+"; run: "+supplierOf(t, program).command())
}

// Program finds a program in some places or on the PATH. Without it the test is skipped.
func Program(t testing.TB, name string, places ...string) string {
	t.Helper()
	supplierOf(t, name)
	for _, place := range places {
		if found, _ := filepath.Glob(filepath.Join(place, name)); len(found) > 0 {
			return found[len(found)-1]
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// NPMPackage finds the folder of a package that package.json names. Without it the test is skipped.
func NPMPackage(t testing.TB, name string) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	folder := filepath.Join(filepath.Dir(here), "../../../node_modules", name)
	if _, err := os.Stat(folder); err != nil {
		OutsideCI(t, "it needs the npm package "+name+"; run: npm ci")
	}
	return folder
}
