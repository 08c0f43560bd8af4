package reconcile

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// withoutKey stands where the key of a send is wanted and it had none.
const withoutKey = "(no key)"

// A pool is some sends in order of time, with an index of their requests in the same order.
type pool struct {
	index

	sends []*send
	// ofEvent counts the sends of each event, once it is needed.
	ofEvent map[string]int
}

// sharesEvent spares nearly every send of a pool the search for others of its event.
func (p *pool) sharesEvent(s *send) bool {
	if p.ofEvent == nil {
		p.ofEvent = make(map[string]int, len(p.sends))
		for _, other := range p.sends {
			p.ofEvent[other.EventID]++
		}
	}
	return s.EventID != "" && p.ofEvent[s.EventID] > 1
}

func newPool(ns *namespace, chosen func(*send) bool) pool {
	p := pool{index: index{ns: ns}}
	for _, s := range ns.sends {
		if chosen(s) {
			p.sends = append(p.sends, s)
			p.add(&s.request)
		}
	}
	return p
}

// A search is a query among a pool's sends, perhaps for those of a certain time.
type search struct {
	query

	// from and until bound when the other send began, unless they are zero.
	from, until  time.Time
	otherHistory bool
	// known are sends that are not to be found again.
	known []*send
}

func ofSameEvent(r *request) search {
	return search{query: query{request: r, on: agreement, given: facets.sameEvent}}
}

// ofSameAddress finds the sends of a request's event and subject, whatever their content.
func ofSameAddress(r *request) search {
	addressed := func(shared facets) bool { return shared.sameEvent() && shared&onSubject != 0 }
	return search{query: query{request: r, on: onNames, given: addressed}}
}

func underSameKey(r *request, given func(facets) bool) search {
	return search{query: query{request: r, on: agreement | onKey, given: given}}
}

// likelyTwins finds what a ledger without event ids can show of a retry under a new key: the very
// same content, sent soon after an attempt that left the caller waiting. The caller's hash stands for
// content that was withheld. A receiver's does not: it may cover no more than an amount.
func (ns *namespace) likelyTwins(r *request, t tally) search {
	lacksEvent := func(shared facets) bool { return shared&(onMaterial|onCallerHash) != 0 && !shared.sameEvent() }
	return search{
		query: query{request: r, on: agreement | onFingerprint, given: lacksEvent},
		from:  t.first, until: t.waitingSince.Add(ns.grace), otherHistory: true,
	}
}

// ofEqualContent finds, from a moment on, the sends that have a request's content and no event to go by.
func ofEqualContent(r *request, from time.Time) search {
	unnamed := func(shared facets) bool { return shared.comparable() && !shared.sameEvent() }
	return search{query: query{request: r, on: agreement, given: unnamed}, from: from, until: from.Add(ever)}
}

// narrow cuts candidates, which are in order of time, to the time of the search.
func (p *pool) narrow(s *search, candidates []int32) []int32 {
	if s.until.IsZero() {
		return candidates
	}
	from := sort.Search(len(candidates), func(i int) bool { return !p.sends[candidates[i]].began.Before(s.from) })
	until := sort.Search(len(candidates), func(i int) bool { return p.sends[candidates[i]].began.After(s.until) })
	return candidates[from:max(from, until)]
}

func (p *pool) finds(s *search, i int32) bool {
	other := p.sends[i]
	if s.otherHistory && (other.history == s.history || contradict(other.Caller, s.Caller)) {
		return false
	}
	return !slices.Contains(s.known, other) && p.matches(s.query, i) && p.ns.sameSort(s.request, &other.request)
}

// findOtherSends looks for the incoming request having been sent again, as another send than the
// one that it is held against. It keeps the first few live ones, and the first few unknown ones.
func (ns *namespace) findOtherSends(f *finding) {
	f.incoming.mode = f.original.mode
	searches := []search{ofSameEvent(&f.incoming), underSameKey(&f.incoming, facets.comparable)}
	if tries := ns.tally(mergeByTime(f.records, f.related)); !tries.waitingSince.IsZero() && !ns.callerHasItsResult(f) {
		searches = append(searches, ns.likelyTwins(&f.incoming, tries))
	}
	var found []int32
	for _, s := range searches {
		found = append(found, ns.firstFew(&s, f.original)...)
	}
	slices.Sort(found)
	kept := map[Fate]int{}
	for _, i := range slices.Compact(found) {
		other := ns.standing.sends[i]
		if kept[other.fate]++; kept[other.fate] <= scanLimit {
			f.sends = append(f.sends, other)
		}
		if other.live && f.sentAs == "" {
			f.sentAs = cmp.Or(other.Key, withoutKey)
		}
	}
	ns.findPerhapsSends(f)
}

// takenBackElsewhere reports whether a request went through under another key, and was then refunded or the like.
func (ns *namespace) takenBackElsewhere(r *request) bool {
	if r.EventID == "" {
		return false
	}
	if ns.takenBack == nil {
		ns.takenBack = new(newPool(ns, func(s *send) bool { return s.undoing != nil && s.undoing.tookBack }))
	}
	q := ofSameEvent(r).query
	elsewhere := func(i int32) bool { return ns.takenBack.sends[i].Key != r.Key && ns.takenBack.matches(q, i) }
	for candidates := range ns.takenBack.candidates(q) {
		if slices.ContainsFunc(candidates, elsewhere) {
			return true
		}
	}
	return false
}

// callerHasItsResult is true of a mere repeat of a request that the caller saw succeed.
func (ns *namespace) callerHasItsResult(f *finding) bool {
	return f.original.live && f.original.Material != "" && ns.describeOnce(f.original).CallerOutcome.Success() &&
		ns.agree(&f.original.request, &f.incoming)
}

// firstFew looks among the standing sends for others than one.
func (ns *namespace) firstFew(s *search, except *send) []int32 {
	return ns.standing.firstFew(s, func(other *send) bool { return other == except || ns.seenAgain(except, other) })
}

// firstFew returns the earliest matches from each list of candidates.
func (p *pool) firstFew(s *search, unwanted func(*send) bool) []int32 {
	var found []int32
	for candidates := range p.candidates(s.query) {
		enough := len(found) + scanLimit
		for _, i := range p.narrow(s, candidates) {
			if !unwanted(p.sends[i]) && p.finds(s, i) {
				if found = append(found, i); len(found) == enough {
					break
				}
			}
		}
	}
	return found
}

// seenAgain reports whether other is only a further sight of a send's result. It is not if the
// receiver accepted another request under another key, and merely gave it the same id.
func (ns *namespace) seenAgain(s, other *send) bool {
	return other.sameResult(s) && (!contradict(s.Key, other.Key) || other.source.markedReplayed() || ns.agree(&s.request, &other.request))
}

// sentElsewhere casts a wider net than findOtherSends, since it only ever holds advice back.
func (ns *namespace) sentElsewhere(s *send) bool {
	eitherWay := func(shared facets) bool { return shared.sameEvent() || shared.comparable() }
	return len(ns.firstFew(&search{query: query{request: &s.request, on: agreement, given: eitherWay}}, s)) > 0
}

func mergeByTime(lists ...[]*Record) []*Record {
	merged := slices.Concat(lists...)
	slices.SortFunc(merged, byTime)
	return merged
}
