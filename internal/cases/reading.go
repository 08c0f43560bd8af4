package cases

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/samekey/samekey/reconcile"
)

const (
	// evidenceEnds is how many of a case's first records, and of its last, are kept at hand.
	evidenceEnds = 50
	// sendsWithMaterial bounds the size of a finding with very many sends.
	sendsWithMaterial = 10
)

// A Reading is the engine's answer on a group of records that no other record bears on.
type Reading struct {
	Report *reconcile.Report
	Config reconcile.Config
	index  func() *readingIndex
	// afterGrace is what the engine will raise once the grace of every attempt so far is over.
	afterGrace func() []reconcile.Case
}

// Read runs the engine on a group; units[i] is the unit of records[i].
func Read(records []reconcile.Record, units []Unit, config reconcile.Config, now time.Time) *Reading {
	report := reconcile.Reconcile(records, config, now)
	return &Reading{
		report, config,
		sync.OnceValue(func() *readingIndex { return newIndex(report, records, units) }),
		sync.OnceValue(func() []reconcile.Case {
			if len(report.Rechecks()) == 0 {
				return nil
			}
			return reconcile.Reconcile(records, config, now.Add(max(0, cmp.Or(config.Grace, reconcile.DefaultGrace)))).Cases
		}),
	}
}

// A name is a key, event or result within an account. A group has only one receiver.
type name struct{ account, id string }

type readingIndex struct {
	unitOf        map[reconcile.Digest]Unit
	recordsByKey  map[name][]*reconcile.Record
	statesOf      map[string][]*reconcile.Record
	sendsByKey    map[name][]reconcile.Send
	sendsByEvent  map[name][]reconcile.Send
	keylessByName map[string]reconcile.Send
}

func newIndex(report *reconcile.Report, records []reconcile.Record, units []Unit) *readingIndex {
	index := &readingIndex{
		map[reconcile.Digest]Unit{},
		map[name][]*reconcile.Record{},
		map[string][]*reconcile.Record{},
		map[name][]reconcile.Send{},
		map[name][]reconcile.Send{},
		map[string]reconcile.Send{},
	}
	for i := range records {
		r := &records[i]
		index.unitOf[r.Digest] = units[i]
		if r.Type == reconcile.TypeState || r.Type == reconcile.TypeEffect {
			index.statesOf[r.ResultID] = append(index.statesOf[r.ResultID], r)
		} else if key := (name{r.Account, r.Key}); r.Key != "" {
			index.recordsByKey[key] = append(index.recordsByKey[key], r)
		}
	}
	for _, list := range index.recordsByKey {
		slices.SortFunc(list, byTime)
	}
	for _, send := range report.Sends() {
		if key := (name{send.Account, send.Request.Key}); key.id != "" {
			index.sendsByKey[key] = append(index.sendsByKey[key], send)
		} else {
			index.keylessByName[send.Record.String()], index.keylessByName[resultName(send)] = send, send
		}
		if event := (name{send.Account, send.Request.EventID}); event.id != "" {
			index.sendsByEvent[event] = append(index.sendsByEvent[event], send)
		}
	}
	return index
}

func byTime(a, b *reconcile.Record) int {
	if order := a.At().Compare(b.At()); order != 0 {
		return order
	}
	return slices.Compare(a.Digest[:], b.Digest[:])
}

// finding is what the evidence says about one of the engine's cases.
func (r *Reading) finding(raised reconcile.Case) Finding {
	profile := r.Config.Profile(raised.Receiver)
	f := Finding{
		Case: raised, Raised: true, Identity: profile.Identity(raised.Incoming),
		SameContent: raised.Cause != reconcile.CauseSharedKey && profile.Agree(raised.Original.Request, raised.Incoming),
		RecordCount: len(raised.Records) + len(raised.Context),
	}
	for _, digest := range ends(raised.Records) {
		f.Evidence = append(f.Evidence, RecordRef{r.index().unitOf[digest], digest, true})
	}
	for _, digest := range ends(raised.Context) {
		f.Evidence = append(f.Evidence, RecordRef{r.index().unitOf[digest], digest, false})
	}
	f.Records, f.Context = nil, nil
	f.Sends = slices.Clone(f.Sends)
	for i := sendsWithMaterial; i < len(f.Sends); i++ {
		f.Sends[i].Request.Material = ""
	}
	return f
}

func ends[T any](list []T) []T {
	if len(list) <= 2*evidenceEnds {
		return list
	}
	return slices.Concat(list[:evidenceEnds], list[len(list)-evidenceEnds:])
}

