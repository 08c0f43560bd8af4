package offline

import (
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"slices"

	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/reconcile/material"
)

// A mention is a link that a unit has, or looks for. A subject of 0 is none, and meets any other.
type mention struct {
	term    uint64
	subject uint32
	unit    int32
}

const mentionBytes = 16

func appendMentions(to []mention, list []links.Link, unit int32) []mention {
	// A unit's records mostly repeat each other's links, so looking back a little saves most of the room.
	const lookBack = 16
	start := len(to)
	var receiver, account string
	within := hashOf(receiver, account)
	for i := range list {
		link := &list[i]
		if link.Sort == links.Subject {
			continue
		}
		if link.Receiver != receiver || link.Account != account {
			receiver, account = link.Receiver, link.Account
			within = hashOf(receiver, account)
		}
		// A bound meets all of its term here, which only makes a group larger.
		m := mention{term: within ^ hashOf(string(link.Sort), link.Term), unit: unit}
		if link.Subject != "" {
			m.subject = uint32(maphash.String(seed, material.FoldSubject(link.Subject))) | 1
		}
		if !slices.Contains(to[max(start, len(to)-lookBack):], m) {
			to = append(to, m)
		}
	}
	return to
}

func (p *pile) addMentions(list []mention) {
	p.Lock()
	defer p.Unlock()
	item := make([]byte, mentionBytes)
	for _, m := range list {
		binary.LittleEndian.PutUint64(item, m.term)
		binary.LittleEndian.PutUint32(item[8:], m.subject)
		binary.LittleEndian.PutUint32(item[12:], uint32(m.unit))
		p.add(m.term, item)
	}
}

// A mentionReader uses its memory again for each bin.
type mentionReader struct {
	items []byte
	list  []mention
}

func (r *mentionReader) read(p *pile, number int) (_ []mention, err error) {
	r.items, err = p.read(number, r.items)
	r.list = r.list[:0]
	for item := range slices.Chunk(r.items, mentionBytes) {
		term, subject := binary.LittleEndian.Uint64(item), binary.LittleEndian.Uint32(item[8:])
		r.list = append(r.list, mention{term, subject, int32(binary.LittleEndian.Uint32(item[12:]))})
	}
	return r.list, err
}

// A sieve leaves out the mentions of terms that concern one unit alone, which are nearly all. It may let others of
// them through, since many terms share a slot.
type sieve struct {
	// slots hold the one unit that has mentioned their terms, plus one.
	slots []int32
}

const severalUnits = -1

// shared returns the mentions that may meet another unit's, by term and then subject. It overwrites the list.
func (s *sieve) shared(list, others []mention) []mention {
	const slotsForEach = 8
	size := uint64(1+len(others)) * slotsForEach
	s.slots = append(s.slots[:0], make([]int32, size)...)
	slotOf := func(m mention) *int32 { return &s.slots[(m.term>>32)*size>>32] }
	for _, m := range others {
		if slot := slotOf(m); *slot == 0 {
			*slot = m.unit + 1
		} else if *slot != m.unit+1 {
			*slot = severalUnits
		}
	}
	list = slices.DeleteFunc(list, func(m mention) bool { return *slotOf(m) == 0 || *slotOf(m) == m.unit+1 })
	slices.SortFunc(list, func(a, b mention) int {
		if a.term != b.term {
			return cmp.Compare(a.term, b.term)
		}
		return cmp.Compare(a.subject, b.subject)
	})
	return list
}
