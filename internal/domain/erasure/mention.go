package erasure

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// A Name is a subject in plain, for finding it in other text. It is never stored with a tombstone.
type Name struct {
	// Spellings are the ways to write it in text, JSON and URLs. Letter case does not count.
	Spellings []string
	// Digits are those that every spelling has, if it is a phone number.
	Digits string
	// Ordinary is set for a short number or word, which in other text mostly means something else.
	Ordinary bool

	subject string
	pattern *regexp.Regexp
}

var (
	ordinary = regexp.MustCompile(`^(\d{1,6}|[A-Za-z]{1,7})$`)
	// introduction is what makes an ordinary number or word a customer.
	introduction = regexp.MustCompile(`(?i)\b(customer|client|user|subject)( id| number| no\.?)?[ :#]+$`)
	// escape ends in a letter or digit, and is still no part of the word after it.
	escape = regexp.MustCompile(`(\\[nrt]|\\u[[:xdigit:]]{4}|%[[:xdigit:]]{2})$`)
)

// NameOf takes a subject that is valid text and not empty.
func NameOf(subject string) Name {
	quoted, _ := jsontext.AppendQuote(nil, subject)
	inJSON := string(quoted[1 : len(quoted)-1])
	spellings := []string{
		subject, inJSON, asciiOnly(inJSON), strings.ReplaceAll(asciiOnly(inJSON), "/", `\/`), url.QueryEscape(subject), url.PathEscape(subject),
	}
	slices.Sort(spellings)
	name := Name{Spellings: slices.Compact(spellings), Ordinary: ordinary.MatchString(subject), subject: subject}
	var choices []string
	for _, spelling := range name.Spellings {
		choices = append(choices, regexp.QuoteMeta(spelling))
	}
	if number, isPhone := readPhone(subject); isPhone {
		// It comes first, since it takes in the country code.
		name.Digits, choices = number.national, slices.Insert(choices, 0, number.pattern())
	} else if digits := phoneDigits(subject); len(digits) >= shortestNational {
		name.Digits, choices = strings.TrimPrefix(digits, "+"), append(choices, grouped(digits))
	}
	name.pattern = regexp.MustCompile(`(?i)` + strings.Join(choices, "|"))
	return name
}

// asciiOnly escapes JSON text as Python and PHP do.
func asciiOnly(text string) string {
	var escaped []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < utf8.RuneSelf {
			escaped = append(escaped, byte(unit))
		} else {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return string(escaped)
}

// MayBeIn reports whether a text holds the name, other than as part of a longer word or number:
// a note on customer 142 says nothing of customer 42.
func (n Name) MayBeIn(text string) bool {
	return slices.ContainsFunc(n.pattern.FindAllStringIndex(text, -1), func(at []int) bool {
		return n.standsApart(text, at[0], at[1], "")
	})
}

// isInID also takes a name that runs into the rest of one of the customer's own ids, unless it is a short one.
func (n Name) isInID(id string) bool {
	if n.Ordinary {
		return n.MayBeIn(id)
	}
	return n.pattern.MatchString(id)
}

// Replace puts something else in place of each certain mention. It leaves what may be another
// customer's id, such as cust-42-b for cust-42 or jo.ann@ for ann@.
func (n Name) Replace(text, with string) string {
	joiners := "._-@"
	if strings.Contains(n.subject, "@") {
		joiners += "+"
	}
	var replaced strings.Builder
	copied := 0
	for _, at := range n.pattern.FindAllStringIndex(text, -1) {
		if n.standsApart(text, at[0], at[1], joiners) && (!n.Ordinary || introduction.MatchString(tail(text[:at[0]]))) {
			replaced.WriteString(text[copied:at[0]] + with)
			copied = at[1]
		}
	}
	return replaced.String() + text[copied:]
}

// standsApart is false if a word goes on at either end of a mention, at once or after one joiner.
func (n Name) standsApart(text string, start, end int, joiners string) bool {
	before, mention, after := text[:start], text[start:end], text[end:]
	if n.Digits != "" && !strings.HasPrefix(mention, "+") && countryCode.MatchString(tail(before)) {
		return false
	}
	if before != "" && strings.IndexByte(joiners, before[len(before)-1]) >= 0 {
		before = before[:len(before)-1]
	}
	if after != "" && strings.IndexByte(joiners, after[0]) >= 0 {
		after = after[1:]
	}
	startsWord := beginsInWord(n.subject) || n.Digits != "" && beginsInWord(mention)
	runsIn := endsInWord(before) && startsWord && !escape.MatchString(tail(before))
	runsOn := endsInWord(n.subject) && beginsInWord(after)
	return !runsIn && !runsOn
}

// tail keeps a look behind from reading the whole of a long text.
func tail(text string) string { return text[max(0, len(text)-32):] }

func beginsInWord(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return inWord(first)
}

func endsInWord(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return inWord(last)
}

// inWord is false of the scripts that leave no space between words.
func inWord(r rune) bool {
	return unicode.IsNumber(r) || unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
