package reconcile

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Sends with no key are lookalikes if two come within lookalikePair, or three within lookalikeRun.
const (
	lookalikePair = 5 * time.Second
	lookalikeRun  = time.Hour
)

// declared is what the team has said of repeats on an operation's route.
func (p *Profile) declared(operation string) *Operation {
	return p.operation(operation, func(o *Operation) bool { return o.OncePer != 0 || o.RepeatsExpected || o.RepeatsSeparate })
}

// A series is the sends to one subject that count as the same thing, within one era.
type series struct {
	subject, operation string
	content            Digest
	era                int64
	// oncePer is zero for lookalikes, of which nothing was declared.
	oncePer time.Duration
}

// seriesOf is false for a send that can be no repeat by these rules.
func (p *Profile) seriesOf(s *send) (series, bool) {
	rule := p.declared(s.Operation)
	if s.harmless || s.Subject == "" && (rule.OncePer == 0 || addressee(s, p.Route(s.Operation)) == "") {
		return series{}, false
	}
	of := series{subject: s.Subject, operation: s.Operation, oncePer: rule.OncePer, era: eraOf(s.resultAt(), rule.OncePer)}
	switch {
	case rule.OncePer != 0:
		of.content = p.sameness(&s.Request, rule)
	case rule.RepeatsExpected, rule.RepeatsSeparate, s.Key != "", s.Material == "":
		return series{}, false
	default:
		of.content = p.Fingerprint(s.Material, s.ContentType)
	}
	return of, true
}

// addressee is a send's subject or, failing any, its operation if that has an id in it: "POST
// /orders/41/pay" is for one order, whoever that belongs to.
func addressee(s *send, route string) string {
	if method, path := splitOperation(s.Operation); s.Subject == "" && strings.TrimSpace(method+" "+path) != route {
		return s.Operation
	}
	return s.Subject
}

// sameness is equal for requests that are the same thing to a customer. Clock readings, and values
// that merely repeat the key or the event, are set aside, unless the team has named what counts.
func (p *Profile) sameness(r *Request, rule *Operation) Digest {
	switch {
	case rule.Same != nil && len(rule.Same) == 0:
		return Digest{}
	case r.Material == "":
		return sha256.Sum256([]byte(cmp.Or(r.CallerHash, r.ReceiverHash)))
	}
	content, scope := p.content(r.Material, r.ContentType), p.scope()
	mentions := func(id string) bool { return id != "" && strings.Contains(string(r.Material), id) }
	if rule.Same != nil {
		scope.Only = rule.Same
	} else if mentions(r.Key) || mentions(r.EventID) {
		for pointer, value := range content.Leaves() {
			if text := value.Text(); text != "" && (text == r.Key || text == r.EventID) {
				scope.Ignore = append(slices.Clip(scope.Ignore), pointer)
			}
		}
	}
	return scope.Outline(content, clockAt(r.Time))
}

// eraStart is no round time, so that no schedule straddles the start of an era.
var eraStart = time.Date(2000, time.January, 6, 3, 17, 23, 0, time.UTC)

// eraOf cuts time into stretches that are judged apart: a week, or a thousand times what was
// declared. Without them a heartbeat would be one chain of repeats, to be read whole at every beat.
func eraOf(t time.Time, oncePer time.Duration) int64 {
	return (t.Unix() - eraStart.Unix()) / max(int64(7*day/time.Second), 1000*int64(oncePer/time.Second))
}

// joinRepeats makes twins of the live sends that come closer together than their series allows.
func (t *twinGroups) joinRepeats() {
	ns := t.ns
	var candidates []int32
	for i, s := range ns.standing.sends {
		if s.live && (s.Key == "" && s.Subject != "" || ns.profile.declared(s.Operation).OncePer != 0) {
			candidates = append(candidates, int32(i))
		}
	}
	bySubject := func(a, b int32) int {
		return strings.Compare(ns.standing.sends[a].Subject, ns.standing.sends[b].Subject)
	}
	slices.SortFunc(candidates, func(a, b int32) int {
		return cmp.Or(bySubject(a, b), ns.standing.sends[a].resultAt().Compare(ns.standing.sends[b].resultAt()), int(a-b))
	})
	for ofSubject := range runs(candidates, bySubject) {
		if len(ofSubject) > 1 {
			t.joinSeries(ofSubject)
		}
	}
}

// joinSeries takes one subject's sends in order of time.
func (t *twinGroups) joinSeries(positions []int32) {
	latest := map[series][]int32{}
	for _, i := range positions {
		s := t.sends[i]
		of, repeatable := t.ns.profile.seriesOf(s)
		if !repeatable || of.oncePer == 0 && s.result == "" {
			continue
		}
		run := latest[of]
		if slices.ContainsFunc(run, func(j int32) bool { return s.sameResult(t.sends[j]) }) {
			continue
		}
		run = append(run[max(0, len(run)-2):], i)
		latest[of] = run
		for _, j := range t.tooClose(run, of.oncePer) {
			if !t.excused(s, t.sends[j]) && t.ns.sameSort(&s.request, &t.sends[j].request) {
				t.unite(i, j)
			}
		}
	}
}

// tooClose returns those of the last three sends of a series that are repeats of each other.
func (t *twinGroups) tooClose(run []int32, oncePer time.Duration) []int32 {
	within := func(n int, span time.Duration) bool {
		return len(run) >= n && t.sends[run[len(run)-1]].resultAt().Sub(t.sends[run[len(run)-n]].resultAt()) <= span
	}
	// Sends that each name an event are told apart by that.
	unnamed := func(n int) bool {
		named := slices.DeleteFunc(slices.Clone(run[len(run)-n:]), func(i int32) bool { return t.sends[i].EventID == "" })
		return len(named) < 2
	}
	switch {
	case oncePer == 0 && within(3, lookalikeRun) && unnamed(3):
		return run
	case oncePer == 0 && within(2, lookalikePair) && unnamed(2), oncePer != 0 && within(2, oncePer):
		return run[len(run)-2:]
	}
	return nil
}

// RepeatTerms lets a store find, without reading all of a subject's records, those that the sends
// of one key may be repeats of. Two keys bear on each other only if a term that one has is among
// those that are near the other.
func (p Profile) RepeatTerms(records []Record) (own, near []string) {
	limited := slices.ContainsFunc(p.Operations, func(o Operation) bool { return o.OncePer != 0 })
	if !slices.ContainsFunc(records, func(r Record) bool { return r.isAttempt() && (limited || r.Key == "" && r.Material != "") }) {
		return nil, nil
	}
	config := Config{Receivers: map[string]Profile{records[0].Receiver: p}}
	ns := newNamespace(arrange(records, config), config, time.Time{})
	ns.readHistories()
	for _, s := range ns.sends {
		of, repeatable := p.seriesOf(s)
		if !repeatable {
			continue
		}
		// Finer slots keep sends that are a little more than once_per apart from being read together.
		slot, reach := lookalikeRun, int64(1)
		if of.oncePer != 0 {
			slot, reach = max(of.oncePer/4, time.Millisecond)+time.Millisecond, 4
		}
		at := s.resultAt().UnixMilli() / slot.Milliseconds()
		term := func(slot int64) string {
			return fmt.Sprintf("%q %q %s %d %d %d", of.subject, of.operation, of.content, of.oncePer, of.era, slot)
		}
		own = append(own, term(at))
		for slot := at - reach; slot <= at+reach; slot++ {
			near = append(near, term(slot))
		}
	}
	return own, near
}
