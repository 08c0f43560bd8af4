package erasure

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Mentions returns a test for text that holds the subject in any letter case, other than as part of
// a longer word or number: a note on customer 142 says nothing of customer 42.
func Mentions(subject string) func(text string) bool {
	pattern := regexp.QuoteMeta(strings.ToValidUTF8(subject, ""))
	if first, _ := utf8.DecodeRuneInString(subject); inWord(first) {
		pattern = `(^|[^\pL\pN])` + pattern
	}
	if last, _ := utf8.DecodeLastRuneInString(subject); inWord(last) {
		pattern += `($|[^\pL\pN])`
	}
	return regexp.MustCompile(`(?i)` + pattern).MatchString
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }
