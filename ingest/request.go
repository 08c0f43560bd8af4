package ingest

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"iter"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/samekey/samekey/internal/fault"
	"github.com/samekey/samekey/internal/formats"
)

// ReadRequest reads the body of a webhook: one JSON object, an array of them, JSON Lines or CSV,
// gzipped or not. An error refuses the whole request, with a message fit for its sender.
func ReadRequest(body io.Reader, contentType, contentEncoding string, o Options) (Batch, error) {
	mediaType, _, _ := strings.Cut(contentType, ";")
	read, known := requestFormats[fold(mediaType)]
	if !known {
		return Batch{}, fault.Unsupported.New("Set Content-Type to application/json, application/x-ndjson or text/csv.")
	}
	r := requests.Get().(*request)
	defer r.release()
	if err := r.load(body, contentEncoding); err != nil {
		return Batch{}, err
	}
	r.json.configure(o)
	return read(r)
}

var requestFormats = map[string]func(*request) (Batch, error){
	"application/json":     (*request).readDocument,
	"application/x-ndjson": (*request).readLines,
	"application/ndjson":   (*request).readLines,
	"application/jsonl":    (*request).readLines,
	"text/csv":             (*request).readTable,
}

// A request holds the buffers for reading one body. Nothing in a batch points into them.
type request struct {
	body bytes.Buffer
	in   *bufio.Reader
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

// load takes in the whole body first, so that one past the limit costs no parsing.
func (r *request) load(body io.Reader, encoding string) (err error) {
	switch fold(encoding) {
	case "", "identity":
	case "gzip", "x-gzip":
		body, err = gzip.NewReader(http.MaxBytesReader(nil, io.NopCloser(body), MaxBodyBytes))
	default:
		return fault.Unsupported.New("Set Content-Encoding to gzip, or leave it out.")
	}
	if err == nil {
		_, err = r.body.ReadFrom(io.LimitReader(body, MaxBodyBytes+1))
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over || r.body.Len() > MaxBodyBytes {
		return fault.TooLarge.New("The body is longer than the limit (MaxBodyBytes) of %d bytes, counted after gzip is undone. Send smaller batches.", MaxBodyBytes)
	}
	if err != nil {
		return fault.Unreadable.New("The body could not be read: %v.", err)
	}
	r.body.Next(r.body.Len() - len(bytes.TrimPrefix(r.body.Bytes(), []byte("\uFEFF"))))
	if len(bytes.TrimSpace(r.body.Bytes())) == 0 {
		return fault.Unreadable.New("The body is empty.")
	}
	r.in.Reset(&r.body)
	return nil
}

func (r *request) readLines() (Batch, error) {
	return r.readValues(formats.JSONLines(r.in, MaxRecordBytes), false)
}

func (r *request) readDocument() (Batch, error) {
	return r.readValues(formats.JSONValues(r.in, MaxRecordBytes), true)
}

// readValues refuses all of one document if it is broken, since nobody can say where its records end.
func (r *request) readValues(values iter.Seq2[formats.Value, error], oneDocument bool) (Batch, error) {
	var batch Batch
	index := 0
	for value, err := range values {
		if err != nil {
			return Batch{}, err
		}
		if index == MaxRecords {
			return Batch{}, tooManyRecords()
		}
		if flaw := r.json.read(&batch, index, value); flaw != nil && oneDocument && errors.Is(flaw.err, errBrokenJSON) {
			return Batch{}, fault.Unreadable.New("The record at index %d, on line %d, %v.", index, value.Line, flaw.err)
		}
		if index++; index == 1 {
			batch.Records = slices.Grow(batch.Records, min(MaxRecords, (r.in.Buffered()+r.body.Len())/max(len(value.Text), shortestRecord)))
		}
	}
	return batch, nil
}

func (r *request) readTable() (Batch, error) {
	file, err := openFile(Mapping{}, r.json.Options, func(cut formats.Options) (formats.File, error) {
		return formats.OpenDelimited(r.in, cut)
	})
	if err != nil {
		return Batch{}, err
	}
	var batch Batch
	for err := range file.rowsInto(&batch) {
		if mapping, ok := errors.AsType[*MappingError](err); ok {
			return Batch{}, fault.Unreadable.New("%s Name the columns after the record's fields.", mapping.Message).With("field", mapping.Field)
		}
		if err != nil {
			return Batch{}, err
		}
		if len(batch.Records)+len(batch.Rejected) > MaxRecords {
			return Batch{}, tooManyRecords()
		}
	}
	return batch, nil
}

// shortestRecord is about the length of a record that has only what is required.
const shortestRecord = 64

func tooManyRecords() error {
	return fault.TooLarge.New("The body has more than the limit (MaxRecords) of %d records. Send smaller batches.", MaxRecords)
}
