package material

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// maxDepth bounds the work that one body can cause. It is well past what a record may nest.
const maxDepth = 128

var (
	errNotJSON = errors.New("the text is not one JSON value")
	errTooDeep = fmt.Errorf("the JSON nests more than %d deep", maxDepth)
)

// A jsonParser builds Values whose text points into the body, so that it is not copied. Every body passes through
// it, and a decoder of tokens takes three times as long. FuzzParserAgreesWithJSONText holds it to one.
type jsonParser struct {
	body string
	// at is the first byte that has not been read.
	at int
	// open holds the children of the objects and arrays that are still being read.
	open []Value
	// orders has, by their number, the order of the last members that were sorted. The next are likely to be in the same.
	orders [32][]int
	// parsed is the value of body, if that was valid. One body is often asked for several times in
	// a row: for each side's record, for its subject, and to compare it.
	parsed Value
}

var jsonParsers = sync.Pool{New: func() any { return new(jsonParser) }}

func parseJSON(body string) (Value, error) {
	p := jsonParsers.Get().(*jsonParser)
	defer jsonParsers.Put(p)
	if p.parsed.kind != absent && p.body == body {
		return p.parsed, nil
	}
	p.body, p.at, p.open, p.parsed = body, 0, p.open[:0], Value{}
	if err := p.value("", 0); err != nil {
		return Value{}, err
	}
	if p.peek(); p.at < len(body) {
		return Value{}, errNotJSON
	}
	p.parsed = p.open[0]
	return p.parsed, nil
}

// peek skips white space. It gives zero at the end.
func (p *jsonParser) peek() byte {
	for ; p.at < len(p.body); p.at++ {
		if c := p.body[p.at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

// takes moves past a byte, if that is the next.
func (p *jsonParser) takes(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.at++
	return true
}

// value adds the next to those that are open.
func (p *jsonParser) value(name string, depth int) (err error) {
	v := Value{name: name}
	switch p.peek() {
	case '{':
		v.kind = object
		v.children, err = p.children('}', depth)
	case '[':
		v.kind = array
		v.children, err = p.children(']', depth)
	case '"':
		v.kind = text
		v.text, err = p.text()
	default:
		v.kind, v.text, err = p.literal()
	}
	p.open = append(p.open, v)
	return err
}

func (p *jsonParser) literal() (kind, string, error) {
	start := p.at
	for p.at < len(p.body) && inLiteral(p.body[p.at]) {
		p.at++
	}
	switch literal := p.body[start:p.at]; {
	case literal == "null":
		return null, "", nil
	case literal == "true", literal == "false":
		return boolean, literal, nil
	case literal != "" && literal[0] != '0' && leadingDigits(literal) == len(literal):
		return number, literal, nil
	case jsontext.Value(literal).IsValid():
		return number, canonicalNumber(literal), nil
	}
	return absent, "", errNotJSON
}

func inLiteral(c byte) bool { return isDigit(c) || isLetter(c) || c == '-' || c == '+' || c == '.' }

// standsForItself has the bytes of a string that need no closer look.
var standsForItself = func() (set [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		set[c] = c != '"' && c != '\\'
	}
	return set
}()

// text reads the string that begins at the next byte.
func (p *jsonParser) text() (string, error) {
	body, start := p.body, p.at
	plain, escaped := true, false
	for end := start + 1; end < len(body); end++ {
		c := body[end]
		if standsForItself[c] {
			continue
		}
		switch {
		case c == '"' && !escaped:
			p.at = end + 1
			if !plain && !utf8.ValidString(body[start:end]) {
				return "", errNotJSON
			}
			return body[start+1 : end], nil
		case c == '"':
			p.at = end + 1
			unquoted, err := jsontext.AppendUnquote(nil, body[start:p.at])
			return string(unquoted), err
		case c == '\\':
			escaped, end = true, end+1
		case c < ' ':
			return "", errNotJSON
		default:
			plain = false
		}
	}
	return "", errNotJSON
}

func (p *jsonParser) children(closer byte, depth int) (_ []Value, err error) {
	if depth >= maxDepth {
		return nil, errTooDeep
	}
	p.at++
	start, areMembers := len(p.open), closer == '}'
	for !p.takes(closer) {
		if len(p.open) > start && !p.takes(',') {
			return nil, errNotJSON
		}
		var name string
		if areMembers {
			if name, err = p.name(); err != nil {
				return nil, err
			}
		}
		if err := p.value(name, depth+1); err != nil {
			return nil, err
		}
	}
	read := p.open[start:]
	if p.open = p.open[:start]; areMembers {
		return p.sorted(read)
	}
	return slices.Clone(read), nil
}

func (p *jsonParser) name() (string, error) {
	if p.peek() != '"' {
		return "", errNotJSON
	}
	name, err := p.text()
	if err == nil && !p.takes(':') {
		return "", errNotJSON
	}
	return name, err
}

// sorted copies members into canonical order. It sorts their positions, which are quicker to move.
func (p *jsonParser) sorted(members []Value) ([]Value, error) {
	order := &p.orders[len(members)%len(p.orders)]
	if len(*order) != len(members) {
		*order = (*order)[:0]
		for i := range members {
			*order = append(*order, i)
		}
	}
	slices.SortFunc(*order, func(a, b int) int { return compareNames(members[a].name, members[b].name) })
	sorted := make([]Value, len(members))
	for i, from := range *order {
		if sorted[i] = members[from]; i > 0 && sorted[i].name == sorted[i-1].name {
			return nil, jsontext.ErrDuplicateName
		}
	}
	return sorted, nil
}

// canonicalNumber spells a JSON number as RFC 8785 does, but never rounds an integer: two ids
// that are one double must stay two.
func canonicalNumber(literal string) string {
	whole, fraction, _ := strings.Cut(literal, ".")
	if strings.Trim(fraction, "0") == "" && !strings.ContainsAny(whole, "eE") {
		if whole == "-0" {
			return "0"
		}
		return whole
	}
	f, err := strconv.ParseFloat(literal, 64)
	switch {
	case err != nil:
		return literal // Beyond any double, so it has no other spelling.
	case f == 0:
		return "0"
	}
	return string(jsontext.AppendFloat(nil, f, 64))
}
