package reconcile

import (
	"slices"
	"time"

	"github.com/samekey/samekey/reconcile/material"
)

// A Reading is a [Report] that can be asked about any one request, in a case or not. It takes more
// memory than a report, and its own methods are not safe for concurrent use.
type Reading struct {
	*Report

	config      Config
	directories map[*namespace]*directory
}

// Read judges the records as [Reconcile] does, and keeps what further questions need.
func Read(records []Record, config Config, now time.Time) *Reading {
	return &Reading{judgeAll(records, config, now, true), config, map[*namespace]*directory{}}
}

// A directory finds a namespace's histories and sends by the names that a [Send] has for them.
type directory struct {
	*namespace

	byKey   map[string]*history
	keyless map[Digest]*history
	sendsOf map[*history][]*send
	// ofResult has the sends that name each result.
	ofResult map[string][]*send
	// firstUsed is when the earliest record of each history began.
	firstUsed map[*history]time.Time
	// tookEffect has the sends that are live or were taken back. It is made when first needed.
	tookEffect *pool
}

// namespace is nil for an account of which there are no records.
func (r *Report) namespace(receiver, account string) *namespace {
	wanted := &Record{Receiver: receiver, Account: account}
	i, found := slices.BinarySearchFunc(r.namespaces, wanted, func(ns *namespace, wanted *Record) int {
		return byNamespace(&Record{Receiver: ns.receiver, Account: ns.account}, wanted)
	})
	if !found {
		return nil
	}
	return r.namespaces[i]
}

// directory is empty for an account of which there are no records. Its receiver is what it is all the same.
func (r *Reading) directory(receiver, account string) *directory {
	ns := r.namespace(receiver, account)
	if ns == nil {
		return newDirectory(&namespace{receiver: receiver, account: account, profile: r.config.Profile(receiver)})
	}
	if r.directories[ns] == nil {
		r.directories[ns] = newDirectory(ns)
	}
	return r.directories[ns]
}

func newDirectory(ns *namespace) *directory {
	d := &directory{
		namespace: ns, byKey: map[string]*history{}, keyless: map[Digest]*history{}, sendsOf: map[*history][]*send{},
		ofResult: map[string][]*send{}, firstUsed: map[*history]time.Time{},
	}
	for _, l := range ns.histories {
		d.firstUsed[l] = slices.MinFunc(l.records, func(a, b *Record) int { return a.Time.Compare(b.Time) }).Time.UTC()
		if key := l.records[0].Key; key != "" {
			d.byKey[key] = l
			continue
		}
		for _, r := range l.records {
			d.keyless[r.Digest] = l
		}
	}
	for _, s := range ns.sends {
		d.sendsOf[s.history] = append(d.sendsOf[s.history], s)
		if s.result != "" {
			d.ofResult[s.result] = append(d.ofResult[s.result], s)
		}
	}
	return d
}

// find gives a send as it is now, though its original or its result may have changed, or nil.
func (d *directory) find(was Send) *send {
	l := d.byKey[BareKey(was.Request.Key)]
	if was.Request.Key == "" {
		l = d.keyless[was.Record]
	}
	sends := d.sendsOf[l]
	if len(sends) == 0 {
		return nil
	}
	return sends[max(0, slices.IndexFunc(sends, func(s *send) bool { return s.result == was.ResultID && s.run == was.Run }))]
}

// Inquire makes a case of the send that has this record as its original, though no rule raises one.
func (r *Reading) Inquire(record Digest) (Case, bool) {
	for _, ns := range r.namespaces {
		if i := slices.IndexFunc(ns.sends, func(s *send) bool { return s.source.Digest == record }); i >= 0 {
			c := inquiry(ns.describe(ns.sends[i]))
			c.Operation = ns.operationOf(ns.sends[i])
			c.Route = ns.profile.RouteFor(c.Operation, c.Subject)
			return c, true
		}
	}
	return Case{}, false
}

func inquiry(s Send) Case {
	c := Case{
		Kind: KindInquiry, Cause: causeInquiry,
		Receiver: s.Receiver, Account: s.Account, Caller: s.Request.Caller, Operation: s.Request.Operation,
		EventID: s.Request.EventID, Subject: s.Request.Subject, Amount: s.Amount, Money: s.Money, Direction: s.Direction, Test: s.Test,
		Object: s.Object, Attempts: s.Attempts, First: s.First, Last: s.Last,
		Headline: "An operator opened this case to look into a request.",
		Summary:  "The records show nothing wrong with how this request was sent. An operator opened a case on it all the same.",
		Advice:   "Check with the customer and the receiver before sending anything again.",
		Repair:   "Nothing in the records calls for a repair.",
		Incoming: s.Request, Original: s, Records: []Digest{s.Record},
	}
	if s.Request.Key != "" {
		c.Keys = []string{s.Request.Key}
	}
	return c
}

// KindInquiry is that of a case which a person opened with [Reading.Inquire].
const KindInquiry Kind = "inquiry"

const causeInquiry Cause = "opened_by_operator"

// SendsAbout lists the sends that some chosen records tell of, and the others of their events.
func (r *Reading) SendsAbout(chosen func(Digest) bool) []Send {
	type event struct{ id, subject string }
	var sends []Send
	for _, ns := range r.namespaces {
		named := func(s *send) bool {
			return chosen(s.source.Digest) || slices.ContainsFunc(ns.aftermath[s.result], func(r *Record) bool { return chosen(r.Digest) })
		}
		events := map[event]bool{}
		for _, s := range ns.sends {
			if s.EventID != "" && named(s) {
				events[event{s.EventID, material.FoldSubject(s.Subject)}] = true
			}
		}
		for _, s := range ns.sends {
			if events[event{s.EventID, material.FoldSubject(s.Subject)}] || named(s) {
				sends = append(sends, ns.describe(s))
			}
		}
	}
	return sends
}
