// Package skiptest is the only way to skip a test, so that none is skipped in CI or in silence.
package skiptest

import (
	"os"
	"strings"
	"testing"
)

// OutsideCI skips a test that this machine cannot run. In CI it fails the test instead.
// The reason says what is missing, and how to get it.
func OutsideCI(t testing.TB, reason string) {
	t.Helper()
	reason = strings.Join(strings.Fields(reason), " ")
	if os.Getenv("CI") != "" {
		t.Fatalf("no test may be skipped in CI: %s", reason)
	}
	keepOutOfCache()
	if !testing.Verbose() {
		announce("SKIPPED " + t.Name() + ": " + reason)
	}
	t.Skip("SKIPPED:", reason) //nolint:forbidigo // this is the one place
}
