package ingest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/samekey/samekey/ingest/convert"
	"github.com/samekey/samekey/ingest/feeds"
	"github.com/samekey/samekey/ingest/formats"
	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// A mapper is a [Mapping] that has been checked.
type mapper struct {
	// chosen holds the squashed name of each field's column, where one was given.
	chosen map[field]string
	words  [len(fields)]map[string]string
	// named lists the fields that were given a column, and paths has the steps to each.
	named []field
	paths map[field][]string
	// met says which of those columns some row has had, and reached describes those that lay deeper.
	met     [len(fields)]bool
	reached map[field]*Column
	// noted grows whenever a row may have added to what is known of the columns.
	noted int
	// keyMissing rejects every attempt, once it is known that none has the key's column.
	keyMissing bool
	// converts is set where rows come from a program.
	converts bool
	feed     feeds.Feed
	encoding encoding.Encoding
	zone     *time.Location
	// outcome is given to attempts that have no answer.
	outcome reconcile.Outcome
}

var errNotWhereMapped = errors.New("is not where the mapping says, in this or any other record of its request")

func newMapper(m Mapping, table feeds.Table) (*mapper, error) {
	zone := m.Zone()
	if zone == nil {
		return nil, refusal("timezone", "%.100q is not a time zone such as Europe/Berlin or UTC.", m.Timezone)
	}
	if _, known := spreadsheetDates[m.DateOrder]; !known && m.DateOrder != "" {
		return nil, refusal("time", "The order of a date is dmy or mdy, not %q.", m.DateOrder)
	}
	if _, known := decimalMarks[m.DecimalMark]; !known && m.DecimalMark != "" {
		return nil, refusal("amount", "The decimal mark is point or comma, not %.100q.", m.DecimalMark)
	}
	for name, value := range map[string]string{
		"side": string(m.Defaults.Side), "caller": m.Defaults.Caller, "receiver": m.Defaults.Receiver,
		"outcome": m.Outcome,
	} {
		if err := checkValue(fieldNamed[name], value); err != nil {
			return nil, err
		}
	}
	checked := &mapper{zone: zone, chosen: map[field]string{}, paths: map[field][]string{}, reached: map[field]*Column{}}
	checked.outcome = reconcile.Outcome(fold(m.Outcome))
	if err := checked.takeReading(m, table); err != nil {
		return nil, err
	}
	for name, column := range m.Columns {
		f, err := fieldSpelled(name)
		if err != nil {
			return nil, err
		}
		if checked.chosen[f] = squash(column); checked.chosen[f] != "" {
			checked.paths[f], checked.reached[f] = pathOf(column), &Column{Name: column, Fields: []string{f.String()}}
			if checked.feed.Export != nil && !isPointer(column) {
				checked.paths[f] = []string{feeds.ColumnName(column)}
			}
		}
	}
	checked.named = slices.Sorted(maps.Keys(checked.paths))
	for name, words := range m.Words {
		f, err := fieldSpelled(name)
		if err != nil {
			return nil, err
		}
		checked.words[f] = map[string]string{}
		for from, to := range words {
			if err := checkValue(f, to); err != nil {
				return nil, err
			}
			checked.words[f][fold(from)] = to
		}
	}
	return checked, nil
}

// takeReading checks the settings that lead from bytes to rows.
func (m *mapper) takeReading(given Mapping, table feeds.Table) (err error) {
	if given.Escapes != "" && given.Escapes != formats.BackslashEscapes && given.Escapes != formats.NoEscapes {
		return refusal("escapes", "The escapes are backslash or none, not %.100q.", given.Escapes)
	}
	if given.Encoding != "" {
		if m.encoding, err = htmlindex.Get(given.Encoding); err != nil {
			return refusal("encoding", "%.100q is not an encoding such as windows-1252, shift_jis or utf-16le.", given.Encoding)
		}
		// Decoding UTF-8 would replace bad bytes without a word.
		if name, _ := htmlindex.Name(m.encoding); name == "utf-8" {
			m.encoding = nil
		}
	}
	var known bool
	if m.feed, known = table.Named(given.Format); !known && given.Format != "" {
		return refusal("format", "There is no format %.100q. There are: %s.", given.Format, strings.Join(table.Names(), ", "))
	}
	if m.converts = given.Format != "" || given.JQ != ""; given.JQ != "" {
		if err := convert.CheckProgram(given.JQ); err != nil {
			return &MappingError{Field: "jq", Message: err.Error()}
		}
	}
	return nil
}

