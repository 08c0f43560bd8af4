package ingest

import (
	"errors"
	"regexp"
	"strings"

	"github.com/bojanz/currency"
	"golang.org/x/text/width"
)

var (
	errDecimalMark = errors.New("is an amount like 1.250, whose mark may part either thousands or decimals")

	decimalMarks  = map[string]string{"point": ".", "comma": ","}
	currencyField = fieldNamed["currency"]

	// writtenAmount has what stands before the number, the number, and what stands after it.
	writtenAmount = regexp.MustCompile(
		`^([-−+(]? ?(?:[A-Z]{0,2}\p{Sc}|[A-Z]{3})? ?[-−]?)([\d.,](?:[\d.,' ]*\d)?)( ?(?:\p{Sc}|[A-Z]{3})?[-)]?)$`)
	plainSpaces = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "’", "'")
	// eitherWay is a number whose one mark has three digits after it, as the mark of thousands has.
	eitherWay = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	// wholePart allows India's groups of two.
	wholePart = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}([.,' ]\d{2,3})*[.,' ]\d{3})$`)
)

func (f field) isAmount() bool { return f.String() == "amount" || f.String() == "amount_returned" }

// An amountReader turns amounts as people and spreadsheets write them into plain decimals.
type amountReader struct {
	// mark is the decimal mark, where it is known. Only an amount that can be read either way goes by it.
	mark string
	// asks is set for a file's table. Elsewhere 1.250 is as the record format has it.
	asks bool
	// sawPoint and sawComma say which decimal marks the amounts so far have shown beyond doubt.
	sawPoint, sawComma bool
}

// plain gives back as it is what is no amount. The currency's code may be empty.
func (a *amountReader) plain(text, code string) (string, error) {
	// Nearly every amount is plain already.
	if whole, cents, _ := strings.Cut(text, "."); whole != "" && len(cents) == 2 && allDigits(whole+cents) {
		a.sawPoint = true
		return text, nil
	}
	parts := writtenAmount.FindStringSubmatch(plainSpaces.Replace(strings.TrimSpace(width.Fold.String(text))))
	if parts == nil {
		return text, nil
	}
	number, mark := parts[2], decimalMarkOf(parts[2])
	inDoubt := eitherWay.MatchString(number)
	digits, _ := currency.GetDigits(strings.ToUpper(strings.TrimSpace(code)))
	switch {
	case !inDoubt:
	case a.mark != "":
		mark = a.mark
	case !a.asks, digits == 3 && mark == ".":
		return text, nil
	default:
		return text, errDecimalMark
	}
	whole, fraction, _ := strings.Cut(number, mark)
	if !wholePart.MatchString(whole) || !allDigits(fraction) || whole+fraction == "" {
		return text, nil
	}
	if !inDoubt && strings.ContainsAny(number, ".,") {
		a.sawPoint, a.sawComma = a.sawPoint || mark == ".", a.sawComma || mark == ","
	}
	return plainDecimal(strings.ContainsAny(parts[1]+parts[3], "-−("), whole, fraction), nil
}

// decimalMarkOf takes a number's last mark, unless that is repeated and so parts thousands.
func decimalMarkOf(number string) string {
	commaIsLast := strings.LastIndex(number, ",") > strings.LastIndex(number, ".")
	if commaIsLast && strings.Count(number, ",") == 1 || !commaIsLast && strings.Count(number, ".") > 1 {
		return ","
	}
	return "."
}

var withoutGroups = strings.NewReplacer(".", "", ",", "", "'", "", " ", "")

func plainDecimal(negative bool, whole, fraction string) string {
	text := withoutGroups.Replace(whole)
	if text == "" {
		text = "0"
	}
	if fraction != "" {
		text += "." + fraction
	}
	if negative {
		text = "-" + text
	}
	return text
}

// shownMark is a key of decimalMarks if the amounts so far agree on one, and otherwise empty.
func (a *amountReader) shownMark() string {
	switch {
	case a.sawPoint == a.sawComma:
		return ""
	case a.sawPoint:
		return "point"
	}
	return "comma"
}
