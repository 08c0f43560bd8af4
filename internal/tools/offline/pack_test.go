package offline

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/reconcile"
)

// fillAll gives each field within a value something of its own.
func fillAll(t *testing.T, v reflect.Value, count *int) {
	t.Helper()
	*count++
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(end.Add(time.Duration(*count) * (time.Hour + 1))))
	case v.Kind() == reflect.String:
		v.SetString(fmt.Sprint("text ", *count))
	case v.Kind() == reflect.Int:
		v.SetInt(int64(*count))
	case v.Kind() == reflect.Bool:
		v.SetBool(*count%2 == 0)
	case v.Kind() == reflect.Array:
		v.Index(v.Len() - 1).SetUint(7)
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillAll(t, v.Elem(), count)
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fillAll(t, field, count)
		}
	default:
		t.Fatalf("a record has a %s, which this test cannot fill", v.Type())
	}
}

func TestARunUnpacksAsItWas(t *testing.T) {
	var full reconcile.Record
	fillAll(t, reflect.ValueOf(&full).Elem(), new(int))
	records := []reconcile.Record{
		full,
		full,
		{Key: full.Key, EventID: full.Subject},
		{Material: "\x00\xff", Extra: reconcile.Body(strings.Repeat("x", 1<<20)), Status: -1},
		{Replayed: new(true), Livemode: new(false), Time: time.Unix(-1, 1).UTC()},
		{Replayed: new(false), Livemode: new(true), Stored: new(reconcile.Stored)},
		{},
	}
	for start := range records {
		want := records[start:]
		got := make([]reconcile.Record, len(want))
		if unpack(pack(nil, want), got); !reflect.DeepEqual(got, want) {
			t.Errorf("from record %d: got %.300v, want %.300v", start, got, want)
		}
	}
}
