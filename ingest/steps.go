package ingest

import (
	"cmp"
	"errors"
	"iter"
	"strings"

	"github.com/samekey/samekey/ingest/formats"
)

// rowsInto adds at most one record or rejection to the batch at each step. An error comes last.
func (f *File) rowsInto(batch *Batch) iter.Seq[error] {
	return func(yield func(error) bool) {
		steps := f.valuesInto(batch)
		if f.source.Table != nil {
			if err := f.checkTable(); err != nil {
				yield(err)
				return
			}
			steps = f.tableInto(batch)
		}
		if f.feed != nil {
			steps = f.itemsInto(batch)
		}
		before := f.sizeOf(batch)
		for err := range steps {
			// Once the work is used up, any other error may only come of having stopped short.
			if err = cmp.Or(f.chargeGrowth(batch, before), err); !yield(err) || err != nil {
				return
			}
			before = f.sizeOf(batch)
		}
		if err := f.meter.Err(); err != nil {
			yield(err)
		}
	}
}

type batchSize struct{ records, rejected, bytes int }

func (f *File) sizeOf(batch *Batch) batchSize {
	return batchSize{len(batch.Records), len(batch.Rejected), f.json.bytes}
}

// chargeGrowth charges for what a step has made, which may be far more than it read.
func (f *File) chargeGrowth(batch *Batch, before batchSize) error {
	if f.meter == nil {
		return nil
	}
	searched := 0
	for i := before.records; i < len(batch.Records); i++ {
		searched += roughValues(string(batch.Records[i].Extra))
	}
	for _, rejection := range batch.Rejected[before.rejected:] {
		searched += roughValues(string(rejection.Record))
		_ = f.meter.Charge(formats.PerRejectedByte, len(rejection.Record))
	}
	_ = f.meter.Charge(formats.PerSearchedValue, searched)
	return f.meter.Charge(formats.PerKeptByte, f.json.bytes-before.bytes)
}

func roughValues(json string) int {
	return strings.Count(json, ",") + strings.Count(json, "{") + strings.Count(json, "[")
}

func (f *File) valuesInto(batch *Batch) iter.Seq[error] {
	return func(yield func(error) bool) {
		index := 0
		for value, err := range readAhead(f, f.source.Values, jsonRows) {
			if err == nil && !f.json.take(batch, value.built) {
				err = f.readValue(batch, index, value.row)
			}
			if index++; !yield(err) {
				return
			}
		}
	}
}

// readValue refuses all of one document if it is broken, since nobody can say where its records end.
func (f *File) readValue(batch *Batch, index int, value formats.Value) error {
	if flaw := f.json.read(batch, index, value); flaw != nil && f.oneDocument && errors.Is(flaw.err, errBrokenJSON) {
		return brokenDocument(index, value, flaw)
	}
	return nil
}

func (f *File) tableInto(batch *Batch) iter.Seq[error] {
	return func(yield func(error) bool) {
		index := 0
		for row, err := range readAhead(f, f.source.Table.Rows, tableRows) {
			if err == nil && !f.json.take(batch, row.built) {
				f.table.read(batch, index, row.row)
			}
			if index++; !yield(err) {
				return
			}
		}
	}
}

// leaveOut adds a rejection to the batch, whose size it counts towards as a record does.
func (b *builder) leaveOut(batch *Batch, rejection Rejection, row int) {
	const rejectionOverhead = 256
	rejection.Row = row
	b.bytes += len(rejection.Record) + rejectionOverhead
	batch.Rejected = append(batch.Rejected, rejection)
}

func (f *File) checkTable() *MappingError {
	if err := checkEscapes(f.source.Table); err != nil || f.table == nil {
		return err
	}
	return f.table.check()
}
