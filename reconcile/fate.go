package reconcile

import (
	"slices"
	"strings"
)

// The statuses that the rules single out.
const (
	statusDeclined  = 402
	statusThrottled = 429
)

func (ns *namespace) decideFate(s *send, entries []*entry) {
	s.fate = ns.fateOf(entries)
	if s.fate != FateSucceeded {
		return
	}
	s.state = ns.latestState(s.result, entries)
	if ns.undone(s.state) {
		s.fate = FateUndone
	}
	s.live = s.fate == FateSucceeded
}

// fateOf says what some records show by themselves, leaving aside what became of the result.
func (ns *namespace) fateOf(entries []*entry) Fate {
	// A look-up that found nothing wipes the slate, except of results: the key may just have expired.
	counted := entries
	for i, e := range entries {
		switch {
		case e.result != "":
			return FateSucceeded
		case e.isVerification() && e.is(OutcomeRejected):
			counted = entries[i:]
		}
	}
	switch {
	case slices.ContainsFunc(counted, func(e *entry) bool { return e.outcome.Success() }):
		return FateSucceeded
	case slices.ContainsFunc(counted, func(e *entry) bool { return e.is(OutcomeRejected) }) && ns.allSettled(counted):
		return FateFailed
	}
	return FateUnknown
}

// allSettled reports whether a rejection accounts for every attempt that had no definite answer.
// Not just any later one does: a 400, 401 or 429 may be given before the key is looked at.
func (ns *namespace) allSettled(entries []*entry) bool {
	rejectedRequests := map[string]bool{}
	for _, e := range entries {
		if e.is(OutcomeRejected) && e.record.RequestID != "" {
			rejectedRequests[e.record.RequestID] = true
		}
	}
	nextDecline := map[Side]*Record{}
	for _, e := range slices.Backward(entries) {
		switch r := e.record; {
		case e.is(OutcomeRejected) && r.markedReplayed():
			return true
		case e.is(OutcomeRejected) && r.Status == statusDeclined:
			nextDecline[r.side()] = r
		case e.is(OutcomeUnknown, OutcomeInFlight) && !rejectedRequests[r.RequestID]:
			if decline := nextDecline[r.side()]; decline == nil || decline.At().Sub(r.Time) > ns.profile.Retention {
				return false
			}
		}
	}
	return true
}

// latestState prefers a state record to the state echoed in an answer, which may be a stored copy.
func (ns *namespace) latestState(result string, entries []*entry) string {
	for _, r := range slices.Backward(ns.aftermath[result]) {
		if r.Type == TypeState && r.State != "" {
			return r.State
		}
	}
	for _, e := range slices.Backward(entries) {
		if e.record.State != "" && (e.outcome.Success() || e.result != "") {
			return e.record.State
		}
	}
	return ""
}

func (ns *namespace) undone(state string) bool {
	return state != "" && slices.Contains(ns.profile.Undone, strings.ToLower(state))
}

// cancelled reports whether the caller's latest decision is to cancel.
func cancelled(records []*Record) bool {
	for _, r := range slices.Backward(records) {
		if r.Decision != "" && r.fromCaller() {
			return strings.EqualFold(r.Decision, "cancel")
		}
	}
	return false
}
