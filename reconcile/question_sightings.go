package reconcile

import (
	"cmp"
	"hash/fnv"
	"math/bits"
	"slices"
	"strings"
	"time"
	"unicode"
	"unique"

	"github.com/samekey/samekey/reconcile/material"
)

const (
	// KeptSightings is how many of a route's latest sends are learnt from. It bounds the memory of a count.
	KeptSightings = 100_000
	// mostWords of a text are enough to tell a rewording, and leave its set of words sparse.
	mostWords = 40
)

// A sighting is the little that is kept of a send, to compare it with the others of its route.
type sighting struct {
	ref RecordRef
	// at is in Unix microseconds.
	at      int64
	subject string
	caller  unique.Handle[string]
	// to is equal for sends that may be for one party: it has the account, the mode, the subject and any id in the
	// path. event is zero where none is named.
	to, event uint64
	cells     []cell
	words     wordSet
	// told says which fields its record has.
	told                                       uint16
	addressed, byPath, inCase, hasResult, mine bool
}

func (s *sighting) since(earlier *sighting) time.Duration {
	return time.Duration(min(s.at-earlier.at, ever.Microseconds())) * time.Microsecond
}

func bySightingTime(a, b *sighting) int {
	if a.at != b.at {
		return cmp.Compare(a.at, b.at)
	}
	return compareDigests(a.ref.Digest, b.ref.Digest)
}

// sortByTime copies out the times, since the sightings lie all over memory.
func sortByTime(sightings []*sighting) {
	type timed struct {
		at       int64
		sighting *sighting
	}
	order := make([]timed, len(sightings))
	for i, s := range sightings {
		order[i] = timed{s.at, s}
	}
	slices.SortFunc(order, func(a, b timed) int {
		if a.at != b.at {
			return cmp.Compare(a.at, b.at)
		}
		return bySightingTime(a.sighting, b.sighting)
	})
	for i := range order {
		sightings[i] = order[i].sighting
	}
}

// A cell is one value of a request: the number of its column, and then a hash.
type cell uint64

const hashBits = 48

func newCell(column int, hash uint64) cell {
	return cell(column)<<hashBits | cell(hash&(1<<hashBits-1))
}

// hashOf is the same in every process, since sightings are stored. A collision can at worst raise a question.
func hashOf(texts ...string) (hash uint64) {
	for _, text := range texts {
		hash = hashOn(hash, text)
	}
	return hash
}

// hashOn gives the hash of some texts and one more.
func hashOn(hash uint64, text string) uint64 {
	const offset, prime = 14695981039346656037, 1099511628211 // FNV-1a
	part := uint64(offset)
	for i := range len(text) {
		part = (part ^ uint64(text[i])) * prime
	}
	return mix(hash, part)
}

func mix(a, b uint64) uint64 { return scramble(scramble(a) + b) }

// scramble is a step of SplitMix64.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (c cell) column() int { return int(c >> hashBits) }

// valueIn is zero where the sighting has none.
func (s *sighting) valueIn(column int) cell {
	if i, _ := slices.BinarySearch(s.cells, cell(column)<<hashBits); i < len(s.cells) && s.cells[i].column() == column {
		return s.cells[i]
	}
	return 0
}

// A wordSet has a bit for the stem of each word.
type wordSet [2]uint64

func (w *wordSet) add(text string) {
	const shortest, stem = 3, 5
	n := 0
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if len(word) < shortest {
			continue
		}
		h := fnv.New32a()
		h.Write([]byte(strings.ToLower(word[:min(len(word), stem)])))
		bit := h.Sum32() >> 8 % 128
		w[bit/64] |= 1 << (bit % 64)
		if n++; n == mostWords {
			return
		}
	}
}

func (w wordSet) size() int { return bits.OnesCount64(w[0]) + bits.OnesCount64(w[1]) }

// resembles is true where half the words of the shorter text are in the other.
func (w wordSet) resembles(other wordSet) bool {
	shared := wordSet{w[0] & other[0], w[1] & other[1]}.size()
	return shared > 0 && 2*shared >= min(w.size(), other.size())
}

// sight leaves the cells to be read.
func sight(ns *namespace, s *send, r route, ref RecordRef) *sighting {
	var path string
	if operation := ns.operationOf(s); namesAnID(operation, r.name) {
		path = operation
	}
	seen := &sighting{
		ref: ref, at: s.resultAt().UnixMicro(),
		to:      hashOf(ns.account, s.mode, material.FoldSubject(s.Subject), path, s.EventVersion, s.reverses),
		subject: strings.Clone(cmp.Or(s.Subject, path)), caller: unique.Make(s.Caller),
		told: s.source.told(), addressed: s.Subject != "" || path != "", byPath: path != "",
		inCase: s.history.inCase(), hasResult: s.result != "" || s.run > 0, mine: s.source.fromCaller(),
	}
	if s.EventID != "" {
		seen.event = hashOf(s.EventID)
	}
	return seen
}

// latest keeps the last [KeptSightings] of all that it is given, in whatever order they come.
type latest struct {
	sightings []*sighting
	given     int
	// dropped is the last of those that were.
	dropped *sighting
}

func (l *latest) add(s *sighting) {
	l.given++
	l.keep(s)
}

func (l *latest) keep(s *sighting) {
	if l.dropped != nil && s.at < l.dropped.at {
		return
	}
	if l.sightings = append(l.sightings, s); len(l.sightings) > KeptSightings+KeptSightings/4 {
		l.inOrder()
	}
}

func (l *latest) inOrder() []*sighting {
	sortByTime(l.sightings)
	if over := len(l.sightings) - KeptSightings; over > 0 {
		l.dropped = l.sightings[over-1]
		l.sightings = slices.Delete(l.sightings, 0, over)
	}
	return l.sightings
}

// compacted also lays them out in memory in that order, which makes each pass over them several times as fast.
func (l *latest) compacted() []*sighting {
	total := 0
	for _, s := range l.inOrder() {
		total += len(s.cells)
	}
	all, cells := make([]sighting, len(l.sightings)), make([]cell, 0, total)
	for i, s := range l.sightings {
		start := len(cells)
		cells, all[i] = append(cells, s.cells...), *s
		all[i].cells, l.sightings[i] = slices.Clip(cells[start:]), &all[i]
	}
	return l.sightings
}
