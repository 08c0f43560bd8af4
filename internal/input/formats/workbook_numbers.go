package formats

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// maxStyles is twice what a spreadsheet allows.
const maxStyles = 1 << 17

// A numberStyle is what matters of how a number is shown. Only that tells a date from a number, and
// 00123 from 123.
type numberStyle struct {
	isDate, showsTime bool
	// digits is the length to which zeros fill it.
	digits int
}

func (w *workbook) readStyles(name string) error {
	p, custom := w.open(name), map[int]numberStyle{}
	for p.next() {
		listsFormats, listsStyles := p.opens("numFmts"), p.opens("cellXfs")
		for depth := p.depth; (listsFormats || listsStyles) && p.nextWithin(depth); {
			if listsFormats && p.opens("numFmt") {
				code := p.attribute("formatCode")
				_ = w.Meter.Charge(perCodeByte, len(code))
				custom[p.number("numFmtId", 0)] = styleOf(code)
			} else if listsStyles && p.opens("xf") {
				id := p.number("numFmtId", 0)
				style, isCustom := custom[id]
				if !isCustom {
					style = builtInStyle(id)
				}
				w.styles = append(w.styles, style)
			}
			if len(custom) > maxStyles || len(w.styles) > maxStyles {
				return errNotAWorkbook
			}
		}
	}
	return p.err
}

// builtInStyle knows the formats that ECMA-376 gives by number alone, in part 1, section 18.8.30.
func builtInStyle(id int) numberStyle {
	showsTime := id >= 18 && id <= 22 || id >= 45 && id <= 47
	return numberStyle{isDate: showsTime || id >= 14 && id <= 17, showsTime: showsTime}
}

// perCodeByte is high because a format's code goes through a regular expression.
const perCodeByte Cost = 200

// decoration is what a format's code shows as it is, or uses for spacing, colour and locale.
var decoration = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]`)

func styleOf(code string) numberStyle {
	const longestCode = 1024
	if len(code) > longestCode {
		return numberStyle{}
	}
	shown, _, _ := strings.Cut(strings.ToLower(decoration.ReplaceAllString(code, "")), ";")
	if strings.Trim(shown, "0") == "" {
		// With a prefix or a dash, what is shown is no longer the number with zeros before it.
		if plain, _, _ := strings.Cut(code, ";"); strings.ContainsAny(plain, `"\`) {
			return numberStyle{}
		}
		return numberStyle{digits: len(shown)}
	}
	showsTime := strings.Contains(shown, ":") && strings.ContainsAny(shown, "hs")
	isDate := showsTime || strings.ContainsAny(shown, "ymd") && !strings.ContainsAny(shown, "#?0")
	return numberStyle{isDate: isDate, showsTime: showsTime}
}

func (w *workbook) numberText(stored string, styleIndex int) string {
	const (
		exactBelow    = 1e15 // a spreadsheet keeps 15 digits
		longestNumber = 64
	)
	if len(stored) > longestNumber {
		return stored
	}
	number, err := strconv.ParseFloat(stored, 64)
	var style numberStyle
	if styleIndex < len(w.styles) {
		style = w.styles[styleIndex]
	}
	switch {
	case err != nil:
		return stored
	case math.Abs(number) >= exactBelow:
		return strconv.FormatFloat(number, 'E', -1, 64)
	case style.isDate && number >= 1 && number < 100_000:
		return w.dateText(number, style.showsTime)
	}
	text := strconv.FormatFloat(number, 'f', -1, 64)
	if number >= 0 && number == math.Trunc(number) {
		text = strings.Repeat("0", max(0, style.digits-len(text))) + text
	}
	return text
}

func (w *workbook) dateText(days float64, showsTime bool) string {
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if w.from1904 {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	t := epoch.Add(time.Duration(days * float64(24*time.Hour))).Round(time.Millisecond)
	if !showsTime && days == math.Trunc(days) {
		return t.Format(time.DateOnly)
	}
	return t.Format(time.DateTime + ".999")
}
