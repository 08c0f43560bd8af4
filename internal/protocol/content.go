package protocol

import (
	"slices"
	"unicode/utf8"

	"github.com/samekey/samekey/internal/material"
	"github.com/samekey/samekey/reconcile"
)

// maxReportedBytes keeps a record under the dashboard's 1 MiB, even if each byte is escaped as six.
const maxReportedBytes = 128 << 10

// defaults names the fields that the dashboard takes for transport metadata and for secrets.
var defaults, _ = reconcile.BuiltIn("generic")

// Fingerprint is the digest of a body's canonical form, cut down to the chosen fields. Transport
// metadata, secrets and the ignored fields count only where they are chosen.
func Fingerprint(chosen []string, body []byte, contentType string, ignored ...string) reconcile.Digest {
	content := material.Parse(string(body), contentType)
	scope := material.Scope{Ignore: slices.DeleteFunc(slices.Concat(defaults.Ignore, defaults.Redact, ignored), func(pattern string) bool {
		return slices.ContainsFunc(chosen, func(path string) bool { return material.Covers(pattern, path) })
	})}
	// A body with none of the chosen fields is compared whole. Otherwise one misspelt path would
	// make all requests equal.
	if len(chosen) > 0 && hasAny(content, chosen) {
		scope.Only = chosen
	}
	return scope.Fingerprint(content)
}

// Reportable says whether a body fits in a record. A fingerprint stands in for one that does not.
func Reportable(body []byte) bool {
	return len(body) > 0 && len(body) <= maxReportedBytes && utf8.Valid(body)
}

// HoldsNoSecret looks for the usual secrets and for those at further paths. It is false for a body
// that is neither JSON nor a form, since nobody can tell.
func HoldsNoSecret(body []byte, contentType string, further ...string) bool {
	text := string(body)
	redactor := material.Redactor{Paths: slices.Concat(defaults.Redact, further)}
	return material.Parse(text, contentType).Text() == "" && redactor.Body(text) == text
}

func hasAny(content material.Value, patterns []string) bool {
	for pointer := range content.Leaves() {
		if slices.ContainsFunc(patterns, func(pattern string) bool { return material.Covers(pattern, pointer) }) {
			return true
		}
	}
	return false
}
