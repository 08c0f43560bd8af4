package store

import (
	"reflect"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/samekey/samekey/reconcile"
)

func TestFactsAreReadAsTheyWereWrittenInEitherForm(t *testing.T) {
	at := time.Date(2026, 12, 1, 9, 0, 0, 5000, time.UTC)
	full := reconcile.Record{
		Time: at, LastTime: at.Add(time.Hour), Status: 409, Attempts: 2, Replayed: new(false), Stored: &reconcile.Stored{Hash: "h", Time: at},
	}
	for field, value := range reflect.ValueOf(&full).Elem().Fields() {
		if value.Kind() == reflect.String {
			value.SetString(field.Name)
		}
	}
	// These have columns of their own, or are content that is kept in Extra.
	full.Receiver, full.Subject, full.Material, full.Response, full.Extra = "", "", "", "", ""
	full.Email, full.Description = "", ""

	for _, want := range []reconcile.Record{
		full, {Time: at}, {Time: at.Add(1)}, {Time: at, Type: reconcile.TypeAttempt, Side: reconcile.SideCaller},
	} {
		long, err := json.Marshal(&want)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range [][]byte{factsOf(&want), long} {
			var got reconcile.Record
			if err := readFacts(&got, text, want.At().Truncate(time.Microsecond).Local()); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s gave %+v and %v, want %+v", text, got, err, want)
			}
		}
		if json.Unmarshal(factsOf(&want), new(reconcile.Record)) == nil {
			t.Error("an older server would take the short form for an empty record")
		}
	}
}
