package reconcile

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/reconcile/material"
)

// An oddityCensus finds on each route the few requests that look healthy, and are unlike its others.
type oddityCensus map[route]*oddities

type oddities struct {
	// named counts the successes that name a result. bare are those that do not, and replayed how many of them were.
	named, replayed int
	bare            pairs
	// keyed counts the successes under a key, and again has those that were asked for anew.
	keyed int
	again pairs
	// unread has, by path, the keys whose answers may name results there.
	unread map[string]*pairs
	// reads are the GETs that look as if they did something.
	reads latest
}

func (c *oddityCensus) of(r route) *oddities { return entryOf(c, r) }

func (c *oddityCensus) add(ns *namespace, s *send, routeOf func(string) route, refOf func(*Record) RecordRef) {
	if s.fate != FateSucceeded || s.harmless || len(s.records) == 0 || s.source.IsNotice() {
		return
	}
	p, o, last := &ns.profile, c.of(routeOf(s.Operation)), s.records[len(s.records)-1]
	if s.Key != "" {
		o.keyed++
	}
	switch {
	case s.result != "":
		o.named++
	case s.run == 0 && s.source.Outcome == "" && !s.history.inCase() && p.needsResult(s.Operation) == nil:
		if o.bare.add(s.began, refOf(s.source), refOf(last)); s.replayed {
			o.replayed++
		}
	}
	if len(s.history.records) < 2 || s.history.inCase() || s.history.several {
		return
	}
	records := s.history.records
	if again, path := ns.answeredOtherwise(s); again != nil {
		entryOf(&o.unread, path).add(s.began, refOf(s.source), refOf(again))
	} else if p.replays(s.Operation) == "" {
		if i := slices.IndexFunc(records, func(r *Record) bool { return ns.asksAgain(s, r) }); i >= 0 {
			o.again.add(s.began, refOf(s.source), refOf(records[i]))
		}
	}
}

// answeredOtherwise looks among the successes of a key that name no result for an id in their answers that would show
// harm if it were the result's: another for the same request, or the same for another.
func (ns *namespace) answeredOtherwise(s *send) (again *Record, path string) {
	if s.Key == "" || s.result != "" || s.source.Response == "" || !slices.Equal(ns.profile.ResultFrom, []string{"/id"}) {
		return nil, ""
	}
	first := material.ReadDocument(string(s.source.Response)).FirstAt(func(pointer string) bool {
		path = pointer
		name := nameOfField(pointer)
		return strings.HasSuffix(name, "id") && !namesAnotherID.MatchString(name) &&
			!slices.Contains(ns.profile.NotIdentity, pointer)
	})
	for _, r := range s.history.records {
		if first == "" || first == s.Key || r == s.source || !r.isAttempt() || ns.outcome(r) != OutcomeAccepted {
			continue
		}
		id := material.ReadDocument(string(r.Response)).First(path)
		if id != "" && (id == first) != ns.profile.Agree(s.source.asked(), r.asked()) {
			return r, printable(path)
		}
	}
	return nil, ""
}

func (c *oddityCensus) addRead(ns *namespace, r *Record, routeOf func(string) route, ref RecordRef) {
	on := routeOf(r.Operation)
	hasBody := r.Material != "" && !routeThatPolls.MatchString(on.name)
	if !r.hasMethod("GET") || ns.profile.saidOfReads(r.Operation).Reads || !hasBody && !looksLikeSending(on.name, r.Status) {
		return
	}
	what := hashOf(ns.account, string(r.side()), r.Operation, r.Subject, r.EventID, string(r.Material), r.MaterialHash)
	c.of(on).reads.add(&sighting{ref: ref, at: r.Time.UnixMicro(), to: what})
}

func (c oddityCensus) questions() (questions []Question) {
	for r, o := range c {
		if n := o.bare.count; n > 0 && o.named >= 2 && (4*n <= o.named || o.replayed > 0 && n <= o.named) {
			questions = append(questions, o.bare.question(TopicResult, r, fmt.Sprintf(
				"%s to %s succeeded and named no result, though %d others did. May such an answer mean that nothing was done?",
				count(n, "request"), r, o.named)))
		}
		// Where most requests are handed over again, that is the way of the route.
		if n := o.again.count; n > 0 && (n < manyRepeats || 2*n <= o.keyed) {
			questions = append(questions, o.again.question(TopicReplay, r, fmt.Sprintf(
				"%s to %s came again under a key that had succeeded, with other content, from another caller or well "+
					"after the answer, and nothing new is known to have been done. May those have been meant as new requests?", count(n, "request"), r)))
		}
		for path, keys := range o.unread {
			q := keys.question(TopicResultID, r, fmt.Sprintf(
				"The answers of %s name no result, but have %s. If that is the result's id, then under %s a request ran twice "+
					"or got another's result. Is it?", r, quote(path), count(keys.count, "key")))
			q.Path = path
			questions = append(questions, q)
		}
		if repeated := o.repeatedReads(); repeated.count > 0 {
			questions = append(questions, repeated.question(TopicRead, r, fmt.Sprintf(
				"%s was repeated %s. It is left out as a read, but looks as if it did something. Does it change anything?",
				r, times(repeated.count))))
		}
	}
	return questions
}

func (o *oddities) repeatedReads() (repeated pairs) {
	last := map[uint64]*sighting{}
	for _, s := range o.reads.inOrder() {
		if before := last[s.to]; before != nil && s.since(before) <= day {
			repeated.add(time.UnixMicro(s.at), before.ref, s.ref)
		}
		last[s.to] = s
	}
	return repeated
}
