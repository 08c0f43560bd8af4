package ingest

import (
	"cmp"
	"compress/flate"
	"compress/gzip"
	"errors"
	"io"
	"iter"

	"github.com/samekey/samekey/ingest/convert"
	"github.com/samekey/samekey/ingest/formats"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/reconcile"
)

const (
	// batchBytes ends a batch of large records early, so that memory does not depend on their size.
	batchBytes = 4 << 20
	// heldBytes is how much is held back while a column that the mapping names has not been met.
	heldBytes = 32 << 20
)

// A File is a ledger in JSON, JSON Lines, CSV, TSV or xlsx, gzipped or not.
type File struct {
	source formats.File
	json   *jsonReader
	// At most one of these is set.
	table *tableReader
	feed  *feedReader
	// oneDocument is set for a request in which broken JSON leaves nobody able to say where records end.
	oneDocument bool
	// spans takes the place of the source for a request in protobuf.
	spans convert.Items
	// meter is set for an upload, and for a request that takes more work than its size bounds.
	meter *formats.Meter
	// twin makes a reader of the same rows for another core. It is nil where the work is metered.
	twin func() (*File, error)
	// readsAhead is set once nobody looks at the reader between two rows, as a survey does.
	readsAhead bool
}

// OpenFile finds a file's format and columns. The name is only a hint at the format.
func OpenFile(r io.Reader, name string, m Mapping, o Options) (*File, error) {
	f, err := openNamed(r, name, m, o, nil)
	if err == nil {
		o.Now = f.json.Now
		f.twin = func() (*File, error) {
			return openFile(m, o, nil, func(formats.Options) (formats.File, error) { return f.source, nil })
		}
	}
	return f, err
}

var errLongUpload = fault.TooLarge.New("The file holds more than can be read here at once. " +
	"Split it, or use dashboard import, which takes any size.")

// OpenUpload is [OpenFile] for a server, which has others to serve. Reading ends with an error after a
// fixed amount of work, about a second or two, however the file is packed.
func OpenUpload(r io.Reader, name string, m Mapping, o Options) (*File, error) {
	return openNamed(r, name, m, o, formats.NewMeter(errLongUpload))
}

func openNamed(r io.Reader, name string, m Mapping, o Options, meter *formats.Meter) (*File, error) {
	open := func(cut formats.Options) (formats.File, error) { return formats.Open(r, name, cut) }
	f, err := openFile(m, o, meter, open)
	if errors.Is(err, formats.ErrMaybeUTF16) {
		return nil, &MappingError{"encoding", err.Error(), "--encoding utf-16le"}
	} else if err != nil {
		return nil, err
	}
	f.json.amounts.asks = f.table != nil || f.json.readsExport()
	return f, f.checkExport()
}

// An opener cuts a file or a body into rows.
type opener func(formats.Options) (formats.File, error)

func openFile(m Mapping, o Options, meter *formats.Meter, open opener) (*File, error) {
	mapper, err := newMapper(m, o.Feeds)
	if err != nil {
		return nil, err
	}
	f := &File{json: new(jsonReader), meter: meter}
	b := &f.json.builder
	b.configure(o)
	m.Defaults.Side = reconcile.Side(fold(string(m.Defaults.Side)))
	b.mapper, b.defaults, b.clock.zone, b.clock.dateOrder = mapper, m.Defaults, mapper.zone, m.DateOrder
	b.clock.namesZones, b.amounts.mark = b.readsExport(), decimalMarks[m.DecimalMark]
	f.json.memberMapper = &memberMapper{mapper: mapper, meter: meter, plans: map[string]plan{}, unsampled: sampledRecords}
	cut := formats.Options{
		RowBytes: MaxRecordBytes, Known: mapper.knows, Meter: meter,
		Sheet: m.Sheet, Encoding: mapper.encoding, Escapes: m.Escapes,
	}
	if mapper.converts {
		receiver := cmp.Or(b.Binding.Receiver, fold(m.Defaults.Receiver))
		setting := convert.Setting{Config: o.Config, Receiver: receiver, Meter: meter}
		if !o.KeepSecrets {
			setting.RedactionKey = o.RedactionKey
		}
		converter, err := convert.New(mapper.feed, m.JQ, setting)
		if err != nil {
			return nil, err
		}
		f.feed, b.defaults.Receiver = &feedReader{jsonReader: f.json, converter: converter}, cmp.Or(receiver, converter.Receiver)
		// One value may be an envelope of many items.
		cut.RowBytes, cut.NoTable = MaxBodyBytes, m.Format != "" && !b.readsExport()
	}
	f.source, err = open(cut)
	err = cmp.Or(meter.Err(), err)
	if sheets, several := errors.AsType[*formats.SeveralSheetsError](err); several {
		return nil, &MappingError{Message: sheets.Error(), Flags: "--sheet NAME"}
	}
	if err != nil {
		return nil, explainGzip(err)
	}
	if f.source.Table != nil && f.feed == nil {
		f.table = newTableReader(b, f.source.Table)
	}
	return f, nil
}

// Format names the file's format, for people.
func (f *File) Format() string { return f.source.Format }

// Columns says how the columns are read. In JSON they are the member names met so far, and after
// a format or a program they are those of what it gave.
func (f *File) Columns() []Column {
	columns := f.json.memberMapper.columns
	if f.table != nil {
		columns = f.table.columns
	}
	return f.json.mapper.withReached(columns)
}

// Batches reads the file once, at most size rows at a time. A batch's slices are reused for the
// next. An error comes last, after all that could be read. A [*MappingError] comes before any of it,
// but for a column that is found missing only at the end of a large file of JSON.
func (f *File) Batches(size int) iter.Seq2[Batch, error] {
	return func(yield func(Batch, error) bool) {
		batch, b := Batch{Records: make([]reconcile.Record, 0, min(size, 1000))}, &f.json.builder
		var behind sealer
		b.sealsLater, f.readsAhead = true, f.twin != nil
		advance := func() bool {
			sealed := behind.exchange(batch)
			more := sealed.inParts(size, yield)
			batch, b.bytes = Batch{Records: sealed.Records[:0], Rejected: sealed.Rejected[:0]}, 0
			return more
		}
		flush := func() bool {
			more := advance()
			return more && advance()
		}
		for err := range f.rowsInto(&batch) {
			if err != nil {
				_ = flush() && yield(Batch{}, explainGzip(err))
				return
			}
			full := size > 0 && len(batch.Records)+len(batch.Rejected) >= size || b.bytes >= batchBytes
			if full && (b.bytes >= heldBytes || b.mapper.unmet() < 0) && !advance() {
				return
			}
		}
		if missing := b.mapper.unmet(); missing >= 0 && b.built > 0 {
			yield(Batch{}, missingColumn(missing))
			return
		}
		flush()
	}
}

func (batch Batch) inParts(size int, yield func(Batch, error) bool) bool {
	if size <= 0 {
		size = len(batch.Records) + len(batch.Rejected)
	}
	for len(batch.Records)+len(batch.Rejected)+len(batch.Skipped) > 0 {
		records := min(size, len(batch.Records))
		rejected := min(size-records, len(batch.Rejected))
		if !yield(Batch{batch.Records[:records], batch.Rejected[:rejected], batch.Skipped}, nil) {
			return false
		}
		batch = Batch{Records: batch.Records[records:], Rejected: batch.Rejected[rejected:]}
	}
	return true
}

func explainGzip(err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	if corrupt || errors.Is(err, gzip.ErrHeader) || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fault.Unreadable.New("The file is damaged or cut short: %v.", err)
	}
	return err
}
