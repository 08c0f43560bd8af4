package reconcile

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// One request may be told of by the caller's log, by the receiver's events and by a row of the
// caller's own tables. This file makes one send of them.

// IsNotice is true of the receiver's word that a result exists, such as one of its events. Unlike a
// line of its log it stands for no try, and one request may give several.
func (r *Record) IsNotice() bool {
	return r.isBare() && !r.fromCaller() && r.Replayed == nil && r.Stored == nil
}

// IsRow is true of a row of the caller's books, which names a result and nothing of how it came about.
func (r *Record) IsRow() bool { return r.isBare() && r.fromCaller() && r.Key == "" }

func (r *Record) isBare() bool {
	return r.isAttempt() && r.Type != TypeConflict && r.ResultID != "" && r.Status == 0 && r.Material == "" &&
		cmp.Or(r.Outcome, OutcomeAccepted) == OutcomeAccepted
}

// NoticesMoney reports whether a record is the receiver's own word on a payment. Such a record bears
// on every other of its event, whoever their customer is.
func (r *Record) NoticesMoney() bool { return r.IsNotice() && r.Amount != "" }

// resolveAliases has every record call a result by one id. The records themselves are left as they are.
func resolveAliases(records []*Record) {
	resultOf := map[string]string{}
	for _, r := range records {
		for alias := range strings.FieldsSeq(r.Alias) {
			resultOf[alias] = cmp.Or(resultOf[alias], r.ResultID)
		}
	}
	for i, r := range records {
		if result, reverses := resultOf[r.ResultID], resultOf[r.Reverses]; result != "" || reverses != "" {
			renamed := *r
			renamed.ResultID, renamed.Reverses = cmp.Or(result, r.ResultID), cmp.Or(reverses, r.Reverses)
			records[i] = &renamed
		}
	}
}

// A maker is the record that best tells how a result was made, and the position of its group.
type maker struct {
	*Record
	group int
}

// joinReports moves into the history of the key that made a result the groups that only tell of that
// result again: those without a key, and the receiver's notices of later calls on it.
func (ns *namespace) joinReports(groups [][]*Record) [][]*Record {
	groups = detachNotices(groups)
	if !slices.ContainsFunc(groups, func(group []*Record) bool { return ns.resultRetoldBy(group) != "" }) {
		return groups
	}
	makers := ns.makers(groups)
	ns.retold = map[Digest]bool{}
	told := slices.Clone(groups)
	for i, group := range told {
		made, known := makers[ns.resultRetoldBy(group)]
		moves := known && made.group != i && made.Key != "" && !slices.ContainsFunc(group, ns.asksOtherwise(made.Record))
		for _, r := range group {
			if known && r != made.Record && (r.IsRow() || r.IsNotice() && moves) {
				ns.retold[r.Digest] = true
			}
			if moves {
				moved := *r
				moved.Key = made.Key
				groups[made.group] = append(slices.Clip(groups[made.group]), &moved)
			}
		}
		if moves {
			groups[i] = nil
		}
	}
	groups = slices.DeleteFunc(groups, func(group []*Record) bool { return group == nil })
	for _, group := range groups {
		slices.SortFunc(group, byTime)
	}
	return groups
}

// detachNotices takes a payment's notices out of the history of a later call on it, such as its
// capture. They tell of the payment, and that call's key is not the one that made it.
func detachNotices(groups [][]*Record) [][]*Record {
	for i, group := range groups {
		call := slices.IndexFunc(group, (*Record).addressesItsResult)
		if call < 0 || group[0].Key == "" {
			continue
		}
		ofResult := func(r *Record) bool {
			return r.NoticesMoney() && r.Operation == "" && r.ResultID == group[call].ResultID
		}
		var notices []*Record
		for _, r := range group {
			if ofResult(r) {
				detached := *r
				detached.Key, detached.RequestID = "", ""
				notices = append(notices, &detached)
			}
		}
		if len(notices) > 0 {
			groups[i] = without(group, ofResult)
			groups = append(groups, notices)
		}
	}
	return groups
}

