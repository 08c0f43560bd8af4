package reconcile

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/reconcile/material"
)

// Equal sends with no key are lookalikes if they come within lookalikeBurst, and no other comes for
// lookalikeQuiet on either side. A poll, or a job that runs again, goes on for longer.
const (
	lookalikeBurst = 5 * time.Second
	lookalikeQuiet = time.Minute
)

// declared is what the team has said of repeats on an operation's route.
func (p *Profile) declared(operation string) *Operation {
	matches := func(pattern string) bool {
		_, matches := matchRoute(pattern, operation)
		return matches
	}
	for i := range p.Operations {
		o := &p.Operations[i]
		if (o.OncePer != 0 || o.RepeatsExpected || o.RepeatsSeparate) &&
			(matches(o.Match) || slices.ContainsFunc(o.Also, matches)) {
			return o
		}
	}
	return &noSettings
}

// operationOf falls back on the route that usually makes such a result, for one that is known only by notices.
func (p *Profile) operationOf(operation, result string) string {
	if operation != "" {
		return operation
	}
	return p.kindOf(result, "").usualRoute()
}

func (p *Profile) declaredOf(s *send) *Operation {
	return p.declared(p.operationOf(s.Operation, s.result))
}

// A series is the sends that count as the same thing.
type series struct {
	// thing is the order or the like that they are for, where a rule goes by one.
	subject, thing, operation string
	content                   Digest
	// oncePer is zero for lookalikes.
	oncePer time.Duration
}

func (of series) term() string {
	return fmt.Sprintf("%q %q %q %s %d", of.subject, of.thing, of.operation, of.content, of.oncePer)
}

// span is how close two sends of a series must be to bear on each other.
func (of series) span() time.Duration { return cmp.Or(of.oncePer, lookalikeQuiet) }

// seriesOf is false for a send that can be no repeat by these rules.
func (p *Profile) seriesOf(s *send) (series, bool) {
	rule := p.declaredOf(s)
	separate := rule.RepeatsSeparate
	if rule.OncePer == 0 && !rule.RepeatsExpected {
		rule = p.paidOnce(s)
	}
	switch {
	case s.harmless, rule.RepeatsExpected, separate && rule.OncePer == 0:
		return series{}, false
	case rule.OncePer == 0 && (s.Key != "" || s.Subject == "" || s.Material == ""):
		return series{}, false
	case rule.OncePer == 0:
		return series{subject: s.Subject, operation: s.Operation, content: p.Fingerprint(s.Material, s.ContentType)}, true
	}
	operation := p.operationOf(s.Operation, s.result)
	of := series{subject: material.FoldSubject(s.Subject), operation: operation, oncePer: rule.OncePer}
	hasID := namesAnID(operation, p.Route(operation))
	if len(rule.Also) > 0 && !hasID {
		of.operation = rule.Match
	}
	if rule.Each != "" {
		of.thing = p.thingOf(s, rule.Each)
	}
	if of.thing == "" && (rule.Each != "" || s.Subject == "" && !hasID) {
		return series{}, false
	}
	of.content = p.sameness(s, rule)
	return of, true
}

// namesAnID is true of an operation such as "POST /orders/41/pay", which is for one order, whoever's that is.
func namesAnID(operation, route string) bool {
	method, path := splitOperation(operation)
	return strings.TrimSpace(method+" "+path) != route
}

// descriptionPath stands for the description of a result that is known only by notices.
const descriptionPath = "/description"

// thingOf reads an [Operation.Each]. It is empty for a send that has none.
func (p *Profile) thingOf(s *send, each string) string {
	switch {
	case each == EachEvent:
		return s.EventID
	case each == EachContent && (s.Material != "" || s.CallerHash != ""):
		return EachContent + " " + s.EventID
	case each == descriptionPath && s.Material == "":
		return s.noticed().description
	}
	return nameAt(p.content(s.Material, s.ContentType), each)
}

// sameness is equal for requests that are the same thing to a customer. Clock readings, fresh fields and
// values that merely repeat the key or the event are set aside, unless the team has named what counts.
func (p *Profile) sameness(s *send, rule *Operation) Digest {
	switch {
	case rule.Same != nil && len(rule.Same) == 0:
		return Digest{}
	case s.Material == "":
		return sha256.Sum256([]byte(cmp.Or(s.CallerHash, s.ReceiverHash, s.toldSum())))
	}
	content, scope := p.content(s.Material, s.ContentType), p.scope()
	scope.Ignore = slices.Concat(scope.Ignore, rule.Fresh)
	mentions := func(id string) bool { return id != "" && strings.Contains(string(s.Material), id) }
	if rule.Same != nil {
		scope.Only = rule.Same
	} else if mentions(s.Key) || mentions(s.EventID) {
		for pointer, value := range content.Leaves() {
			if s.echoes(value.Text()) {
				scope.Ignore = append(scope.Ignore, pointer)
			}
		}
	}
	return scope.Outline(content, clockAt(s.Time))
}

