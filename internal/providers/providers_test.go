package providers_test

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/samekey/samekey/ingest/convert"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/internal/testing/receivertest"
)

func TestEveryFolderIsListedOnce(t *testing.T) {
	entries, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	var folders, listed []string
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != "provider" {
			folders = append(folders, entry.Name())
		}
	}
	for _, p := range providers.All {
		listed = append(listed, strings.ReplaceAll(p.Name, "-", ""))
	}
	if slices.Sort(listed); !slices.Equal(folders, listed) {
		t.Errorf("the folders are\n%v, but providers.All has\n%v", folders, listed)
	}
}

func TestEveryProviderHasAStandIn(t *testing.T) {
	for _, p := range providers.All {
		d := receivertest.Dialects()[p.Name]
		if d.Operation == "" || !strings.Contains(d.Body, "first") || d.Created.Status == 0 || len(d.Refusals) == 0 {
			t.Errorf(`%s: its stand-in needs an operation, a body with the word "first", created and refusals`, p.Name)
		}
	}
}

func TestEveryFeedHasAProgramAndItsWords(t *testing.T) {
	for _, f := range providers.Feeds {
		if err := convert.CheckProgram(f.Program); err != nil || f.Program == "" {
			t.Errorf("%s has no sound program: %v", f.Format, err)
		}
		if f.Title == "" || f.Gives == "" || !f.FileOnly && (f.Source == "" || len(f.Steps) == 0) {
			t.Errorf("%s lacks some of its set-up text", f.Format)
		}
		if (f.Export == nil) == (f.Marks == nil) {
			t.Errorf("%s needs either marks or a header, by which a file of it is recognised", f.Format)
		}
	}
}

func TestNoProgramLinksWhatItHasNoUseFor(t *testing.T) {
	const project = "github.com/samekey/samekey/"
	for program, unwanted := range map[string]string{
		"kit":           `gojq|protobuf|opentelemetry|excelize|/ingest/(convert|formats)|/standin`,
		"cmd/dashboard": `/standin|/internal/testing/`,
	} {
		linked, err := exec.Command("go", "list", "-deps", project+program).Output()
		if err != nil || !strings.Contains(string(linked), project+"internal/providers/stripe\n") {
			t.Fatalf("%s: %v\n%s", program, err, linked)
		}
		if found := regexp.MustCompile(`.*(`+unwanted+`).*`).FindAllString(string(linked), -1); found != nil {
			t.Errorf("%s links %v", program, found)
		}
	}
}
