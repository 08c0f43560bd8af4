package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/samekey/samekey/ingest/convert"
	"github.com/samekey/samekey/ingest/feeds"
	"github.com/samekey/samekey/ingest/formats"
	"github.com/samekey/samekey/internal/base/fault"
)

const (
	asJSON     = "application/json"
	asCSV      = "text/csv"
	asForm     = "application/x-www-form-urlencoded"
	asProtobuf = "application/x-protobuf"
)

var usualMediaTypes = []string{asJSON, "application/x-ndjson", "application/ndjson", "application/jsonl", asCSV}

var (
	errLongRequest = fault.TooLarge.New("The body holds more than can be read in one request. Send smaller batches.")
	errManyRecords = fault.TooLarge.New("The body has more than the limit (MaxRecords) of %d records. "+
		"Send smaller batches.", MaxRecords)
)

// A request holds the buffers for reading one body. Nothing in a batch points into them.
type request struct {
	mediaType string
	body      bytes.Buffer
	text      bytes.Reader
	in        *bufio.Reader
	// json never has a mapper.
	json jsonReader
}

var requests = sync.Pool{New: func() any { return &request{in: bufio.NewReader(nil)} }}

func (r *request) release() {
	const largestWorthKeeping = 1 << 20
	if r.body.Cap() <= largestWorthKeeping {
		r.body.Reset()
		requests.Put(r)
	}
}

// ReadRequest reads the body of a webhook, gzipped or not, as a [File] whose Content-Type says how it
// is cut. An error refuses the whole request, with a message fit for its sender.
func (m Mapping) ReadRequest(body io.Reader, contentType, contentEncoding string, o Options) (Batch, error) {
	r := requests.Get().(*request)
	defer r.release()
	if err := r.start(m, body, contentType, contentEncoding, o); err != nil {
		return Batch{}, err
	}
	// If none of a request's attempts has the key's column, they are read again to be rejected: the mapping
	// is then likelier wrong than all were sent without a key. Any other column may be missing from a request.
	meter := formats.NewMeter(errLongRequest)
	for keyMissing := false; ; keyMissing = true {
		file, err := r.open(m, o, meter)
		if err != nil {
			return Batch{}, err
		}
		mapper := file.json.mapper
		if mapper == nil {
			return r.read(file)
		}
		mapper.keyMissing = keyMissing
		batch, err := r.read(file)
		lacksKey := file.spans == nil && mapper.misses(keyField) && len(batch.Records) > 0
		if err != nil || keyMissing || !lacksKey {
			return batch, err
		}
	}
}

// open gives a file with no mapper for plain records.
func (r *request) open(m Mapping, o Options, meter *formats.Meter) (f *File, err error) {
	isDocument := r.mediaType == asJSON
	if m.IsZero() && r.mediaType != asCSV {
		r.json.configure(o)
		r.text.Reset(r.body.Bytes())
		r.in.Reset(&r.text)
		return &File{json: &r.json, source: cutJSON(r.in, isDocument, MaxRecordBytes), oneDocument: isDocument}, nil
	}
	if f, err = openFile(m, o, meter, r.cut); err != nil {
		return nil, err
	}
	f.json.memberMapper.unsampled = 0 // nobody is shown a request's columns
	if f.oneDocument = isDocument; r.mediaType == asProtobuf {
		if f.spans, err = convert.ProtobufSpans(r.body.Bytes(), meter); err != nil {
			return nil, cmp.Or(meter.Err(), error(fault.Unreadable.New("The body %v.", err)))
		}
	}
	return f, nil
}

// start settles the media type, and leaves the body at its first byte that counts.
func (r *request) start(m Mapping, body io.Reader, contentType, contentEncoding string, o Options) error {
	// The whole body is taken in first, so that one past the limit costs no parsing.
	if _, err := unpack(&r.body, body, contentEncoding); err != nil {
		return err
	}
	mediaType, _, _ := strings.Cut(contentType, ";")
	if r.mediaType = fold(mediaType); !m.IsZero() && strings.HasSuffix(r.mediaType, "+json") {
		r.mediaType = asJSON
	}
	if r.body.Len() == 0 && m.Format == feeds.CloudEvents && feeds.IsBinaryEvent(o.Header) {
		r.mediaType = asJSON
		r.body.WriteString("null") // an event without data
	}
	if err := m.checkMediaType(r.mediaType, o.Feeds); err != nil || r.mediaType == asProtobuf {
		return err
	}
	r.body.Next(r.body.Len() - len(bytes.TrimPrefix(r.body.Bytes(), []byte("\uFEFF"))))
	if len(bytes.TrimSpace(r.body.Bytes())) == 0 {
		return fault.Unreadable.New("The body is empty.")
	}
	return nil
}

