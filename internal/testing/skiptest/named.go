package skiptest

import (
	"os"
	"testing"
)

// UnlessNamed skips a test, even in CI, unless a variable names what it needs. It is for what no registry serves,
// and the manual has to say that CI leaves such a test out.
func UnlessNamed(t testing.TB, variable, what string) {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Skipf("SKIPPED: set %s to %s", variable, what) //nolint:forbidigo // this is the place
	}
}
