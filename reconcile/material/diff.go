package material

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// A Difference is one place where two bodies part ways. A or B is absent where it has nothing.
type Difference struct {
	Path  string
	Class Class
	A, B  Value
}

// Class says how much a difference matters.
type Class string

// The classes of difference.
const (
	Volatile Class = "volatile"
	Cosmetic Class = "cosmetic"
	Material Class = "material"
)

// Differences compares objects by member name and arrays by index, in canonical order.
func (s Scope) Differences(a, b Value, clock Clock) []Difference {
	var found []Difference
	scope, root := s.begin(make([]byte, pathRoom))
	c := comparison{scope: scope, clock: clock, report: func(path []byte, class Class, a, b Value) bool {
		found = append(found, Difference{string(path), class, a, b})
		return true
	}}
	c.values(a, b, root)
	return found
}

// Alike reports whether two bodies have no material difference.
func (s Scope) Alike(a, b Value, clock Clock) bool {
	scope, root := s.begin(make([]byte, pathRoom))
	c := comparison{scope: scope, clock: clock, report: func(_ []byte, class Class, _, _ Value) bool {
		return class != Material
	}}
	return c.values(a, b, root)
}

// A comparison walks two bodies together for as long as report returns true.
type comparison struct {
	scope  walk
	clock  Clock
	report func(path []byte, class Class, a, b Value) bool
}

func (c *comparison) values(a, b Value, at place) bool {
	switch {
	case a.kind == object && b.kind == object:
		return c.members(a.children, b.children, at)
	case equal(a, b):
		return true
	case a.kind == array && b.kind == array:
		return c.elements(a, b, at)
	}
	return c.report(at.path, c.classify(a, b, at), a, b)
}

func (c *comparison) members(as, bs []Value, at place) bool {
	for len(as) > 0 || len(bs) > 0 {
		var a, b Value
		var name string
		switch {
		case len(bs) == 0 || len(as) > 0 && byName(as[0], bs[0]) < 0:
			name, a, as = as[0].name, as[0], as[1:]
		case len(as) == 0 || as[0].name != bs[0].name:
			name, b, bs = bs[0].name, bs[0], bs[1:]
		default:
			name, a, as, b, bs = as[0].name, as[0], as[1:], bs[0], bs[1:]
		}
		if !equal(a, b) && !c.values(a, b, c.scope.enter(at, appendName(at.path, name))) {
			return false
		}
	}
	return true
}

func (c *comparison) elements(a, b Value, at place) bool {
	keptA, _ := c.scope.keep(a, at)
	keptB, _ := c.scope.keep(b, at)
	switch {
	case at.ignored && reordered(a, b):
		return c.report(at.path, Volatile, a, b)
	case reordered(keptA, keptB):
		return c.report(at.path, Cosmetic, a, b)
	}
	for i := range max(len(a.children), len(b.children)) {
		if !c.values(a.element(i), b.element(i), c.scope.enter(at, appendIndex(at.path, i))) {
			return false
		}
	}
	return true
}

func (c *comparison) classify(a, b Value, at place) Class {
	switch {
	case c.setAside(a, at) && c.setAside(b, at), c.clock.reads(a.text) && c.clock.reads(b.text):
		return Volatile
	case a.empty() && b.empty(), a.text != "" && norm.NFC.String(a.text) == norm.NFC.String(b.text):
		return Cosmetic
	}
	return Material
}

// setAside is false of an object that is outside the scope itself but holds something within it.
func (c *comparison) setAside(v Value, at place) bool {
	if at.ignored || at.included {
		return at.ignored
	}
	kept, _ := c.scope.keep(v, at)
	return kept.kind == absent
}

// reordered reports whether two arrays have the same elements in another order.
func reordered(a, b Value) bool {
	return len(a.children) == len(b.children) && !equal(a, b) && slices.Equal(sortedElements(a), sortedElements(b))
}

func sortedElements(v Value) []string {
	forms := make([]string, len(v.children))
	for i, element := range v.children {
		forms[i] = string(element.Canonical())
	}
	slices.Sort(forms)
	return forms
}

// A Clock reports whether a time was the present for one of the requests being compared. Two
// readings of such times differ only because the sender looked at its watch again.
type Clock func(time.Time) bool

// Readings are taken from this century only, which also tells seconds from milliseconds.
const (
	earliestReading = 946684800  // 2000
	latestReading   = 4102444800 // 2100
)

// reads reports whether s is RFC 3339 text, or Unix seconds or milliseconds, that c accepts.
func (c Clock) reads(s string) bool {
	if c == nil || len(s) < len("946684800") || len(s) > 40 || s[0] < '0' || s[0] > '9' {
		return false
	}
	// A failure to parse is slow, and dates and hexadecimal ids are common.
	if s[4] == '-' {
		if len(s) == len(time.DateOnly) {
			return false
		}
		t, err := time.Parse(time.RFC3339, s)
		return err == nil && inCentury(float64(t.Unix())) && c(t)
	}
	if s[1]|0x20 != 'x' && strings.ContainsFunc(s, func(c rune) bool { return c >= 'a' && c != 'e' }) {
		return false
	}
	n, err := strconv.ParseFloat(s, 64)
	switch {
	case err != nil:
		return false
	case inCentury(n):
		return c(time.UnixMilli(int64(n * 1000)))
	}
	return inCentury(n/1000) && c(time.UnixMilli(int64(n)))
}

func inCentury(seconds float64) bool { return earliestReading <= seconds && seconds < latestReading }