// resultRetoldBy names the result of a group that may only be a further report of it.
func (ns *namespace) resultRetoldBy(group []*Record) string {
	first := group[0]
	if first.Key == "" {
		i := slices.IndexFunc(group, func(r *Record) bool { return r.madeResult() != "" && ns.outcome(r).Success() })
		if i < 0 {
			return ""
		}
		return group[i].ResultID
	}
	tellsMore := func(r *Record) bool { return !r.IsNotice() || r.ResultID != first.ResultID }
	if slices.ContainsFunc(group, tellsMore) || ns.profile.kindOf(first.ResultID, "").Prefix == "" {
		return ""
	}
	return first.ResultID
}

func (ns *namespace) makers(groups [][]*Record) map[string]maker {
	remoteness := func(r *Record) int {
		return slices.Index([]bool{r.Key != "" && !r.IsNotice(), r.Key != "", !r.isBare(), r.IsNotice(), true}, true)
	}
	// A notice that names no key is dated by its result. One under a later key is of a later call.
	born := map[string]time.Time{}
	for _, group := range groups {
		for _, r := range group {
			if r.Key == "" && r.NoticesMoney() && born[r.ResultID].IsZero() {
				born[r.ResultID] = r.Time
			}
		}
	}
	ofLaterCall := func(r *Record) bool {
		at, known := born[r.ResultID]
		return known && r.IsNotice() && r.Time.Sub(at) > oneRequest
	}
	makers := map[string]maker{}
	for i, group := range groups {
		for _, r := range group {
			if !r.isAttempt() || r.madeResult() == "" || !ns.outcome(r).Success() || ofLaterCall(r) {
				continue
			}
			best, known := makers[r.ResultID]
			if !known || cmp.Or(remoteness(r)-remoteness(best.Record), byTime(r, best.Record)) < 0 {
				makers[r.ResultID] = maker{r, i}
			}
		}
	}
	return makers
}

// asksOtherwise finds a request of its own, which the receiver merely answered with the same result.
func (ns *namespace) asksOtherwise(made *Record) func(*Record) bool {
	return func(r *Record) bool {
		return !r.isBare() && !made.IsNotice() && !ns.profile.Agree(made.asked(), r.asked())
	}
}

// secondHand is true of a record whose reporter has names of its own for the event and the customer:
// a provider knows the order from its metadata, and the customer by its own id.
func (ns *namespace) secondHand(r *Record) bool {
	return ns.retold[r.Digest] || r.IsNotice() && (r.Key == "" || r.Amount != "" || ns.profile.kindOf(r.ResultID, "").Prefix != "")
}

// alignReports gives each second-hand record the names of the request that it tells of, so that it
// is not taken for another request under the same key.
func (r *reader) alignReports() {
	secondHand := func(e *entry) bool { return r.ns.secondHand(e.record) }
	if len(r.entries) < 2 || !slices.ContainsFunc(r.entries, secondHand) {
		return
	}
	// The tries that name no result are under "".
	tries := map[string][]*entry{}
	for _, e := range r.entries {
		if e.record.isAttempt() && !secondHand(e) && !e.is(OutcomeConflict) && len(tries[e.result]) < scanLimit {
			tries[e.result] = append(tries[e.result], e)
		}
	}
	requestOf := map[string]*request{}
	for _, retold := range []bool{false, true} {
		for _, e := range r.entries {
			if !secondHand(e) || r.ns.retold[e.record.Digest] != retold {
				continue
			}
			if requestOf[e.result] == nil {
				requestOf[e.result] = new(r.toldOf(e, slices.Concat(tries[e.result], tries[""])).request)
			}
			e.takeNames(requestOf[e.result])
			requestOf[e.result].fill(&e.request)
		}
	}
}

