package kit

import (
	"crypto/sha256"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/samekey/samekey/internal/material"
	"github.com/samekey/samekey/reconcile"
)

// maxReportedBytes keeps a record under the dashboard's 1 MiB, even if each byte is escaped as six.
const maxReportedBytes = 128 << 10

// defaults names the fields that the dashboard takes for transport metadata and for secrets.
var defaults, _ = reconcile.BuiltIn("generic")

// fingerprint is the digest of a body's canonical form, cut down to the chosen fields.
func fingerprint(chosen []string, body []byte, contentType string) [sha256.Size]byte {
	content := material.Parse(string(body), contentType)
	scope := material.Scope{Ignore: slices.DeleteFunc(slices.Concat(defaults.Ignore, defaults.Redact), func(pattern string) bool {
		return slices.ContainsFunc(chosen, func(path string) bool { return material.Covers(pattern, path) })
	})}
	// A body with none of the chosen fields is compared whole. Otherwise one misspelt path would
	// make all requests equal.
	if len(chosen) > 0 && hasAny(content, chosen, func(pointer string) string { return pointer }) {
		scope.Only = chosen
	}
	return scope.Fingerprint(content)
}

// reportable says whether a body fits in a record. A fingerprint stands in for one that does not.
func reportable(body []byte) bool {
	return len(body) > 0 && len(body) <= maxReportedBytes && utf8.Valid(body)
}

// holdsNoSecret is false for a body that is neither JSON nor a form, since nobody can tell.
func holdsNoSecret(body []byte, contentType string) bool {
	content := material.Parse(string(body), contentType)
	return content.Text() == "" && !hasAny(content, defaults.Redact, strings.ToLower)
}

func hasAny(content material.Value, patterns []string, spell func(string) string) bool {
	for pointer := range content.Leaves() {
		pointer = spell(pointer)
		if slices.ContainsFunc(patterns, func(pattern string) bool { return material.Covers(pattern, pointer) }) {
			return true
		}
	}
	return false
}
