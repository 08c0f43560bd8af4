package reconcile

import (
	"slices"
	"strings"
	"time"
)

// without returns the list itself if it has nothing to drop, and never changes it.
func without[List ~[]Item, Item any](list List, drop func(Item) bool) List {
	if !slices.ContainsFunc(list, drop) {
		return list
	}
	return slices.DeleteFunc(slices.Clone(list), drop)
}

// withoutReads also drops the other side's record of a read, which may not name the operation.
func (ns *namespace) withoutReads(records []*Record) []*Record {
	p := &ns.profile
	if !slices.ContainsFunc(records, p.isRead) {
		return records
	}
	reads := map[string]bool{}
	for _, r := range records {
		if p.isRead(r) {
			ns.reads, reads[r.RequestID] = append(ns.reads, r), r.RequestID != ""
		}
	}
	return without(records, func(r *Record) bool { return p.isRead(r) || r.Operation == "" && r.isAttempt() && reads[r.RequestID] })
}

func (r *Record) unanswered() bool {
	return r.isAttempt() && r.Type != TypeConflict && r.Status == 0 && r.ResultID == "" && r.ErrorCode == "" &&
		(r.Outcome == "" || r.Outcome == OutcomeUnknown)
}

// withoutOutdatedRows drops a row of an outbox that was read before its answer came, if the same row
// was read again with the answer.
func withoutOutdatedRows(records []*Record) []*Record {
	if len(records) < 2 || !slices.ContainsFunc(records, (*Record).unanswered) {
		return records
	}
	type row struct {
		key, id  string
		side     Side
		time     int64
		attempts int
	}
	rowOf := func(r *Record) row {
		if r.Key == "" {
			return row{"", r.ID, r.side(), r.Time.UnixNano(), r.Attempts}
		}
		return row{r.Key, "", r.side(), r.Time.UnixNano(), r.Attempts}
	}
	answered := map[row]*Record{}
	for _, r := range records {
		if r.isAttempt() && !r.unanswered() && (r.Key != "" || r.ID != "") {
			answered[rowOf(r)] = r
		}
	}
	return without(records, func(r *Record) bool {
		later := answered[rowOf(r)]
		return later != nil && r.unanswered() && !r.differsFrom(later)
	})
}

// differsFrom is true of two records that cannot be of one attempt.
func (r *Record) differsFrom(other *Record) bool {
	return contradict(r.ID, other.ID) || contradict(r.RequestID, other.RequestID) || contradict(r.Instance, other.Instance) ||
		contradict(r.Caller, other.Caller) || contradict(r.Operation, other.Operation) || contradict(r.EventID, other.EventID) ||
		otherSubject(r.Subject, other.Subject) || contradict(string(r.Material), string(other.Material)) ||
		contradict(r.MaterialHash, other.MaterialHash)
}

// withoutRereadings keeps the fullest reading of a line that was sent again after its mapping had changed.
func withoutRereadings(records []*Record) []*Record {
	if len(records) < 2 {
		return records
	}
	var poorer map[*Record]bool
	for instant := range runs(records, func(a, b *Record) int { return a.At().Compare(b.At()) }) {
		for i := 0; len(instant) <= scanLimit && i < len(instant); i++ {
			if r := instant[i]; slices.ContainsFunc(instant, func(other *Record) bool { return other != r && other.rereads(r) }) {
				if poorer == nil {
					poorer = map[*Record]bool{}
				}
				poorer[r] = true
			}
		}
	}
	return without(records, func(r *Record) bool { return poorer[r] })
}

// mapped are the fields that a mapping may add to a line.
func (r *Record) mapped() [16]string {
	return [...]string{
		r.Caller, r.Operation, r.Key, r.EventID, r.EventVersion, r.Subject, string(r.Material), r.MaterialHash,
		r.RequestID, r.ResultID, r.State, r.Reverses, r.Amount, r.ID, r.Instance, r.Decision,
	}
}

// told has a bit for each of those that a record has.
func (r *Record) told() (bits uint16) {
	for i, text := range r.mapped() {
		if text != "" {
			bits |= 1 << i
		}
	}
	return bits
}

// rereads is true of a record of the same side, instant and answer as another, which says all that it does and more.
func (r *Record) rereads(poorer *Record) bool {
	sameTry := r.Time.Equal(poorer.Time) && r.LastTime.Equal(poorer.LastTime) && r.side() == poorer.side() &&
		r.Type == poorer.Type && r.Status == poorer.Status && r.Outcome == poorer.Outcome && r.Attempts == poorer.Attempts &&
		r.ErrorCode == poorer.ErrorCode && r.markedReplayed() == poorer.markedReplayed()
	if !sameTry || !r.isAttempt() || r.isBare() || poorer.isBare() || poorer.Stored != nil || r.told() == poorer.told() {
		return false
	}
	own := r.mapped()
	for i, text := range poorer.mapped() {
		if text != "" && text != own[i] {
			return false
		}
	}
	return true
}

// oneRequest is how far apart the receiver may report the objects that one request made.
const oneRequest = time.Minute

// withoutLesserObjects keeps one of the objects that a request made together, such as a subscription
// with its invoice and payment: the sort that the caller was told of, or else the outermost.
func (p *Profile) withoutLesserObjects(records []*Record) []*Record {
	if len(p.Objects) == 0 || len(records) < 2 {
		return records
	}
	rank := func(r *Record) int {
		if r.fromCaller() {
			return -1
		}
		if i := slices.Index(p.Objects, sortOfObject(r.ResultID)); i >= 0 {
			return i
		}
		return len(p.Objects)
	}
	var leading *Record
	for _, r := range records {
		if r.isAttempt() && sortOfObject(r.ResultID) != "" && (leading == nil || rank(r) < rank(leading)) {
			leading = r
		}
	}
	if leading == nil {
		return records
	}
	leaders := timeline{records: without(records, func(r *Record) bool { return sortOfObject(r.ResultID) != sortOfObject(leading.ResultID) })}
	return without(records, func(r *Record) bool {
		return !r.fromCaller() && r.isAttempt() && r.Material == "" &&
			contradict(sortOfObject(r.ResultID), sortOfObject(leading.ResultID)) && leaders.within(oneRequest, r.Time)
	})
}

// sortOfObject is an id's prefix, such as "pi_".
func sortOfObject(id string) string { return id[:strings.IndexByte(id, '_')+1] }

// SettlesOverwrite reports whether a record shows that a PUT or DELETE has been done, so that an
// earlier try of it that had no key and no answer no longer matters.
func (p *Profile) SettlesOverwrite(r *Record) bool { return p.settlesOverwrite(p.read(r)) }

func (p *Profile) settlesOverwrite(r *Record) bool {
	const statusNotFound = 404
	return r.isAttempt() && r.Overwrites() &&
		(p.outcome(r, noAnswer).Success() || r.Status == statusNotFound && r.hasMethod("DELETE"))
}
