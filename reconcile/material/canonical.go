package material

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Canonical rewrites JSON in the form of RFC 8785, except that integers keep every digit.
func Canonical(json []byte) ([]byte, error) {
	v, err := parseJSON(string(json))
	if err != nil {
		return nil, err
	}
	return v.appendCanonical(make([]byte, 0, len(json))), nil
}

// Canonical is the value as canonical JSON, or nil when it is absent.
func (v Value) Canonical() []byte {
	if v.kind == absent {
		return nil
	}
	return v.appendCanonical(nil)
}

func (v Value) appendCanonical(dst []byte) []byte {
	switch v.kind {
	case boolean, number:
		return append(dst, v.text...)
	case text:
		return appendQuoted(dst, v.text)
	case array:
		return append(v.appendChildren(append(dst, '[')), ']')
	case object:
		return append(v.appendChildren(append(dst, '{')), '}')
	}
	return append(dst, "null"...)
}

func (v Value) appendChildren(dst []byte) []byte {
	for i, child := range v.children {
		if i > 0 {
			dst = append(dst, ',')
		}
		if v.kind == object {
			dst = append(appendQuoted(dst, child.name), ':')
		}
		dst = child.appendCanonical(dst)
	}
	return dst
}

func appendQuoted(dst []byte, s string) []byte {
	dst, _ = jsontext.AppendQuote(dst, s) // Its one error says that it replaced bytes that are not UTF-8.
	return dst
}

// byName orders members by UTF-16 code units, as RFC 8785 asks.
func byName(a, b Value) int { return compareNames(a.name, b.name) }

func compareNames(a, b string) int {
	for i := range min(len(a), len(b)) {
		if x, y := a[i], b[i]; x != y {
			return utf16Rank(x) - utf16Rank(y)
		}
	}
	return len(a) - len(b)
}

// utf16Rank moves the lead bytes of U+E000 to U+FFFF after those of the surrogate pairs, which is
// all that separates the order of UTF-16 from that of UTF-8.
func utf16Rank(b byte) int {
	if b == 0xEE || b == 0xEF {
		return int(b) + 0x100
	}
	return int(b)
}

// equal reports whether two values have one canonical form.
func equal(a, b Value) bool {
	return a.kind == b.kind && a.text == b.text &&
		slices.EqualFunc(a.children, b.children, func(x, y Value) bool { return x.name == y.name && equal(x, y) })
}
