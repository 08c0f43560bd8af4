package wanting

import (
	"testing"

	"github.com/samekey/samekey/internal/testing/skiptest"
)

func TestWithAProgram(t *testing.T) {
	t.Setenv("PATH", "")
	skiptest.Program(t, "pgbouncer")
}

func TestWithAPackage(t *testing.T) { skiptest.NPMPackage(t, "absent") }
