package reconcile

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// printable makes text from a body fit for a page and a database.
func printable(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD")
}

// maxQuoted is how many characters of a value a sentence quotes.
const maxQuoted = 60

func shorten(s string) string {
	count := 0
	for i := range s {
		if count++; count > maxQuoted {
			return s[:i] + "…"
		}
	}
	return s
}

// quote sets off a name that came from a record.
func quote(name string) string { return "“" + shorten(printable(name)) + "”" }

// say fills in the $names of a wording. None of them is a value from a request's material or its
// subject, so that the words can be shown and sent where the content cannot.
func (f *finding) say(text string) string {
	return os.Expand(text, func(name string) string { return phrases[name](f) })
}

var phrases = map[string]func(*finding) string{
	"receiver":       func(f *finding) string { return shorten(f.ns.receiver) },
	"operation":      func(f *finding) string { return quote(f.incoming.Operation) },
	"firstOperation": func(f *finding) string { return quote(f.original.Operation) },
	"event":          func(f *finding) string { return quote(f.incoming.EventID) },
	"firstEvent":     func(f *finding) string { return quote(f.original.EventID) },
	"version":        func(f *finding) string { return quote(f.incoming.EventVersion) },
	"firstVersion":   func(f *finding) string { return quote(f.original.EventVersion) },
	"result":         func(f *finding) string { return quote(f.original.result) },
	"state":          func(f *finding) string { return shorten(f.original.state) },
	"stage":          func(f *finding) string { return quote(f.stage) },
	"attempts":       func(f *finding) string { return times(f.attempts) },
	"gap":            func(f *finding) string { return spell(f.twins().gap) },
	"retention": func(f *finding) string {
		return spellRetention(f.ns.retention(&f.original.request), f.ns.profile.RetentionAssumed)
	},
	"oncePer":    func(f *finding) string { return spell(f.ns.profile.declaredOf(f.original).OncePer) },
	"fields":     (*finding).fields,
	"times":      (*finding).times,
	"otherKey":   (*finding).otherKey,
	"perhapsKey": func(f *finding) string { return f.underKey(f.perhaps[0]) },
	"lost": func(f *finding) string {
		if f.kind == KindSwallowed {
			return "silently dropped"
		}
		return "refused"
	},
	"tookEffect": func(f *finding) string {
		if f.kind == KindPossibleDuplicate || f.intent == mayBeSeparate {
			return "may have gone through more than once"
		}
		return "went through " + f.times()
	},
}

var (
	openings = map[Kind]string{
		KindConflict:          "This request was refused by $receiver, because its key had been used before.",
		KindSwallowed:         "This request looked successful, but $receiver only gave back the result of an earlier one with the same key.",
		KindDuplicate:         "The same request was carried out $times by $receiver.",
		KindPossibleDuplicate: "What may be one request was sent to $receiver $times.",
	}
	fatesOfTheFirst = map[Fate]string{
		FateSucceeded: "The first request went through.",
		FateUndone:    "The first request went through, but its result is now $state.",
		FateFailed:    "The first request was not carried out.",
		FateUnknown:   "No record shows whether the first request went through.",
	}
)

// wholeSummary sets the cause's own summary among what is true of the case whatever its cause.
func (f *finding) wholeSummary() string {
	if f.cause == CauseRepeatedEffect {
		return f.summary
	}
	sentences := []string{openings[f.kind], f.summary}
	if f.intent == mayBeSeparate {
		sentences[0] = "What may be one request, or instalments or shares of one, was carried out $times by $receiver."
	}
	switch f.kind {
	case KindConflict, KindSwallowed:
		if f.original.inDoubt {
			sentences = append(sentences, "An unanswered try leaves it open which request was really kept.")
		} else {
			sentences = append(sentences, fatesOfTheFirst[f.original.fate])
		}
	case KindDuplicate:
		sentences = append(sentences, f.whatWentBack()...)
	case KindPossibleDuplicate:
		sentences = append(sentences, f.whatWouldSettleIt())
	case KindUnconfirmed:
		if f.original.fate == FateUndone {
			sentences = append(sentences, "The result under this key is now $state.")
		}
	}
	if f.sentAs != "" {
		sentences = append(sentences, "The same request did go through $otherKey.")
	} else if len(f.perhaps) > 0 {
		sentences = append(sentences, "A request that may be the same one was sent $perhapsKey.")
	}
	if f.keptRetryingAConflict() {
		sentences = append(sentences, "The refused request was tried $attempts, though trying again cannot help.")
	}
	return strings.TrimSpace(strings.Join(sentences, " "))
}

