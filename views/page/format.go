package page

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/samekey/samekey/reconcile"
)

const day = 24 * time.Hour

// Number writes a count with separators: 4,000.
func Number[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// Count writes a count with a noun whose plural ends in s: 1 case, 4,000 cases.
func Count[N int | int64](n N, noun string) string { return Number(n) + " " + Plural(n, noun) }

// Plural is the noun of a [Count] alone.
func Plural[N int | int64](n N, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// Span writes a duration in its one most telling unit: 14 min, 36 h, 3 days.
func Span(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%d s", max(d, 0)/time.Second)
	case d < 2*time.Hour && d != time.Hour:
		return fmt.Sprintf("%d min", d/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%d h", d/time.Hour)
	}
	return Count(int(d/day), "day")
}

// Ago says how far a time is from now: just now, 14 min ago, in 5 s.
func Ago(t, now time.Time) string {
	switch since := now.Sub(t); {
	case since <= -time.Second:
		return "in " + Span(-since)
	case since < time.Minute:
		return "just now"
	default:
		return Span(since) + " ago"
	}
}

// Clip shortens text to a number of characters, and marks the cut.
func Clip(text string, limit int) string {
	count := 0
	for offset := range text {
		if count == limit {
			return text[:offset] + "…"
		}
		count++
	}
	return text
}

// Indented lays JSON out over lines, with its members in the order given. Other text stays as it is.
func Indented(text []byte) string {
	var indented bytes.Buffer
	if json.Indent(&indented, text, "", "  ") != nil {
		return string(text)
	}
	return indented.String()
}

// Words turns a name such as "awaiting_caller" into "Awaiting caller".
func Words[S ~string](name S) string {
	if name == "" {
		return ""
	}
	text := strings.ReplaceAll(string(name), "_", " ")
	return strings.ToUpper(text[:1]) + text[1:]
}

// inWords turns a receiver's code such as "card_declined" into "card declined".
func inWords(code string) string { return strings.ReplaceAll(Clip(code, 60), "_", " ") }

// Amount writes money with its currency or, where that is not known, the number as the request had it.
// A whole number is left out, since it may count cents.
func Amount(money reconcile.Money, written string) string {
	if !strings.Contains(written, ".") {
		written = ""
	}
	return Clip(cmp.Or(money.String(), written), 40)
}
