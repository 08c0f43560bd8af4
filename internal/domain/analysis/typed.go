package analysis

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/samekey/samekey/internal/domain/links"
)

// Readings lists what a typed text may be, the likeliest first: without what pasting brings along, and
// then as it stands, since a key may have just that. Last comes the number that it names, if it is a sentence.
func Readings(typed string) (readings []Query) {
	typed = strings.TrimSpace(typed)
	text := unwrapped(typed)
	if text != "" && text != typed {
		readings = append(readings, NewQuery(text))
	}
	readings = append(readings, NewQuery(typed))
	if number := numberIn(typed); number != "" && number != text {
		readings = append(readings, NewQuery(number))
	}
	return readings
}

// numberIn gives the order or the ticket that a sentence names, with its label. Of several it gives none.
func numberIn(sentence string) string {
	var numbers []string
	for _, match := range mentioned.FindAllStringSubmatch(sentence, -1) {
		numbers = append(numbers, bare(match[1]))
	}
	sameNumber := func(a, b string) bool { return NewQuery(a).number == NewQuery(b).number }
	if numbers = slices.CompactFunc(numbers, sameNumber); len(numbers) != 1 {
		return ""
	}
	return numbers[0]
}

var (
	asLink = regexp.MustCompile(`^(?i:mailto|tel):([^?]+)`)
	// wrappers stand around a name in a sentence or a mail's header.
	wrappers = "\"'“”„‘’«»<>[].,;:!?。"
)

func unwrapped(text string) string {
	// Direction marks and zero-width spaces come with numbers that are copied from a phone.
	text = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, text)
	parts := strings.Fields(strings.NewReplacer("<", " ", ">", " ", "(", " ", ")", " ").Replace(text))
	var emails []string
	for _, part := range parts {
		if email := links.EmailIn(bare(part)); email != "" {
			emails = append(emails, email)
		}
	}
	if emails = slices.CompactFunc(emails, strings.EqualFold); len(emails) == 1 {
		return emails[0]
	}
	return bare(text)
}

func bare(text string) string {
	text = strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(wrappers, r) })
	if link := asLink.FindStringSubmatch(text); link != nil {
		return strings.NewReplacer("%40", "@", "%2B", "+").Replace(link[1])
	}
	return text
}

const (
	orderWords  = `order|invoice|booking|reservation|cart|basket|purchase|receipt|reference|bestell(?:ung)?`
	numberWords = `no|nr|nº|n°|number|nummer|id|ref`
	labelWords  = `(` + orderWords + `|ticket|case)(?:\s*(?:` + numberWords + `))?|` + numberWords
)

var (
	// labelled matches a number as people say it: "order no. 1041", "Nr. 1041", "#1041".
	labelled = regexp.MustCompile(`^(?i)(?:(?:` + labelWords + `)(?:[.:]*\s+#?|[.:#])|#\s*)(\S*\d\S*)$`)
	// mentioned matches one within a sentence, where "number" alone may as well be a phone's.
	mentioned = regexp.MustCompile(`(?i)(?:^|[\s(])((?:(?:` + orderWords + `|ticket)(?:\s*(?:` + numberWords +
		`))?(?:[.:]*\s+#?|[.:#])|#\s*)[\pL_-]*\d[^\s()]*)`)
	// ofOrder matches a member that holds an order's number, followed by the words of its value.
	ofOrder = regexp.MustCompile(`(?i)(?:` + orderWords + `|description)(?:[^/]*|/(?:` + numberWords + `|name) .*)$`)
)