// echoes is true of a value that only repeats the request's key or event.
func (r *request) echoes(text string) bool { return text != "" && (text == r.Key || text == r.EventID) }

func (r *request) toldSum() string {
	if r.told == nil {
		return ""
	}
	return r.told.term()
}

// mayRepeat is cheap, and false of most requests that are in no series.
func (p *Profile) mayRepeat(r *Request, result string) bool {
	return r.Key == "" && r.Material != "" || p.mayPayByToken(r.Material, r.EventID) ||
		p.declared(p.operationOf(r.Operation, result)).OncePer != 0
}

// everySeries sorts the live sends into their series, each in the order of its results.
func (ns *namespace) everySeries(sends []*send) map[series][]*send {
	all := map[series][]*send{}
	chosen := func(s *send) bool { return s.live && ns.profile.mayRepeat(&s.Request, s.result) }
	for _, s := range inOrderOfResults(sends, chosen) {
		of, repeatable := ns.profile.seriesOf(s)
		// Without results, two lookalikes may be two lines about one request.
		repeatable = repeatable && (of.oncePer != 0 || s.result != "")
		if repeatable && !slices.ContainsFunc(all[of][max(0, len(all[of])-3):], s.sameResult) {
			all[of] = append(all[of], s)
		}
	}
	return all
}

// joinRepeats makes twins of the live sends that come closer together than their series allows.
func (t *twinGroups) joinRepeats() {
	position := func(s *send) int32 {
		i, _ := slices.BinarySearchFunc(t.sends, s, bySendTime)
		return int32(i + slices.Index(t.sends[i:], s))
	}
	for of, sends := range t.ns.everySeries(t.sends) {
		for _, chain := range of.chains(sends) {
			for _, run := range of.repeats(chain) {
				for i, s := range run[1:] {
					// Lookalikes that each name an event are told apart by that.
					other := run[i]
					apart := of.oncePer == 0 && s.EventID != "" && other.EventID != "" || s.mayBeReportOf(other) ||
						other.mayBeReportOf(s) || s.source.rereads(other.source) || other.source.rereads(s.source)
					if !apart && !t.excused(s, other) && t.ns.sameSort(&s.request, &other.request) {
						t.unite(position(s), position(other))
					}
				}
			}
		}
	}
}

// repeats gives the runs of a series in which each send repeats the one before it.
func (of series) repeats(sends []*send) (runs [][]*send) {
	for start, end := 0, 1; start < len(sends); end++ {
		if end < len(sends) && of.follows(sends[end-1], sends[end]) {
			continue
		}
		if of.oncePer != 0 || sends[end-1].resultAt().Sub(sends[start].resultAt()) <= lookalikeBurst {
			runs = append(runs, sends[start:end])
		}
		start = end
	}
	return runs
}

func (of series) follows(a, b *send) bool { return b.resultAt().Sub(a.resultAt()) <= of.span() }

// RepeatTerms lets a store find, without reading all of a subject's records, those that the sends
// of one key may be repeats of. Two keys bear on each other only if a term that one has is among
// those that are near the other, or by their [Leads].
func (p *Profile) RepeatTerms(records []Record) (own, near []string) {
	limited := slices.ContainsFunc(p.Operations, func(o Operation) bool { return o.OncePer != 0 })
	mayRepeat := func(r Record) bool {
		return r.isAttempt() && (limited || r.Key == "" && r.Material != "" || p.mayPayByToken(r.Material, r.EventID))
	}
	if !slices.ContainsFunc(records, mayRepeat) {
		return nil, nil
	}
	config := Config{Receivers: map[string]Profile{records[0].Receiver: *p}}
	ns := newNamespace(arrange(records, config), config, time.Time{})
	ns.readHistories()
	for _, s := range ns.sends {
		if of, repeatable := p.seriesOf(s); repeatable {
			slot, around := of.slots(s)
			own, near = append(own, slot), append(near, around...)
		}
	}
	return own, near
}

// slots names the stretch of time that a send is in, and all those of its era that a repeat may be in.
func (of series) slots(s *send) (own string, near []string) {
	// Finer slots keep sends that are a little more than once_per apart from being read together.
	length, reach := lookalikeQuiet, int64(1)
	if of.oncePer != 0 {
		length, reach = max(of.oncePer/4, time.Millisecond), 4
	}
	at, ofEra := s.resultAt().UnixMilli()/(length.Milliseconds()+1), fmt.Sprint(of.term(), " ", of.eraOf(s).start)
	for slot := at - reach; slot <= at+reach; slot++ {
		near = append(near, fmt.Sprint(ofEra, " ", slot))
	}
	return near[reach], near
}
