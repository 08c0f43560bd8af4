package offline

import (
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"slices"

	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/reconcile/material"
)

// A mention is the links of one term and subject that a unit has, and those that it looks for. A subject of 0 is none,
// and meets any other. A bound meets all of its term here, which only makes a group larger.
type mention struct {
	term    uint64
	subject uint32
	unit    int32

	offered, sought links.Sorts
}

const mentionBytes = 20

// A mentioner turns the links of one unit after another into mentions.
type mentioner struct {
	list []mention
	// from has a link of each of the present unit's mentions, which are the last of the list.
	from []*links.Link
}

func (w *mentioner) note(offers, seeks []links.Link, unit int32) {
	w.from = w.from[:0]
	for i := range offers {
		if link := &offers[i]; link.Sort != links.Subject {
			w.of(link, unit).offered |= link.Sort.Bit()
		}
	}
	seeks = links.Widened(seeks)
	for i := range seeks {
		w.of(&seeks[i], unit).sought |= seeks[i].Sort.Bit()
	}
}

func (w *mentioner) of(link *links.Link, unit int32) *mention {
	// A unit's records mostly repeat each other's terms, so looking back a little saves most of the room.
	const lookBack = 16
	for back := 1; back <= min(len(w.from), lookBack); back++ {
		if l := w.from[len(w.from)-back]; l.Term == link.Term && l.Subject == link.Subject &&
			l.Receiver == link.Receiver && l.Account == link.Account {
			return &w.list[len(w.list)-back]
		}
	}
	m := mention{term: hashOf(link.Receiver, link.Account, link.Term), unit: unit}
	if link.Subject != "" {
		m.subject = uint32(maphash.String(seed, material.FoldSubject(link.Subject))) | 1
	}
	w.list, w.from = append(w.list, m), append(w.from, link)
	return &w.list[len(w.list)-1]
}

func (p *pile) addMentions(list []mention) {
	p.Lock()
	defer p.Unlock()
	item, order := make([]byte, mentionBytes), binary.LittleEndian
	for _, m := range list {
		order.PutUint64(item, m.term)
		order.PutUint32(item[8:], m.subject)
		order.PutUint32(item[12:], uint32(m.unit))
		order.PutUint16(item[16:], uint16(m.offered))
		order.PutUint16(item[18:], uint16(m.sought))
		p.add(m.term, item)
	}
}

// A mentionReader uses its memory again for each bin.
type mentionReader struct {
	items []byte
	list  []mention
	slots []slot
}

// A slot sums up the mentions of some terms.
type slot struct {
	// unit is the one that has mentioned them, plus one.
	unit            int32
	offered, sought links.Sorts
}

const severalUnits = -1

// readShared gives the mentions of a bin that may meet another unit's, by term and then subject.
func (r *mentionReader) readShared(p *pile, number int) (_ []mention, err error) {
	r.items, err = p.read(number, r.items)
	shared := r.sieved()
	slices.SortFunc(shared, func(a, b mention) int {
		if a.term != b.term {
			return cmp.Compare(a.term, b.term)
		}
		return cmp.Compare(a.subject, b.subject)
	})
	return shared, err
}

// each reads them where they lie, since a crowd on one term makes a bin too large to copy.
func (r *mentionReader) each(yield func(mention) bool) {
	order := binary.LittleEndian
	for item := range slices.Chunk(r.items, mentionBytes) {
		if !yield(mention{
			order.Uint64(item), order.Uint32(item[8:]), int32(order.Uint32(item[12:])),
			links.Sorts(order.Uint16(item[16:])), links.Sorts(order.Uint16(item[18:])),
		}) {
			return
		}
	}
}

// sieved leaves out the mentions that can meet no other unit's, which are nearly all. It may let some of them through,
// since several terms share a slot.
func (r *mentionReader) sieved() []mention {
	// A bin that wants more than mostSlots has a crowd on one term, and that needs only one.
	const slotsForEach, mostSlots = 8, 1 << 20
	size := min(uint64(len(r.items)/mentionBytes)*slotsForEach, mostSlots)
	r.slots = append(r.slots[:0], make([]slot, size)...)
	slotOf := func(m mention) *slot { return &r.slots[(m.term>>32)*size>>32] }
	for m := range r.each {
		s := slotOf(m)
		if s.unit == 0 {
			s.unit = m.unit + 1
		} else if s.unit != m.unit+1 {
			s.unit = severalUnits
		}
		s.offered, s.sought = s.offered|m.offered, s.sought|m.sought
	}
	r.list = r.list[:0]
	for m := range r.each {
		if s := slotOf(m); s.unit == severalUnits && (m.offered&s.sought != 0 || m.sought&s.offered != 0) {
			r.list = append(r.list, m)
		}
	}
	return r.list
}
