package material

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"math"
	"slices"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// A Scope says which paths of a body matter: those under Only, or all where it is empty, less
// those under Ignore. The rest is set aside.
type Scope struct {
	Only   []string
	Ignore []string
}

// A place is a path, with what the scope says of it.
type place struct {
	path              []byte
	included, ignored bool
}

// A walk goes through bodies under one scope.
type walk struct {
	Scope

	// endings has a bit for the [ending] of each of the scope's patterns, which most paths lack.
	endings uint64
}

// ending has every bit where the last two bytes say nothing.
func ending[Text string | []byte](path Text) uint64 {
	n := len(path)
	if n < len("/ab") || path[n-1] == '*' || path[n-2] == '*' {
		return math.MaxUint64
	}
	return 1 << ((path[n-1] + 7*path[n-2]) % 64)
}

// begin builds paths in some room, for as long as they fit.
func (s Scope) begin(room []byte) (w walk, root place) {
	w.Scope = s
	for _, patterns := range [...][]string{s.Only, s.Ignore} {
		for _, pattern := range patterns {
			w.endings |= ending(pattern)
		}
	}
	return w, w.enter(place{included: len(s.Only) == 0}, room[:0])
}

// pathRoom is enough for most paths.
const pathRoom = 64

func (w *walk) enter(parent place, path []byte) place {
	if w.endings&ending(path) == 0 {
		return place{path, parent.included, parent.ignored}
	}
	return place{path, parent.included || anyMatches(w.Only, path), parent.ignored || anyMatches(w.Ignore, path)}
}

// kept is a body without what is set aside.
func (s Scope) kept(v Value) Value {
	w, root := s.begin(make([]byte, pathRoom))
	kept, _ := w.keep(v, root)
	return kept
}

// Fingerprint is the SHA-256 of the canonical form without the paths that are set aside.
func (s Scope) Fingerprint(v Value) [sha256.Size]byte {
	return sha256.Sum256(s.kept(v).appendCanonical(make([]byte, 0, 512)))
}

// keep returns v without what is set aside, and whether anything was. An element that is set
// aside leaves a gap, so that the others keep their indexes.
func (w *walk) keep(v Value, at place) (kept Value, changed bool) {
	if at.ignored || !at.included && len(v.children) == 0 {
		return Value{}, true
	}
	for i := range v.children {
		place := w.enter(at, v.pathOf(at.path, i))
		if place.included && !place.ignored && len(v.children[i].children) == 0 {
			continue
		}
		child, childChanged := w.keep(v.children[i], place)
		if !childChanged {
			continue
		}
		if !changed {
			v.children, changed = slices.Clone(v.children), true
		}
		v.children[i] = child
	}
	isAbsent := func(child Value) bool { return child.kind == absent }
	switch {
	case !changed:
	case !at.included && !slices.ContainsFunc(v.children, func(child Value) bool { return !isAbsent(child) }):
		return Value{}, true
	case v.kind == object:
		v.children = slices.DeleteFunc(v.children, isAbsent)
	}
	return v, changed
}

// Outline hashes what is left of a body when everything volatile or cosmetic is rubbed out.
// Bodies that are alike under this clock, or under one that accepts less, have one outline, so it
// finds the few that are worth comparing among many.
func (s Scope) Outline(v Value, clock Clock) [sha256.Size]byte {
	room := outlineRooms.Get().(*[]byte)
	defer outlineRooms.Put(room)
	*room = appendOutline((*room)[:0], new(s.kept(v)), clock)
	return sha256.Sum256(*room)
}

var outlineRooms = sync.Pool{New: func() any { return new([]byte) }}

// appendOutline appends nothing for a value that is empty, or holds only empty ones.
func appendOutline(dst []byte, v *Value, clock Clock) []byte {
	switch {
	case v.empty():
		return dst
	case v.kind == object:
		return appendMemberOutlines(dst, v.children, clock)
	case v.kind == array:
		return appendElementOutlines(dst, v.children, clock)
	case clock.reads(v.text):
		return append(dst, '@')
	}
	return appendSized(append(dst, '"'), norm.NFC.String(v.text))
}

func appendMemberOutlines(dst []byte, members []Value, clock Clock) []byte {
	start := len(dst)
	dst = append(dst, '{')
	for i := range members {
		named := appendSized(append(dst, ':'), members[i].name)
		if whole := appendOutline(named, &members[i], clock); len(whole) > len(named) {
			dst = whole
		}
	}
	if len(dst) == start+1 {
		return dst[:start]
	}
	return append(dst, '}')
}

func appendElementOutlines(dst []byte, elements []Value, clock Clock) []byte {
	outlines := make([][]byte, len(elements))
	for i := range elements {
		outlines[i] = appendOutline(nil, &elements[i], clock)
	}
	slices.SortFunc(outlines, bytes.Compare)
	joined := bytes.Join(outlines, nil)
	if len(joined) == 0 {
		return dst
	}
	return append(append(append(dst, '['), joined...), ']')
}

func appendSized(dst []byte, s string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(s))), s...)
}

// Texts yields what matters of a body: each value in the scope that is neither empty nor a reading of the clock.
// It comes after its pointer, which lasts until the next.
func (s Scope) Texts(v Value, clock Clock) iter.Seq2[[]byte, string] {
	return func(yield func([]byte, string) bool) {
		w, root := s.begin(make([]byte, pathRoom))
		w.texts(&v, root, clock, yield)
	}
}

func (w *walk) texts(v *Value, at place, clock Clock, yield func([]byte, string) bool) bool {
	if at.ignored {
		return true
	}
	if v.text != "" {
		return !at.included || clock.reads(v.text) || yield(at.path, v.text)
	}
	for i := range v.children {
		if !w.texts(&v.children[i], w.enter(at, v.pathOf(at.path, i)), clock, yield) {
			return false
		}
	}
	return true
}
