package material

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A redacted value reads "redacted-" and 32 hexadecimal digits, which need no escaping anywhere.
const (
	redactedPrefix = "redacted-"
	redactedBytes  = 16
)

// IsRedacted reports whether text is what a [Redactor] puts in place of a secret.
func IsRedacted(text string) bool {
	digits, found := strings.CutPrefix(text, redactedPrefix)
	return found && len(digits) == 2*redactedBytes && strings.Trim(digits, "0123456789abcdef") == ""
}

// A Redactor replaces secrets by keyed digests, so that equal secrets still compare equal. Every
// other byte stays, and so do empty values and those that are redacted already.
type Redactor struct {
	// Paths match in any letter case.
	Paths []string
	Key   []byte
}

// Body redacts a JSON or form body.
func (r Redactor) Body(body string) string {
	if !r.mayFindIn(body) {
		return body
	}
	return r.edit("", nil).apply(body)
}

// Anywhere redacts JSON of unknown shape, in which a body may lie at any depth or inside a string.
func (r Redactor) Anywhere(document string) string {
	if !r.mayFindIn(document) {
		return document
	}
	return r.edit("/**", r.edit("/**", nil).apply).apply(document)
}

// edit looks for the paths below root, and passes the text of other values to inside, if given.
func (r Redactor) edit(root string, inside func(string) string) edit {
	patterns := make([][]string, len(r.Paths))
	for i, path := range r.Paths {
		patterns[i] = editPattern(root + path)
	}
	return edit{
		selects: func(path []string) bool {
			return slices.ContainsFunc(patterns, func(p []string) bool { return reaches(p, path, strings.EqualFold) })
		},
		replace: func(path []string, text string, selected bool) string {
			switch {
			case text == "" || IsRedacted(text):
				return text
			case selected, path == nil && r.namesASecret(text):
				return r.digest(text)
			case inside != nil && r.mayFindIn(text):
				return inside(text)
			}
			return text
		},
	}
}

// namesASecret is all that can be known of text that cannot be parsed.
func (r Redactor) namesASecret(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(r.Paths, func(path string) bool {
		return strings.Contains(text, lastName(path)+`"`) || strings.Contains(text, lastName(path)+`'`)
	})
}

func lastName(path string) string {
	path = strings.TrimRight(path, "/*")
	return strings.ToLower(path[strings.LastIndexByte(path, '/')+1:])
}

func (r Redactor) digest(text string) string {
	mac := hmac.New(sha256.New, r.Key)
	mac.Write([]byte(text))
	return redactedPrefix + hex.EncodeToString(mac.Sum(nil)[:redactedBytes])
}

// mayFindIn spares most bodies a parse: a secret's name has to occur in them, unless it is escaped.
func (r Redactor) mayFindIn(body string) bool {
	if body == "" {
		return false
	}
	if strings.Contains(body, `\u`) || strings.Contains(body, "%") {
		return true
	}
	body = strings.ToLower(body)
	return slices.ContainsFunc(r.Paths, func(path string) bool {
		name := lastName(path)
		return !isPlainName(name) || strings.Contains(body, name)
	})
}

// isPlainName is false for array indexes, and for names that a body may spell in other ways.
func isPlainName(name string) bool {
	for _, c := range []byte(name) {
		if letter := c | 0x20; (letter < 'a' || letter > 'z') && c != '_' && c != '-' {
			return false
		}
	}
	return true
}

// Outgoing prepares a stored body for an instruction. It is unedited but for the new event id,
// where that and its path are given, and for each redacted value, which becomes null (empty in a
// form) and has its path listed: a digest must never be sent in place of a secret.
func Outgoing(body, _, eventIDPath, newEventID string) (outgoing string, redacted []string) {
	pattern := editPattern(eventIDPath)
	renames := eventIDPath != "" && newEventID != ""
	outgoing = edit{
		selects: func(path []string) bool {
			return renames && reaches(pattern, path, func(a, b string) bool { return a == b })
		},
		replace: func(path []string, text string, selected bool) string {
			switch {
			case selected:
				return newEventID
			case IsRedacted(text):
				var pointer jsontext.Pointer
				for _, segment := range path {
					pointer = pointer.AppendToken(segment)
				}
				redacted = append(redacted, string(pointer))
				return ""
			}
			return text
		},
	}.apply(body)
	return outgoing, redacted
}

func editPattern(path string) []string {
	if path == "" {
		return []string{"**"}
	}
	return slices.Collect(jsontext.Pointer(path).Tokens())
}

// reaches matches from the end, where nearly every path already differs.
func reaches(pattern, path []string, equal func(a, b string) bool) bool {
	if len(pattern) == 0 {
		return len(path) == 0
	}
	rest, last := pattern[:len(pattern)-1], pattern[len(pattern)-1]
	if last == "**" {
		return reaches(rest, path, equal) || len(path) > 0 && reaches(pattern, path[:len(path)-1], equal)
	}
	return len(path) > 0 && (last == "*" || equal(last, path[len(path)-1])) && reaches(rest, path[:len(path)-1], equal)
}
