package reconcile

import (
	"cmp"
	"iter"
	"maps"
	"slices"
)

// certainTwins joins the sends that are surely of one request, those since undone included.
func (ns *namespace) certainTwins() *twinGroups {
	twins := newTwinGroups(ns.everStanding(), func(a, b *send) bool {
		// Two equal refunds of one payment may be for two returned items.
		return ns.isRefund(a) && (a.Key == "" || a.Key != b.Key)
	})
	both := func(shared facets) bool { return shared.sameEvent() && shared.comparable() }
	for i, s := range twins.sends {
		if twins.sharesEvent(s) {
			twins.join(int32(i), search{query: query{request: &s.request, on: agreement, given: both}})
		}
		if s.history.several {
			twins.join(int32(i), underSameKey(&s.request, facets.comparable))
		}
	}
	twins.joinPayments(ns.surelyOnePayment)
	return twins
}

// everStanding adds to the standing sends those that were live until they were undone.
func (ns *namespace) everStanding() *pool {
	wasLive := func(s *send) bool { return s.fate == FateUndone && s.stood() }
	if !slices.ContainsFunc(ns.sends, wasLive) {
		return &ns.standing
	}
	return new(newPool(ns, func(s *send) bool { return s.standing() || wasLive(s) }))
}

// possibleTwins joins the standing sends that may be of one request, and are not in one duplicate already.
func (ns *namespace) possibleTwins() *twinGroups {
	twins := newTwinGroups(&ns.standing, func(a, b *send) bool {
		return a.duplicateOf != nil && a.duplicateOf == b.duplicateOf || a.ofOtherRound(b)
	})
	for i, s := range twins.sends {
		if twins.sharesEvent(s) {
			twins.join(int32(i), ofSameEvent(&s.request))
		}
		if s.history.several {
			twins.join(int32(i), underSameKey(&s.request, nil))
			twins.join(int32(i), search{query: query{request: &s.request, on: onNames | onKey, given: facets.sameEvent}})
		}
		if t := ns.tally(s.records); !t.waitingSince.IsZero() && !ns.isMissedBeat(s) {
			twins.join(int32(i), ns.likelyTwins(&s.request, t))
		}
	}
	twins.joinPayments(perhapsOnePayment)
	twins.joinRepriced()
	twins.joinRepeats()
	return twins
}

// twinGroups is a union-find over the positions of a pool's sends.
type twinGroups struct {
	*pool

	parent []int32
	// excused is true of two sends that are not to be joined, however alike they are.
	excused func(a, b *send) bool
	// modes has that of each group whose earliest send has none, since it got no answer.
	modes map[int32]string
}

func newTwinGroups(among *pool, excused func(a, b *send) bool) *twinGroups {
	parent := make([]int32, len(among.sends))
	for i := range parent {
		parent[i] = int32(i)
	}
	return &twinGroups{among, parent, excused, map[int32]string{}}
}

// root is the earliest send of a group.
func (t *twinGroups) root(i int32) int32 {
	for t.parent[i] != i {
		t.parent[i] = t.parent[t.parent[i]]
		i = t.parent[i]
	}
	return i
}

func (t *twinGroups) mode(i int32) string { return cmp.Or(t.sends[t.root(i)].mode, t.modes[t.root(i)]) }

// mayJoin is false of two sends that are in one group already, or that may be one send. Nor can a
// send with no answer bring test mode and live mode together.
func (t *twinGroups) mayJoin(i, j int32) bool {
	if contradict(t.mode(i), t.mode(j)) {
		return false
	}
	a, b := t.sends[i], t.sends[j]
	return t.root(i) != t.root(j) && !a.sameResult(b) && !t.excused(a, b) && !a.mayBeReportOf(b) && !b.mayBeReportOf(a)
}

func (t *twinGroups) unite(i, j int32) {
	a, b := t.root(i), t.root(j)
	if t.sends[min(a, b)].mode == "" {
		t.modes[min(a, b)] = cmp.Or(t.mode(a), t.mode(b))
	}
	t.parent[max(a, b)] = min(a, b)
}

// join puts a send in one group with those that a search finds. It leaves a list of candidates once
// several have brought nothing new: whichever send joined those went through the rest as well.
func (t *twinGroups) join(i int32, s search) {
	if s.except = onInert; s.on&onKey == 0 {
		s.except |= onHabit
	}
	if s.facets()&s.except != 0 {
		return
	}
	for candidates := range t.candidates(s.query) {
		nothingNew := 0
		for _, j := range slices.Backward(t.narrow(&s, candidates)) {
			if !t.mayJoin(i, j) {
				if nothingNew++; nothingNew > scanLimit {
					break
				}
			} else if t.finds(&s, j) {
				t.unite(i, j)
			}
		}
	}
}

// groups yields each group of two or more, all in order of time.
func (t *twinGroups) groups() iter.Seq[[]*send] {
	members := map[int32][]*send{}
	for i, s := range t.sends {
		if root := t.root(int32(i)); root != int32(i) {
			members[root] = append(members[root], s)
		}
	}
	return func(yield func([]*send) bool) {
		for _, root := range slices.Sorted(maps.Keys(members)) {
			if !yield(slices.Insert(members[root], 0, t.sends[root])) {
				return
			}
		}
	}
}
