package reconcile

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// shownSubjects is how many subjects a question lists.
const shownSubjects = 10

// asked is the likely repeats of one question, with the traffic that they were found in.
type asked struct {
	route
	*lesson

	also      string
	sightings []*sighting
	repeats   []likelyRepeat
	hasHabit  bool
	// limit keeps the proposed once_per short of the route's schedules.
	limit time.Duration
}

func (f *repeatFindings) ask(a asked) {
	if len(a.repeats) == 0 {
		return
	}
	slices.SortFunc(a.repeats, func(x, y likelyRepeat) int {
		return cmp.Or(cmp.Compare(x.gap(), y.gap()), bySightingTime(x.second, y.second))
	})
	q := Question{About: TopicRepeats, Receiver: a.receiver, Operation: a.name, Also: a.also, Each: a.each()}
	q.Loose, q.OncePer, q.Count = a.repeats[0].loose, a.oncePer(), len(a.repeats)
	// The closest pair of each thing stands for it.
	var closest, further []likelyRepeat
	things, fresh := map[uint64]bool{}, map[string]bool{}
	for _, r := range a.repeats {
		f.open[pairing{r.second.caller.Value(), a.receiver}]++
		if thing := a.thingOf(r.second, q.Each); things[thing] {
			further = append(further, r)
		} else {
			things[thing], closest = true, append(closest, r)
		}
		if subject := r.second.subject; subject != "" {
			q.Subjects = addFirst(q.Subjects, subject, shownSubjects)
		}
		if r.first.event != 0 && r.second.event != 0 && r.first.event != r.second.event {
			q.OtherEvents++
		}
		for _, n := range differing(r.first, r.second) {
			fresh[printable(a.list[n].path)] = true
		}
	}
	for _, r := range slices.Concat(closest, further)[:min(len(a.repeats), mostExamples)] {
		q.pairs = append(q.pairs, [2]RecordRef{r.first.ref, r.second.ref})
	}
	for _, s := range a.sightings {
		if thing := a.thingOf(s, q.Each); thing != 0 {
			things[thing] = true
		}
	}
	gaps := gapsOf(closest, func(likelyRepeat) bool { return true })
	usual := gaps[(len(gaps)-1)/2]
	q.Fresh, q.Affected, q.Of = slices.Sorted(maps.Keys(fresh)), len(closest), len(things)
	q.GapSeconds, q.Thing, q.weight = usual.Seconds(), a.noun(q.Each), oddness(closest[0], gaps)
	q.Each = printable(q.Each)
	q.Text = q.wordRepeats(usual)
	f.questions = append(f.questions, q)
}

// each is the one that most of the repeats have, or none where they are all some customer's and have several.
func (a *asked) each() string {
	counts, addressed := map[string]int{}, true
	for _, r := range a.repeats {
		counts[r.each]++
		addressed = addressed && r.first.addressed
	}
	if len(counts) > 1 && addressed {
		return ""
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(x, y string) int { return counts[x] - counts[y] })
}

// thingOf is zero for a send that lacks what a question goes by.
func (a *asked) thingOf(s *sighting, each string) uint64 {
	switch each {
	case "":
		return s.to
	case EachEvent:
		return s.event
	case EachContent:
		return s.term(a.lasts)
	}
	return uint64(s.valueIn(a.number[each]))
}

var periods = []struct {
	name   string
	length time.Duration
}{
	{"1m", time.Minute},
	{"10m", 10 * time.Minute},
	{"1h", time.Hour},
	{"24h", day},
	{"7d", week},
	{"30d", 30 * day},
	{"90d", oneQuarter},
}

// oncePer covers every repeat that is asked about, and no schedule beside them. It is at least a day where that
// takes in nothing else.
func (a *asked) oncePer() string {
	longest := a.repeats[len(a.repeats)-1].gap()
	if !a.hasHabit && a.limit > day && (!a.repeats[0].loose || a.also != "") && a.each() != EachContent {
		longest = max(longest, day)
	}
	for _, period := range periods {
		switch {
		case period.length < longest:
		case period.length > a.limit:
			return fmt.Sprintf("%dh", longest/time.Hour+1)
		default:
			return period.name
		}
	}
	return periods[len(periods)-1].name
}

// oddness is greatest for many repeats at one interval, of a named thing, and sooner than a person would.
func oddness(closest likelyRepeat, gaps []time.Duration) int {
	alike, usual := mostAlike(gaps), gaps[(len(gaps)-1)/2]
	weight := 16 * alike * alike / len(gaps)
	if closest.named && !closest.loose {
		weight *= 4
	}
	if usual <= quickerThanPeople {
		weight *= 4
	}
	if onSchedule(usual, false) {
		return 0
	}
	return weight
}

var usualNouns = regexp.MustCompile(`order|invoice|booking|reservation|payout|payment|refund|shipment|ticket|job`)

func (a *asked) noun(each string) string {
	switch name := nameOfField(each); {
	case each == EachEvent:
		return "event"
	case each == EachContent:
		return "request"
	case each == "" && !a.repeats[0].first.byPath, namesPerson.MatchString(name):
		return "customer"
	case each == descriptionPath:
		return "description"
	default:
		return cmp.Or(usualNouns.FindString(name), "item")
	}
}

func (q *Question) wordRepeats(usual time.Duration) string {
	where, but := route{q.Receiver, q.Operation}.String(), q.wordDifferences()
	if q.Also != "" {
		where = quote(q.Also) + " and " + where
	}
	some := fmt.Sprintf("%d of %s", q.Affected, count(q.Of, q.Thing))
	if q.Thing == "customer" {
		return fmt.Sprintf("%s got the same thing from %s more than once, usually %s apart.%s Is that a bug, or normal?",
			some, where, spell(usual), but)
	}
	each := q.Thing
	if strings.HasPrefix(q.Each, "/") {
		each = quote(q.Each)
	}
	return fmt.Sprintf("%s went through %s more than once, usually %s apart.%s Should each %s go through only once?",
		some, where, spell(usual), but, each)
}

func (q *Question) wordDifferences() string {
	orders := " They are for different orders or events"
	if q.OtherEvents < q.Count {
		orders = fmt.Sprintf(" In %d of %s, the orders or events differ", q.OtherEvents, count(q.Count, "pair"))
	}
	switch {
	case q.OtherEvents > 0 && len(q.Fresh) > 0:
		return orders + ". They also differ in " + listOf(q.Fresh, quote) + "."
	case q.OtherEvents > 0:
		return orders + "."
	case len(q.Fresh) > 0:
		return " They differ only in " + listOf(q.Fresh, quote) + "."
	}
	return ""
}

// listOf words the first few of some things, and says how many more there are.
func listOf[T any](things []T, word func(T) string) string {
	const shown = 3
	var words []string
	for _, thing := range things[:min(len(things), shown)] {
		words = append(words, word(thing))
	}
	if len(things) > shown {
		words = append(words, fmt.Sprint(len(things)-shown, " more"))
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}
