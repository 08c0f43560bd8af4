package cases

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
)

// A Change is a case to be saved, with the lines that it adds to its history.
type Change struct {
	Case   *Case
	Events []Event
}

// Judge brings the stored cases of a group up to date with a reading of it, in place, and returns
// those that changed and those that are new.
func Judge(stored []Case, reading *Reading, now time.Time) []Change {
	before := make(map[string]snapshot, len(stored))
	for i := range stored {
		before[stored[i].ID] = stored[i].snapshot()
	}
	var changes []Change
	conclude := func(c *Case, events ...Event) {
		if change, changed := c.concludeFrom(before[c.ID], now); changed || len(events) > 0 {
			changes = append(changes, Change{c, append(events, change.Events...)})
		}
	}

	found := reading.found()
	continued, unraised := match(stored, found)
	for i, raised := range found {
		if len(continued[i]) == 0 {
			c := &Case{ID: NewID(), OpenedAt: now}
			reading.adopt(c, raised)
			conclude(c)
			continue
		}
		kept := merge(continued[i])
		reading.adopt(kept, raised)
		var events []Event
		for _, other := range continued[i][1:] {
			changes = append(changes, Change{Case: other})
			events = append(events, kept.event(now, EventMerged, "Another case of this request was merged into it."))
		}
		conclude(kept, events...)
	}
	for _, c := range unraised {
		// A new attempt starts the grace again. If it only repeats the others, the case stays as it was.
		coming := reading.comingBack(c)
		if coming != nil && c.Raised && coming.Cause == c.Cause && coming.Fate == c.Fate {
			reading.adopt(c, *coming)
		} else {
			if coming != nil {
				c.Cause, c.Repair = coming.Cause, coming.Repair
			}
			reading.follow(c)
			c.InGrace = coming != nil
		}
		conclude(c)
	}
	return changes
}

// NewID makes the id of a case or a decision.
func NewID() string { return uuid.NewString() }

// A snapshot is enough of a case to tell whether it has changed. That of a new case is zero.
type snapshot struct {
	state     State
	attention string
	verdict   string
	judgement string
	finding   []byte
	decisions string
}

func (c *Case) snapshot() snapshot {
	var decisions strings.Builder
	for _, d := range c.Decisions {
		decisions.WriteString(string(d.Status))
		if d.Instruction != nil {
			decisions.WriteString(string(d.Instruction.Status))
		}
	}
	finding, words := EncodeJudgement(&c.Judgement), judgementInWords(&c.Judgement.Case)
	return snapshot{c.State, c.Attention, c.verdict().String(), words, finding, decisions.String()}
}

func (c *Case) concludeFrom(was snapshot, now time.Time) (change Change, changed bool) {
	c.Settle(now)
	is := c.snapshot()
	if is.state == was.state && is.decisions == was.decisions && bytes.Equal(is.finding, was.finding) {
		return Change{}, false
	}
	c.JudgedAt = now
	if is.verdict != was.verdict {
		c.Version++
	}
	change.Case = c
	note := func(kind EventKind, text string) { change.Events = append(change.Events, c.event(now, kind, text)) }
	switch {
	case was.state == "" && c.PutRight:
		note(EventOpened, "Noted: a duplicate that had been put right before its records arrived.")
		return change, true
	case was.state == "":
		note(EventOpened, "Opened: "+is.judgement+".")
		return change, true
	case is.judgement != was.judgement && !c.PutRight:
		note(EventJudged, "New evidence changed the judgement to: "+is.judgement+".")
	}
	if is.state != was.state || is.attention != was.attention {
		note(EventState, c.stateChange(was.state))
	}
	return change, true
}

// SettleAgain is for a case that Samekey's own work has changed. It returns a line of history if its state is then another.
func (c *Case) SettleAgain(now time.Time) []Event {
	state, attention := c.State, c.Attention
	if c.Settle(now); c.State == state && c.Attention == attention {
		return nil
	}
	return []Event{c.event(now, EventState, c.stateChange(state))}
}

func (c *Case) stateChange(was State) string {
	switch {
	case c.Attention != "":
		return "Back in the queue. " + c.Attention
	case c.Voided && c.State == Cleared:
		return "Cleared: records that it rested on were voided."
	case c.State == Cleared && c.PutRight:
		return "Cleared: the records show that it was put right."
	case c.State == Cleared:
		return "Cleared: the records no longer show a problem."
	case was == AwaitingApproval:
		return "The evidence changed before the proposal was approved, so it lapsed."
	case c.State == Resolved && c.InForce().BySamekey():
		return "Resolved: the receiver shows that what was owed has gone back."
	case c.State == Resolved && c.InForce().Action.AwaitsLedger():
		return "Resolved: the records show that the decision was carried out."
	case c.State == Open && c.failedRefunds() > 0:
		return "Open again: a refund failed."
	case c.State == Open:
		return "Open again: the records show the problem once more."
	case was == Resolved && c.State == AwaitingCaller:
		return "Waiting again: the records no longer show that the decision was carried out."
	}
	return "The records no longer speak against the decision."
}

func (c *Case) event(now time.Time, kind EventKind, text string) Event {
	return Event{CaseID: c.ID, At: now, Kind: kind, Text: text}
}

// UnitsOf lists the units of the case's evidence, each once.
func UnitsOf(c *Case) []Unit {
	units := make([]Unit, len(c.Evidence))
	for i, ref := range c.Evidence {
		units[i] = ref.Unit
	}
	slices.Sort(units)
	return slices.Compact(units)
}

// lenient lets a customer's material through as it is. Equal findings are written alike.
var lenient = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), jsontext.PreserveRawStrings(true), json.Deterministic(true))

// EncodeJudgement is the stored form of a finding.
func EncodeJudgement(f *Judgement) []byte { return encode(f) }

// DecodeJudgement reads what [EncodeJudgement] wrote.
func DecodeJudgement(f *Judgement, stored []byte) error { return json.Unmarshal(stored, f, lenient) }

// encode is for this package's own types, all of which have a JSON form.
func encode(value any) []byte {
	text, err := json.Marshal(value, lenient)
	if err != nil {
		panic(err)
	}
	return text
}
