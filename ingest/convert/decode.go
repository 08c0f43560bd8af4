package convert

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/samekey/samekey/ingest/feeds"
	"github.com/samekey/samekey/ingest/formats"
)

// Limits on one item, which is held in memory as values. Past any, that item is rejected.
const (
	// maxDepth leaves room for a record of 64 levels in a wrapping that doubles them, as DynamoDB's does.
	maxDepth = 140
	// maxValues is about 50 MB. An object takes the memory of several other values, and counts as many.
	maxValues, valuesPerObject = 750_000, 6
	// maxNumberBytes keeps arithmetic quick, since jq's whole numbers have no bound.
	maxNumberBytes = 1024
)

// The errors of this package continue a sentence that begins "The record", and quote no value.
var (
	// ErrNotUTF8 is for text in another encoding.
	ErrNotUTF8 = errors.New("is not UTF-8 text")

	errTooDeep    = fmt.Errorf("nests deeper than the limit of %d levels", maxDepth)
	errLongNumber = fmt.Errorf("has a number longer than the limit of %d digits", maxNumberBytes)
	errManyValues = fmt.Errorf("has more than the limit of %d values, with an object counted as %d",
		maxValues, valuesPerObject)
)

// A valueCount counts one item's values while they are decoded.
type valueCount int

func (c *valueCount) add(values int) error {
	if *c += valueCount(values); *c > maxValues {
		return errManyValues
	}
	return nil
}

// decode keeps numbers as they were written, so that a long id loses no digit.
func decode(text []byte, meter *formats.Meter) (any, error) {
	switch {
	case !utf8.Valid(text):
		return nil, ErrNotUTF8
	case formats.DeeperThan(text, maxDepth):
		return nil, errTooDeep
	}
	d := decoders.Get().(*valueDecoder)
	defer d.release()
	// An object's own map shows a repeated name, for less than the library would.
	d.Reset(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	value, err := d.value()
	_ = meter.Charge(formats.PerValue, int(d.count))
	switch offset := d.InputOffset(); {
	case errors.Is(err, errManyValues), errors.Is(err, errLongNumber), errors.Is(err, feeds.ErrRepeatedName):
		return nil, err
	case err != nil || len(bytes.TrimSpace(text[offset:])) > 0:
		return nil, feeds.BrokenAt(offset)
	}
	return value, nil
}

// membersOf is [feeds.Members], but tells an item that nests too deep from a broken one.
func membersOf(text []byte, names ...string) ([][]byte, error) {
	found, err := feeds.Members(text, names...)
	if errors.Is(err, feeds.ErrBrokenJSON) && formats.DeeperThan(text, maxDepth) {
		err = errTooDeep
	}
	return found, err
}

type valueDecoder struct {
	jsontext.Decoder
	count valueCount
}

var decoders = sync.Pool{New: func() any { return new(valueDecoder) }}

// release lets go of the text, in which nothing is redacted.
func (d *valueDecoder) release() {
	d.Reset(new(bytes.Buffer))
	d.count = 0
	decoders.Put(d)
}

func (d *valueDecoder) value() (any, error) {
	token, err := d.ReadToken()
	if err != nil {
		return nil, err
	}
	if token.Kind() == '{' {
		return d.object()
	}
	if err := d.count.add(1); err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '"':
		return token.String(), nil
	case '0':
		if number := token.String(); len(number) <= maxNumberBytes {
			return json.Number(number), nil
		}
		return nil, errLongNumber
	case 't', 'f':
		return token.Bool(), nil
	case '[':
		return d.array()
	}
	return nil, nil
}

func (d *valueDecoder) array() ([]any, error) {
	array := []any{}
	for d.PeekKind() != ']' {
		element, err := d.value()
		if err != nil {
			return nil, err
		}
		array = append(array, element)
	}
	_, err := d.ReadToken()
	return array, err
}

func (d *valueDecoder) object() (map[string]any, error) {
	if err := d.count.add(valuesPerObject); err != nil {
		return nil, err
	}
	object := map[string]any{}
	for d.PeekKind() != '}' {
		token, err := d.ReadToken()
		if err != nil {
			return nil, err
		}
		name := token.String()
		if _, repeated := object[name]; repeated {
			return nil, feeds.ErrRepeatedName
		}
		if object[name], err = d.value(); err != nil {
			return nil, err
		}
	}
	_, err := d.ReadToken()
	return object, err
}
