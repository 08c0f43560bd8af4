// Package material reads the content of requests for what it means. So it can compare two of them, or edit
// one.
package material

import (
	"iter"
	"sort"
	"strconv"
	"strings"
)

// A Value is parsed content. The zero Value is absent: there is nothing at that place.
type Value struct {
	kind kind
	// name is set on the members of an object.
	name string
	// text is a string's content, or the canonical spelling of a number or boolean.
	text string
	// children are an array's elements, or an object's members in canonical order.
	children []Value
}

type kind uint8

const (
	absent kind = iota
	null
	boolean
	number
	text
	array
	object
)

// Parse reads a body as JSON or as a form, as its content type says. A body of any other type,
// or one that does not parse, is one text value.
func Parse(body, contentType string) Value {
	switch {
	case IsForm(contentType):
		if v, ok := parseForm(body); ok {
			return v
		}
	case IsJSON(contentType):
		if v, err := parseJSON(body); err == nil {
			return v
		}
	}
	return Value{kind: text, text: body}
}

// IsForm reports whether a body of this type is read as a form.
func IsForm(contentType string) bool {
	return mediaType(contentType) == "application/x-www-form-urlencoded"
}

// LooksLikeForm is true of a body that has a name and a value, and is neither JSON nor XML.
func LooksLikeForm(body string) bool {
	return !looksLikeJSON(body) && !looksLikeXML(body) && strings.Contains(body, "=")
}

// IsJSON reports whether a body of this type is read as JSON, as one without a type is.
func IsJSON(contentType string) bool {
	t := mediaType(contentType)
	return t == "" || t == "application/json" || strings.HasSuffix(t, "+json")
}

func mediaType(contentType string) string {
	if contentType == "" {
		return ""
	}
	t, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(t))
}

// Text is a string, number or boolean as plain text. It is empty for anything else.
func (v Value) Text() string { return v.text }

// At finds the value at a JSON Pointer.
func (v Value) At(pointer string) (Value, bool) {
	if pointer != "" && pointer[0] != '/' {
		return Value{}, false
	}
	found := &v
	for pointer != "" && found.kind != absent {
		var segment string
		segment, pointer = firstSegment(pointer)
		found = found.child(unescape(segment))
	}
	return *found, found.kind != absent
}

var nothing Value

func (v *Value) child(name string) *Value {
	switch v.kind {
	case object:
		i := sort.Search(len(v.children), func(i int) bool { return compareNames(v.children[i].name, name) >= 0 })
		if i < len(v.children) && v.children[i].name == name {
			return &v.children[i]
		}
	case array:
		if i, ok := arrayIndex(name); ok && i < len(v.children) {
			return &v.children[i]
		}
	}
	return &nothing
}

func (v Value) element(i int) Value {
	if i < len(v.children) {
		return v.children[i]
	}
	return Value{}
}

func arrayIndex(name string) (int, bool) {
	i, err := strconv.Atoi(name)
	return i, err == nil && i >= 0 && strconv.Itoa(i) == name
}

// Leaves yields each scalar, empty object and empty array with its pointer, in canonical order.
func (v Value) Leaves() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) { v.leaves(nil, yield) }
}

func (v Value) leaves(path []byte, yield func(string, Value) bool) bool {
	if len(v.children) == 0 {
		return v.kind == absent || yield(string(path), v)
	}
	for i, child := range v.children {
		if !child.leaves(v.pathOf(path, i), yield) {
			return false
		}
	}
	return true
}

// pathOf extends v's own path to that of its i-th child.
func (v *Value) pathOf(path []byte, i int) []byte {
	if v.kind == array {
		return appendIndex(path, i)
	}
	return appendName(path, v.children[i].name)
}

// empty is true of absent, null, "", {} and [].
func (v Value) empty() bool { return v.text == "" && len(v.children) == 0 }
