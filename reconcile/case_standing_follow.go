package reconcile

import (
	"cmp"
	"slices"
)

// Standing answers for the request of a case. The case is one of this reading's, if raised is set.
// Otherwise it is an inquiry, or one from an earlier reading whose request is followed from there.
// The records that this brings to light are added to its Context.
func (r *Reading) Standing(c Case, raised bool, reissues []Reissue) Standing {
	d := r.directory(c.Receiver, c.Account)
	s := Standing{Case: c, Raised: raised}
	s.Context = slices.Clip(s.Context)
	original := d.find(c.Original)
	incoming := request{Request: c.Incoming, history: new(history)}
	if original != nil {
		incoming.history = cmp.Or(d.byKey[c.Incoming.Key], original.history)
		s.SameContent = c.Cause != CauseSharedKey && d.agree(&original.request, &incoming)
	}
	if !raised {
		d.trace(&s, original, incoming)
	}
	s.Superseded = d.superseded(&s, &incoming)

	for _, reissue := range reissues {
		s.MayBeSame = s.MayBeSame || reissue.OriginalWas == FateUnknown && !s.Cause.Facts().AnotherRequest
		if l := d.byKey[reissue.Key]; l != nil {
			s.Reissued = append(s.Reissued, d.describeSends(d.sendsOf[l])...)
			d.noteUnfinished(&s, l)
			d.witness(&s, l)
		}
	}
	if original != nil {
		d.noteUnfinished(&s, original.history)
	}
	d.account(&s)
	d.weigh(&s, original, &incoming)
	s.Kin = d.countKin(&s, incoming)
	s.reword()
	return s
}

// account gives a standing the plan and the money of all its results, reissues included.
func (d *directory) account(s *Standing) {
	if s.Cause == CauseRepeatedEffect {
		s.Plan = PlanKeeping(s, ResultToKeep(s).ID)
		return
	}
	all := s.results()
	s.account(all, all.bestPlan())
	// A duplicate's own case counts its results. Any other takes them for one payment.
	if s.Kind != KindDuplicate {
		counted := map[*send]bool{}
		all = slices.DeleteFunc(all, func(result Send) bool {
			sent := d.find(result)
			if sent == nil || sent.duplicateOf == nil {
				return false
			}
			again := counted[sent.duplicateOf] || !result.stands()
			counted[sent.duplicateOf] = counted[sent.duplicateOf] || result.stands()
			return again
		})
	}
	kept := all.keep()
	if !kept.Test && !s.Test {
		s.Share = all.balance(kept.Name())
	}
}

// trace brings up to date the sends and effects of a case that no rule raises.
func (d *directory) trace(s *Standing, original *send, incoming request) {
	if original == nil {
		s.Original.Fate, s.Fate = FateUnknown, FateUnknown
		original = &send{request: request{history: incoming.history}}
	} else {
		s.Original, s.Fate = d.describeOnce(original), original.fate
	}
	f := &finding{ns: d.namespace, incoming: incoming, original: original}
	if f.first = s.First; s.SameContent {
		f.records = original.records
	}
	// What no rule makes a twin must not join a duplicate's sends, where it could be reversed.
	if s.Kind != KindDuplicate && s.Kind != KindPossibleDuplicate {
		d.findOtherSends(f)
	}
	if s.Kind == KindInquiry {
		f.adviseOnInquiry(s)
	}

	// A send that was once the request's stays so, even undone.
	for _, was := range s.Sends {
		if now := d.find(was); now != nil {
			f.sends = append(f.sends, now)
		}
	}
	slices.SortFunc(f.sends, bySendTime)
	f.sends = slices.Compact(f.sends)
	f.perhaps = slices.DeleteFunc(f.perhaps, func(other *send) bool { return slices.Contains(f.sends, other) })
	s.Sends, s.Perhaps = d.describeSends(f.sends), d.describeSends(f.perhaps)
	for _, other := range slices.Concat([]*send{original}, ends(f.sends), ends(f.perhaps)) {
		d.witness(s, other.history)
	}

	if s.Cause == CauseRepeatedEffect {
		ofOtherStage := func(r *Record) bool { return r.Type != TypeEffect || r.Stage != s.Stage }
		s.Effects = d.standingEffects(slices.DeleteFunc(slices.Clone(d.aftermath[s.Original.ResultID]), ofOtherStage))
	}
}

// adviseOnInquiry takes whatever may be the request for one of its sends, since a person is asking.
func (f *finding) adviseOnInquiry(s *Standing) {
	f.sends, f.perhaps = append(f.sends, f.perhaps...), nil
	s.Recommended, s.SentAs = RecommendReview, ""
	if s.Fate == FateUnknown || f.someFateIsUnknown() {
		s.Recommended = RecommendVerify
	}
	if i := slices.IndexFunc(f.sends, func(other *send) bool { return other.live }); i >= 0 {
		s.SentAs = cmp.Or(f.sends[i].Key, withoutKey)
	}
}

// witness adds the latest records of a history, and of its results, to the context.
func (d *directory) witness(s *Standing, l *history) {
	latest := func(records []*Record) []*Record { return records[max(0, len(records)-2*contextEnds):] }
	records := slices.Clone(latest(l.records))
	for _, sent := range ends(d.sendsOf[l]) {
		records = append(records, latest(d.aftermath[sent.result])...)
		records = append(records, latest(d.refundsOf(sent.result))...)
	}
	for _, r := range records {
		if !slices.Contains(s.Context, r.Digest) && !slices.Contains(s.Records, r.Digest) {
			s.Context = append(s.Context, r.Digest)
		}
	}
}

// noteUnfinished looks at the last word under a key. A 429 says "later". A look-up that finds nothing
// does not stop the caller's retries, which can still succeed unless a stored failure answers them.
func (d *directory) noteUnfinished(s *Standing, l *history) {
	lookedUp := false
	for _, r := range slices.Backward(l.records) {
		if !r.isAttempt() {
			lookedUp = true
			continue
		}
		undecided := d.outcome(r) != OutcomeRejected && !r.markedReplayed() && !d.storesFailure(r)
		if r.Status == statusThrottled || lookedUp && undecided {
			s.Unfinished = append(s.Unfinished, r.Key)
		}
		return
	}
}

// superseded reports whether a later version of the event went through for the same subject.
func (d *directory) superseded(s *Standing, incoming *request) bool {
	if incoming.EventVersion == "" {
		return false
	}
	ofEvent := query{request: incoming, on: onEvent | onSubject, given: facets.sameEvent}
	for candidates := range d.standing.candidates(ofEvent) {
		for _, i := range candidates {
			other := d.standing.sends[i]
			if !other.live || !contradict(other.EventVersion, incoming.EventVersion) || !d.standing.matches(ofEvent, i) {
				continue
			}
			order, known := compareVersions(other.EventVersion, incoming.EventVersion)
			if order > 0 || !known && other.began.After(s.First) {
				return true
			}
		}
	}
	return false
}
