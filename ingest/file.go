package ingest

import (
	"cmp"
	"compress/flate"
	"compress/gzip"
	"errors"
	"io"
	"iter"
	"time"

	"github.com/samekey/samekey/internal/fault"
	"github.com/samekey/samekey/internal/formats"
	"github.com/samekey/samekey/reconcile"
)

// batchBytes ends a batch of large records early, so that memory does not depend on their size.
const batchBytes = 4 << 20

// A File is a ledger in JSON, JSON Lines, CSV, TSV or xlsx, gzipped or not.
type File struct {
	source formats.File
	json   jsonReader
	table  *tableReader
}

// OpenFile finds a file's format and columns. The name is only a hint at the format.
func OpenFile(r io.Reader, name string, m Mapping, o Options) (*File, error) {
	return openFile(m, o, func(cut formats.Options) (formats.File, error) { return formats.Open(r, name, cut) })
}

func openFile(m Mapping, o Options, open func(formats.Options) (formats.File, error)) (*File, error) {
	mapper, err := newMapper(m)
	if err != nil {
		return nil, err
	}
	f := new(File)
	f.source, err = open(formats.Options{RowBytes: MaxRecordBytes, Known: mapper.knows, Sheet: m.Sheet})
	if sheets, several := errors.AsType[*formats.SeveralSheetsError](err); several {
		return nil, &MappingError{Message: sheets.Error(), Flags: "--sheet NAME"}
	}
	if err != nil {
		return nil, explainGzip(err)
	}
	b := &f.json.builder
	b.configure(o)
	m.Defaults.Side = reconcile.Side(fold(string(m.Defaults.Side)))
	b.mapper, b.defaults, b.clock.zone, b.clock.dateOrder = mapper, m.Defaults, cmp.Or(m.Zone, time.UTC), m.DateOrder
	f.json.memberMapper = &memberMapper{mapper: mapper, plans: map[string]plan{}}
	if f.source.Table != nil {
		f.table = newTableReader(b, f.source.Table)
	}
	return f, nil
}

// Format names the file's format, for people.
func (f *File) Format() string { return f.source.Format }

// Columns says how the columns are read. In JSON they are the member names met so far.
func (f *File) Columns() []Column {
	if f.table != nil {
		return f.table.columns
	}
	return f.json.memberMapper.columns
}

// Batches reads the file once, at most size rows at a time. A batch's slices are reused for the
// next. An error comes last, after all that could be read; a [*MappingError] comes before any of it.
func (f *File) Batches(size int) iter.Seq2[Batch, error] {
	return func(yield func(Batch, error) bool) {
		batch, bytes := Batch{Records: make([]reconcile.Record, 0, min(size, 1000))}, 0
		flush := func() bool {
			more := len(batch.Records)+len(batch.Rejected) == 0 || yield(batch, nil)
			batch, bytes = Batch{batch.Records[:0], batch.Rejected[:0]}, 0
			return more
		}
		for err := range f.rowsInto(&batch) {
			if err != nil {
				_ = flush() && yield(Batch{}, explainGzip(err))
				return
			}
			bytes += len(f.json.text) + len(f.json.unknown)
			if (len(batch.Records)+len(batch.Rejected) == size || bytes >= batchBytes) && !flush() {
				return
			}
		}
		flush()
	}
}

// rowsInto adds one row to the batch at each step.
func (f *File) rowsInto(batch *Batch) iter.Seq[error] {
	if f.table != nil {
		return f.tableInto(batch)
	}
	return func(yield func(error) bool) {
		index := 0
		for value, err := range f.source.Values {
			if err == nil && f.json.read(batch, index, value) != nil {
				batch.Rejected[len(batch.Rejected)-1].Row = value.Line
			}
			if index++; !yield(err) {
				return
			}
		}
	}
}

func (f *File) tableInto(batch *Batch) iter.Seq[error] {
	return func(yield func(error) bool) {
		if err := f.table.check(); err != nil {
			yield(err)
			return
		}
		index := 0
		for row, err := range f.source.Table.Rows {
			if err == nil {
				f.table.read(batch, index, row)
			}
			if index++; !yield(err) {
				return
			}
		}
	}
}

func explainGzip(err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	if corrupt || errors.Is(err, gzip.ErrHeader) || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fault.Unreadable.New("The file is damaged or cut short: %v.", err)
	}
	return err
}
