package config

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/diff"
	"go.yaml.in/yaml/v3"

	"github.com/samekey/samekey/reconcile"
)

// Difference is a unified diff of two configurations without its heading, or empty if they are equal.
func Difference(from, to string) string {
	tidy := func(text string) []byte {
		return []byte(strings.TrimLeft(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n")+"\n", "\n"))
	}
	text := string(diff.Diff("from", tidy(from), "to", tidy(to)))
	return text[max(0, strings.Index(text, "@@")):]
}

// written is what a configuration says, apart from its comments and layout.
func written(text string) (settings map[string]any) {
	_ = yaml.Unmarshal([]byte(text), &settings) // what cannot be read says nothing
	return settings
}

func sameSettings(a, b string) bool { return reflect.DeepEqual(written(a), written(b)) }

func Unchanged(before, now string) bool { return sameSettings(before, now) }

// Undoes reports whether next lacks any of the changes that made edited out of base.
func Undoes(base, edited, next string) bool {
	return undoes(written(base), written(edited), written(next))
}

func undoes(base, edited, next any) bool {
	if reflect.DeepEqual(base, edited) || reflect.DeepEqual(edited, next) {
		return false
	}
	switch edited := edited.(type) {
	case map[string]any:
		base, _ := base.(map[string]any)
		next, _ := next.(map[string]any)
		names := slices.AppendSeq(slices.Collect(maps.Keys(base)), maps.Keys(edited))
		return len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return undoes(base[name], edited[name], next[name]) })
	case []any:
		base, _ := base.([]any)
		next, _ := next.([]any)
		added, removed := without(edited, base), without(base, edited)
		onlyReordered := len(added)+len(removed) == 0
		return onlyReordered || len(without(added, next)) > 0 || len(without(removed, next)) < len(removed)
	}
	return true
}

func without(list, others []any) []any {
	return slices.DeleteFunc(slices.Clone(list), func(item any) bool {
		return slices.ContainsFunc(others, func(other any) bool { return reflect.DeepEqual(item, other) })
	})
}

// ChangedReceivers lists those whose records next judges otherwise than f. It is nil when that is all of them.
func (f File) ChangedReceivers(next File) []string {
	if f.Engine.Grace != next.Engine.Grace {
		return nil
	}
	changed := []string{}
	for _, name := range f.receiversWith(next) {
		if !reflect.DeepEqual(f.Engine.Profile(name), next.Engine.Profile(name)) {
			changed = append(changed, name)
		}
	}
	return changed
}

func (f File) receiversWith(other File) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(f.Engine.Receivers)), maps.Keys(other.Engine.Receivers))
	slices.Sort(names)
	return slices.Compact(names)
}

// NewReceivers lists those that next configures, and that are neither in f nor built in.
func (f File) NewReceivers(next File) []string {
	return slices.DeleteFunc(f.receiversWith(next), func(name string) bool {
		_, configured := f.Engine.Receivers[name]
		_, builtIn := next.Engine.BuiltIn[name]
		return configured || builtIn
	})
}

// Warnings says what next gives up that no count of cases would show.
func (f File) Warnings(next File) []string {
	var warnings []string
	if next.KeepRecords != 0 && (f.KeepRecords == 0 || next.KeepRecords < f.KeepRecords) {
		warnings = append(warnings, fmt.Sprintf("Settled records older than %s will be removed for good.", inDays(next.KeepRecords)))
	}
	for _, name := range f.receiversWith(next) {
		was, is := f.Engine.Profile(name), next.Engine.Profile(name)
		for _, action := range f.Approval[name] {
			if !next.NeedsApproval(name, action) {
				warnings = append(warnings, fmt.Sprintf("At %s, %s will no longer need a second person.", name, action))
			}
		}
		for _, path := range was.Redact {
			if !slices.Contains(is.Redact, path) {
				warnings = append(warnings, fmt.Sprintf("At %s, values at %s will be stored as they arrive.", name, path))
			}
		}
		if trustsKeys(is) && !trustsKeys(was) {
			warnings = append(warnings, "Samekey will take "+name+" to honour keys, and may advise a retry.")
		}
	}
	return warnings
}

// trustsKeys reports whether a retry may be advised on any of a receiver's routes.
func trustsKeys(p reconcile.Profile) bool {
	known := func(o reconcile.Operation) bool { return p.KeysKnown(o.Match) }
	return p.Key.Honoured() && (p.KeysKnown("") || slices.ContainsFunc(p.Operations, known))
}

func inDays(d time.Duration) string {
	const day = 24 * time.Hour
	if d%day != 0 {
		return d.String()
	}
	return fmt.Sprintf("%dd", d/day)
}
