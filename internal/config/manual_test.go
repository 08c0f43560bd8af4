package config_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/samekey/samekey/internal/config"
)

func TestTheManualsExamplesParse(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/receivers.md")
	if err != nil {
		t.Fatal(err)
	}
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(manual, -1)
	if len(examples) == 0 {
		t.Fatal("the manual has no example")
	}
	for _, example := range examples {
		if _, err := config.Parse(example[1]); err != nil {
			t.Errorf("%v in\n%s", err, example[1])
		}
	}
}
