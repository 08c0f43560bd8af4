package preview_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/ingest/preview"
	"github.com/samekey/samekey/internal/providers"
)

func TestHarmIsWhatAMappingLosesOrChangesOfWhatIsReadNow(t *testing.T) {
	t.Parallel()
	const lines = `{"time":"2026-01-05 10:00:00","receiver":"sms","key":"a","status":201,"order":"1","job":"x"}
{"time":"2026-01-05 10:00:00","receiver":"sms","key":"b","status":201,"order":"2","job":"y"}
{"at":"2026-01-05 10:00:00","receiver":"sms","key":"c","status":201,"order":"3","job":"z"}`
	read := func(m ingest.Mapping) (ingest.Batch, error) {
		options := ingest.Options{Config: providers.Config()}
		return m.ReadRequest(strings.NewReader(lines), "application/x-ndjson", "", options)
	}
	before, err := read(ingest.Mapping{Timezone: "UTC", Columns: ingest.Columns{"time": "time"}})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		next ingest.Mapping
		want string
	}{
		"all are mended":    {ingest.Mapping{JQ: ".time //= .at"}, "{2 0 []}"},
		"a field is gained": {ingest.Mapping{Columns: ingest.Columns{"time": "time", "event_id": "order"}}, "{2 0 []}"},
		"one mends, two break": {
			ingest.Mapping{Columns: ingest.Columns{"time": "at"}},
			`{2 2 [Rejected: "time" is missing or cannot be read.]}`,
		},
		"another key": {
			ingest.Mapping{Columns: ingest.Columns{"time": "time", "key": "job"}}, "{2 2 [Read otherwise: key.]}",
		},
		"another zone": {
			ingest.Mapping{Timezone: "Asia/Tokyo", Columns: ingest.Columns{"time": "time"}},
			"{2 2 [Read otherwise: time.]}",
		},
		"one is left out": {ingest.Mapping{JQ: `select(.key == "a")`}, "{2 1 [Skipped, or read otherwise.]}"},
	} {
		var harm preview.Harm
		after, refusal := read(c.next)
		if harm.Add(before, after, refusal); fmt.Sprint(harm) != c.want {
			t.Errorf("%s: got %v, want %s", name, harm, c.want)
		}
	}
}
