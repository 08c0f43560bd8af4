package reconcile

import (
	"slices"
	"sort"
)

// joinSides gives a caller's try the receiver's record of it, where that has no key and no result ties the two.
// Nothing shows such a pair to be two requests if they name one event and come together. Each try accounts for one
// record, so a receiver that saw more than the caller sent still shows a duplicate.
func (ns *namespace) joinSides(groups [][]*Record) [][]*Record {
	var reports []int
	for i, group := range groups {
		if group[0].Key == "" && ns.succeededByOneSide(group, SideReceiver) {
			reports = append(reports, i)
		}
	}
	if reports == nil {
		return groups
	}
	slices.SortFunc(reports, func(a, b int) int { return byTime(groups[a][0], groups[b][0]) })
	tries := ns.unreportedTries(groups)
	for _, i := range reports {
		try := tries.take(groups[i])
		if try == nil {
			continue
		}
		joined := slices.Clip(groups[try.group])
		for _, r := range groups[i] {
			moved := *r
			moved.Key = try.record.Key
			joined = append(joined, &moved)
		}
		slices.SortFunc(joined, byTime)
		groups[try.group], groups[i] = joined, nil
	}
	return slices.DeleteFunc(groups, func(group []*Record) bool { return group == nil })
}

func (ns *namespace) succeededByOneSide(group []*Record, side Side) bool {
	isOther := func(r *Record) bool { return r.side() != side || !r.isAttempt() || r.isBare() }
	succeeded := func(r *Record) bool { return ns.outcome(r).Success() }
	return !slices.ContainsFunc(group, isOther) && slices.ContainsFunc(group, succeeded)
}

// unreportedTries are those of the successes that only the caller tells of, in order of time.
type unreportedTries struct {
	index

	list []unreportedTry
}

type unreportedTry struct {
	record *Record
	group  int
	// left is how many more of the receiver's records it can account for.
	left int
}

func (ns *namespace) unreportedTries(groups [][]*Record) *unreportedTries {
	t := &unreportedTries{index: index{ns: ns}}
	for i, group := range groups {
		if !ns.succeededByOneSide(group, SideCaller) {
			continue
		}
		for _, r := range group {
			switch outcome := ns.outcome(r); {
			case r.Key != "" && (outcome.Success() || outcome == OutcomeUnknown):
				t.list = append(t.list, unreportedTry{r, i, max(1, r.Attempts)})
			case outcome.Success():
				t.list = append(t.list, unreportedTry{r, i, 1})
			}
		}
	}
	slices.SortFunc(t.list, func(a, b unreportedTry) int { return byTime(a.record, b.record) })
	for _, try := range t.list {
		t.add(ns.requestOf(try.record))
	}
	return t
}

func (ns *namespace) requestOf(r *Record) *request {
	asked := &request{Request: r.asked(), result: r.ResultID, history: &history{timeline: timeline{records: []*Record{r}}}}
	asked.EventVersion = r.EventVersion
	ns.fillFromMaterial(asked)
	return asked
}

// take gives the earliest try that the receiver's records may be of, or nil.
func (t *unreportedTries) take(report []*Record) *unreportedTry {
	seen := report[slices.IndexFunc(report, func(r *Record) bool { return t.ns.outcome(r).Success() })]
	untied := func(shared facets) bool { return shared.sameEvent() && shared&onResult == 0 }
	q, first := query{request: t.ns.requestOf(seen), on: agreement | onResult, given: untied}, int32(-1)
	for candidates := range t.candidates(q) {
		if i, found := t.earliest(q, seen, candidates); found && (first < 0 || i < first) {
			first = i
		}
	}
	if first < 0 {
		return nil
	}
	try := &t.list[first]
	if try.left--; try.left == 0 && t.shelves != nil {
		t.file(int(first), remove)
	}
	return try
}

// earliest gives up after a few that match and are not it, so that a crowd costs no more for each of its records.
func (t *unreportedTries) earliest(q query, seen *Record, candidates []int32) (_ int32, found bool) {
	from := sort.Search(len(candidates), func(i int) bool {
		return seen.Time.Sub(t.list[candidates[i]].record.At()) <= oneRequest
	})
	missed := 0
	for _, i := range candidates[from:] {
		switch try := t.list[i]; {
		case try.left == 0 || !t.matches(q, i):
		case try.record.Time.Sub(seen.At()) <= oneRequest && !contradict(try.record.RequestID, seen.RequestID):
			return i, true
		case missed == scanLimit:
			return 0, false
		default:
			missed++
		}
	}
	return 0, false
}
