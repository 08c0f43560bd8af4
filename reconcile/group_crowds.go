package reconcile

import (
	"slices"
	"time"
)

// Thousands of requests may share an event or a body. This file says which of them the rules
// never hold against each other, so that a store need not read them together.

// KnownByContent reports whether a record, whose blanks are filled, has only its content to tell it from
// the others of its event. No rule ties its request to one of those that has other content.
func (p *Profile) KnownByContent(r *Record) bool {
	return r.Material != "" && r.Subject == "" && r.EventVersion == "" && r.Amount == "" && r.Currency == "" &&
		r.Stored == nil && r.isAttempt() && !p.KnowsMoney()
}

// KnowsMoney reports whether a request may be a payment though its record gives no amount.
func (p *Profile) KnowsMoney() bool {
	return p.AmountFrom != "" || p.Direction != "" ||
		slices.ContainsFunc(p.Operations, func(o Operation) bool { return o.AmountFrom != "" }) ||
		slices.ContainsFunc(p.Kinds, func(kind ObjectKind) bool { return kind.Direction != "" })
}

func (ns *namespace) knownByContent(r *request) bool {
	return r.told == nil && ns.profile.KnownByContent(&Record{
		Material: r.Material, Subject: r.Subject, EventVersion: r.EventVersion,
	})
}

// NamelessAndUnanswered reports whether some records, whose blanks are filled, are tries of one request
// that names no subject or event, and none of which got an answer. Any send of its body may be that request.
func (p *Profile) NamelessAndUnanswered(records []Record) bool {
	for i := range records {
		if !p.isNamelessTry(&records[i], &records[0]) {
			return false
		}
	}
	return true
}

func (p *Profile) isNamelessTry(r, first *Record) bool {
	return r.Subject == "" && r.EventID == "" && r.Material != "" && r.isAttempt() && r.Stored == nil &&
		(r.Key != "" || !r.Overwrites()) && r.repeats(first) && p.Outcome(r) == OutcomeUnknown
}

// horizons has, for each record of a request that is nameless and unanswered, the moment after which
// no further send of its content matters. That is once its grace is over, and as many sends have
// followed as a case ever lists.
func (ns *namespace) horizons() map[Digest]time.Time {
	var horizons map[Digest]time.Time
	for _, s := range ns.sends {
		records := s.history.records
		isOther := func(r *Record) bool { return !ns.profile.isNamelessTry(r, records[0]) }
		if s.fate != FateUnknown || s.Subject != "" || s.EventID != "" || slices.ContainsFunc(records, isOther) {
			continue
		}
		if horizons == nil {
			horizons, ns.standing = map[Digest]time.Time{}, newPool(ns, (*send).standing)
		}
		afterGrace := records[len(records)-1].At().Add(ns.grace + 1)
		later := ns.firstFew(new(ofEqualContent(&s.request, afterGrace)), s)
		if slices.Sort(later); len(later) < scanLimit {
			continue
		}
		for _, r := range records {
			horizons[r.Digest] = ns.standing.sends[later[scanLimit-1]].began
		}
	}
	return horizons
}
