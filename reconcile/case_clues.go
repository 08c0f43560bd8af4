package reconcile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/reconcile/material"
)

// A Clue is something in the records that points at what set a case off. Its text names no value
// from a request.
type Clue struct {
	Clue string `json:"clue"`
	Text string `json:"text"`
}

// A clueRule returns what the records show, or nothing.
type clueRule struct {
	name   string
	shown  func(*finding) string
	repair string
}

// clueRules go from the most telling to the least. The first that applies leads the repair.
var clueRules = []clueRule{
	{
		"two_callers", fromSeveral("services", func(r *Record) string { return r.Caller }),
		"Two code paths do this work. Leave it to one, or have both derive the same key from the event.",
	},
	{
		"outlives_key", (*finding).outlivesKey,
		"A key cannot stop a repeat after so long. The caller needs its own record of what is already done, checked before it sends.",
	},
	{
		"evenly_spaced", (*finding).evenlySpaced,
		"A queue or a scheduler keeps handing this work out. Find why it is never acknowledged, or why its lease runs out.",
	},
	{
		"two_builds", fromSeveral("builds", func(r *Record) string { return r.sendersOwn(r.Build) }),
		"Look at the deploy between these builds: the old one was still running, or the new one repeated unfinished work or builds requests otherwise.",
	},
	{
		"two_instances", fromSeveral("hosts", func(r *Record) string { return r.sendersOwn(r.Instance) }),
		"More than one host did this work. Have a host claim it first, with a lock or a unique row.",
	},
	{
		"key_names_a_thing", (*finding).keyNamesAThing,
		"The key stands for a user or an order, which has many events.",
	},
	{
		"masked_value", (*finding).maskedValue,
		"The difference may be behind the mask: log a hash of that value in its place.",
	},
	{
		"after_no_answer", (*finding).afterNoAnswer,
		"The caller takes a missing answer for a failure, and starts again.",
	},
	{
		"at_once", (*finding).atOnce,
		"Look for a double click, a handler that is bound twice, or two threads that take the same item.",
	},
}

// Clues yields the name of each clue with the repair that it suggests, the most telling first.
func Clues(yield func(name, repair string) bool) {
	for _, rule := range clueRules {
		if !yield(rule.name, rule.repair) {
			return
		}
	}
}

// clues also returns the repair that the first of them suggests.
func (f *finding) clues() (clues []Clue, repair string) {
	for _, rule := range clueRules {
		if text := rule.shown(f); text != "" {
			if clues = append(clues, Clue{rule.name, text}); repair == "" {
				repair = rule.repair
			}
		}
	}
	return clues, repair
}

// tries are the lists of records whose senders are worth comparing.
func (f *finding) tries() [][]*Record {
	switch {
	case f.kind == KindConflict, f.kind == KindSwallowed:
		return [][]*Record{ends(f.original.records), ends(f.records)}
	case !f.isDuplicate():
		return nil
	}
	var tries [][]*Record
	for _, s := range f.sends {
		tries = append(tries, s.records)
	}
	return tries
}

// sendersOwn is empty on a receiver's record, whose host and build say nothing of who sent the request.
func (r *Record) sendersOwn(name string) string {
	if r.fromCaller() {
		return name
	}
	return ""
}

func fromSeveral(things string, name func(*Record) string) func(*finding) string {
	return func(f *finding) string {
		var names []string
		for _, records := range f.tries() {
			if i := slices.IndexFunc(records, func(r *Record) bool { return name(r) != "" }); i >= 0 {
				names = append(names, name(records[i]))
			}
		}
		slices.Sort(names)
		if names = slices.Compact(names); len(names) < 2 {
			return ""
		}
		among := ": "
		if len(names) > 2 {
			among = ", among them "
		}
		return fmt.Sprintf("The requests came from %d %s%s%s and %s.", len(names), things, among, quote(names[0]), quote(names[1]))
	}
}

// gaps are the times from each of a duplicate's sends to the one so many later, shortest first.
func (f *finding) gaps(later int) []time.Duration {
	var gaps []time.Duration
	for i := later; i < len(f.sends) && f.isDuplicate(); i++ {
		gaps = append(gaps, f.sends[i].began.Sub(f.sends[i-later].began))
	}
	slices.Sort(gaps)
	return gaps
}

