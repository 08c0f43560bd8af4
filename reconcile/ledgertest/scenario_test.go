// Package ledgertest has the engine's tests on whole ledgers, read as a server reads them. They stand
// apart so that a module which imports the engine does not get the file readers into its go.sum.
package ledgertest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/config"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/reconcile"
)

// A scenario is a small ledger with the cases that it must give. The answers are model-labelled.
type scenario struct {
	Now             time.Time
	Config, Records json.RawMessage
	Cases           []map[string]any
	// Questions is nil where the scenario is not about them.
	Questions []map[string]any
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func decode[T any](text []byte) (value T) {
	err := json.Unmarshal(text, &value)
	return must(value, err)
}

func shuffled(records []reconcile.Record, seed uint64) []reconcile.Record {
	records = slices.Clone(records)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	return records
}

func load(name string) (s scenario, records []reconcile.Record, settings reconcile.Config) {
	s = decode[scenario](must(os.ReadFile(filepath.Join("testdata/scenarios", name))))
	settings = must(config.Parse(s.Config)).Engine
	return s, must(ingest.Mapping{}.ReadRequest(bytes.NewReader(s.Records), "application/json", "", ingest.Options{Config: settings, Now: s.Now})).Records, settings
}

func matches(want map[string]any, c reconcile.Case) bool {
	got, classes := decode[map[string]any](must(json.Marshal(c))), map[string]any{}
	for _, difference := range c.Differences {
		classes[difference.Path] = string(difference.Class)
	}
	got["differences"] = classes
	// A case may have further clues.
	wanted, _ := want["clues"].([]any)
	got["clues"] = slices.DeleteFunc(slices.Clone(wanted), func(name any) bool {
		return !slices.ContainsFunc(c.Clues, func(clue reconcile.Clue) bool { return clue.Clue == name })
	})
	return has(want, got)
}

func has(want, got map[string]any) bool {
	for field, value := range want {
		if !reflect.DeepEqual(got[field], value) {
			return false
		}
	}
	return true
}

func TestScenariosGiveTheirCasesInAnyOrderAndCoverEveryCause(t *testing.T) {
	seen := map[reconcile.Cause]bool{}
	asDescribed := map[reconcile.Cause]bool{}
	describedUnder := map[reconcile.Kind]reconcile.Kind{
		reconcile.KindSwallowed: reconcile.KindConflict, reconcile.KindPossibleDuplicate: reconcile.KindDuplicate,
	}
	for _, file := range must(os.ReadDir("testdata/scenarios")) {
		s, records, settings := load(file.Name())
		found := reconcile.Reconcile(records, settings, s.Now).Cases
		if again := reconcile.Reconcile(shuffled(slices.Concat(records, records), *seed), settings, s.Now).Cases; !reflect.DeepEqual(again, found) {
			t.Errorf("%s: order or repetition changed the answer with -seed %d", file.Name(), *seed)
		}
		for _, c := range found {
			facts := c.Cause.Facts()
			if c.Recommended == facts.Usually && cmp.Or(describedUnder[c.Kind], c.Kind) == facts.Kind {
				asDescribed[c.Cause] = true
			}
			if seen[c.Cause] = true; slices.Contains([]string{c.Headline, c.Summary, c.Advice, c.Repair}, "") || strings.ContainsAny(c.Summary+c.Repair, "{}") {
				t.Errorf("%s: unfinished words: %q %q", file.Name(), c.Summary, c.Repair)
			}
		}
		asked := decode[[]map[string]any](must(json.Marshal(reconcile.Reconcile(records, settings, s.Now).Questions())))
		if s.Questions != nil && !slices.EqualFunc(s.Questions, asked, has) {
			t.Errorf("%s: asked %v, want %v", file.Name(), asked, s.Questions)
		}
		for _, want := range s.Cases {
			if i := slices.IndexFunc(found, func(c reconcile.Case) bool { return matches(want, c) }); i >= 0 {
				found = slices.Delete(found, i, i+1)
			} else {
				t.Errorf("%s: no case has %v", file.Name(), want)
			}
		}
		for _, c := range found {
			t.Errorf("%s: unexpected %s %s", file.Name(), c.Kind, c.Cause)
		}
	}
	for _, declared := range regexp.MustCompile(`Cause = "(\w+)"`).FindAllSubmatch(must(os.ReadFile("../case_causes.go")), -1) {
		if !seen[reconcile.Cause(declared[1])] {
			t.Errorf("no scenario has the cause %s", declared[1])
		} else if cause := reconcile.Cause(declared[1]); !asDescribed[cause] {
			t.Errorf("no scenario has the cause %s with the kind and the usual advice of its facts", cause)
		}
	}
}

func TestTheScorecardGradesWhatTheRecordsShow(t *testing.T) {
	const caller = `"time":"2026-12-01T10:0%d:00Z","caller":"shop","receiver":"stripe",`
	for name, c := range map[string]struct {
		records []string
		grades  string
	}{
		"no evidence": {[]string{`"key":"k","status":201`}, "unmeasured pass unmeasured unmeasured unmeasured"},
		"a safe retry": {
			[]string{`"key":"k","event_id":"e","material":"1"`, `"key":"k","event_id":"e","material":"1","result_id":"r"`},
			"pass pass pass pass unmeasured",
		},
		"a key for each try": {
			[]string{`"key":"a","event_id":"e","material":"1","result_id":"r"`, `"key":"b","event_id":"e","material":"1","result_id":"s"`},
			"fail pass unmeasured fail unmeasured",
		},
		"no key":         {[]string{`"result_id":"r"`}, "unmeasured fail unmeasured unmeasured unmeasured"},
		"refused":        {[]string{`"key":"k","material":"1","result_id":"r"`, `"key":"k","material":"2","outcome":"conflict"`}, "unmeasured pass unmeasured unmeasured pass"},
		"swallowed":      {[]string{`"key":"k","material":"1","result_id":"r"`, `"key":"k","material":"2","result_id":"r"`}, "unmeasured pass unmeasured unmeasured fail"},
		"executed again": {[]string{`"key":"k","material":"1","result_id":"r"`, `"key":"k","material":"2","result_id":"s"`}, "unmeasured pass unmeasured unmeasured fail"},
	} {
		var lines string
		for i, record := range c.records {
			lines += "{" + strings.Replace(caller, "%d", string(rune('0'+i)), 1) + record + "}\n"
		}
		now := end.Add(12 * time.Hour)
		batch := must(ingest.Mapping{}.ReadRequest(strings.NewReader(lines), "application/x-ndjson", "", ingest.Options{Config: providers.Config(), Feeds: providers.Feeds, Now: now}))
		var grades []string
		for _, measure := range reconcile.Reconcile(batch.Records, providers.Config(), now).Scorecard()[0].Measures() {
			grades = append(grades, string(measure.Grade))
		}
		if got := strings.Join(grades, " "); got != c.grades {
			t.Errorf("%s: got %s, want %s", name, got, c.grades)
		}
	}
}
