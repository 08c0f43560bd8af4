package drill

import (
	"slices"

	"github.com/samekey/samekey/reconcile"
)

// What a user can say of the tests, which the drill cannot see.
const (
	// ExpectRepeats says that they send an operation again on purpose, after its success.
	ExpectRepeats = "repeats"
	// ExpectNoRetry says that the caller never retries with other content.
	ExpectNoRetry = "no-retry"
)

// An ambiguity is traffic that a right caller and a wrong one can both make.
type ambiguity struct {
	what, why string
	// settledBy is the expectation that rules the wrong caller out, if there is one.
	settledBy string
}

var (
	repeatAfterSuccess = ambiguity{
		what: "A request was sent again under its key, after the caller was given its success.",
		why: "If that was a new order with an old key, it was swallowed. If it was the same order, no harm was done. " +
			"The requests are equal, so the drill cannot tell. Give each order of the tests its own amount or text, " +
			"or add --expect " + ExpectRepeats + " if they repeat on purpose.",
		settledBy: ExpectRepeats,
	}
	equalAfterSilence = ambiguity{
		what: "A request never got its answer, and an equal one followed that shares no key with it.",
		why: "If that was a retry, the operation was doubled. If it was an equal order, its key is right and the " +
			"first was abandoned. The drill sees only requests. " +
			"To be sure which it was, give each order of the tests its own amount or text.",
	}
	otherAfterSilence = ambiguity{
		what: "A request never got its answer, and other content followed that shares no key with it.",
		why: "If a retry changes its content, by a random reference say, and keeps no key, each try took effect. " +
			"The drill cannot tell that from a new order. Build the request once, outside the retry loop, " +
			"or add --expect " + ExpectNoRetry + " if the caller does not retry.",
		settledBy: ExpectNoRetry,
	}
)

// A Doubt is the writes to one route that the drill could not judge, for one reason.
type Doubt struct {
	Route  string
	Writes int

	ambiguity
}

func (d *Drill) doubts() (doubts []Doubt) {
	note := func(route string, a ambiguity, writes int) {
		if writes == 0 || slices.Contains(d.Expect, a.settledBy) {
			return
		}
		i := slices.IndexFunc(doubts, func(d Doubt) bool { return d.Route == route && d.ambiguity == a })
		if i < 0 {
			i, doubts = len(doubts), append(doubts, Doubt{Route: route, ambiguity: a})
		}
		doubts[i].Writes += writes
	}
	routeOf := func(s *send) string { return d.profile.Route(s.tries[0].record.Operation) }
	lastBegun := map[string]int{}
	for _, s := range d.sends.all {
		if s.follows == nil || s.follows.settled {
			lastBegun[routeOf(s)] = s.number
		}
	}
	for _, s := range d.sends.all {
		route := routeOf(s)
		note(route, repeatAfterSuccess, s.repeats)
		switch {
		case s.settled || !slices.ContainsFunc(s.tries, func(t try) bool { return t.outcome.Success() }):
		case d.sends.followed[s]:
			note(route, equalAfterSilence, 1)
		case lastBegun[route] > s.number:
			note(route, otherAfterSilence, 1)
		}
	}
	return doubts
}

// withdrawPasses takes back the passes that rest on knowing which writes were one operation.
func withdrawPasses(score *reconcile.Score) {
	for _, m := range []*reconcile.Measure{&score.DuplicateEffects.Measure, &score.BusinessIdentity.Measure} {
		if m.Grade == reconcile.GradePass {
			m.Grade, m.Finding = reconcile.GradeUnmeasured, "The drill cannot tell which writes were one operation."
		}
	}
}
