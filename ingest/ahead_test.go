package ingest

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/samekey/samekey/internal/providers"
)

func TestReadingAheadGivesWhatReadingAloneDoes(t *testing.T) {
	const rows = rowsAlone + 40*stretchRows + 7
	var lines, table strings.Builder
	table.WriteString("time,receiver,key,status,attempts,payload,amount,note\n")
	for i := range rows {
		status, attempts, more, amount := 200, 1, "", "12"
		switch {
		case i%701 == 0:
			status = 7 // which is rejected
		case i%307 == 0:
			status, attempts = 0, 0 // which is skipped
		case i%1499 == 0:
			more = fmt.Sprintf(`,"late_%d":"x","password":"hunter2"`, i)
		case i == rows-50:
			more, amount = `,"meta":{"event":"e"}`, `"12,5"`
		case i == rows/2:
			more = `,"broken`
		}
		fmt.Fprintf(&lines,
			`{"time":%d,"receiver":"r","key":"k%d","status":%d,"attempts":%d,"material":{"n":%[2]d}%[5]s}`+"\n",
			1790000000+i, i, status, attempts, more)
		fmt.Fprintf(&table, "%d,r,k%d,%d,%d,n=%[2]d,%[5]s,n%[2]d\n", 1790000000+i, i, status, attempts, amount)
	}
	type reading struct {
		batches []Batch
		columns []Column
		mark    string
		err     error
	}
	cut := errors.New("the pipe broke")
	for name, test := range map[string]struct {
		text    string
		mapping Mapping
		end     error
	}{
		"lines":                     {lines.String(), Mapping{}, io.EOF},
		"lines that are cut off":    {lines.String(), Mapping{}, cut},
		"a column that is met late": {lines.String(), Mapping{Columns: Columns{"event_id": "/meta/event"}}, io.EOF},
		"a table":                   {table.String(), Mapping{}, io.EOF},
	} {
		read := func(alone bool) (r reading) {
			options := Options{Config: providers.Config(), Now: time.Unix(1800000000, 0)}
			text := io.MultiReader(strings.NewReader(test.text), iotest.ErrReader(test.end))
			file, err := OpenFile(text, "", test.mapping, options)
			if err != nil {
				t.Fatal(err)
			}
			if alone {
				file.twin = nil
			}
			for batch, err := range file.Batches(300) {
				batch.Records, batch.Rejected = slices.Clone(batch.Records), slices.Clone(batch.Rejected)
				r.batches, r.err = append(r.batches, batch), err
			}
			r.columns, r.mark = file.Columns(), file.json.amounts.shownMark()
			return r
		}
		got, want := read(false), read(true)
		endsRightly := errors.Is(want.err, cut) == errors.Is(test.end, cut)
		if !reflect.DeepEqual(got, want) || len(want.batches) < rows/400 || !endsRightly {
			t.Errorf("%s: %d batches, %v and %v; want %d, %v and %v", name,
				len(got.batches), got.columns, got.err, len(want.batches), want.columns, want.err)
		}
	}
}
