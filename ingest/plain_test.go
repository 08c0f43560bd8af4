package ingest

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/samekey/samekey/ingest/formats"
)

var plainBodies = []string{
	`{}`, `[]`, `{ "b" : [1, -2, true, false, null, {"z":0,"y":[]}], "a":"é😀 and a longer text" , "a!":"", "":1}`,
	`{"a b":1,"a":2,"ü":3,"big":123456789012345678901234567890}`, "[\"\x7f\u2028<>&\"]",
}

func FuzzPlainJSON(f *testing.F) {
	for _, body := range append([]string{
		``, `{`, `{"a":1,}`, `{"a":1]`, `{"a" 1}`, `{"a":}`, `{a:1}`, `[1 2]`, `[,]`, `{} x`, "{}\x00", `{}{}`,
		`{"a":tru}`, `{"a":01}`, `{"a":-0}`, `{"a":- 1}`, `{"a":1.}`, `{"a":1.50}`, `{"a":1e3}`, `{"a":1,"a":2}`,
		`{"a":"\u0041 long enough"}`, "{\"a\":\"\xff\"}", "{\"a\":\"long enough\n\"}", `{"a":"unended`,
		"{\"\uffff\":1,\"😀\":2}", `{"a":[[[[[[[[[[1]]]]]]]]]]}`,
	}, plainBodies...) {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		if got, plain := new(plainWriter).appendCanonical(nil, body); plain {
			if want, err := jsontext.AppendFormat(nil, body, canonicalForm...); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%q is written as %q, want %q: %v", body, got, want, err)
			}
		}
		if got, plain := splitPlain([]byte(body), nil); plain {
			var library jsonReader
			flaw := library.splitAny(formats.Value{Text: []byte(body)})
			if flaw != nil || !reflect.DeepEqual(got, library.members) {
				t.Errorf("%q is split as %v, want %v: %v", body, got, library.members, flaw)
			}
		}
	})
}

func TestOrdinaryJSONIsPlain(t *testing.T) {
	for _, body := range plainBodies {
		_, written := new(plainWriter).appendCanonical(nil, body)
		if _, split := splitPlain([]byte(body), nil); !written || split != (body[0] == '{') {
			t.Errorf("%s: written %v, split %v", body, written, split)
		}
	}
}
