package increase_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/samekey/samekey/internal/providers/increase"
	"github.com/samekey/samekey/internal/testing/skiptest"
)

func TestTheLookupsAreThoseOfIncreasesOwnSDK(t *testing.T) {
	resources, _ := filepath.Glob(filepath.Join(skiptest.NPMPackage(t, "increase"), "src/resources/*.ts"))
	var got, want []string
	for _, resource := range resources {
		source, err := os.ReadFile(resource)
		if err != nil {
			t.Fatal(err)
		}
		list := regexp.MustCompile(`getAPIList\(\s*'(/\w+)'`).FindStringSubmatch(string(source))
		if list != nil && strings.Contains(string(source), "idempotency_key?: string") {
			want = append(want, "POST "+list[1]+" "+list[1]+"?idempotency_key={key}")
		}
	}
	for _, o := range increase.Provider.Profile.Operations {
		got = append(got, o.Match+" "+o.Lookup)
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}
