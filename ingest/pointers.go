package ingest

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

func isPointer(column string) bool { return strings.HasPrefix(column, "/") }

// pathOf gives the steps to a column: those of a JSON Pointer, or else its name.
func pathOf(column string) (path []string) {
	if !isPointer(column) {
		return []string{column}
	}
	for token := range jsontext.Pointer(column).Tokens() {
		path = append(path, token)
	}
	return path
}

// valueAt follows a path through JSON, and on through strings that hold JSON. It gives nil where
// the path names nothing.
func valueAt(value jsontext.Value, path []string) jsontext.Value {
	for _, step := range path {
		if inside, err := jsontext.AppendUnquote(nil, value); err == nil {
			value = jsontext.Value(fromHex(string(inside)))
		}
		if value = child(value, step); value == nil {
			return nil
		}
	}
	return value
}

// child prefers the member of exactly that name, and otherwise matches as a column's name does.
func child(parent jsontext.Value, step string) (found jsontext.Value) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(parent), lenient...)
	opening, err := decoder.ReadToken()
	kind, loosely := opening.Kind(), squash(step)
	for i := 0; err == nil && (kind == '{' || kind == '['); i++ {
		name := strconv.Itoa(i)
		if kind == '{' {
			token, _ := decoder.ReadToken() // a fault shows again in the value
			if token.Kind() != '"' {
				break
			}
			name = token.String()
		}
		var value jsontext.Value
		switch value, err = decoder.ReadValue(); {
		case err != nil:
		case name == step:
			return value.Clone()
		case found == nil && squash(name) == loosely:
			found = value.Clone()
		}
	}
	return found
}

// fromHex decodes text that a database wrote as bytes: PostgreSQL's \x7b…, or MySQL's 0x7B… where
// that is JSON. Bytes that are not text stay as they were written.
func fromHex(cell string) string {
	if len(cell) < len(`\x00`) || cell[1] != 'x' || cell[0] != '\\' && cell[0] != '0' {
		return cell
	}
	decoded, err := hex.DecodeString(cell[len(`\x`):])
	switch {
	case err != nil || !utf8.Valid(decoded) || bytes.IndexByte(decoded, 0) >= 0:
		return cell
	case cell[0] == '0' && !isBracketed(strings.TrimSpace(string(decoded))):
		return cell
	}
	return string(decoded)
}

// holdsHex spares most JSON strings a closer look.
func holdsHex(value jsontext.Value) bool {
	return bytes.HasPrefix(value, []byte(`"\\x`)) || bytes.HasPrefix(value, []byte(`"0x`))
}

// encodedText finds the JSON strings that may be text in hexadecimal, or an object in base64.
var encodedText = regexp.MustCompile(`[:,\[]\s*"((\\\\|0)x[[:xdigit:]]+|e[yw][[:alnum:]+/]+=*)"`)

// withBytesDecoded prepares a rejected item for redaction, which cannot see into bytes. What a
// mapping or a format would have decoded reads the same afterwards.
func (b *builder) withBytesDecoded(item string) string {
	if b.mapper == nil {
		return item
	}
	return encodedText.ReplaceAllStringFunc(item, func(found string) string {
		before, quoted := found[:strings.IndexByte(found, '"')], found[strings.IndexByte(found, '"'):]
		text, _ := jsontext.AppendUnquote(nil, quoted) // the pattern lets in no bad string
		decoded := fromHex(string(text))
		if object, err := base64.StdEncoding.DecodeString(decoded); err == nil && b.mapper.converts && jsontext.Value(object).IsValid() {
			decoded = string(object)
		}
		return before + string(appendText(nil, decoded))
	})
}

// gatherReached takes a field's value from where its column's path has led.
func (b *builder) gatherReached(f field, value jsontext.Value) *flaw {
	if value == nil {
		return nil
	}
	b.plain = false // the path may have led through encoded text
	column := b.mapper.reached[f]
	samples := len(column.Samples)
	if column.sampleJSON(value); len(column.Samples) > samples || !b.mapper.met[f] {
		b.mapper.met[f] = true
		b.mapper.noted++
	}
	if err := b.gatherMember(f, value); err != nil {
		return &flaw{f.String(), err}
	}
	return nil
}
