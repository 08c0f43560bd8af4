package reconcile

import (
	"maps"
	"slices"
	"strings"
)

// A repeatCensus finds likely repeats that no rule could call a fault. It has the traffic of each receiver.
type repeatCensus map[string]*traffic

type traffic struct {
	columns *columns
	routes  map[string]*latest
	// similarIsNormal has the routes of which the team has said so.
	similarIsNormal map[string]bool
}

func (c *repeatCensus) add(ns *namespace, s *send, body *sentBody, routeOf func(string) route, ref RecordRef) {
	if !s.live || s.harmless || s.seenBefore || ns.profile.declaredOf(s) != &noSettings {
		return
	}
	t, r := c.of(ns.receiver), routeOf(ns.operationOf(s))
	if ns.profile.operation(ns.operationOf(s), func(o *Operation) bool { return o.SimilarSeparate }).SimilarSeparate {
		t.similarIsNormal[r.name] = true
	}
	seen := sight(ns, s, r, ref)
	t.columns.read(&ns.profile, s, body, seen)
	entryOf(&t.routes, r.name).add(seen)
	t.bound()
}

func (c *repeatCensus) of(receiver string) *traffic {
	t := entryOf(c, receiver)
	if t.columns == nil {
		t.columns, t.similarIsNormal = newColumns(), map[string]bool{}
	}
	return t
}

// repeatFindings are the questions about repeats, and what was left unasked.
type repeatFindings struct {
	questions []Question
	// open counts the likely repeats that are asked about, by whose they are.
	open map[pairing]int
	// habits are the routes on which repeats were taken for normal, and cut those with more sends than were kept.
	habits, cut []route
}

func (c repeatCensus) findings() *repeatFindings {
	f := &repeatFindings{open: map[pairing]int{}}
	for receiver, t := range c {
		t.settle()
		lessons := map[string]*lesson{}
		for name, kept := range t.routes {
			r, sightings := route{receiver, name}, kept.compacted()
			if kept.given > len(sightings) {
				f.cut = append(f.cut, r)
			}
			l := learn(t.columns, sightings)
			lessons[name] = l
			all, habit := l.likelyRepeats(sightings), false
			for _, loose := range []bool{false, true} {
				if loose && t.similarIsNormal[name] {
					continue
				}
				repeats := slices.DeleteFunc(slices.Clone(all), func(r likelyRepeat) bool { return r.loose != loose })
				unusual, limit := soonerThan(shortOfSchedule(all), l.withoutHabits(name, repeats, sightings))
				habit = habit || len(unusual) < len(repeats)
				f.ask(asked{route: r, lesson: l, sightings: sightings, repeats: unusual, hasHabit: habit, limit: limit})
			}
			if habit {
				f.habits = append(f.habits, r)
			}
		}
		for routes, repeats := range t.acrossRoutes(lessons) {
			sightings := slices.Concat(t.routes[routes[0]].sightings, t.routes[routes[1]].sightings)
			r := route{receiver, routes[0]}
			f.ask(asked{
				route: r, also: routes[1], lesson: lessons[r.name], sightings: sightings, repeats: repeats, limit: ever,
			})
		}
	}
	return f
}

// acrossRoutes finds one thing sent with the same content by two routes. Where most of a route's sends are such, the
// two are steps of one job.
func (t *traffic) acrossRoutes(lessons map[string]*lesson) map[[2]string][]likelyRepeat {
	const fewestSteps = 5
	type routed struct {
		*sighting
		route string
	}
	var all []routed
	for name, kept := range t.routes {
		for _, s := range kept.sightings {
			if len(t.routes) > 1 && name != "" && len(s.cells) > 0 && !s.byPath {
				all = append(all, routed{s, name})
			}
		}
	}
	slices.SortFunc(all, func(a, b routed) int { return bySightingTime(a.sighting, b.sighting) })
	found, last := map[[2]string][]likelyRepeat{}, map[uint64]routed{}
	for _, s := range all {
		term := mix(s.event, s.term(func(column int) bool { return !t.columns.list[column].perTry }))
		before, met := last[term]
		if last[term] = s; !met || before.route == s.route || before.inCase && s.inCase {
			continue
		}
		// They agree in all that lasts, so the later's route can say by it alone what both are for.
		c := contrast{likelyRepeat: likelyRepeat{first: s.sighting, second: s.sighting, loose: true}}
		lessons[s.route].findThing(&c)
		if c.first = before.sighting; c.named && c.gap() <= day {
			routes := [2]string{min(before.route, s.route), max(before.route, s.route)}
			found[routes] = append(found[routes], c.likelyRepeat)
		}
	}
	maps.DeleteFunc(found, func(routes [2]string, repeats []likelyRepeat) bool {
		fewer := min(len(t.routes[routes[0]].sightings), len(t.routes[routes[1]].sightings))
		return t.similarIsNormal[routes[0]] || len(repeats) >= fewestSteps && 2*len(repeats) > fewer
	})
	return found
}

// markSeenBefore notes each send whose result an earlier one names too, and which so made nothing.
func (ns *namespace) markSeenBefore() {
	named := slices.DeleteFunc(slices.Clone(ns.standing.sends), func(s *send) bool { return s.result == "" })
	slices.SortStableFunc(named, func(a, b *send) int { return strings.Compare(a.result, b.result) })
	for i := 1; i < len(named); i++ {
		named[i].seenBefore = named[i].sameResult(named[i-1])
	}
}