// toldOf picks the try that a second-hand record is about, or else the record itself.
func (r *reader) toldOf(report *entry, tries []*entry) *entry {
	for _, fits := range []func(try *entry) bool{
		func(try *entry) bool { return !try.contradicts(&report.Request) },
		func(try *entry) bool { return r.ns.retold[report.record.Digest] || r.ns.mustHaveMade(try, report) },
	} {
		if i := slices.IndexFunc(tries, fits); i >= 0 {
			return tries[i]
		}
	}
	return report
}

// mustHaveMade reports whether a try is what a notice tells of, though the two name it differently.
func (ns *namespace) mustHaveMade(try, notice *entry) bool {
	if try.result == notice.result && (notice.Key == "" || ns.profile.ChecksMaterial && !try.record.markedReplayed()) {
		return true
	}
	asked, taken := ns.money(&try.request), ns.money(&notice.request)
	otherSum := asked.known() && taken.known() && asked != taken
	otherPayer := try.Material != "" && ns.profile.SubjectFrom != "" &&
		otherSubject(nameAt(ns.parsed(&try.request), ns.profile.SubjectFrom), notice.Subject)
	at := notice.record.Time
	return !otherSum && !otherPayer && try.record.Time.Sub(at) <= clockSlack && at.Sub(try.record.At()) <= oneRequest
}

// takeNames gives up whatever names contradict another's.
func (r *request) takeNames(other *request) {
	for own, theirs := range map[*string]string{
		&r.Caller: other.Caller, &r.Operation: other.Operation, &r.EventID: other.EventID, &r.EventVersion: other.EventVersion,
		&r.Subject: other.Subject, &r.CallerHash: other.CallerHash, &r.ReceiverHash: other.ReceiverHash,
	} {
		if contradict(*own, theirs) {
			*own = theirs
		}
	}
}

// A notice is what the receiver itself says of a payment.
type notice struct {
	subject, email, description string
	takesIn                     bool
	// events are its names for the order, which an export and an event may each take from another field.
	events []string
}

// mostOrderNames bounds the work on a payment whose notices all name another order.
const mostOrderNames = 4

func (n notice) sharesEvent(other notice) bool {
	return slices.ContainsFunc(n.events, func(event string) bool { return slices.Contains(other.events, event) })
}

// mayBeOfOtherOrder is true where one report gives two payments one name, and another tells them apart.
func (n notice) mayBeOfOtherOrder(other notice) bool {
	namesMore := func(a, b notice) bool {
		return slices.ContainsFunc(a.events, func(event string) bool { return !slices.Contains(b.events, event) })
	}
	return n.sharesEvent(other) && namesMore(n, other) && namesMore(other, n)
}

// noteReports keeps what a send's records say of its result, beside the request.
func (ns *namespace) noteReports(s *send, entries []*entry) {
	for _, e := range entries {
		r := e.record
		if !e.agrees || !r.isAttempt() {
			continue
		}
		s.reverses = cmp.Or(s.reverses, r.Reverses)
		if !r.NoticesMoney() {
			continue
		}
		s.notice = cmp.Or(s.notice, new(notice))
		n := s.notice
		if r.EventID != "" && len(n.events) < mostOrderNames && !slices.Contains(n.events, r.EventID) {
			n.events = append(n.events, r.EventID)
		}
		n.subject = cmp.Or(n.subject, r.Subject)
		n.email, n.description = cmp.Or(n.email, r.Email), cmp.Or(n.description, r.Description)
	}
	// A cancellation is answered with the very result that it ends.
	if s.reverses == s.result {
		s.reverses = ""
	}
	if s.notice != nil {
		s.notice.takesIn = ns.direction(&s.request, ns.money(&s.request)) == DirectionIn
	}
}

// keyUntold is true of a send that is known only by notices which tell of no request.
func (s *send) keyUntold() bool {
	return s.Key == "" && s.source.IsNotice() && !slices.ContainsFunc(s.records, func(r *Record) bool { return r.RequestID != "" })
}

// mayBeReportOf is true where a notice without a key may tell what came of a send that names no result.
func (s *send) mayBeReportOf(other *send) bool {
	return s.Key == "" && s.source.IsNotice() && other.result == "" && (other.Key == "" || s.keyUntold())
}
