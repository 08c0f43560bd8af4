package ingest

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/samekey/samekey/reconcile"
)

// The stored form of a late field is the value as it was given, among the unknown fields. Stored digests
// and seals hash it there, so any other form would make a repeat look new and a sealed record look edited.
// The record's own field is only a reading of that value, and stays empty if it does not fit.
var firstLate = fieldNamed["response"]

func (f field) isLate() bool { return f >= firstLate }

func (b *builder) keepLate(f field, text string, s shape) error {
	if b.mapper != nil {
		text = b.mapper.translate(f, text)
	}
	if b.mapper != nil && s == shapeText && f.isAmount() && !b.readsExport() {
		var err error
		if text, err = b.amounts.plain(text, b.gatheredText(currencyField)); err != nil {
			return err
		}
	}
	if text == "" {
		return nil
	}
	if s != shapeText {
		return b.keepUnknown(member{appendText(nil, f.String()), jsontext.Value(text)})
	}
	if strings.IndexByte(text, 0) >= 0 {
		return errNUL
	}
	b.unknown = appendLate(b.unknown, f, text)
	return nil
}

// appendLate adds a comma and a member to some unknown fields.
func appendLate(members []byte, f field, text string) []byte {
	return appendText(append(appendText(append(members, ','), f.String()), ':'), text)
}

// fitsLate is false of a text that a late field cannot take.
func (f field) fitsLate(text string) bool {
	switch {
	case f.isAmount():
		return reconcile.IsDecimal(text)
	case f == currencyField:
		return len(text) == len("EUR") && !strings.ContainsFunc(text, isNoLetter)
	}
	return len(text) <= MaxNameBytes
}

func isNoLetter(c rune) bool { return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') }

// ReadExtra sets a record's late fields from its Extra, which is their stored form.
func ReadExtra(r *reconcile.Record) {
	if mayHaveLateMembers(r.Extra) {
		read := flat{Record: *r}
		read.readExtra()
		*r = read.Record
	}
}

func (r *flat) readExtra() {
	given := lateMembers(r.Extra)
	var room [64]byte
	for f := firstLate; int(f) < len(fields); f++ {
		value := given[f]
		if value == nil {
			continue
		}
		nested := value.Kind() == '{' || value.Kind() == '['
		unquoted, err := jsontext.AppendUnquote(room[:0], value)
		if err != nil {
			unquoted = value
		}
		text := string(unquoted)
		literal := value.Kind() == 't' || value.Kind() == 'f' || value.Kind() == 'n'
		switch place := fields[f].place(r).(type) {
		case **bool:
			if truth, err := strconv.ParseBool(strings.TrimSpace(text)); err == nil {
				*place = &truth
			}
		case *reconcile.Body:
			if !literal {
				*place = reconcile.Body(text)
			}
		case *string:
			if text = strings.TrimSpace(text); !nested && !literal && f.fitsLate(text) {
				*place = text
			}
		}
	}
}

// mayHaveLateMembers is false for the unknown fields of nearly every record, which then need no parsing.
func mayHaveLateMembers(extra reconcile.Body) bool {
	for f := firstLate; extra != "" && int(f) < len(fields); f++ {
		if strings.Contains(string(extra), f.String()) {
			return true
		}
	}
	return false
}

func lateMembers(extra reconcile.Body) (given [len(fields)]jsontext.Value) {
	if members, plain := splitPlain([]byte(extra), make([]member, 0, 4)); plain {
		for _, m := range members {
			if f, known := fieldNamed[string(m.name[1:len(m.name)-1])]; known && f.isLate() {
				given[f] = m.value
			}
		}
		return given
	}
	decoder := jsontext.NewDecoder(bytes.NewBufferString(string(extra)), lenient...)
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() == '"' {
		name, _ := decoder.ReadToken() // a fault shows again in the value
		f, known := fieldNamed[name.String()]
		var value jsontext.Value
		if value, err = decoder.ReadValue(); err == nil && known && f.isLate() {
			given[f] = value.Clone()
		}
	}
	return given
}

// wholeExtra adds to the unknown fields each late field that was set in code.
func (r *flat) wholeExtra() reconcile.Body {
	var added []byte
	var given [len(fields)]jsontext.Value
	if mayHaveLateMembers(r.Extra) {
		given = lateMembers(r.Extra)
	}
	for f := firstLate; int(f) < len(fields); f++ {
		var text string
		switch place := fields[f].place(r).(type) {
		case *reconcile.Body:
			text = string(*place)
		case *string:
			text = *place
		case **bool:
			if *place != nil {
				text = strconv.FormatBool(**place)
			}
		}
		if text != "" && given[f] == nil {
			added = appendLate(added, f, text)
		}
	}
	switch {
	case added == nil:
		return r.Extra
	case len(r.Extra) <= len("{}"):
		return "{" + reconcile.Body(added[len(","):]) + "}"
	}
	return r.Extra[:len(r.Extra)-len("}")] + reconcile.Body(added) + "}"
}
