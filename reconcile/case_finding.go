package reconcile

import (
	"cmp"
	"slices"
	"strings"
)

// A rule is one row of a table of causes. The first row whose evidence is there gives the cause.
type rule[Evidence any] struct {
	when   func(Evidence) bool
	advise func(*finding) advice
	wording
}

// wording is what is said of a cause. Its $names are filled in by [finding.say].
type wording struct {
	cause                     Cause
	headline, summary, repair string
}

// advice is a recommendation and the reason for it.
type advice struct {
	recommended Recommendation
	why         string
}

func always(recommended Recommendation, why string) func(*finding) advice {
	return func(*finding) advice { return advice{recommended, why} }
}

func otherwise[Evidence any](Evidence) bool { return true }

func firstRule[Evidence any](table []rule[Evidence], evidence Evidence) *rule[Evidence] {
	for i := range table {
		if table[i].when(evidence) {
			return &table[i]
		}
	}
	return nil
}

// A finding is a case in the making.
type finding struct {
	ns   *namespace
	kind Kind
	*wording
	advice

	incoming    request
	original    *send
	differences []Difference
	// sends are a duplicate's own, and for the other kinds the other sends of the incoming request.
	sends    []*send
	perhaps  []*send
	sentAs   string
	intent   intent
	putRight bool
	// results are those of a duplicate's sends that stood side by side last. The plan and its doubt are theirs.
	results results
	plan    Plan
	doubt   doubt

	// records are the case's own. related are other attempts under its key that bear on it.
	records, related []*Record
	tally

	// answers and their rule are those of an unconfirmed key.
	answers *answers
	rule    *rule[*answers]

	stage   string
	effects []Effect
}

func (f *finding) isDuplicate() bool {
	return f.kind == KindDuplicate || f.kind == KindPossibleDuplicate
}

// raise makes a case of the finding, and notes which keys and requests it speaks for.
func (ns *namespace) raise(f *finding) {
	about := []*request{&f.incoming}
	if f.isDuplicate() {
		for _, s := range f.sends {
			about = append(about, &s.request)
		}
	}
	keys, caller := []string{}, ""
	for _, r := range about {
		if r.Key != "" {
			keys = append(keys, r.Key)
		}
		caller = cmp.Or(caller, r.Caller)
		if t := r.history.troubled(); !f.putRight {
			t.inCase, t.covered = true, append(t.covered, r)
		}
	}
	slices.Sort(keys)
	if f.differences == nil {
		f.differences = ns.differences(&f.original.request, &f.incoming)
	}
	f.holdBack()
	clues, suggested := f.clues()
	operation := cmp.Or(f.incoming.Operation, ns.operationOf(f.original))
	money, direction := f.money()
	c := Case{
		Kind: f.kind, Cause: f.cause, Recommended: f.recommended,
		Receiver: ns.receiver, Account: ns.account, Caller: cmp.Or(caller, f.original.Caller),
		Operation: operation, Route: ns.profile.RouteFor(operation, f.incoming.Subject), Keys: slices.Compact(keys),
		EventID: f.incoming.EventID, Subject: f.incoming.Subject, Amount: ns.amount(&f.incoming.Request),
		Object: ns.objectOf(&f.incoming, operation), Money: money, Direction: direction, Test: f.original.mode == modeTest,
		PutRight: f.putRight, MayBeMeant: f.intent != unmeant, MayBeSeparate: f.intent == mayBeSeparate,
		Fate: f.original.fate, SentAs: f.sentAs, Differences: f.differences,
		Attempts: f.attempts, First: f.first, Last: f.last, Builds: builds(f.records),
		Headline: f.say(f.headline), Summary: f.say(f.wholeSummary()), Advice: f.say(f.why),
		Repair: strings.TrimSpace(suggested + " " + f.say(f.wholeRepair())), Clues: clues,
		GenericProfile: ns.profile.Fallback,
		Incoming:       f.incoming.Request, Original: ns.describeOnce(f.original), Sends: ns.describeSends(f.sends),
		Perhaps: ns.describeSends(f.perhaps), Stage: f.stage, Effects: f.effects, Cancelled: f.cancelled,
		Records: digests(f.records), Context: digests(f.context()),
	}
	if c.account(f.results, f.plan); len(f.effects) > 0 {
		c.Plan = keepingEffect(f.effects, f.effects[0].ID)
	}
	if f.kind == KindDuplicate {
		_, c.Undone = countResults(f.sends)
	}
	if f.putRight {
		ns.putRight = append(ns.putRight, c)
	} else {
		ns.cases = append(ns.cases, c)
	}
}