func (m Mapping) checkMediaType(mediaType string, table feeds.Table) error {
	feed, _ := table.Named(m.Format)
	switch {
	case m.Format == feeds.OTLP && mediaType == asProtobuf, feed.Form && mediaType == asForm:
		return nil
	case slices.Contains(usualMediaTypes, mediaType) && (m.Format == "" || mediaType != asCSV):
		return nil
	case m.Format == feeds.OTLP:
		return fault.Unsupported.New("Set Content-Type to %s or %s.", asProtobuf, asJSON)
	case feed.Form:
		return fault.Unsupported.New("Set Content-Type to %s.", asForm)
	case m.Format != "":
		return fault.Unsupported.New("Set Content-Type to application/json or application/x-ndjson.")
	}
	return fault.Unsupported.New("Set Content-Type to application/json, application/x-ndjson or text/csv.")
}

func (r *request) cut(o formats.Options) (formats.File, error) {
	body := r.body.Bytes()
	switch r.mediaType {
	case asProtobuf:
		return formats.File{}, nil // it has spans, and no rows
	case asCSV:
		return formats.OpenDelimited(bytes.NewReader(body), o)
	}
	text := bufio.NewReader(o.Decode(bytes.NewReader(body)))
	isDocument := r.mediaType == asJSON && !isScalar(body)
	return cutJSON(text, isDocument, o.RowBytes), o.Meter.Charge(formats.PerByte, len(body))
}

func cutJSON(text *bufio.Reader, isDocument bool, rowBytes int) formats.File {
	if isDocument {
		return formats.File{Values: formats.JSONValues(text, rowBytes)}
	}
	return formats.File{Values: formats.JSONLines(text, rowBytes)}
}

// isScalar knows a body that is one item but no document of records, such as the null with which
// Debezium follows a deletion.
func isScalar(body jsontext.Value) bool {
	return body.Kind() != '{' && body.Kind() != '[' && body.IsValid()
}

// maxKeptBytes bounds what a request comes to, which is more than its body where each record
// repeats a header's names or an envelope's members. All of it is in memory until it is stored.
const maxKeptBytes = 3 * MaxBodyBytes

// read gives the whole body in one batch.
func (r *request) read(f *File) (batch Batch, err error) {
	for err := range f.rowsInto(&batch) {
		if mapping, ok := errors.AsType[*MappingError](err); ok {
			return Batch{}, fault.Unreadable.New("%s Name the columns after the record's fields, or change how the source is read.", mapping.Message).
				With("field", mapping.Field)
		}
		switch {
		case err != nil:
			return Batch{}, err
		case len(batch.Records)+len(batch.Rejected) > MaxRecords:
			return Batch{}, errManyRecords
		case f.meter != nil && f.json.bytes > maxKeptBytes:
			return Batch{}, errLongRequest
		case f.feed == nil && f.table == nil && cap(batch.Records) == 1:
			// The first record's length is a good guess at that of the others.
			const shortestRecord = 64
			rest := max(0, r.body.Len()-len(f.json.object))
			batch.Records = slices.Grow(batch.Records, min(MaxRecords, rest/max(len(f.json.object), shortestRecord)))
		case len(batch.Records) == cap(batch.Records):
			// Records are large, and append would copy each several times.
			batch.Records = slices.Grow(batch.Records, len(batch.Records))
		}
	}
	return batch, nil
}

// UnpackedSize measures a body with its Content-Encoding undone, and keeps none of it. It refuses a
// body that is too long or damaged as [Mapping.ReadRequest] does.
func UnpackedSize(body []byte, contentEncoding string) (int64, error) {
	return unpack(io.Discard, bytes.NewReader(body), contentEncoding)
}

func unpack(to io.Writer, body io.Reader, encoding string) (size int64, err error) {
	switch fold(encoding) {
	case "", "identity":
	case "gzip", "x-gzip":
		body, err = gzip.NewReader(http.MaxBytesReader(nil, io.NopCloser(body), MaxBodyBytes))
	default:
		return 0, fault.Unsupported.New("Set Content-Encoding to gzip, or leave it out.")
	}
	if err == nil {
		size, err = io.Copy(to, io.LimitReader(body, MaxBodyBytes+1))
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over || size > MaxBodyBytes {
		return 0, fault.TooLarge.New("The body is longer than the limit (MaxBodyBytes) of %d bytes, "+
			"counted after gzip is undone. Send smaller batches.", MaxBodyBytes)
	}
	if err != nil {
		return 0, fault.Unreadable.New("The body could not be read: %v.", err)
	}
	return size, nil
}

func brokenDocument(index int, value formats.Value, flaw *flaw) error {
	return fault.Unreadable.New("The record at index %d, on line %d, %v.", index, value.Line, flaw.err)
}
