package offline

import (
	"cmp"
	"slices"
	"sync"

	"github.com/samekey/samekey/internal/domain/links"
)

// unions is a union-find over units. The root of a set is its first unit.
type unions struct {
	sync.Mutex

	parents []int32
	// joined is set for each unit that is in a set with others.
	joined []bool
}

func newUnions(units int) *unions {
	u := &unions{parents: make([]int32, units), joined: make([]bool, units)}
	for i := range u.parents {
		u.parents[i] = int32(i)
	}
	return u
}

func (u *unions) root(i int32) int32 {
	for u.parents[i] != i {
		u.parents[i] = u.parents[u.parents[i]]
		i = u.parents[i]
	}
	return i
}

// flatten makes each unit's parent its root, which can then be read without the lock.
func (u *unions) flatten() {
	for i, parent := range u.parents {
		u.parents[i] = u.parents[parent]
	}
}

func (u *unions) join(unit int32, others []mention) {
	for _, other := range others {
		if a, b := u.root(unit), u.root(other.unit); a != b {
			u.parents[max(a, b)] = min(a, b)
			u.joined[a], u.joined[b] = true, true
		}
	}
}

// meetAll takes a list that is in order of term and then subject.
func (u *unions) meetAll(list []mention) {
	var ofTerm, offers, seeks []mention
	for len(list) > 0 {
		term := list[0].term
		ofTerm, list = cutWhile(list, func(m mention) bool { return m.term == term })
		var offered, sought links.Sorts
		for _, m := range ofTerm {
			offered, sought = offered|m.offered, sought|m.sought
		}
		for sort := range (offered & sought).Each {
			offers, seeks = offers[:0], seeks[:0]
			for _, m := range ofTerm {
				if m.offered&sort != 0 {
					offers = append(offers, m)
				}
				if m.sought&sort != 0 {
					seeks = append(seeks, m)
				}
			}
			u.meet(offers, seeks)
		}
	}
}

// meet joins the seeks of one term and sort to the offers that they find, going through each list about once.
func (u *unions) meet(offers, seeks []mention) {
	unnamed := ofSubject(offers, 0)
	if len(unnamed) > 0 {
		u.join(unnamed[0].unit, unnamed)
		u.join(unnamed[0].unit, seeks)
	}
	for len(seeks) > 0 {
		same, found := ofSubject(seeks, seeks[0].subject), offers
		if same[0].subject != 0 {
			found = ofSubject(offers, same[0].subject)
		}
		if len(found) > 0 {
			u.join(found[0].unit, found)
			u.join(found[0].unit, same)
		}
		seeks = seeks[len(same):]
	}
}

func cutWhile(list []mention, holds func(mention) bool) (start, rest []mention) {
	end := 0
	for end < len(list) && holds(list[end]) {
		end++
	}
	return list[:end], list[end:]
}

// ofSubject returns the mentions of one subject, from a list that is sorted by that.
func ofSubject(sorted []mention, subject uint32) []mention {
	start, _ := slices.BinarySearchFunc(sorted, subject, func(m mention, subject uint32) int {
		return cmp.Compare(m.subject, subject)
	})
	same, _ := cutWhile(sorted[start:], func(m mention) bool { return m.subject == subject })
	return same
}
