package page

import (
	"encoding/json"
	"strings"

	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

const (
	// mostFields and mostCharacters keep a huge body readable; its raw form is always there in full.
	mostFields     = 100
	mostCharacters = 400
	// longValue is the length past which the eye does not find a difference by itself.
	longValue = 32
	// shownAround is how much is shown on each side of where two values differ, if they do not fit whole.
	shownAround = 40
)

// A Value is one side's content at one place.
type Value struct {
	Text string
	// Literal is set where Text is JSON, and Absent where the side has nothing there.
	Literal, Absent bool
	// Marked is set where Text is only the part that the other side lacks, between what the two share.
	Marked        bool
	Before, After string
}

// valueOf shows text without its quotes, unless they are needed to see where it starts and ends.
func valueOf(canonical []byte) Value {
	var text string
	if json.Unmarshal(canonical, &text) != nil || text == "" || text != strings.TrimSpace(text) {
		return literal(canonical)
	}
	return Value{Text: text}
}

func literal(canonical []byte) Value {
	return Value{Text: string(canonical), Literal: true, Absent: len(canonical) == 0}
}

func (v Value) clipped() Value {
	v.Text = Clip(v.Text, mostCharacters)
	return v
}

// contrasted fits two values to a page. Long ones are marked from where they first differ to where they last do.
func contrasted(a, b Value) (Value, Value) {
	x, y := []rune(a.Text), []rune(b.Text)
	shorter, start, end := min(len(x), len(y)), 0, 0
	for start < shorter && x[start] == y[start] {
		start++
	}
	for start+end < shorter && x[len(x)-1-end] == y[len(y)-1-end] {
		end++
	}
	if max(len(x), len(y)) <= longValue || start+end == 0 {
		return a.clipped(), b.clipped()
	}
	around := mostCharacters
	if max(len(x), len(y)) > mostCharacters {
		around = shownAround
	}
	before := string(x[max(0, start-around):start])
	if start > around {
		before = "…" + before
	}
	mark := func(v Value, text []rune) Value {
		v.Marked, v.Before, v.After = true, before, Clip(string(text[len(text)-end:]), around)
		v.Text = string(text[start : len(text)-end])
		return v.clipped()
	}
	return mark(a, x), mark(b, y)
}

// A Field is a place in a request, with its value.
type Field struct {
	Name  string
	Value Value
}

// Fields are the first fields of a body, and the count of the rest.
type Fields struct {
	Shown []Field
	More  int
}

func (f Fields) Len() int { return len(f.Shown) + f.More }

// Content lists a request's fields as they were sent.
func Content(request reconcile.Request) Fields {
	return fieldsOutside(request, nil, func(_ string, canonical []byte) Value { return valueOf(canonical).clipped() })
}

// Content lists the fields of one of the case's requests, with amounts as money and differences marked.
func (v Visit) Content(request reconcile.Request) Fields { return v.fieldsOutside(request, nil) }

func (v Visit) fieldsOutside(request reconcile.Request, differences []reconcile.Difference) Fields {
	return fieldsOutside(request, differences, func(pointer string, canonical []byte) Value {
		for _, d := range v.Detail.Differences {
			if d.Path == pointer && string(d.Incoming) == string(canonical) && v.changeOf(d).Incoming.Marked {
				return v.changeOf(d).Incoming
			}
			if d.Path == pointer && string(d.Stored) == string(canonical) && v.changeOf(d).Stored.Marked {
				return v.changeOf(d).Stored
			}
		}
		return v.valueAt(request, pointer, canonical).clipped()
	})
}

func (v Visit) valueAt(request reconcile.Request, pointer string, canonical []byte) Value {
	value := valueOf(canonical)
	if isNumber(value.Text) && v.Detail.Profile.HasAmountAt(request.Operation, pointer) {
		return Value{Text: v.written(value.Text, request)}
	}
	return value
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "-.0123456789") == "" }

// written words an amount as a request has it, so that nobody takes cents for dollars.
func (v Visit) written(amount string, request reconcile.Request) string {
	var currency string
	// A refund names its payment, and is in that one's currency.
	if paid := v.Detail.Original; paid.ResultID != "" && strings.Contains(string(request.Material), paid.ResultID) {
		currency = paid.Money.Currency
	}
	if money := v.Detail.Profile.Written(amount, request, currency).String(); money != "" {
		return money
	}
	if amount != "" && v.Detail.Profile.MinorUnits {
		return amount + " cents or the like, in no stated currency"
	}
	return amount
}

// Amount writes money of the case or, where its currency is not known, the number that the request had.
func (v Visit) Amount(money reconcile.Money, written string) string {
	if text := money.String(); text != "" || written == "" {
		return text
	}
	return v.written(written, v.Detail.Incoming)
}

func fieldsOutside(
	request reconcile.Request, differences []reconcile.Difference, show func(pointer string, canonical []byte) Value,
) Fields {
	var fields Fields
	if request.Material == "" {
		return fields
	}
	differs := map[string]bool{}
	for _, difference := range differences {
		differs[difference.Path] = true
	}
	for pointer, value := range material.Parse(string(request.Material), request.ContentType).Leaves() {
		switch {
		case atOrBelow(differs, pointer):
		case len(fields.Shown) == mostFields:
			fields.More++
		default:
			fields.Shown = append(fields.Shown, Field{fieldName(pointer), show(pointer, value.Canonical())})
		}
	}
	return fields
}

func atOrBelow(paths map[string]bool, pointer string) bool {
	for !paths[pointer] && pointer != "" {
		pointer = pointer[:strings.LastIndexByte(pointer, '/')]
	}
	return paths[pointer]
}

var pointerToName = strings.NewReplacer("/", ".", "~1", "/", "~0", "~")

// fieldName writes the pointer /variables/eta as variables.eta.
func fieldName(pointer string) string {
	if pointer == "" {
		return "Whole body"
	}
	return Clip(pointerToName.Replace(pointer[1:]), 120)
}