// whatWentBack says what has become of a duplicate's results since.
func (f *finding) whatWentBack() (sentences []string) {
	for _, news := range []struct {
		sentence string
		of       func(Send) bool
	}{
		{"At least one has been undone since.", func(s Send) bool { return !s.stands() }},
		{"A part of the money has gone back since.", func(s Send) bool { return s.Returned.Positive() }},
		{"A refund is still pending.", func(s Send) bool { return s.Pending.Positive() }},
		{"A refund was made, but it failed.", func(s Send) bool { return len(s.FailedRefunds) > 0 }},
		{"A dispute is open.", func(s Send) bool { return s.Disputed }},
		{"It was all in test mode.", func(s Send) bool { return s.Test }},
	} {
		if slices.ContainsFunc(f.results, news.of) {
			sentences = append(sentences, news.sentence)
		}
	}
	return sentences
}

func (f *finding) wholeRepair() string {
	switch {
	case f.keptRetryingAConflict():
		return f.repair + " Stop retrying on this answer, too: it is not transient."
	case f.kind == KindSwallowed:
		return f.repair + " The receiver should refuse a different request under a used key, not replay."
	}
	return f.repair
}

func (f *finding) keptRetryingAConflict() bool { return f.kind == KindConflict && f.attempts > 1 }

// otherKey names the other send that went through, or else the first.
func (f *finding) otherKey() string {
	return f.underKey(f.sends[max(0, slices.IndexFunc(f.sends, func(s *send) bool { return s.live }))])
}

func (f *finding) underKey(other *send) string {
	switch other.Key {
	case "":
		return "without a key"
	case f.incoming.Key:
		return "under this key at another time"
	}
	return "under the key " + quote(other.Key)
}

func (f *finding) times() string {
	switch {
	case f.cause == CauseRepeatedEffect:
		return times(len(f.effects))
	case f.kind == KindDuplicate:
		live, undone := countResults(f.sends)
		return times(live + undone)
	}
	return times(len(f.sends))
}

// fields names the first few of the differences that matter most.
func (f *finding) fields() string {
	const named = 3
	var names []string
	for _, class := range []Class{ClassMaterial, ClassCosmetic, ClassVolatile} {
		for _, d := range f.differences {
			if d.Class == class {
				names = append(names, fieldName(d.Path))
			}
		}
		if names != nil {
			break
		}
	}
	if len(names) > named+1 {
		names = append(names[:named], count(len(names)-named, "other field"))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return count(n, "time")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// spell gives a duration in the largest unit of which it has at least two.
func spell(d time.Duration) string {
	for _, unit := range []struct {
		length time.Duration
		name   string
	}{{day, "day"}, {time.Hour, "hour"}, {time.Minute, "minute"}} {
		if d >= 2*unit.length {
			return count(int(d.Round(unit.length)/unit.length), unit.name)
		}
	}
	if d < time.Second {
		return "under a second"
	}
	return count(int(d.Round(time.Second).Seconds()), "second")
}

func spellRetention(retention time.Duration, assumed bool) string {
	switch {
	case retention == NoExpiry:
		return "good"
	case assumed:
		return "an assumed " + spell(retention)
	}
	return spell(retention)
}