// trace follows a case that the engine no longer raises: its decisions are still held against
// what became of its sends.
func (r *Reading) trace(c *Case) {
	c.Raised = c.Kind == KindInquiry
	if original, ok := r.sendNow(c.Original); ok {
		c.Original, c.Fate = original, original.Fate
	} else {
		c.Original.Fate, c.Fate = reconcile.FateUnknown, reconcile.FateUnknown
	}

	var sends []reconcile.Send
	for _, send := range c.Sends {
		if current, ok := r.sendNow(send); ok {
			sends = append(sends, current)
		}
	}
	profile := r.Config.Profile(c.Receiver)
	for _, send := range r.index().sendsByEvent[name{c.Account, c.Incoming.EventID}] {
		same := func(known reconcile.Send) bool { return known.Record == send.Record }
		if len(sends) < sendsWithMaterial && !same(c.Original) && !slices.ContainsFunc(sends, same) && profile.Agree(send.Request, c.Incoming) {
			sends = append(sends, send)
		}
	}
	if c.Sends = sends; c.Kind == KindInquiry {
		r.weighInquiry(c, profile)
	}

	// No longer raised, a repeated effect has at most one occurrence standing.
	c.Effects = slices.DeleteFunc(slices.Clone(c.Effects), func(effect reconcile.Effect) bool { return !r.stands(c, effect, profile) })
	r.addEvidence(c, append([]reconcile.Send{c.Original}, sends[:min(len(sends), sendsWithMaterial)]...))
}

// sendNow finds a send again, though its original or its result may have changed.
func (r *Reading) sendNow(was reconcile.Send) (reconcile.Send, bool) {
	if was.Request.Key == "" {
		send, ok := r.index().keylessByName[resultName(was)]
		return send, ok
	}
	sends := r.index().sendsByKey[name{was.Account, was.Request.Key}]
	i := slices.IndexFunc(sends, func(send reconcile.Send) bool { return was.ResultID == "" || send.ResultID == was.ResultID })
	switch {
	case i >= 0:
		return sends[i], true
	case len(sends) > 0:
		return sends[0], true
	}
	return was, false
}

func (r *Reading) stands(c *Case, effect reconcile.Effect, profile reconcile.Profile) bool {
	var latest *reconcile.Record
	for _, record := range r.index().statesOf[c.Original.ResultID] {
		if record.EffectID == effect.ID && record.Stage == c.Stage &&
			(latest == nil || latest.State == "" || record.State != "" && byTime(latest, record) < 0) {
			latest = record
		}
	}
	return latest != nil && !slices.Contains(profile.Undone, latest.State)
}

// follow adds what the engine does not tie to a case: its reissues, and later versions of its event.
func (r *Reading) follow(c *Case) {
	c.Reissued = nil
	for _, key := range c.IssuedKeys() {
		c.Reissued = append(c.Reissued, r.index().sendsByKey[name{c.Account, key}]...)
	}
	r.addEvidence(c, c.Reissued)

	c.Throttled = slices.DeleteFunc(append(c.IssuedKeys(), c.Incoming.Key), func(key string) bool {
		records := r.index().recordsByKey[name{c.Account, key}]
		return len(records) == 0 || records[len(records)-1].Status != http.StatusTooManyRequests
	})

	c.Superseded = c.Incoming.EventVersion != "" &&
		slices.ContainsFunc(r.index().sendsByEvent[name{c.Account, c.Incoming.EventID}], c.supersededBy)
}

func (c *Case) supersededBy(send reconcile.Send) bool {
	other := send.Request
	if send.Fate != reconcile.FateSucceeded || other.EventVersion == "" || other.EventVersion == c.Incoming.EventVersion ||
		other.Subject != "" && c.Incoming.Subject != "" && other.Subject != c.Incoming.Subject {
		return false
	}
	theirs, errTheirs := strconv.ParseFloat(other.EventVersion, 64)
	ours, errOurs := strconv.ParseFloat(c.Incoming.EventVersion, 64)
	if errTheirs == nil && errOurs == nil {
		return theirs > ours
	}
	return send.First.After(c.First)
}

// addEvidence puts the latest records of some sends on the case's timeline.
func (r *Reading) addEvidence(c *Case, sends []reconcile.Send) {
	const latest = 10
	for _, send := range sends {
		attempts := r.index().recordsByKey[name{send.Account, send.Request.Key}]
		states := slices.SortedFunc(slices.Values(r.index().statesOf[send.ResultID]), byTime)
		for _, record := range slices.Concat(attempts[max(0, len(attempts)-latest):], states[max(0, len(states)-latest):]) {
			known := slices.ContainsFunc(c.Evidence, func(ref RecordRef) bool { return ref.Digest == record.Digest })
			if !known && len(c.Evidence) < 6*evidenceEnds {
				c.Evidence = append(slices.Clip(c.Evidence), RecordRef{r.index().unitOf[record.Digest], record.Digest, false})
				c.RecordCount++
			}
		}
	}
}
