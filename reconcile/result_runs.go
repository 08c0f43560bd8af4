package reconcile

import (
	"cmp"
	"slices"
)

// nameRuns gives a result of its own to each success of which the receiver says that it ran, where
// the key has several and no record names a result. It reports whether it did.
func (r *reader) nameRuns() bool {
	ran := func(e *entry) bool {
		record := e.record
		return e.is(OutcomeAccepted) && record.isAttempt() && !record.fromCaller() && record.Replayed != nil && !*record.Replayed
	}
	first := slices.IndexFunc(r.entries, ran)
	if first < 0 || r.entries[0].Key == "" || slices.ContainsFunc(r.entries, func(e *entry) bool { return e.result != "" }) {
		return false
	}
	// Two logs of the receiver's may tell of one run.
	runOf := func(e *entry) string { return cmp.Or(e.record.RequestID, e.record.Time.String()) }
	if !slices.ContainsFunc(r.entries[first:], func(e *entry) bool { return ran(e) && runOf(e) != runOf(r.entries[first]) }) {
		return false
	}
	for _, e := range r.entries {
		if ran(e) {
			e.result = "run " + runOf(e)
		}
	}
	return true
}

// numberRuns takes back the names that nameRuns made up, which mean nothing to the receiver.
func (r *reader) numberRuns(sends []*send) {
	for _, e := range r.entries {
		e.result = ""
	}
	for i, s := range sends {
		s.result, s.run = "", i+1
	}
}

// replaysADeadResult is true of a repeat that was handed a result which had been undone by then,
// in an answer that does not say so. Its sender takes it for done.
func (ns *namespace) replaysADeadResult(e *entry) bool {
	r, s := e.record, e.held
	if s.fate != FateUndone || e.result == "" || !ns.isRepeat(s, r) || ns.endsIt(s, r) || r.addressesItsResult() {
		return false
	}
	return slices.ContainsFunc(ns.aftermath[e.result], (*Record).aboutResult) && s.undoneBefore(r)
}

func (s *send) undoneBefore(r *Record) bool { return r.At().Sub(s.undoing.at) > window }

// isRepeat is asked of the records of a send that was undone.
func (ns *namespace) isRepeat(s *send, r *Record) bool {
	return r.markedReplayed() || r.fromCaller() && r != s.source && !ns.retold[r.Digest] && !ns.mayBeTheOnlyTry(s, r)
}

// mayBeTheOnlyTry is true where a caller's clock that is ahead explains why its record follows the receiver's.
func (ns *namespace) mayBeTheOnlyTry(s *send, r *Record) bool {
	if contradict(r.RequestID, s.source.RequestID) || contradict(r.Caller, s.source.Caller) ||
		r.At().After(r.Time) || r.Time.Sub(s.source.At()) > oneRequest {
		return false
	}
	records := ends(s.history.records)
	seenLate := func(other *Record) bool {
		return other.isAttempt() && !other.fromCaller() && (other == s.source || !other.IsNotice()) && s.undoneBefore(other)
	}
	return ns.tally(records).attempts == 1 && !slices.ContainsFunc(records, seenLate)
}

// endsIt reports whether a record gives a send's result as undone.
func (ns *namespace) endsIt(s *send, r *Record) bool {
	return ns.profile.stage(ns.kindOf(s), r.State) == StageUndone
}
