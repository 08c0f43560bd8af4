// Package redaction says what to redact in a record. The answer is alike for one that arrives and for one that
// is stored.
package redaction

import (
	"slices"

	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// Rules are a configuration's paths to redact, in the order in which they came into force.
type Rules struct {
	Config reconcile.Config
	// Added has the paths that each change of the configuration added, by receiver, oldest first.
	Added []map[string][]string
	// Unapplied is how many of the last changes to leave out.
	Unapplied int
	Key       []byte
}

// For is the redactor of a receiver's records.
func (r Rules) For(receiver string) material.Redactor {
	profile := r.Config.Profile(receiver)
	redactor := material.Redactor{Paths: profile.Redact, Keep: kept(&profile), Key: r.Key}
	// A path that was removed and added again counts from its last adding.
	for i, added := range slices.Backward(r.Added) {
		var paths []string
		for _, path := range added[receiver] {
			if slices.Contains(redactor.Paths, path) {
				paths, redactor.Paths = append(paths, path), without(redactor.Paths, path)
			}
		}
		if len(paths) > 0 && i < len(r.Added)-r.Unapplied {
			redactor.Later = slices.Insert(redactor.Later, 0, paths)
		}
	}
	return redactor
}

// ForAny is the redactor of what may be any receiver's, such as a rejected record.
func (r Rules) ForAny() material.Redactor {
	all := r.For("")
	all.Paths = slices.Clone(all.Paths)
	later := map[int][]string{}
	for receiver := range r.Config.Receivers {
		one := r.For(receiver)
		all.Paths, all.Keep = append(all.Paths, one.Paths...), append(all.Keep, one.Keep...)
		for i, paths := range one.Later {
			later[i] = append(later[i], paths...)
		}
	}
	all.Paths, all.Keep = sorted(all.Paths), sorted(all.Keep)
	for i := range len(later) {
		all.Later = append(all.Later, sorted(later[i]))
	}
	return all
}

// Added lists the receivers of which next hides more than was, each with its new paths.
func Added(was, next reconcile.Config) map[string][]string {
	added := map[string][]string{}
	for _, config := range []reconcile.Config{was, next} {
		for receiver := range config.Receivers {
			before, after := was.Profile(receiver), next.Profile(receiver)
			paths := without(after.Redact, before.Redact...)
			if len(paths) > 0 || len(without(kept(&before), kept(&after)...)) > 0 {
				added[receiver] = paths
			}
		}
	}
	return added
}

// kept lists the paths that are named like secrets, and at which the profile expects an id.
func kept(p *reconcile.Profile) (paths []string) {
	keep := func(ids ...string) {
		for _, path := range ids {
			if path != "" && material.IsSecretPath(path) {
				paths = append(paths, path)
			}
		}
	}
	keep(p.Key.Path, p.EventIDFrom, p.SubjectFrom)
	keep(p.ResultFrom...)
	for _, reversal := range p.Reversals {
		keep(reversal.ResultFrom...)
	}
	return paths
}

func without(paths []string, gone ...string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return slices.Contains(gone, path) })
}

func sorted(paths []string) []string { return slices.Compact(slices.Sorted(slices.Values(paths))) }

// Record redacts a record in place, and leaves its digest as it was. It does not write through r.Stored.
func Record(by material.Redactor, config reconcile.Config, r *reconcile.Record) {
	AllButMaterial(by, config, r)
	r.Material = Body(by, r.Material)
}

// AllButMaterial is [Record] for a caller that redacts the record's own material by [Body].
func AllButMaterial(by material.Redactor, config reconcile.Config, r *reconcile.Record) {
	Relabel(r, func() reconcile.Profile { return config.Profile(r.Receiver) }, by.Label)
	r.Operation, r.Extra = by.Operation(r.Operation), reconcile.Body(by.Anywhere(string(r.Extra)))
	if r.Stored == nil {
		return
	}
	if body := Body(by, r.Stored.Material); body != r.Stored.Material {
		r.Stored = new(*r.Stored)
		r.Stored.Material = body
	}
}

// Labels are the short texts that a reporter words freely, and so may paste anything into.
func Labels(r *reconcile.Record) [4]string {
	return [4]string{r.ErrorCode, r.State, r.Decision, r.Build}
}

// Relabel changes a record's [Labels], and reports whether any differs. Where the profile would no longer know the
// error code, the outcome that it read from it is written out, so that the record is judged as before.
func Relabel(r *reconcile.Record, profileOf func() reconcile.Profile, change func(string) string) bool {
	was := Labels(r)
	r.State, r.Decision, r.Build = change(r.State), change(r.Decision), change(r.Build)
	if code := change(r.ErrorCode); code != r.ErrorCode {
		// An arriving record has no response yet, and must become the same as a stored one.
		profile, answer := profileOf(), *r
		answer.Response = ""
		outcome := profile.Outcome(&answer)
		if answer.ErrorCode, r.ErrorCode = code, code; profile.Outcome(&answer) != outcome {
			r.Outcome = outcome
		}
	}
	return Labels(r) != was
}

// Body redacts a request's content.
func Body(by material.Redactor, body reconcile.Body) reconcile.Body {
	return reconcile.Body(by.Body(string(body)))
}

// Stored is [Body] for content that an erasure may have masked. That holds no secret, and must go on
// showing that it was erased.
func Stored(by material.Redactor, body reconcile.Body, contentType string) reconcile.Body {
	if redacted := Body(by, body); redacted != body && !material.Masked(string(body), contentType) {
		return redacted
	}
	return body
}

// Shows is true of every record in which something was redacted.
func Shows(r *reconcile.Record) bool {
	labels := Labels(r)
	return slices.ContainsFunc(labels[:], material.MayHoldDigest) ||
		material.MayHoldDigest(string(r.Material)) || material.MayHoldDigest(string(r.Extra)) ||
		material.MayHoldDigest(r.Operation) || r.Stored != nil && material.MayHoldDigest(string(r.Stored.Material))
}
