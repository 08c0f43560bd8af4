package page

import (
	"strings"
	"testing"

	"github.com/samekey/samekey/reconcile"
)

func TestLongValuesShowWhereTheyDiffer(t *testing.T) {
	long, near := strings.Repeat("é", 500), strings.Repeat("é", shownAround)
	shown := func(v Value) string {
		if !v.Marked {
			return v.Text
		}
		return v.Before + "[" + v.Text + "]" + v.After
	}
	for name, c := range map[string][4]string{
		"short": {"Jan 2", "Jan 8", "Jan 2", "Jan 8"},
		"past the cut": {
			long + "1" + long, long + "2" + long, "…" + near + "[1]" + near + "…", "…" + near + "[2]" + near + "…",
		},
		"fits whole":     {near + near + "1", near + near + "2", near + near + "[1]", near + near + "[2]"},
		"one is longer":  {near, near + "é!", near + "[]", near + "[é!]"},
		"nothing shared": {"a" + near + "b", "c", "a" + near + "b", "c"},
		"one is absent":  {"", near, "", near},
	} {
		if a, b := contrasted(Value{Text: c[0]}, Value{Text: c[1]}); shown(a) != c[2] || shown(b) != c[3] {
			t.Errorf("%s: got %q and %q", name, shown(a), shown(b))
		}
	}
}

func TestANumberThatMayCountCentsIsNoAmount(t *testing.T) {
	for written, want := range map[string]string{"3000": "", "30.00": "30.00"} {
		if got := Amount(reconcile.Money{}, written); got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}
