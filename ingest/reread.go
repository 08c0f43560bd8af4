package ingest

import (
	"bufio"
	"io"
	"iter"
	"slices"

	"github.com/samekey/samekey/ingest/formats"
	"github.com/samekey/samekey/reconcile"
)

// A Rereading reads one input by its mapping and by earlier ones, item by item. A line that was stored
// under an earlier mapping gives exactly the same record again, so that record can be told from any other.
type Rereading struct {
	present *cursor
	earlier []*cursor
	// behind is how many more records have been stored than were read here.
	behind int
}

// NewRereading takes a newly opened file for each mapping. It must be stopped.
func NewRereading(present *File, earlier []*File) *Rereading {
	r := &Rereading{present: newCursor(present)}
	for _, file := range earlier {
		r.earlier = append(r.earlier, newCursor(file))
	}
	return r
}

// Stop lets go of the files.
func (r *Rereading) Stop() {
	r.present.stop()
	for _, c := range r.earlier {
		c.stop()
	}
}

// Replaced takes the input's next records, as they were read. It gives what the earlier mappings make of the same
// items, where that is another reading of the same request, and for each the digest of its new reading.
func (r *Rereading) Replaced(next []reconcile.Record) (replaced []reconcile.Record, by []reconcile.Digest) {
	stored := make(map[reconcile.Digest]bool, len(next))
	for i := range next {
		stored[next[i].Digest] = true
	}
	for r.behind += len(next); r.behind > 0 && r.present.more; {
		item := r.present.item
		records := r.present.take(item)
		r.behind -= len(records)
		for _, c := range r.earlier {
			for _, old := range c.take(item) {
				unchanged := func(now reconcile.Record) bool { return now.Digest == old.Digest }
				replaces := func(now reconcile.Record) bool { return stored[now.Digest] && sameRequest(&now, &old) }
				i := slices.IndexFunc(records, replaces)
				if i >= 0 && !stored[old.Digest] && !slices.ContainsFunc(records, unchanged) {
					replaced, by = append(replaced, old), append(by, records[i].Digest)
				}
			}
		}
	}
	return replaced, by
}

// sameRequest is false where one row tells of two things, such as both sides of a request, or a charge and its
// refund, and a mapping was written for each. A mistake that is put right changes one of a request's marks at most.
func sameRequest(a, b *reconcile.Record) bool {
	if a.Receiver != b.Receiver || a.Side != b.Side || a.Type != b.Type {
		return false
	}
	changed := 0
	if !a.Time.Equal(b.Time) {
		changed++
	}
	for _, mark := range [][2]string{{a.Key, b.Key}, {a.ResultID, b.ResultID}, {a.Operation, b.Operation}, {a.State, b.State}} {
		if mark[0] != "" && mark[1] != "" && mark[0] != mark[1] {
			changed++
		}
	}
	return changed <= 1
}

// A cursor stands at the next record of a file.
type cursor struct {
	next func() (int, reconcile.Record, bool)
	stop func()

	item   int
	record reconcile.Record
	more   bool
}

func newCursor(f *File) *cursor {
	c := new(cursor)
	c.next, c.stop = iter.Pull2(f.numbered)
	c.item, c.record, c.more = c.next()
	return c
}

// take gives the records of one item, and passes over those before it.
func (c *cursor) take(item int) (records []reconcile.Record) {
	for ; c.more && c.item <= item; c.item, c.record, c.more = c.next() {
		if c.item == item {
			records = append(records, c.record)
		}
	}
	return records
}

// mostRejectedAtFirst is where a mapping that has given no record is taken to be for other files.
const mostRejectedAtFirst = 1000

// numbered yields each record with the number of its item, as far as the file can be read.
func (f *File) numbered(yield func(int, reconcile.Record) bool) {
	var batch Batch
	step, given, rejected := 0, 0, 0
	for err := range f.rowsInto(&batch) {
		given, rejected = given+len(batch.Records), rejected+len(batch.Rejected)
		if err != nil || given == 0 && rejected > mostRejectedAtFirst {
			return
		}
		item := step
		if f.feed != nil {
			item = f.feed.index
		}
		for _, r := range batch.Records {
			if !yield(item, r) {
				return
			}
		}
		step, batch.Records, batch.Rejected = step+1, batch.Records[:0], batch.Rejected[:0]
	}
}

// OpenRequest opens the body of a webhook as [Mapping.ReadRequest] does, for a [Rereading].
func (m Mapping) OpenRequest(body io.Reader, contentType, contentEncoding string, o Options) (*File, error) {
	r := &request{in: bufio.NewReader(nil)}
	if err := r.start(m, body, contentType, contentEncoding, o); err != nil {
		return nil, err
	}
	return r.open(m, o, formats.NewMeter(errLongRequest))
}
