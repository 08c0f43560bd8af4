package material

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func FuzzParserAgreesWithJSONText(f *testing.F) {
	for _, body := range []string{
		``, ` `, `{}`, " [ \t\r\n] ", `{"b":1,"a":[true,false,null,-0,0,1.50,1e3,"x"]}`, `{"a":1,"\u0061":2}`,
		`{"a":1,}`, `[1,]`, `[,1]`, `[1 2]`, `{"a" 1}`, `{a:1}`, `{"a":}`, `{"a":1]`, `01`, `-`, `1.`, `+1`,
		`1e`, `nul`, `truex`, `{} x`, "{}\x00", `"é😀"`, `"\ud83d\ude00\n\\"`, `"\ud83d"`, `"\x"`, `"\`, `"a`,
		"\"\xff\"", "\"\\n\xff\"", "\"\n\"", "\"\x7f\"",
	} {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		v, err := parseJSON(body)
		if valid := jsontext.Value(body).IsValid(); valid != (err == nil) && !errors.Is(err, errTooDeep) {
			t.Fatalf("%q is valid: %v, but gives %v", body, valid, err)
		}
		var got, want any
		if err != nil || json.Unmarshal([]byte(body), &want) != nil {
			return
		}
		if err := json.Unmarshal(v.Canonical(), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q is read as %s: %v", body, v.Canonical(), err)
		}
	})
}

func TestMembersAreSortedWhateverOrderTheBodyBeforeHad(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	members := []string{`"a":1`, `"b":{"z":1,"y":2,"x":3}`, `"c":{}`}
	for range 50 {
		random.Shuffle(len(members), reflect.Swapper(members))
		body := "{" + strings.Join(members, ",") + "}"
		if got := string(Parse(body, "").Canonical()); got != `{"a":1,"b":{"x":3,"y":2,"z":1},"c":{}}` {
			t.Fatalf("%s: got %s", body, got)
		}
	}
}
