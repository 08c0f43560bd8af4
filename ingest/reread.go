package ingest

import (
	"bufio"
	"io"
	"iter"
	"math"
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
	// ahead are those of the last item whose new readings come with the next records.
	ahead []Replacement
}

// A Replacement is two readings of one request.
type Replacement struct{ Old, New reconcile.Record }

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

// Replaced takes the input's next records, as they were read. It pairs them with what the earlier mappings make of
// the same items, where that is another reading of the same request.
func (r *Rereading) Replaced(next []reconcile.Record) (replaced []Replacement) {
	stored := make(map[reconcile.Digest]bool, len(next))
	for i := range next {
		stored[next[i].Digest] = true
	}
	pairs := r.ahead
	for r.ahead, r.behind = nil, r.behind+len(next); r.behind > 0 && r.present.more; {
		item := r.present.item
		records := r.present.take(item)
		r.behind -= len(records)
		for _, c := range r.earlier {
			pairs = append(pairs, pairUp(c.take(item), slices.Clone(records))...)
		}
	}
	for _, pair := range pairs {
		switch {
		case stored[pair.Old.Digest]:
		case stored[pair.New.Digest]:
			replaced = append(replaced, pair)
		case r.behind < 0:
			r.ahead = append(r.ahead, pair)
		}
	}
	return replaced
}

// pairUp uses up two readings of one item, the closest first. Each record has one partner at most, since two
// of one item that differ only in their result are a duplicate.
func pairUp(earlier, present []reconcile.Record) (pairs []Replacement) {
	// A mistake that is put right changes one of a request's marks at most.
	for _, apart := range []int{unchanged, 0, 1} {
		earlier = slices.DeleteFunc(earlier, func(old reconcile.Record) bool {
			for i := range present {
				if marksApart(&old, &present[i]) != apart {
					continue
				}
				if apart != unchanged {
					pairs = append(pairs, Replacement{old, present[i]})
				}
				present = slices.Delete(present, i, i+1)
				return true
			}
			return false
		})
	}
	return pairs
}

const unchanged, unrelated = -1, math.MaxInt

// marksApart is large where one row tells of two things, such as both sides of a request, or a charge and its
// refund, and a mapping was written for each.
func marksApart(a, b *reconcile.Record) (changed int) {
	switch {
	case a.Digest == b.Digest:
		return unchanged
	case a.Receiver != b.Receiver || a.Side != b.Side || a.Type != b.Type:
		return unrelated
	case !a.Time.Equal(b.Time):
		changed++
	}
	for _, mark := range [][2]string{{a.Key, b.Key}, {a.ResultID, b.ResultID}, {a.Operation, b.Operation}, {a.State, b.State}} {
		if mark[0] != "" && mark[1] != "" && mark[0] != mark[1] {
			changed++
		}
	}
	return changed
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
