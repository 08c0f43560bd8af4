package convert

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/itchyny/gojq"
)

// JSON writes an item, or what a program made of one.
func JSON(value any) []byte {
	text, _ := gojq.Marshal(value) // it fails on no value that jq can hold
	return text
}

// appendRow is [JSON] for a program's row. That is mostly texts and nulls, which need no buffer of their own.
func appendRow(dst []byte, row any) []byte {
	object, isObject := row.(map[string]any)
	if !isObject {
		return append(dst, JSON(row)...)
	}
	const usualMembers = 32
	names := make([]string, 0, usualMembers)
	for name := range object {
		names = append(names, name)
	}
	slices.Sort(names)
	dst = append(dst, '{')
	for i, name := range names {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(appendText(dst, name), ':')
		switch value := object[name].(type) {
		case nil:
			dst = append(dst, "null"...)
		case string:
			dst = appendText(dst, value)
		default:
			dst = append(dst, JSON(value)...)
		}
	}
	return append(dst, '}')
}

func appendText(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // bytes that are not UTF-8 become U+FFFD, as in jq
	return dst
}