// checkValue holds a value that a mapping gives to the rules for one in a file.
func checkValue(f field, text string) error {
	var b builder
	b.configure(Options{})
	err := errNotUTF8
	if utf8.ValidString(text) {
		err = b.set(f, text, shapeText)
	}
	if err != nil && text != "" {
		return refusal(f.String(), "%.100q cannot be the %s, which %v.", text, f, err)
	}
	return nil
}

func fieldSpelled(name string) (field, error) {
	f, known := spellings[squash(name)]
	if !known {
		return 0, &MappingError{Message: fmt.Sprintf("A record has no field %q. It has: %s.", name, strings.Join(Fields(), ", "))}
	}
	return f, nil
}

func (m *mapper) translate(f field, text string) string {
	if m.words[f] != nil {
		if translated, listed := m.words[f][fold(text)]; listed {
			return translated
		}
	}
	return text
}

// chosenFor lists the fields for which this column was named.
func (m *mapper) chosenFor(column string) (chosen []field) {
	if len(m.named) == 0 {
		return nil
	}
	squashed := squash(column)
	for _, f := range m.named {
		if m.chosen[f] == squashed {
			chosen = append(chosen, f)
		}
	}
	return chosen
}

// fieldsOf lists the fields that a column fills: those chosen for it, or else the one that it spells.
func (m *mapper) fieldsOf(column string) []field {
	if chosen := m.chosenFor(column); chosen != nil {
		return chosen
	}
	f, known := spellings[squash(column)]
	if _, settled := m.chosen[f]; !known || settled {
		return nil
	}
	return []field{f}
}

func (m *mapper) knows(column string) bool {
	_, known := spellings[squash(column)]
	_, standsIn := standIns[squash(column)]
	return known || standsIn || m.chosenFor(column) != nil
}

// dropPartitionKey keeps a queue's own "key" from passing for the idempotency key. It only picks the
// partition, and so is shared by all the messages of one customer or order.
func (m *mapper) dropPartitionKey(p plan, names []string) (dropped bool) {
	column := func(name string) int {
		return slices.IndexFunc(names, func(other string) bool { return squash(other) == name })
	}
	_, settled := m.chosen[keyField]
	key, ofQueue := column("key"), column("partition") >= 0 || column("topic") >= 0 && column("offset") >= 0
	if settled || key < 0 || !ofQueue || m.chosenFor(names[key]) != nil {
		return false
	}
	p[key] = nil
	return true
}

// addStandIns lets the columns that fill nothing so far stand in for fields that nothing fills.
func (m *mapper) addStandIns(p plan, names []string) {
	var filled [len(fields)]bool
	for _, f := range slices.Concat(p...) {
		filled[f] = true
	}
	for i, name := range names {
		f, standsIn := standIns[squash(name)]
		if _, settled := m.chosen[f]; standsIn && !settled && p[i] == nil && !filled[f] {
			p[i], filled[f] = []field{f}, true
		}
	}
}

// meet notes the named columns that a plan has.
func (m *mapper) meet(p plan) {
	for _, f := range m.named {
		m.met[f] = m.met[f] || p.columnOf(f) >= 0
	}
}

func (m *mapper) misses(f field) bool { return m.paths[f] != nil && !m.met[f] }

// unmet is a field whose named column no row has had so far, or else negative.
func (m *mapper) unmet() field {
	if i := slices.IndexFunc(m.named, m.misses); i >= 0 {
		return m.named[i]
	}
	return -1
}

// withReached adds the columns that were found inside others.
func (m *mapper) withReached(columns []Column) []Column {
	for _, f := range m.named {
		if len(m.reached[f].Samples) > 0 {
			columns = append(slices.Clip(columns), *m.reached[f])
		}
	}
	return columns
}

// idsNamedLikeSecrets lists the mapped places, such as /cart_token, without which a rejected record
// could not be read again. A record's own ids are never redacted.
func (m *mapper) idsNamedLikeSecrets() (paths []string) {
	if m == nil {
		return nil
	}
	for _, name := range []string{"key", "event_id", "subject", "result_id"} {
		if column := m.reached[fieldNamed[name]]; column != nil && material.IsSecretPath(column.Name) {
			paths = append(paths, "/"+strings.TrimPrefix(column.Name, "/"))
		}
	}
	return paths
}
