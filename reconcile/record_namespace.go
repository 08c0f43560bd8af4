package reconcile

import (
	"cmp"
	"slices"
	"time"
)

// window is how close two moments are when they count as concurrent.
const window = 2 * time.Second

// A namespace holds the records of one receiver and account. No other record bears on them.
type namespace struct {
	receiver, account string
	profile           Profile
	grace             time.Duration
	now               time.Time

	histories []*history
	// sends are in order of time once every history is read.
	sends   []*send
	twinned []twinning
	// reads were left out, and states counts the records that are about a result.
	reads  []*Record
	states int
	// retold has the records that only repeat what another says better, and stand for no attempt.
	retold map[Digest]bool
	work
}

// work is what a namespace needs only while it is judged.
type work struct {
	timeline timeline
	bodies   bodyCache
	reader   reader
	// aftermath holds, in order of time, the records of what became of each result.
	aftermath map[string][]*Record
	// reversals holds, in order of time, the calls to refund or cancel each result, however they ended.
	reversals map[string][]*Record
	// lookedUp has the latest finding under each key, or request id.
	lookedUp map[string]*Record
	// overwritten has the latest time at which each PUT or DELETE is known to have been done.
	overwritten map[string]time.Time
	// takenBack has the sends that took effect and were undone, once it is needed.
	takenBack *pool
	// lateTries are indexed once they are needed.
	lateTries pool
	// standing are the live and unknown sends. ofCustomer has their positions, once it is needed.
	standing   pool
	ofCustomer map[string][]int32

	// What the histories suggest, one by one. The other keys have yet to have their say.
	reused      []*finding
	unconfirmed []*finding
	shared      []sharedKey

	described map[*send]Send
	cases     []Case
	putRight  []Case
	rechecks  []Recheck
}

func newNamespace(records []*Record, config Config, now time.Time) *namespace {
	ns := &namespace{
		receiver: records[0].Receiver, account: records[0].Account,
		profile: config.Profile(records[0].Receiver),
		grace:   max(0, cmp.Or(config.Grace, DefaultGrace)), now: now,
	}
	ns.timeline.records = records
	ns.reader.ns = ns
	return ns
}

// judge reads each key by itself, and then applies the rules that look across keys. Unconfirmed
// requests come last, since they are only for keys that are in no other case.
func (ns *namespace) judge() {
	ns.readHistories()
	slices.SortFunc(ns.sends, bySendTime)
	ns.standing = newPool(ns, (*send).standing)

	ns.raiseReusedKeys()
	ns.raiseDuplicates()
	ns.raiseRepeatedEffects()
	ns.raiseUnconfirmed()
	ns.raiseSharedKeys()
	ns.raiseMissingEffects()
	ns.markSeenBefore()
}

func (ns *namespace) readHistories() {
	resolveAliases(ns.timeline.records)
	ns.forgetPlaceholders(ns.timeline.records)
	ns.collectAftermath()
	var groups [][]*Record
	for records := range runs(ns.timeline.records, byKey) {
		if records[0].aboutResult() {
			ns.states += len(records)
			continue
		}
		switch records = withoutOutdatedRows(ns.withoutReads(records)); {
		case len(records) == 0:
		case records[0].Key != "":
			groups = append(groups, ns.profile.readConflicts(ns.profile.withoutLesserObjects(records)))
		default:
			groups = append(groups, keylessGroups(records)...)
		}
	}
	for _, group := range ns.joinLateReports(ns.joinSides(ns.joinReports(groups))) {
		ns.reader.read(withoutRereadings(group))
	}
}

// reached reports whether a moment has come. If not, it asks for the record to be judged again then.
func (ns *namespace) reached(moment time.Time, r *Record) bool {
	if ns.now.Before(moment) {
		ns.rechecks = append(ns.rechecks, Recheck{r.Digest, moment.UTC()})
		return false
	}
	return true
}

func (ns *namespace) graceIsOver(latestAttempt *Record) bool {
	return ns.reached(latestAttempt.At().Add(ns.grace), latestAttempt)
}

func (ns *namespace) retention(r *request) time.Duration { return ns.profile.retentionOf(r.Operation) }
