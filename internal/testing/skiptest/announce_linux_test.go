package skiptest

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func goTest(ci string) (string, error) {
	command := exec.Command("go", "test", "-vet=off", "./testdata/wanting")
	command.Env = append(os.Environ(), "CI="+ci)
	printed, err := command.CombinedOutput()
	return string(printed), err
}

func TestAPlainRunNamesWhatItSkippedEveryTime(t *testing.T) {
	const want = "SKIPPED TestWithAProgram: it needs pgbouncer; run: apt install pgbouncer\n" +
		"SKIPPED TestWithAPackage: it needs the npm package absent; run: npm ci\nok "
	for run := range 2 {
		if printed, err := goTest(""); err != nil || !strings.Contains(printed, want) {
			t.Errorf("run %d: %v\n%s", run+1, err, printed)
		}
	}
}

func TestInCIASkipFails(t *testing.T) {
	if printed, err := goTest("true"); err == nil || strings.Count(printed, "no test may be skipped in CI") != 2 {
		t.Errorf("%v\n%s", err, printed)
	}
}
