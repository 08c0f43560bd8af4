package erasure

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/nyaruka/phonenumbers"

	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/links"
)

// phoneDigits is [links.PhoneNumber], except that user:1234567 and shop:1234567 stay two ids.
func phoneDigits(text string) string {
	digits := links.PhoneNumber(text)
	if strings.Contains(text, ":") && !strings.HasPrefix(digits, "+") && !strings.HasPrefix(text, "tel:") {
		return ""
	}
	return digits
}

// samePhone reports whether search takes two texts for one phone number.
func samePhone(a, b string) bool {
	return phoneDigits(a) != "" && phoneDigits(b) != "" && analysis.NewQuery(a).Names(b)
}

// A phone is a number that says which country it is in.
type phone struct{ country, national string }

func readPhone(text string) (number phone, isPhone bool) {
	digits := phoneDigits(text)
	if rest, abroad := strings.CutPrefix(digits, "00"); abroad && samePhone(text, "+"+rest) {
		digits = "+" + rest
	}
	if !strings.HasPrefix(digits, "+") {
		return phone{}, false
	}
	parsed, err := phonenumbers.Parse(digits, "")
	if err != nil {
		return phone{}, false
	}
	return phone{strconv.Itoa(int(parsed.GetCountryCode())), phonenumbers.GetNationalSignificantNumber(parsed)}, true
}

// shortestNational is how many digits a number needs, without its country, not to be taken for an order's.
const shortestNational = 9

// forms are the digits of its spellings, by which a tombstone knows one that it has not seen.
func (p phone) forms() []string {
	whole := p.country + p.national
	forms := []string{"+" + whole, "00" + whole, whole, "+" + p.country + "0" + p.national}
	if len(p.national) >= shortestNational {
		forms = append(forms, p.national, "0"+p.national)
	}
	return slices.DeleteFunc(forms, func(form string) bool { return !samePhone("+"+whole, form) })
}

// gap is what may stand between two digits.
const gap = `(?:[\p{Zs}\p{Pd}./()+]|%2[089]){0,3}`

func grouped(digits string) string {
	return strings.Join(strings.Split(strings.TrimPrefix(digits, "+"), ""), gap)
}

// pattern finds the number in a text, however its digits are grouped.
func (p phone) pattern() string {
	national := grouped(p.national)
	abroad := `(?:\+|%2B|00)?` + p.country + gap + `(?:0` + gap + `)?`
	if len(p.national) < shortestNational {
		return abroad + national
	}
	return `(?:` + abroad + `|\(?0?)` + national
}

// countryCode ends the text before what is then the rest of another country's number.
var countryCode = regexp.MustCompile(`\+\d{1,3}[ .-]?$`)
