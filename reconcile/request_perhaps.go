package reconcile

import (
	"cmp"
	"slices"
	"time"
)

// clockAllowance is how far apart two reporters' clocks may be.
const clockAllowance = time.Minute

const ever = 100 * 365 * day

// findPerhapsSends looks among the other sends for what may be the incoming request, though the records
// do not prove it: its event and subject with other content, its content with no event to go by, or
// its customer and sum. They only ever hold an action back.
func (ns *namespace) findPerhapsSends(f *finding) {
	r := &f.incoming
	if f.original.live && ns.agree(&f.original.request, r) {
		return
	}
	equal := ofEqualContent(r, f.first.Add(-clockAllowance))
	equal.known = f.sends
	addressed := ofSameAddress(r)
	found := slices.Concat(ns.firstFew(&addressed, f.original), ns.firstFew(&equal, f.original), ns.paidSince(f))
	slices.Sort(found)
	for _, i := range slices.Compact(found) {
		if other := ns.standing.sends[i]; !slices.Contains(f.sends, other) && len(f.perhaps) < scanLimit {
			f.perhaps = append(f.perhaps, other)
		}
	}
	late := ns.lateTriesOf(f, ofSameEvent(r), addressed, equal)
	f.perhaps = append(f.perhaps, late[:min(len(late), scanLimit-len(f.perhaps))]...)
}

// unansweredAfterExpiry reports whether a try of a refused request, or of its event in another form,
// may have found the key free.
func (f *finding) unansweredAfterExpiry() bool {
	late := func(r *Record) bool {
		return r != nil && f.ns.outcome(r) == OutcomeUnknown && r.At().Sub(f.original.began) > f.ns.retention(&f.original.request)
	}
	return slices.ContainsFunc(f.related, late) || late(f.ns.lastUnanswered(f.incoming.history)[f.incoming.EventID])
}

// lastUnanswered has each named event's latest try that got no definite answer. It is made once, since
// one key may have thousands of cases.
func (ns *namespace) lastUnanswered(l *history) map[string]*Record {
	t := l.troubled()
	if t.unanswered == nil {
		t.unanswered = map[string]*Record{}
		for _, r := range l.records {
			if r.EventID != "" && ns.outcome(r) == OutcomeUnknown {
				t.unanswered[r.EventID] = r
			}
		}
	}
	return t.unanswered
}

// holdBack turns advice to act into advice to look, where the request may have been sent already or
// a result's state is not understood. So it does with advice to keep what may be another request's result.
func (f *finding) holdBack() {
	switch {
	case f.putRight:
	case f.original.unrecognised() && !f.cause.Facts().AnotherRequest || slices.ContainsFunc(f.sends, (*send).unrecognised):
		f.advice = advice{RecommendVerify, string(doubtState)}
	case f.recommended == RecommendPreserve && f.sentAs == "" && f.original.mayHoldAnother(f.cause):
		f.advice = adviseOnUnprovenKey(f)
	case len(f.perhaps) > 0 && (f.recommended == RecommendReissue || f.recommended == RecommendRetry):
		f.advice = advice{RecommendVerify, "What may be the same request was sent $perhapsKey. Look at it at $receiver, and send this one only if it is another."}
	case f.recommended == RecommendReissue && !f.cause.Facts().AnotherRequest && f.ns.paidAfterDecline(f.original):
		f.advice = advice{RecommendVerify, "The payment that was declined has since been paid another way, or may be. " +
			"Look at it at $receiver, and send this one only if it is another."}
	}
}

// paidAfterDecline reports whether a send's decline left a payment that has since taken money, or may have.
func (ns *namespace) paidAfterDecline(s *send) bool {
	return s.fate == FateFailed && slices.ContainsFunc(s.records, func(r *Record) bool {
		if r.Status != statusDeclined || r.ResultID == "" {
			return false
		}
		kind := ns.profile.kindOf(r.ResultID, r.Operation)
		latest := ns.latestState(kind, r.ResultID, nil)
		// An accepted call on it, such as a confirmation, leaves no earlier state standing.
		calledSince := slices.ContainsFunc(ns.sends, func(call *send) bool {
			return call.result == r.ResultID && call.source.At().After(cmp.Or(latest, r).At())
		})
		if calledSince || latest == nil || latest.Status == statusDeclined {
			return calledSince
		}
		stage := ns.profile.stage(kind, latest.State)
		return stage == StageSettled || stage == StageUnderway
	})
}

// SameRequest says whether two requests that were not carried out may be one, and whether they
// surely are. Without an event to go by, only one subject's equal requests of one moment surely are.
func (p Profile) SameRequest(a, b Request) (perhaps, surely bool) {
	if a.contradicts(&b) {
		return false, false
	}
	agree, addressed := p.Agree(a, b), a.Subject != "" && b.Subject != ""
	if a.EventID != "" && b.EventID != "" {
		return agree || addressed, agree
	}
	shared := (&request{Request: a}).facets().shared((&request{Request: b}).facets())
	perhaps = agree && shared.comparable()
	return perhaps, perhaps && addressed && a.Time.Sub(b.Time).Abs() <= clockAllowance
}
