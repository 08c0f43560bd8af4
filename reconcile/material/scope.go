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

func (s Scope) root() place {
	above := place{included: len(s.Only) == 0}
	for _, patterns := range [...][]string{s.Only, s.Ignore} {
		for _, pattern := range patterns {
			above.endings |= ending(pattern)
		}
	}
	return s.enter(above, make([]byte, 0, 64))
}

func (s *Scope) enter(parent place, path []byte) place {
	at := parent
	if at.path = path; at.endings&ending(path) != 0 {
		at.included = at.included || anyMatches(s.Only, path)
		at.ignored = at.ignored || anyMatches(s.Ignore, path)
	}
	return at
}

// Fingerprint is the SHA-256 of the canonical form without the paths that are set aside.
func (s Scope) Fingerprint(v Value) [sha256.Size]byte {
	kept, _ := s.keep(v, s.root())
	return sha256.Sum256(kept.appendCanonical(make([]byte, 0, 512)))
}

// keep returns v without what is set aside, and whether anything was. An element that is set
// aside leaves a gap, so that the others keep their indexes.
func (s *Scope) keep(v Value, at place) (kept Value, changed bool) {
	if at.ignored || !at.included && len(v.children) == 0 {
		return Value{}, true
	}
	for i := range v.children {
		place := s.enter(at, v.pathOf(at.path, i))
		if place.included && !place.ignored && len(v.children[i].children) == 0 {
			continue
		}
		child, childChanged := s.keep(v.children[i], place)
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
	kept, _ := s.keep(v, s.root())
	room := outlineRooms.Get().(*[]byte)
	defer outlineRooms.Put(room)
	*room = appendOutline((*room)[:0], kept, clock)
	return sha256.Sum256(*room)
}

var outlineRooms = sync.Pool{New: func() any { return new([]byte) }}

// appendOutline appends nothing for a value that is empty, or holds only empty ones.
func appendOutline(dst []byte, v Value, clock Clock) []byte {
	switch {
	case v.empty():
		return dst
	case v.kind == object:
		return appendMemberOutlines(dst, v.children, clock)
	case v.kind == array:
		return appendElementOutlines(dst, v.children, clock)
	case clock.reads(v):
		return append(dst, '@')
	}
	return appendSized(append(dst, '"'), norm.NFC.String(v.text))
}

func appendMemberOutlines(dst []byte, members []Value, clock Clock) []byte {
	start := len(dst)
	dst = append(dst, '{')
	for i := range members {
		named := appendSized(append(dst, ':'), members[i].name)
		if whole := appendOutline(named, members[i], clock); len(whole) > len(named) {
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
	for i, element := range elements {
		outlines[i] = appendOutline(nil, element, clock)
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

// Values yields what matters of a body: each value in the scope that is neither empty nor a reading of the clock.
func (s Scope) Values(v Value, clock Clock) iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) { s.values(&v, s.root(), clock, yield) }
}

func (s *Scope) values(v *Value, at place, clock Clock, yield func(string, Value) bool) bool {
	if at.ignored {
		return true
	}
	if v.text != "" {
		return !at.included || clock.reads(*v) || yield(string(at.path), *v)
	}
	for i := range v.children {
		if !s.values(&v.children[i], s.enter(at, v.pathOf(at.path, i)), clock, yield) {
			return false
		}
	}
	return true
}
