package ingest

import (
	"iter"
	"runtime"
	"slices"
	"sync"

	"github.com/samekey/samekey/ingest/formats"
	"github.com/samekey/samekey/reconcile"
)

// A large file is read on every core. Twins of its reader build the records of the rows to come, and the reader
// takes each that was built in the ordinary way. It reads every other row itself, in its turn: one that is rejected
// or skipped, or that shows something new of the columns. So all is as if it had read them all.

const (
	// rowsAlone are read before any twin is made, which a short file would not repay.
	rowsAlone = 1000
	// A twin is given stretchRows at a time, or fewer that have stretchBytes.
	stretchRows, stretchBytes = 250, 256 << 10
	// mostTwins are more than one core can cut rows for.
	mostTwins = 16
)

// A row ahead comes with its record, if a twin has built that. Both last until the next.
type ahead[Row any] struct {
	row   Row
	built *built
}

// built is what a twin made of one row. Its size is zero if it made nothing.
type built struct {
	record reconcile.Record
	size   int
}

// take reports whether there was a record to add to the batch.
func (b *builder) take(batch *Batch, made *built) bool {
	if made == nil || made.size == 0 {
		return false
	}
	batch.Records = append(batch.Records, made.record)
	b.built, b.bytes = b.built+1, b.bytes+made.size
	return true
}

// A rowKind says how to read ahead in JSON, or in a table.
type rowKind[Row any] struct {
	// keep makes a row outlast the next, for which it may append to a text.
	keep func(row Row, text *[]byte) (kept Row, bytes int)
	// build reports whether a twin has made a record of the row.
	build func(twin *File, row Row) bool
}

var jsonRows = rowKind[formats.Value]{
	keep: func(value formats.Value, text *[]byte) (formats.Value, int) {
		start := len(*text)
		*text = append(*text, value.Text...)
		value.Text = slices.Clip((*text)[start:])
		return value, len(value.Text)
	},
	build: func(twin *File, value formats.Value) bool {
		return twin.json.split(value) == nil && twin.json.build() == nil
	},
}

var tableRows = rowKind[formats.Row]{
	keep: func(row formats.Row, _ *[]byte) (_ formats.Row, bytes int) {
		const cellOverhead = 16
		row.Cells = slices.Clone(row.Cells)
		for _, cell := range row.Cells {
			bytes += len(cell) + cellOverhead
		}
		return row, bytes
	},
	build: func(twin *File, row formats.Row) bool {
		return twin.table.gatherRow(row) == nil && twin.table.finish() == nil
	},
}

// A stretch is the rows that one twin works on.
type stretch[Row any] struct {
	twin  *File
	rows  []Row
	text  []byte
	bytes int
	built []built

	working sync.WaitGroup
	// failure is a panic on the other core, where nobody could recover from it.
	failure any
}

func (s *stretch[Row]) add(row Row, kind rowKind[Row]) (full bool) {
	row, bytes := kind.keep(row, &s.text)
	s.rows, s.bytes = append(s.rows, row), s.bytes+bytes
	return len(s.rows) == stretchRows || s.bytes >= stretchBytes
}

func (s *stretch[Row]) start(kind rowKind[Row]) {
	s.built = slices.Grow(s.built[:0], len(s.rows))[:len(s.rows)]
	s.working.Go(func() {
		defer func() { s.failure = recover() }()
		b := &s.twin.json.builder
		for i, row := range s.rows {
			noted, amounts := b.mapper.noted, b.amounts
			if s.built[i].size = 0; kind.build(s.twin, row) && b.mapper.noted == noted && b.amounts == amounts {
				s.built[i] = built{b.flat.record(), b.size()}
			}
		}
	})
}

// handOver waits for the twin, and leaves the stretch empty.
func (s *stretch[Row]) handOver(yield func(ahead[Row], error) bool) bool {
	if s.working.Wait(); s.failure != nil {
		panic(s.failure)
	}
	for i, row := range s.rows {
		if !yield(ahead[Row]{row, &s.built[i]}, nil) {
			return false
		}
	}
	s.rows, s.text, s.bytes = s.rows[:0], s.text[:0], 0
	return true
}

// readAhead yields every row in order, and then any error.
func readAhead[Row any](f *File, rows iter.Seq2[Row, error], kind rowKind[Row]) iter.Seq2[ahead[Row], error] {
	return func(yield func(ahead[Row], error) bool) {
		var queue stretches[Row]
		alone := 0
		for row, err := range rows {
			switch {
			case err != nil:
				_ = queue.drain(kind, yield) && yield(ahead[Row]{}, err)
				return
			case queue == nil:
				if !yield(ahead[Row]{row: row}, nil) {
					return
				}
				if alone++; alone == rowsAlone && f.readsAhead {
					queue = newStretches[Row](f)
				}
			case queue[0].add(row, kind) && !queue.turn(kind, yield):
				return
			}
		}
		queue.drain(kind, yield)
	}
}

// Of some stretches the first is being filled, and the others are at work, the oldest first.
type stretches[Row any] []*stretch[Row]

// turn sets the first to work, and hands the oldest over, which is filled next.
func (q *stretches[Row]) turn(kind rowKind[Row], yield func(ahead[Row], error) bool) bool {
	filled := (*q)[0]
	filled.start(kind)
	*q = append((*q)[1:], filled)
	return (*q)[0].handOver(yield)
}

func (q *stretches[Row]) drain(kind rowKind[Row], yield func(ahead[Row], error) bool) bool {
	for range len(*q) {
		if !q.turn(kind, yield) {
			return false
		}
	}
	return true
}

// newStretches makes enough that no core waits while one is handed over. Without any, the reader goes on alone.
func newStretches[Row any](f *File) (queue stretches[Row]) {
	for range min(2*runtime.GOMAXPROCS(0)+2, mostTwins) {
		twin, err := f.twin()
		if err != nil {
			return nil
		}
		twin.json.amounts = f.json.amounts
		queue = append(queue, &stretch[Row]{twin: twin})
	}
	return queue
}
