package ingest

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// Most JSON is plain: it is UTF-8, and has no escape, no exponent and little depth. Such text is split and put in
// canonical form here, several times as fast as by the library. Whatever is not plain, or not valid, is left to the
// library, and FuzzPlainJSON holds the two together.

const plainDepth = 8

// A plainScanner's methods report whether the text was plain. If not, nothing that they gave may be used.
type plainScanner struct {
	text []byte
	at   int
	// fractions is set once a number has been met that may have another canonical spelling.
	fractions bool
}

// splitPlain appends the members of an object.
func splitPlain(text []byte, members []member) (_ []member, plain bool) {
	s := plainScanner{text: text}
	plain = s.peek() == '{' && s.children(0, &members) && s.atEnd() && utf8.Valid(text)
	return members, plain
}

// peek skips white space. It gives zero at the end.
func (s *plainScanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (s *plainScanner) atEnd() bool { return s.peek() == 0 && s.at == len(s.text) }

func (s *plainScanner) takes(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

// children passes the object or array that begins here, and notes them if given a list. Elements have no name.
func (s *plainScanner) children(depth int, list *[]member) bool {
	areMembers, closer := s.text[s.at] == '{', byte(']')
	if s.at++; areMembers {
		closer = '}'
	}
	if s.takes(closer) {
		return true
	}
	for depth < plainDepth {
		name, nameEnd := s.at, s.at
		if areMembers {
			isString := s.peek() == '"'
			if name = s.at; !isString || !s.string() {
				return false
			}
			if nameEnd = s.at; !s.takes(':') {
				return false
			}
		}
		first := s.peek()
		value := s.at
		if !s.value(first, depth) {
			return false
		}
		if list != nil {
			*list = append(*list, member{s.text[name:nameEnd], s.text[value:s.at]})
		}
		if !s.takes(',') {
			return s.takes(closer)
		}
	}
	return false
}

func (s *plainScanner) value(first byte, depth int) bool {
	switch first {
	case '"':
		return s.string()
	case '{', '[':
		return s.children(depth+1, nil)
	case 't':
		return s.word("true")
	case 'f':
		return s.word("false")
	case 'n':
		return s.word("null")
	}
	return s.number()
}

func (s *plainScanner) word(word string) bool {
	s.at += len(word)
	return s.at <= len(s.text) && string(s.text[s.at-len(word):s.at]) == word
}

func (s *plainScanner) number() bool {
	negative := s.takes('-')
	start := s.at
	whole := s.digits()
	if whole == 0 || s.text[start] == '0' && whole > 1 {
		return false
	}
	if s.at < len(s.text) && s.text[s.at] == '.' {
		s.at, s.fractions = s.at+1, true
		return s.digits() > 0
	}
	return !negative || s.text[start] != '0'
}

func (s *plainScanner) digits() int {
	start := s.at
	for s.at < len(s.text) && s.text[s.at] >= '0' && s.text[s.at] <= '9' {
		s.at++
	}
	return s.at - start
}

// string looks at eight bytes at a time for the first quotation mark, backslash or control character.
func (s *plainScanner) string() bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	text, at := s.text, s.at+1
	for ; at+8 <= len(text); at += 8 {
		w := binary.LittleEndian.Uint64(text[at:])
		if found := (((w ^ '"'*ones) - ones) | ((w ^ '\\'*ones) - ones) | (w - ' '*ones)) &^ w & highs; found != 0 {
			at += bits.TrailingZeros64(found) / 8
			s.at = at + 1
			return text[at] == '"'
		}
	}
	for at < len(text) && text[at] >= ' ' && text[at] != '"' && text[at] != '\\' {
		at++
	}
	s.at = at + 1
	return at < len(text) && text[at] == '"'
}

// A plainWriter puts plain objects and arrays in [canonicalForm], reusing its memory.
type plainWriter struct {
	text []byte
	// open has the children of those that are being written.
	open []member
}

func (w *plainWriter) appendCanonical(dst []byte, body string) (_ []byte, plain bool) {
	w.text, w.open = append(w.text[:0], body...), w.open[:0]
	if !isBracketed(body) || !utf8.ValidString(body) {
		return dst, false
	}
	return w.appendNested(dst, w.text)
}

func (w *plainWriter) appendNested(dst, text []byte) (_ []byte, plain bool) {
	s, start := plainScanner{text: text}, len(w.open)
	if !s.children(0, &w.open) || !s.atEnd() || s.fractions {
		return dst, false
	}
	children := w.open[start:]
	if text[0] == '{' && !sortPlain(children) {
		return dst, false
	}
	dst, plain = append(dst, text[0]), true
	for i := 0; plain && i < len(children); i++ {
		child := &children[i]
		if i > 0 {
			dst = append(dst, ',')
		}
		if text[0] == '{' {
			dst = append(append(dst, child.name...), ':')
		}
		if child.value[0] == '{' || child.value[0] == '[' {
			dst, plain = w.appendNested(dst, child.value)
		} else {
			dst = append(dst, child.value...)
		}
	}
	w.open = w.open[:start]
	return append(dst, text[len(text)-1]), plain
}

// sortPlain is false where a name repeats, or has a character that UTF-16 orders otherwise than UTF-8 does.
func sortPlain(members []member) bool {
	slices.SortFunc(members, func(a, b member) int {
		return bytes.Compare(a.name[1:len(a.name)-1], b.name[1:len(b.name)-1])
	})
	for i := range members {
		name := members[i].name
		if i > 0 && bytes.Equal(name, members[i-1].name) || slices.Max(name) >= 0xEE {
			return false
		}
	}
	return true
}
