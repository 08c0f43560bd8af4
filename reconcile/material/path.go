package material

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// CheckPath refuses a pattern that is not a JSON Pointer, or that uses * for part of a name.
func CheckPath(pattern string) error {
	if !strings.HasPrefix(pattern, "/") {
		return fmt.Errorf("the path %q must start with a slash, as in /metadata/sent_at", pattern)
	}
	for segment := range strings.SplitSeq(pattern[1:], "/") {
		if strings.Contains(segment, "*") && segment != "*" && segment != "**" {
			return fmt.Errorf("in the path %q, * and ** must stand alone between slashes", pattern)
		}
		if strings.Count(segment, "~") != strings.Count(segment, "~0")+strings.Count(segment, "~1") {
			return fmt.Errorf("in the path %q, write ~0 for a tilde and ~1 for a slash within a name", pattern)
		}
	}
	return nil
}

// Covers reports whether a pointer is at or below a pattern, in which * stands for one segment
// and ** for any number.
func Covers(pattern, pointer string) bool { return matches(pattern+"/**", pointer) }

// matches is the usual wildcard match, over segments: on a mismatch the latest ** takes one more.
func matches(pattern, pointer string) bool {
	var afterStars, untaken string
	stars := false
	for pointer != "" {
		want, patternRest := firstSegment(pattern)
		got, pointerRest := firstSegment(pointer)
		switch {
		case want == "**":
			stars, afterStars, untaken = true, patternRest, pointer
			pattern = patternRest
		case pattern != "" && (want == "*" || want == got):
			pattern, pointer = patternRest, pointerRest
		case stars:
			_, untaken = firstSegment(untaken)
			pattern, pointer = afterStars, untaken
		default:
			return false
		}
	}
	return strings.ReplaceAll(pattern, "/**", "") == ""
}

// anyMatches runs for every value of every body, so it first tries how the pattern ends.
func anyMatches(patterns []string, path []byte) bool {
	for _, pattern := range patterns {
		if endsAlike(pattern, path) && matches(pattern, string(path)) {
			return true
		}
	}
	return false
}

// endsAlike is false if a path cannot end in the pattern's last segment.
func endsAlike(pattern string, path []byte) bool {
	for i, j := len(pattern)-1, len(path)-1; i > 0 && pattern[i] != '*' && pattern[i] != '/'; i, j = i-1, j-1 {
		if j < 0 || pattern[i] != path[j] {
			return false
		}
	}
	return true
}

func firstSegment(pointer string) (segment, rest string) {
	if pointer == "" {
		return "", ""
	}
	if i := strings.IndexByte(pointer[1:], '/'); i >= 0 {
		return pointer[1 : i+1], pointer[i+1:]
	}
	return pointer[1:], ""
}

var (
	escaper   = strings.NewReplacer("~", "~0", "/", "~1")
	unescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

func unescape(segment string) string {
	if !strings.Contains(segment, "~") {
		return segment
	}
	return unescaper.Replace(segment)
}

func appendName(path []byte, name string) []byte {
	for i := range len(name) {
		if name[i] == '~' || name[i] == '/' {
			name = escaper.Replace(name)
			break
		}
	}
	return append(append(path, '/'), name...)
}

func appendIndex(path []byte, i int) []byte {
	return strconv.AppendInt(append(path, '/'), int64(i), 10)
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
