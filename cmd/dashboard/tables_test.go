package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/samekey/samekey/internal/config"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// A place has to name each row of a table. It is the last match of a pattern in some files, or all their text.
type place struct{ files, pattern, written string }

func (p place) text(t *testing.T) string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("../..", p.files))
	var all strings.Builder
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all.Write(content)
	}
	if p.pattern == "" {
		return all.String()
	}
	matches := regexp.MustCompile(p.pattern).FindAllString(all.String(), -1)
	if len(matches) == 0 {
		t.Fatalf("%s has nothing like %s", p.files, p.pattern)
	}
	return matches[len(matches)-1]
}

func (p place) mustName(t *testing.T, name any) {
	t.Helper()
	if want := fmt.Sprintf(p.written, name); !regexp.MustCompile(want).MatchString(p.text(t)) {
		t.Errorf("%s does not have %s yet", p.files, want)
	}
}

func TestEveryActionIsFollowedEverywhere(t *testing.T) {
	const schemas = "internal/server/api/openapi_components.yaml"
	everywhere := []place{
		{"migrations/*.sql", `CHECK \(action IN \('preserve'.*`, `'%s'`},
		{schemas, ` Action: .*`, `\b%s\b`},
		{schemas, ` BulkAction: .*`, `\b%s\b`},
		{"docs/decisions.md", "", "`%s`"},
		{"internal/domain/cases/action.go", `(?s)\) Offers\(.*?\n}`, `(?i)case .*\b%s\b`},
	}
	for _, action := range cases.Actions {
		for _, p := range everywhere {
			p.mustName(t, action)
		}
		if action.TellsCaller() {
			place{"kit/instruction.go", "", `"operation\.%s"`}.mustName(t, action)
		}
		place{"docs/operators.md", "", "%s"}.mustName(t, action.Facts().Button)
		if _, err := config.Parse(fmt.Appendf(nil, "receivers: {a: {approval: [%s]}}", action)); err != nil {
			t.Errorf("the configuration cannot ask for approval of %s: %v", action, err)
		}
	}
}

// That a scenario raises each is tested in reconcile/ledgertest.
func TestEveryCauseIsFollowedEverywhere(t *testing.T) {
	declared := regexp.MustCompile(`(\w+) +Cause = "(\w+)"`)
	for _, constant := range declared.FindAllStringSubmatch(place{files: "reconcile/case_causes.go"}.text(t), -1) {
		cause := reconcile.Cause(constant[2])
		if facts := cause.Facts(); facts.Title == "" || facts.Shown == "" {
			t.Errorf("%s has no row of facts", cause)
		}
		place{"reconcile/*.go", "", `cause: +%s\b`}.mustName(t, constant[1])
	}
}
