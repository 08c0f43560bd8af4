package material

import (
	"slices"
	"strconv"
	"strings"
)

// A sieve spares most bodies a parse: a secret's name has to occur in them, unless it is escaped.
type sieve struct {
	// names are filed by their first character.
	names [32][]sought
	// begins has a bit for the first three characters of each name, by the five bits that both letter cases share.
	begins [32 * 32]uint32
	// passesAll is set when some name may be spelled in other ways, or not at all as with an index.
	passesAll bool
}

// A sought name is squashed. A word must not go on in lower case.
type sought struct {
	name string
	word bool
}

// add takes the last name of a path.
func (s *sieve) add(name string) {
	if len(squash(name)) < 3 || strings.ContainsFunc(name, func(c rune) bool { return !isNameCharacter(c) }) {
		s.passesAll = true
		return
	}
	s.seek(sought{name: squash(name)})
}

func (s *sieve) seek(n sought) {
	filed := &s.names[n.name[0]%32]
	*filed = append(slices.Clip(*filed), n) // a sieve may be a copy of another
	mark := func(a, b, c byte) { s.begins[int(a%32)*32+int(b%32)] |= 1 << (c % 32) }
	mark(n.name[0], n.name[1], n.name[2])
	for _, separator := range []byte("_-") {
		if !n.word {
			mark(n.name[0], separator, n.name[1])
			mark(n.name[0], n.name[1], separator)
		}
	}
}

// usualSecrets is the sieve of the names that need no path.
var usualSecrets = func() (s sieve) {
	for _, name := range slices.Concat(secretEndings, scalarEndings, secretWords, secretNames) {
		s.seek(sought{name, true})
	}
	for _, name := range secretParameters {
		s.seek(sought{"?" + name + "=", false})
		s.seek(sought{"&" + name + "=", false})
		s.seek(sought{"&amp;" + name + "=", false})
	}
	for _, prefix := range keyPrefixes {
		s.seek(sought{prefix, false})
	}
	s.seek(sought{"://", false})
	return s
}()

func isNameCharacter(c rune) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c == '_' || c == '-'
}

func (s *sieve) passes(body string) bool {
	if s.passesAll || mayHoldCardNumber(body) || escapesAName(body, `\u00`) || escapesAName(body, "%") {
		return body != ""
	}
	return s.hasName(body)
}

func (s *sieve) hasName(body string) bool {
	pair := uint(0)
	for i := range len(body) {
		c := uint(body[i] % 32)
		if s.begins[pair]&(1<<c) != 0 && i >= 2 && s.hasNameAt(body[i-2:]) {
			return true
		}
		pair = (pair*32 + c) % (32 * 32)
	}
	return false
}

func (s *sieve) hasNameAt(text string) bool {
	for _, n := range s.names[text[0]%32] {
		rest, found := cutName(text, n.name)
		switch {
		case !found, n.word && rest != "" && isLower(rest[0]) && !hasQualifier(rest), leadsToDigest(rest):
		case n.name != "://" || userAndPassword(rest) != "":
			return true
		}
	}
	return false
}

// cutName takes a squashed name off the start of a text that has it in any style.
func cutName(text, name string) (rest string, found bool) {
	for ; name != "" && text != ""; text = text[1:] {
		switch c := text[0]; {
		case c == name[0], isUpper(c) && c|0x20 == name[0]:
			name = name[1:]
		case !isSeparator(c):
			return "", false
		}
	}
	return text, name == ""
}

func hasQualifier(text string) bool {
	return slices.ContainsFunc(qualifiers, func(word string) bool { return strings.HasPrefix(text, word) })
}

// leadsToDigest is true of what follows a JSON member's name, if its value is redacted already.
func leadsToDigest(rest string) bool {
	value, isMember := strings.CutPrefix(rest, `":"`)
	return isMember && len(value) > redactedLength && value[redactedLength] == '"' && IsRedacted(value[:redactedLength])
}

// escapesAName finds an escape that stands for a character of a name, for part of another escape, or for
// the non-breaking space that may group a card's digits.
func escapesAName(body, lead string) bool {
	for {
		var found bool
		if _, body, found = strings.Cut(body, lead); !found || len(body) < 2 {
			return false
		}
		if body[:2] == "a0" || body[:2] == "A0" {
			return true
		}
		if body[0] < '2' || body[0] > '7' {
			continue
		}
		if c, err := strconv.ParseUint(body[:2], 16, 7); err == nil && (isNameCharacter(rune(c)) || strings.ContainsRune(`%\0123456789`, rune(c))) {
			return true
		}
	}
}
