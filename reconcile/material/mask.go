package material

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A masked text begins with maskPrefix. The variant is another spelling of it that is equal after
// NFC, and so keeps a cosmetic difference from vanishing or from becoming material.
const (
	maskPrefix  = "erased\u00b7"
	maskVariant = "erased\u0387"
)

// IsMasked reports whether text is what a [Mask] puts in place of a name or value.
func IsMasked(text string) bool {
	return strings.HasPrefix(text, maskPrefix) || strings.HasPrefix(text, maskVariant)
}

// Masked reports whether a body has been through a [Mask].
func Masked(body, contentType string) bool {
	for _, leaf := range Parse(body, contentType).Leaves() {
		if IsMasked(leaf.text) {
			return true
		}
	}
	return IsMasked(body)
}

// A Mask replaces a body's content by digests and keeps its shape, so that two masked bodies differ
// where, and as much as, the originals did. Masking twice changes nothing more.
type Mask struct {
	Digest func(text string) string
	// KeepsName and KeepsValue pick the member names and the values that stay as they are.
	KeepsName  func(name string) bool
	KeepsValue func(Value) bool
}

// Body masks a body, and writes it in the form that its content type gives.
func (m Mask) Body(body, contentType string) string {
	v := Parse(body, contentType)
	switch {
	case v.kind == text && v.text == body:
		return m.Text(body)
	case IsForm(contentType):
		return strings.TrimPrefix(string(m.value(v).appendForm(nil, "")), "&")
	}
	return string(m.value(v).Canonical())
}

// Text masks one text as a whole.
func (m Mask) Text(s string) string {
	switch {
	case s == "", IsMasked(s):
		return s
	case norm.NFC.IsNormalString(s):
		return maskPrefix + m.Digest(s)
	}
	return maskVariant + m.Digest(norm.NFC.String(s))
}

// Name masks a member name, unless it is one to keep.
func (m Mask) Name(name string) string {
	if name == "" || IsMasked(name) || m.KeepsName(name) {
		return name
	}
	return maskPrefix + m.Digest(name)
}

func (m Mask) value(v Value) Value {
	switch {
	case len(v.children) > 0:
		v.children = slices.Clone(v.children)
		for i, child := range v.children {
			v.children[i] = m.value(child)
			v.children[i].name = m.Name(child.name)
		}
		if v.kind == object {
			slices.SortFunc(v.children, byName)
		}
	case v.empty(), m.KeepsValue(v):
	case v.kind == text:
		v.text = m.Text(v.text)
	default:
		v.kind, v.text = text, maskVariant+m.Digest(v.text)
	}
	return v
}

func (v Value) appendForm(dst []byte, name string) []byte {
	if v.kind == text {
		return append(dst, "&"+name+"="+url.QueryEscape(v.text)...)
	}
	for i, child := range v.children {
		segment := url.QueryEscape(child.name)
		if v.kind == array {
			segment = strconv.Itoa(i)
		}
		if name != "" {
			segment = name + "[" + segment + "]"
		}
		dst = child.appendForm(dst, segment)
	}
	return dst
}

// Reads reports whether a value is a reading of the clock.
func (c Clock) Reads(v Value) bool { return c.reads(v.text) }
