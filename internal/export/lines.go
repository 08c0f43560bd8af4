package export

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// lenient lets a customer's material through as it was sent.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.Deterministic(true))

func writeLine(w io.Writer, value any) error {
	text, err := json.Marshal(value, lenient)
	if err != nil {
		return err
	}
	_, err = w.Write(append(text, '\n'))
	return err
}