func (ns *namespace) operationOf(s *send) string {
	return ns.profile.operationOf(s.Operation, s.result)
}

// contextEnds is how many records are sampled from each end of a list of context.
const contextEnds = 5

func (f *finding) context() []*Record {
	context := slices.Clone(ends(f.related))
	for _, s := range slices.Concat([]*send{f.original}, ends(f.sends), f.perhaps) {
		context = append(context, s.source)
		context = append(context, ends(s.records)...)
		context = append(context, ends(s.history.troubled().verifications)...)
		context = append(context, ends(f.ns.aftermath[s.result])...)
		context = append(context, ends(f.ns.refundsOf(s.result))...)
	}
	slices.SortFunc(context, byTime)
	return slices.DeleteFunc(slices.Compact(context), func(r *Record) bool {
		_, own := slices.BinarySearchFunc(f.records, r, byTime)
		return own
	})
}

func ends[T any](list []T) []T {
	if len(list) <= 2*contextEnds {
		return list
	}
	return slices.Concat(list[:contextEnds], list[len(list)-contextEnds:])
}

func digests(records []*Record) []Digest {
	digests := make([]Digest, len(records))
	for i, r := range records {
		digests[i] = r.Digest
	}
	return digests
}

func builds(records []*Record) []string {
	var builds []string
	for _, r := range records {
		if r.Build != "" {
			builds = append(builds, r.Build)
		}
	}
	slices.Sort(builds)
	return slices.Clone(slices.Compact(builds))
}

// describeOnce remembers its answer, since thousands of cases may be held against one original.
func (ns *namespace) describeOnce(s *send) Send {
	described, known := ns.described[s]
	if !known {
		if ns.described == nil {
			ns.described = map[*send]Send{}
		}
		described = ns.describe(s)
		ns.described[s] = described
	}
	return described
}

func (ns *namespace) describeSends(sends []*send) []Send {
	described := slices.Grow([]Send(nil), len(sends))
	for _, s := range sends {
		described = append(described, ns.describeOnce(s))
	}
	awaitCaptures(described)
	return described
}

func (ns *namespace) describe(s *send) Send {
	t := ns.tally(s.records)
	if len(s.records) == 0 {
		t.first, t.last = s.began.UTC(), s.began.UTC()
	}
	described := Send{
		Receiver: ns.receiver, Account: ns.account, Request: s.Request,
		Fate: s.fate, ResultID: s.result, Run: s.run, State: s.state, Test: s.mode == modeTest,
		Idle: s.idle, Unrecognised: s.unrecognised(), Underway: s.stage == StageUnderway,
		Booked: ns.booked(s), Object: ns.objectOf(&s.request, s.Operation),
		Amount: ns.amount(&s.Request), Money: ns.paid(s),
		Attempts: t.attempts, First: t.first, Last: t.last, CallerOutcome: t.callerOutcome, Record: s.source.Digest,
	}
	if described.Money.known() {
		described.Direction = ns.direction(&s.request, cmp.Or(ns.money(&s.request), described.Money))
	}
	if s.undoing != nil && s.stood() {
		described.StoodUntil, described.TakenBack = s.undoing.at.UTC(), s.undoing.tookBack
	}
	if back := s.returns; back != nil {
		described.Disputed, described.RefundInDoubt, described.FailedRefunds = back.disputed, back.inDoubt, back.failed
		described.Returns = back.items
		if back.money.Positive() && (s.undoing == nil || back.overdrawn) {
			described.Returned = back.money
		}
		if back.pending.Positive() {
			described.Pending = back.pending
		}
	}
	return described
}
