package offline

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"

	"github.com/samekey/samekey/reconcile"
)

// An item of a pile of records is a tag, the length of a packed run, the number of its records, and that run.
const tagBytes, lengthBytes, headBytes = 8, 4, 16

func appendItem(dst []byte, tag uint64, run []reconcile.Record) []byte {
	start, order := len(dst), binary.LittleEndian
	dst = pack(order.AppendUint32(order.AppendUint32(order.AppendUint64(dst, tag), 0), uint32(len(run))), run)
	order.PutUint32(dst[start+tagBytes:], uint32(len(dst)-start-headBytes))
	return dst
}

// A bundle is some packed runs: those of a bin, or those of one tag, which are a unit or a group of units.
type bundle struct {
	items  []byte
	places []place
}

type place struct {
	tag        uint64
	start, end int
}

// open reads a bin into the memory of the one before.
func (b *bundle) open(p *pile, number int) (err error) {
	b.items, err = p.read(number, b.items)
	b.places = b.places[:0]
	for start := 0; start < len(b.items); {
		end := start + headBytes + int(binary.LittleEndian.Uint32(b.items[start+tagBytes:]))
		b.places = append(b.places, place{binary.LittleEndian.Uint64(b.items[start:]), start, end})
		start = end
	}
	return err
}

// byTag numbers the parts from 0, alike whenever a bin is opened.
func (b *bundle) byTag() iter.Seq2[int32, bundle] {
	return func(yield func(int32, bundle) bool) {
		slices.SortFunc(b.places, func(a, b place) int { return cmp.Compare(a.tag, b.tag) })
		number := int32(0)
		for start, end := 0, 1; start < len(b.places); end++ {
			if end < len(b.places) && b.places[end].tag == b.places[start].tag {
				continue
			}
			if !yield(number, bundle{b.items, b.places[start:end]}) {
				return
			}
			number, start = number+1, end
		}
	}
}

func (b *bundle) tag() uint64 { return b.places[0].tag }

func (b *bundle) packed(at place) []byte { return b.items[at.start+headBytes : at.end] }

func (b *bundle) records(at place) int {
	return int(binary.LittleEndian.Uint32(b.items[at.start+tagBytes+lengthBytes:]))
}

func (b *bundle) appendRecords(to []reconcile.Record) []reconcile.Record {
	for _, at := range b.places {
		to = b.appendRun(to, at)
	}
	return to
}

func (b *bundle) appendRun(to []reconcile.Record, at place) []reconcile.Record {
	start := len(to)
	to = append(to, make([]reconcile.Record, b.records(at))...)
	unpack(b.packed(at), to[start:])
	return to
}

// has spares unpacking a run to see its digests.
func (b *bundle) has(at place, wanted map[reconcile.Digest]bool) bool {
	for i := range b.records(at) {
		if wanted[digestIn(b.packed(at), i)] {
			return true
		}
	}
	return false
}

// copyTo puts the records in another pile, under another tag.
func (b *bundle) copyTo(p *pile, tag uint64) {
	p.Lock()
	defer p.Unlock()
	for _, at := range b.places {
		binary.LittleEndian.PutUint64(b.items[at.start:], tag)
		p.add(tag, b.items[at.start:at.end])
	}
}
