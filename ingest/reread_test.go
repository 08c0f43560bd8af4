package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/samekey/samekey/ingest"
)

func TestEachRecordOfAnItemReplacesOnlyItsOwnEarlierReading(t *testing.T) {
	const item = `{"at":"2026-01-05T10:00:00Z","charges":["first","second"]}`
	open := func(charges, event string) *ingest.File {
		program := fmt.Sprintf(`{time: .at, receiver: "pay", key: "k", status: 200, result_id: %s, event_id: %q}`,
			charges, event)
		file, err := ingest.OpenFile(strings.NewReader(item), "orders.json", ingest.Mapping{JQ: program}, options)
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	for _, c := range []struct{ was, is, event, want string }{
		{".charges[]", ".charges[]", "new", "[first>first second>second]"},
		{".charges[1]", ".charges[]", "new", "[second>second]"},
		{".charges[]", ".charges[0]", "new", "[first>first]"},
		{".charges[]", ".charges[0]", "old", "[]"},
	} {
		for _, perBatch := range []int{10, 1} {
			rereading := ingest.NewRereading(open(c.is, c.event), []*ingest.File{open(c.was, "old")})
			var got []string
			for batch, err := range open(c.is, c.event).Batches(perBatch) {
				if err != nil {
					t.Fatal(err)
				}
				for _, pair := range rereading.Replaced(batch.Records) {
					got = append(got, pair.Old.ResultID+">"+pair.New.ResultID)
				}
			}
			if rereading.Stop(); fmt.Sprint(got) != c.want {
				t.Errorf("%+v, %d at a time: got %v", c, perBatch, got)
			}
		}
	}
}
