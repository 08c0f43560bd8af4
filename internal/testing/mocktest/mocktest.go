// Package mocktest runs others' stand-ins for providers on loopback, each until its test ends.
package mocktest

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/samekey/samekey/internal/testing/skiptest"
)

// Stripe is the URL of Stripe's own stripe-mock, which holds requests against its specification and keeps nothing.
func Stripe(t testing.TB) string {
	t.Helper()
	build := exec.CommandContext(t.Context(), "go", "tool", "-modfile=.ci/tools/stripe-mock.mod", "-n", "stripe-mock")
	build.Dir, build.Stderr = inProject("."), os.Stderr
	program, err := build.Output()
	if err != nil {
		skiptest.OutsideCI(t, "stripe-mock could not be built, which needs the Go module proxy")
	}
	// Without an address for HTTPS, it would serve that on every interface.
	return serve(t, strings.TrimSpace(string(program)), "-http-addr", "127.0.0.1:0", "-https-addr", "127.0.0.1:0")
}

// StatefulStripe is the URL of stripe-stateful-mock, which keeps charges and refunds and honours keys.
func StatefulStripe(t testing.TB) string { return fromNPM(t, "stripe-stateful-mock") }

// Twilio is the URL of emulate's Twilio.
func Twilio(t testing.TB) string { return fromNPM(t, "emulate") }

func fromNPM(t testing.TB, name string) string {
	t.Helper()
	skiptest.NPMPackage(t, name)
	return serve(t, skiptest.Program(t, "node"), inProject("internal/testing/mocktest/testdata/"+name+".mjs"))
}

func inProject(path string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(here), "../../..", path)
}

var address = regexp.MustCompile(`127\.0\.0\.1:\d+`)

// serve returns the first address that a program prints.
func serve(t testing.TB, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stderr = os.Stderr
	printed, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() })
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if found := address.FindString(lines.Text()); found != "" {
			go func() { _, _ = io.Copy(io.Discard, printed) }()
			return "http://" + found
		}
	}
	t.Fatalf("%s printed no address", command)
	return ""
}
