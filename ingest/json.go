package ingest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/samekey/samekey/ingest/feeds"
	"github.com/samekey/samekey/ingest/formats"
)

var (
	errBrokenJSON   = feeds.ErrBrokenJSON
	errNotObject    = errors.New("must be a JSON object")
	errTooLong      = fmt.Errorf("is longer than the limit (MaxRecordBytes) of %d bytes", MaxRecordBytes)
	errValueTooLong = fmt.Errorf("is longer than the limit (MaxBodyBytes) of %d bytes", MaxBodyBytes)
	errTooDeep      = fmt.Errorf("nests deeper than the limit (MaxDepth) of %d levels", MaxDepth)
)

// lenient leaves it to the reader to say which field repeats a name or is not UTF-8.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// A jsonReader builds records from JSON objects.
type jsonReader struct {
	builder
	input   bytes.Buffer
	decoder jsontext.Decoder
	// object is the JSON being read, and members are its members.
	object  []byte
	members []member
	scratch []byte
	// memberMapper is set for a file.
	memberMapper *memberMapper
	// item is what a program made the object from, and itemText its JSON once that has been needed.
	item     any
	itemText []byte
}

// A member's name and value are JSON text, within the record being read.
type member struct{ name, value jsontext.Value }

// read adds one value to the batch, as a record or as a rejection, and returns its flaw if any.
func (j *jsonReader) read(batch *Batch, index int, value formats.Value) *flaw {
	flaw, parsed := j.split(value), []byte(nil)
	if flaw == nil {
		if flaw = j.admit(batch, j.build()); flaw == nil {
			return nil
		}
		if utf8.Valid(value.Text) {
			parsed = bytes.TrimSpace(value.Text)
		}
	}
	if j.mapper == nil {
		value.Line = 0 // the sender of plain records goes by their index
	}
	j.leaveOut(batch, j.reject(index, flaw, parsed), value.Line)
	return flaw
}

// split checks the value's syntax while finding its members.
func (j *jsonReader) split(value formats.Value) *flaw {
	if j.members, j.plain = splitPlain(value.Text, j.members[:0]); j.plain && !value.TooLong {
		j.object = value.Text
		return nil
	}
	return j.splitAny(value)
}

func (j *jsonReader) splitAny(value formats.Value) *flaw {
	switch {
	case value.TooLong:
		return &flaw{err: errTooLong}
	case formats.DeeperThan(value.Text, MaxDepth):
		return &flaw{err: errTooDeep}
	}
	j.object, j.input, j.members = value.Text, *bytes.NewBuffer(value.Text), j.members[:0]
	j.decoder.Reset(&j.input, lenient...)
	if j.decoder.PeekKind() != '{' && jsontext.Value(value.Text).IsValid(lenient...) {
		return &flaw{err: errNotObject}
	}
	err := j.splitObject(value.Text)
	if err == nil {
		return nil
	}
	// The parser's own message would quote the text.
	offset := j.decoder.InputOffset()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset = syntax.ByteOffset
	}
	return &flaw{err: fmt.Errorf("%w from its byte %d on", errBrokenJSON, offset+1)}
}

func (j *jsonReader) splitObject(text []byte) error {
	next := func() (jsontext.Value, error) {
		raw, err := j.decoder.ReadValue()
		end := int(j.decoder.InputOffset())
		return text[end-len(raw) : end], err
	}
	if j.decoder.PeekKind() != '{' {
		return errBrokenJSON
	}
	_, err := j.decoder.ReadToken()
	for err == nil && j.decoder.PeekKind() != '}' {
		var m member
		if m.name, err = next(); err == nil {
			m.value, err = next()
		}
		j.members = append(j.members, m)
	}
	if err == nil {
		_, err = j.decoder.ReadToken()
	}
	if err == nil && len(bytes.TrimSpace(text[j.decoder.InputOffset():])) > 0 {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (j *jsonReader) build() *flaw {
	j.begin()
	gather := j.gatherExact
	if j.memberMapper != nil {
		gather = j.gatherMapped
	}
	if flaw := gather(); flaw != nil {
		return flaw
	}
	if flaw := j.checkUnknownNames(); flaw != nil {
		return flaw
	}
	return j.finish()
}

func (j *jsonReader) gatherExact() *flaw {
	for _, m := range j.members {
		var err error
		if f, known := fieldNamed[string(m.plainName())]; known {
			err = j.gatherMember(f, m.value)
		} else {
			err = j.keepUnknown(m)
		}
		if err != nil {
			return &flaw{string(m.plainName()), err}
		}
	}
	return nil
}

func (m member) plainName() []byte {
	if bytes.IndexByte(m.name, '\\') < 0 {
		return m.name[1 : len(m.name)-1]
	}
	name, _ := jsontext.AppendUnquote(nil, m.name) // a bad name is not a field's, and is checked as unknown
	return name
}

func (b *builder) gatherMember(f field, value jsontext.Value) (err error) {
	if b.values[f].given {
		return errRepeated
	}
	start, s := len(b.text), shapeText
	switch value.Kind() {
	case 'n':
	case '"':
		if b.plain {
			b.text = append(b.text, value[1:len(value)-1]...)
		} else {
			b.text, err = jsontext.AppendUnquote(b.text, value)
		}
		if b.mapper != nil && holdsHex(value) {
			b.text = append(b.text[:start], fromHex(string(b.text[start:]))...)
		}
	case '0':
		b.text, s = append(b.text, value...), shapeNumber
	case 't', 'f':
		b.text, s = append(b.text, value...), shapeBoolean
	default:
		b.text, s = append(b.text, value...), shapeNested
	}
	if err != nil || s == shapeNested && !b.plain && !utf8.Valid(value) {
		return errNotUTF8
	}
	b.gather(f, start, s)
	return nil
}

// keepUnknown appends a member, without white space, to those that the record keeps as they are.
func (b *builder) keepUnknown(m member) error {
	if absent := string(m.value) == "null" || string(m.value) == `""`; absent {
		return nil
	}
	start := len(b.unknown)
	kept, err := jsontext.AppendFormat(append(b.unknown, ','), m.name)
	if err == nil {
		kept, err = jsontext.AppendFormat(append(kept, ':'), m.value)
	}
	switch {
	case errors.Is(err, jsontext.ErrDuplicateName):
		return errors.New("repeats a member name, which only material may")
	case err != nil:
		return errNotUTF8
	case holdsEscapedNUL(kept[start:]):
		return errNUL
	}
	b.unknown = kept
	return nil
}

func (j *jsonReader) checkUnknownNames() *flaw {
	if len(j.unknown) == 0 {
		return nil
	}
	j.scratch = append(append(append(j.scratch[:0], '{'), j.unknown[len(","):]...), '}')
	if syntax, ok := errors.AsType[*jsontext.SyntacticError]((*jsontext.Value)(&j.scratch).Format()); ok {
		return &flaw{syntax.JSONPointer.LastToken(), errRepeated}
	}
	return nil
}

func holdsEscapedNUL(text []byte) bool {
	nul := []byte(`\u0000`)
	return bytes.Contains(text, nul) && bytes.Contains(bytes.ReplaceAll(text, []byte(`\\`), nil), nul)
}
