package convert

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestARowIsWrittenAsJQWouldWriteIt(t *testing.T) {
	for _, row := range []any{
		map[string]any{},
		map[string]any{"b": nil, "a": "", "é\n": "\"\\\x00\x7f<\u2028😀\xff"},
		map[string]any{"n": json.Number("1.50"), "f": math.NaN(), "t": true, "in": map[string]any{"z": []any{1, "x"}}},
		"no object", nil,
	} {
		// The two escape different characters, which formatting evens out.
		got, err := jsontext.AppendFormat(nil, appendRow(nil, row))
		if want, _ := jsontext.AppendFormat(nil, JSON(row)); err != nil || string(got) != string(want) {
			t.Errorf("got %s, want %s: %v", got, want, err)
		}
	}
}
