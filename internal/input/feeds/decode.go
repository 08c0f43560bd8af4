package feeds

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/itchyny/gojq"

	"github.com/samekey/samekey/internal/input/formats"
)

// maxDepth leaves room for a record of 64 levels in a wrapping that doubles them, as DynamoDB's does.
const maxDepth = 140

// The errors of this package continue a sentence that begins "The record", and quote no value.
var (
	// ErrBrokenJSON is wrapped by the error for text that is not JSON.
	ErrBrokenJSON = errors.New("is not valid JSON")
	// ErrNotUTF8 is for text in another encoding.
	ErrNotUTF8 = errors.New("is not UTF-8 text")

	errTooDeep      = fmt.Errorf("nests deeper than the limit of %d levels", maxDepth)
	errRepeatedName = errors.New("repeats a member name")
	errBrokenForm   = errors.New("is not one URL-encoded form on a line of its own")
)

// Items cuts a JSON value into items: the elements of an array or of the format's envelope, or else
// the value itself. Twilio's format takes a form too.
func (f Format) Items(text []byte) ([]any, error) {
	if text = bytes.TrimSpace(text); f.Name == Twilio && !bytes.HasPrefix(text, []byte("{")) {
		form, err := formItem(string(text))
		return []any{form}, err
	}
	value, err := decode(text)
	if errors.Is(err, ErrBrokenJSON) && f.Name == "nginx" && !bytes.HasPrefix(text, []byte("{")) {
		return nil, fmt.Errorf("%w; nginx needs a log_format in JSON, with escape=json", ErrBrokenJSON)
	} else if err != nil {
		return nil, err
	}
	if list, isList := value.([]any); isList {
		return list, nil
	}
	if envelope, isObject := value.(map[string]any); isObject && f.split != nil {
		if items, isEnvelope := f.split(envelope); isEnvelope {
			return items, nil
		}
	}
	return []any{value}, nil
}

func formItem(text string) (map[string]any, error) {
	form, err := url.ParseQuery(text)
	if err != nil || !strings.Contains(text, "=") || strings.Contains(text, "\r") {
		return nil, errBrokenForm
	}
	item := make(map[string]any, len(form))
	for name := range form {
		item[name] = form.Get(name)
	}
	return item, nil
}

// JSON writes an item, or what a program made of one.
func JSON(value any) []byte {
	text, _ := gojq.Marshal(value) // it fails on no value that jq can hold
	return text
}

// decode keeps numbers as they were written, so that a long id loses no digit.
func decode(text []byte) (any, error) {
	switch {
	case !utf8.Valid(text):
		return nil, ErrNotUTF8
	case formats.DeeperThan(text, maxDepth):
		return nil, errTooDeep
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	value, err := decodeValue(decoder)
	switch offset := decoder.InputOffset(); {
	case errors.Is(err, jsontext.ErrDuplicateName):
		return nil, errRepeatedName
	case err != nil || len(bytes.TrimSpace(text[offset:])) > 0:
		return nil, fmt.Errorf("%w from its byte %d on", ErrBrokenJSON, offset+1)
	}
	return value, nil
}

func decodeValue(decoder *jsontext.Decoder) (any, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '"':
		return token.String(), nil
	case '0':
		return json.Number(token.String()), nil
	case 't', 'f':
		return token.Bool(), nil
	case '[':
		return decodeArray(decoder)
	case '{':
		return decodeObject(decoder)
	}
	return nil, nil
}

func decodeArray(decoder *jsontext.Decoder) ([]any, error) {
	array := []any{}
	for decoder.PeekKind() != ']' {
		element, err := decodeValue(decoder)
		if err != nil {
			return nil, err
		}
		array = append(array, element)
	}
	_, err := decoder.ReadToken()
	return array, err
}

func decodeObject(decoder *jsontext.Decoder) (map[string]any, error) {
	object := map[string]any{}
	for decoder.PeekKind() != '}' {
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		name := token.String()
		if object[name], err = decodeValue(decoder); err != nil {
			return nil, err
		}
	}
	_, err := decoder.ReadToken()
	return object, err
}
