package ingest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A Mapping says how a file differs from the record format. The zero value knows the usual spellings.
type Mapping struct {
	// Columns names the column that holds a field. An empty name says that none does.
	Columns map[string]string
	// Words translates, for a field, the file's words in any letter case.
	Words map[string]map[string]string
	// Defaults fill what a record lacks.
	Defaults Binding
	// Zone is that of times without one. Nil means UTC.
	Zone *time.Location
	// DateOrder is "dmy" or "mdy" to accept dates such as 03/04/2026.
	DateOrder string
	// Sheet picks one sheet of a workbook.
	Sheet string
}

// A Column is one of a table's columns, or a member name in a file of JSON.
type Column struct {
	Name string
	// Fields are those that it fills. Without any it is kept as an unknown field.
	Fields []string
	// Samples are some of its first distinct values, as they are in the file.
	Samples []string
}

// A MappingError says that a file cannot be read until its [Mapping] settles something.
type MappingError struct {
	// Field is the one in doubt.
	Field   string
	Message string
	// Flags are the options of the command line that would settle it.
	Flags string
}

func (e *MappingError) Error() string { return e.Message }

// flags names the options that may settle a flaw in one of a file's records.
func (f *flaw) flags() string {
	switch {
	case errors.Is(f.err, errDayOrder):
		return "--date-order dmy or --date-order mdy to read it as it is"
	case errors.Is(f.err, errRequired) && f.field == "receiver":
		return "--receiver NAME, or --map receiver=COLUMN"
	case errors.Is(f.err, errRequired), errors.Is(f.err, errClaimedTwice):
		return "--map " + f.field + "=COLUMN if another column holds it"
	case errors.Is(f.err, errNotStatus):
		return "--map-value status:WORD=NUMBER, or --map outcome=COLUMN for a column of words"
	case errors.Is(f.err, errNotAWord):
		return "--map-value " + f.field + ":WORD=VALUE, or --map " + f.field + "= if the column means something else"
	}
	return ""
}

// Fields lists the names of a record's fields.
func Fields() []string {
	names := make([]string, len(fields))
	for i := range fields {
		names[i] = fields[i].name
	}
	return names
}

// spellings holds each field's own name and its usual names in outbox tables, squashed.
var spellings = func() map[string]field {
	bySpelling := map[string]field{}
	for name, f := range fieldNamed {
		bySpelling[squash(name)] = f
	}
	for spelling, name := range map[string]string{
		"idempotency_key": "key",
		"created_at":      "time", "timestamp": "time", "first_attempt_at": "time",
		"last_attempt_at": "last_time",
		"attempt_count":   "attempts",
		"payload":         "material", "request_body": "material",
		"http_status": "status", "status_code": "status",
		"message_id": "result_id",
		"recipient":  "subject",
	} {
		bySpelling[squash(spelling)] = fieldNamed[name]
	}
	return bySpelling
}()

// squash makes Event ID, event-id and eventId one name.
func squash(name string) string {
	return strings.Map(func(c rune) rune {
		if c == '_' || c == '-' || c == '\uFEFF' || unicode.IsSpace(c) {
			return -1
		}
		return unicode.ToLower(c)
	}, name)
}

// A mapper is a [Mapping] that has been checked.
type mapper struct {
	// chosen holds the squashed name of each field's column, where one was given.
	chosen map[field]string
	words  [len(fields)]map[string]string
}

// Check reports, as a [*MappingError], what is wrong with a mapping whatever the file.
func (m Mapping) Check() error {
	_, err := newMapper(m)
	return err
}

func newMapper(m Mapping) (*mapper, error) {
	if _, known := spreadsheetDates[m.DateOrder]; !known && m.DateOrder != "" {
		return nil, &MappingError{Field: "time", Message: fmt.Sprintf("The order of a date is dmy or mdy, not %q.", m.DateOrder)}
	}
	for name, value := range map[string]string{"side": string(m.Defaults.Side), "caller": m.Defaults.Caller, "receiver": m.Defaults.Receiver} {
		if err := checkValue(fieldNamed[name], value); err != nil {
			return nil, err
		}
	}
	checked := &mapper{chosen: map[field]string{}}
	for name, column := range m.Columns {
		f, err := fieldSpelled(name)
		if err != nil {
			return nil, err
		}
		checked.chosen[f] = squash(column)
	}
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

// checkValue holds a value that a mapping gives to the rules for one in a file.
func checkValue(f field, text string) error {
	var b builder
	b.configure(Options{})
	err := errNotUTF8
	if utf8.ValidString(text) {
		err = b.set(f, text, shapeText)
	}
	if err != nil && text != "" {
		return &MappingError{Field: f.String(), Message: fmt.Sprintf("%.100q cannot be the %s, which %v.", text, f, err)}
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
	for _, f := range slices.Sorted(maps.Keys(m.chosen)) {
		if m.chosen[f] != "" && m.chosen[f] == squash(column) {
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
	return known || m.chosenFor(column) != nil
}

// A plan holds, for each column in order, the fields that it fills.
type plan [][]field

func (p plan) columnOf(f field) int {
	return slices.IndexFunc(p, func(fields []field) bool { return slices.Contains(fields, f) })
}

// checkClaims refuses a plan in which two columns fill one field.
func (p plan) checkClaims(names []string) *MappingError {
	for i, fields := range p {
		for _, f := range fields {
			if first := p.columnOf(f); first < i {
				return &MappingError{
					Field:   f.String(),
					Message: fmt.Sprintf("The columns %q and %q could both be the %s.", names[first], names[i], f),
					Flags:   fmt.Sprintf("--map %s=COLUMN", f),
				}
			}
		}
	}
	return nil
}

// maxSamples is enough to show every word of a column of states.
const maxSamples = 12

func (c *Column) sample(text string) {
	if len(c.Samples) < maxSamples && strings.TrimSpace(text) != "" && !slices.Contains(c.Samples, text) {
		c.Samples = append(c.Samples, strings.Clone(text))
	}
}

func (c *Column) fills(fields []field) {
	for _, f := range fields {
		if !slices.Contains(c.Fields, f.String()) {
			c.Fields = append(c.Fields, f.String())
		}
	}
}

// Translate adds to Words a rule written FIELD:WORD=VALUE, and reports whether it had that form.
func (m *Mapping) Translate(rule string) bool {
	field, pair, _ := strings.Cut(rule, ":")
	word, value, found := strings.Cut(pair, "=")
	if !found {
		return false
	}
	if m.Words == nil {
		m.Words = map[string]map[string]string{}
	}
	if m.Words[field] == nil {
		m.Words[field] = map[string]string{}
	}
	m.Words[field][word] = value
	return true
}