// evenlySpaced also sees rounds, as of a job that is handed out each minute and tries three times.
func (f *finding) evenlySpaced() string {
	const fewestRounds, mostPerRound = 4, 5
	for perRound := 1; perRound <= mostPerRound && len(f.sends) >= fewestRounds*perRound && f.isDuplicate(); perRound++ {
		gaps := f.gaps(perRound)
		usual := gaps[len(gaps)/2]
		even := len(slices.DeleteFunc(slices.Clone(gaps), func(gap time.Duration) bool { return !isAbout(usual, gap) }))
		switch {
		case usual < time.Second || even < fewestRounds-1 || 4*even < 3*len(gaps):
		case perRound == 1:
			return fmt.Sprintf("It was sent %s, about %s apart.", times(len(f.sends)), spell(usual))
		default:
			return fmt.Sprintf("It was sent %s, in rounds of %d that came about %s apart.", times(len(f.sends)), perRound, spell(usual))
		}
	}
	return ""
}

// isAbout allows for the jitter of a queue or a scheduler.
func isAbout(usual, gap time.Duration) bool { return (gap - usual).Abs() <= usual/10 }

func (f *finding) outlivesKey() string {
	gaps, retention := f.gaps(1), f.ns.retention(&f.original.request)
	if len(gaps) == 0 || gaps[len(gaps)-1] <= retention || f.ns.profile.Key.None {
		return ""
	}
	return fmt.Sprintf("A repeat came after %s, and a key is kept for %s.", spell(gaps[len(gaps)-1]), spellRetention(retention, f.ns.profile.RetentionAssumed))
}

func (f *finding) afterNoAnswer() string {
	if !f.isDuplicate() || len(f.sends) < 2 {
		return ""
	}
	if first := f.ns.describeOnce(f.sends[0]).CallerOutcome; first != OutcomeUnknown && first != OutcomeInFlight {
		return ""
	}
	return fmt.Sprintf("The sender had no answer to the first request, and sent the next %s later.", spell(f.sends[1].began.Sub(f.sends[0].began)))
}

func (f *finding) atOnce() string {
	if gaps := f.gaps(1); len(gaps) == 0 || gaps[len(gaps)-1] > window {
		return ""
	}
	if !slices.ContainsFunc(f.sends, func(s *send) bool { return showsSeconds(s.began) }) {
		return ""
	}
	return "The requests were sent within " + spell(window) + " of each other."
}

// showsSeconds is false of a time that may have been written to the minute. That is read as the minute's first
// instant or, from an export, its last.
func showsSeconds(t time.Time) bool {
	past := t.Sub(t.Truncate(time.Minute))
	return past != 0 && past != time.Minute-time.Millisecond
}

func (f *finding) keyNamesAThing() string {
	if f.isDuplicate() || !f.differs(ClassMaterial) {
		return ""
	}
	ignored := func(pointer string) bool {
		return slices.ContainsFunc(f.ns.profile.Ignore, func(pattern string) bool { return material.Covers(pattern, pointer) })
	}
	for pointer, value := range f.ns.parsed(&f.incoming).Leaves() {
		if f.incoming.Key != "" && value.Text() == f.incoming.Key && !ignored(pointer) {
			return "The content differs, and the key is just the request's " + fieldName(pointer) + "."
		}
	}
	return ""
}

// masks are what loggers write in place of a value.
var masks = regexp.MustCompile(`(?i)^([<\[(]\s*(redacted|filtered|masked|hidden|scrubbed|sensitive)[\w ]*[>\])]|redacted|x{4,})$|\*{3}`)

func (f *finding) maskedValue() string {
	if f.kind != KindConflict || f.incoming.Material == "" || f.original.Material == "" || len(f.differences) > 0 {
		return ""
	}
	for pointer, value := range f.ns.parsed(&f.incoming).Leaves() {
		if masks.MatchString(value.Text()) {
			return "No difference shows, but " + fieldName(pointer) + " is masked in the records."
		}
	}
	return ""
}

func fieldName(pointer string) string {
	return cmp.Or(shorten(printable(strings.TrimPrefix(pointer, "/"))), "the body")
}
