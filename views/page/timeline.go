package page

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// sameAttempt is how close in time the two sides' records must be to share a line.
const sameAttempt = 2 * time.Second

// An Entry is one thing that happened, or several in a row that were alike.
type Entry struct {
	Label
	At time.Time
	// Times counts the repeats, of which the last was at Until.
	Times int
	Until time.Time
	// Result is the id of what it is about. Quote is what a person wrote, and Risks are those that they accepted.
	Result, Quote string
	Risks         []string
	// Facts are keys and codes, for an engineer.
	Facts []Field
	// URL leads to the record behind it.
	URL string

	record *cases.StoredRecord
	// noLater orders the entry, where At is only roughly known.
	noLater time.Time
}

// A Line of the timeline has what the caller and the receiver saw of one attempt, or else
// something that happened in Samekey.
type Line struct {
	At                     time.Time
	Caller, Receiver, Here *Entry
}

// Timeline tells the case in order of time.
func (v Visit) Timeline() []Line {
	entries := v.recordEntries()
	for i := range v.Detail.Decisions {
		entries = append(entries, v.decisionEntries(&v.Detail.Decisions[i])...)
	}
	for _, event := range v.Detail.Events {
		entries = append(entries, eventEntry(event))
	}
	slices.SortStableFunc(entries, func(a, b *Entry) int {
		return cmp.Or(a.noLater, a.At).Compare(cmp.Or(b.noLater, b.At))
	})

	var t timeline
	for _, entry := range entries {
		t.add(entry)
	}
	return t.lines
}

// recordEntries leaves out the states that tell nothing new, and joins to a result the state that it began in.
func (v Visit) recordEntries() (entries []*Entry) {
	records := v.withoutRepeatedNotices()
	slices.SortStableFunc(records, func(a, b *cases.StoredRecord) int {
		return cmp.Or(a.Time.Compare(b.Time), stage(a)-stage(b))
	})
	ends := endsOfSeconds(records)
	made, refunded, told := map[string]*Entry{}, map[string]*Entry{}, map[[2]string]string{}
	justBefore := func(e *Entry, r *cases.StoredRecord) bool { return e != nil && r.Time.Sub(e.At) <= sameAttempt }
	for _, r := range records {
		entry := v.recordEntry(r)
		if r.Side == reconcile.SideReceiver {
			entry.noLater = ends[r.Time.UnixNano()]
		}
		about := [2]string{r.ResultID, fmt.Sprint(r.Side, r.Returned != "")}
		switch {
		case r.Voided:
		case r.Type != reconcile.TypeState:
			if r.Side == reconcile.SideReceiver && stage(r) < stageOfStates && r.ResultID != "" && r.State == "" {
				made[r.ResultID] = entry
			}
			if r.Reverses != "" && r.Amount != "" && r.ResultID != "" {
				refunded[r.Reverses] = entry
			}
		case told[about] == entry.Text:
			continue // "succeeded 3 times" would read as three payments
		case r.Returned != "" && justBefore(refunded[r.ResultID], r):
			told[about] = entry.Text
			continue
		case r.Returned == "" && entry.Tone != Danger && justBefore(made[r.ResultID], r):
			told[about], made[r.ResultID].Text = entry.Text, made[r.ResultID].Text+" ("+inWords(r.State)+")"
			delete(made, r.ResultID)
			continue
		default:
			told[about] = entry.Text
		}
		entries = append(entries, entry)
	}
	return entries
}

const stageOfStates = 2

// stage orders the records of one instant: a request, its refund, and then what became of them.
func stage(r *cases.StoredRecord) int {
	switch {
	case r.Returned != "" && r.Type == reconcile.TypeState:
		return stageOfStates + 1
	case r.Type == reconcile.TypeState || r.Type == reconcile.TypeEffect || r.Type == reconcile.TypeVerification:
		return stageOfStates
	case r.Reverses != "":
		return 1
	}
	return 0
}

// endsOfSeconds has the latest moment that each time in whole seconds can stand for. Providers give no
// fractions, which would put a refund before the decision that led to it.
func endsOfSeconds(records []*cases.StoredRecord) map[int64]time.Time {
	ends := map[int64]time.Time{}
	for _, r := range records {
		if r.Time.Nanosecond() != 0 || r.Side != reconcile.SideReceiver {
			continue
		}
		end := cmp.Or(ends[r.Time.UnixNano()], r.Time.Add(time.Second-1))
		if r.ReceivedAt.After(r.Time) && r.ReceivedAt.Before(end) {
			end = r.ReceivedAt
		}
		ends[r.Time.UnixNano()] = end
	}
	return ends
}

// withoutRepeatedNotices keeps one of a receiver's notices of each result, with a key if any has one.
// The others would look like further tries.
func (v Visit) withoutRepeatedNotices() []*cases.StoredRecord {
	var records []*cases.StoredRecord
	shown := map[string]int{}
	for i := range v.Detail.Records {
		r := new(v.Detail.Records[i])
		r.Record = v.Detail.Profile.Filled(r.Record)
		at, repeated := shown[r.ResultID]
		switch {
		case r.Voided || !r.IsNotice():
			records = append(records, r)
		case !repeated:
			shown[r.ResultID], records = len(records), append(records, r)
		case records[at].Key == "" && r.Key != "":
			records[at] = r
		}
	}
	return records
}

type timeline struct {
	lines []Line
	// latest has each lane's last entry, into which a repeat is folded.
	latest map[reconcile.Side]*Entry
}

func (t *timeline) add(entry *Entry) {
	var side reconcile.Side
	if entry.record != nil {
		side = cmp.Or(entry.record.Side, reconcile.SideCaller)
	}
	if previous := t.latest[side]; previous != nil && previous.repeatedBy(entry) {
		previous.Times += entry.Times
		previous.Until = cmp.Or(entry.Until, entry.At)
		return
	}
	// What is tried after something happened here is not folded into the tries before it.
	if t.latest == nil || side == "" {
		t.latest = map[reconcile.Side]*Entry{}
	}
	t.latest[side] = entry
	*t.lineFor(entry, side).lane(side) = entry
}

// lineFor finds the line with the other side's record of the same attempt, or else begins one.
func (t *timeline) lineFor(entry *Entry, side reconcile.Side) *Line {
	for i := range slices.Backward(t.lines) {
		line := &t.lines[i]
		if side == "" || line.Here != nil || *line.lane(side) != nil || entry.At.Sub(line.At) > sameAttempt {
			break
		}
		if cmp.Or(line.Caller, line.Receiver).record.Key == entry.record.Key {
			return line
		}
	}
	t.lines = append(t.lines, Line{At: entry.At})
	return &t.lines[len(t.lines)-1]
}

func (l *Line) lane(side reconcile.Side) **Entry {
	switch side {
	case reconcile.SideCaller:
		return &l.Caller
	case reconcile.SideReceiver:
		return &l.Receiver
	default:
		return &l.Here
	}
}

func (e *Entry) repeatedBy(next *Entry) bool {
	return e.Label == next.Label && e.Result == next.Result && e.Quote+next.Quote == "" &&
		slices.Equal(e.Facts, next.Facts) &&
		(e.record == nil || e.record.Own == next.record.Own && e.record.Key == next.record.Key)
}
