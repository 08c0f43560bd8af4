package reconcile

import (
	"fmt"
	"hash/maphash"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// shownSubjects is how many subjects a question lists.
const shownSubjects = 10

// A repeatCensus finds the routes on which subjects got the same thing twice, though no rule could
// call it a fault. It keeps a few words for each send, so that a whole ledger fits in memory.
type repeatCensus map[route]*routeCensus

type routeCensus struct {
	subjects map[uint64]struct{}
	// equal are the sends by their whole content, and nearlyEqual by what is left without their ids.
	equal, nearlyEqual sightings
}

type sightings struct {
	// first has the time, in Unix milliseconds, of the one send of each subject and content so far.
	first    map[uint64]int64
	repeated map[uint64]*repeated
}

type repeated struct {
	subject string
	same    []string
	times   []int64
}

func (c *repeatCensus) add(ns *namespace, s *send, routeOf func(string) route) {
	p := &ns.profile
	if !s.live || s.harmless || s.Material == "" && s.CallerHash == "" || p.declared(s.Operation).Match != "" {
		return
	}
	r := routeOf(s.Operation)
	subject := addressee(s, r.name)
	if subject == "" {
		return
	}
	if *c == nil {
		*c = repeatCensus{}
	}
	census := (*c)[r]
	if census == nil {
		census = &routeCensus{subjects: map[uint64]struct{}{}}
		(*c)[r] = census
	}
	census.subjects[maphash.String(termSeed, subject)] = struct{}{}
	if s.history.trouble != nil && s.history.trouble.inCase || s.seenBefore {
		return
	}
	note := func(among *sightings, same []string) {
		type thing struct {
			account, subject, operation string
			content                     Digest
		}
		sent := thing{ns.account, subject, s.Operation, p.sameness(&s.Request, &Operation{Same: same})}
		among.note(maphash.Comparable(termSeed, sent), subject, same, s.resultAt().UnixMilli())
	}
	note(&census.equal, nil)
	if same := p.pathsWithoutIDs(s); same != nil {
		note(&census.nearlyEqual, same)
	}
}

var idName = regexp.MustCompile(`(?i)^(id|uuid|nonce|(order|invoice|booking|transaction|request|merchant|client)?_?(reference|ref)|(order|invoice|booking|transaction|request)_?(id|no|number)?)$`)

// pathsWithoutIDs lists a request's members but for those that a second click would make anew, such
// as an order's number. It is nil where there are none of either, or the request names its event.
func (p *Profile) pathsWithoutIDs(s *send) []string {
	if s.EventID != "" || s.Material == "" {
		return nil
	}
	var paths []string
	hasID := false
	for pointer := range p.content(s.Material, s.ContentType).Leaves() {
		if idName.MatchString(pointer[strings.LastIndexByte(pointer, '/')+1:]) && !strings.ContainsAny(pointer, "0123456789") {
			hasID = true
		} else {
			paths = append(paths, pointer)
		}
	}
	if !hasID {
		return nil
	}
	return paths
}

func (s *sightings) note(thing uint64, subject string, same []string, at int64) {
	if s.first == nil {
		s.first, s.repeated = map[uint64]int64{}, map[uint64]*repeated{}
	}
	if first, seen := s.first[thing]; !seen {
		s.first[thing] = at
	} else if again := s.repeated[thing]; again == nil {
		s.repeated[thing] = &repeated{strings.Clone(subject), same, []int64{first, at}}
	} else {
		again.times = append(again.times, at)
	}
}

// secondClick is how soon a request with other ids must follow to be worth a question.
const secondClick = 10 * time.Second

func (c repeatCensus) questions() (questions []Question) {
	for r, census := range c {
		thing := "the same thing"
		gapOf, same := census.equal.gaps(day)
		if len(gapOf) == 0 {
			thing = "the same thing, but for its ids,"
			gapOf, same = census.nearlyEqual.gaps(secondClick)
		}
		if len(gapOf) == 0 {
			continue
		}
		q := Question{About: TopicRepeats, Receiver: r.receiver, Operation: r.name, Affected: len(gapOf), Of: len(census.subjects), Same: same}
		var gaps []time.Duration
		for subject, gap := range gapOf {
			q.Subjects, gaps = addFirst(q.Subjects, subject, shownSubjects), append(gaps, gap)
		}
		slices.Sort(gaps)
		usual := gaps[(len(gaps)-1)/2]
		// People repeat themselves at any interval, and a program at one.
		alike := len(slices.DeleteFunc(gaps, func(gap time.Duration) bool { return !isAbout(usual, gap) && (gap-usual).Abs() > time.Second }))
		q.weight = alike * alike / q.Affected
		q.GapSeconds = usual.Seconds()
		q.Text = fmt.Sprintf("%d of %s got %s from %s more than once, usually %s apart. Is that a bug, or normal?",
			q.Affected, count(q.Of, "customer"), thing, r, spell(usual))
		questions = append(questions, q)
	}
	return questions
}

// gaps gives each subject's shortest time between two sends of one thing, where that is short
// enough, and all the paths by which those were the same.
func (s *sightings) gaps(longest time.Duration) (gapOf map[string]time.Duration, same []string) {
	gapOf, paths := map[string]time.Duration{}, map[string]bool{}
	for _, again := range s.repeated {
		slices.Sort(again.times)
		for i := 1; i < len(again.times); i++ {
			gap := time.Duration(again.times[i]-again.times[i-1]) * time.Millisecond
			if gap > longest {
				continue
			}
			if shortest, known := gapOf[again.subject]; !known || gap < shortest {
				gapOf[again.subject] = gap
			}
			for _, path := range again.same {
				paths[printable(path)] = true
			}
		}
	}
	return gapOf, slices.Sorted(maps.Keys(paths))
}

// markSeenBefore notes each send whose result an earlier one names too, and which so made nothing.
func (ns *namespace) markSeenBefore() {
	named := slices.DeleteFunc(slices.Clone(ns.standing.sends), func(s *send) bool { return s.result == "" })
	slices.SortStableFunc(named, func(a, b *send) int { return strings.Compare(a.result, b.result) })
	for i := 1; i < len(named); i++ {
		named[i].seenBefore = named[i].sameResult(named[i-1])
	}
}
