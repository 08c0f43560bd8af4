package ingest

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
)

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

// standIns are names that fill a field only where no other column does.
var standIns = map[string]field{
	squash("@timestamp"): timeField, squash("time_iso8601"): timeField, squash("time_local"): timeField,
	squash("response_code"): statusField,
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
	if len(text) > MaxNameBytes {
		text = strings.ToValidUTF8(text[:MaxNameBytes], "")
	}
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

func (c *Column) sampleJSON(value jsontext.Value) {
	if len(c.Samples) == maxSamples || value.Kind() == 'n' {
		return
	}
	if text, err := jsontext.AppendUnquote(nil, value); err == nil {
		c.sample(string(text))
	} else {
		c.sample(string(value))
	}
}

func missingColumn(f field) *MappingError {
	return &MappingError{f.String(), fmt.Sprintf("The column named for the %s is not in the file.", f), "--map " + f.String() + "=COLUMN"}
}
