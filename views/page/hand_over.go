package page

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/export"
)

// HandOver is some of a bulk decision's decisions, for a person to pass on to their callers' teams.
type HandOver struct {
	RunID string
	Rows  []export.Row
	Now   time.Time
}

// HandOverURL is the address of the decisions that were handed over at one moment.
func HandOverURL(runID string, at time.Time) string {
	return "/bulk/" + runID + "/handed-over/" + strconv.FormatInt(at.UnixMicro(), 10)
}

// A Worklist is what one caller's team is to do, with a line for each decision.
type Worklist struct {
	Caller string
	Lines  []string
}

func (w Worklist) Text() string { return strings.Join(w.Lines, "\n\n") }

// Worklists has one for each caller.
func (h HandOver) Worklists() (lists []Worklist) {
	byCaller := map[string][]string{}
	for _, row := range h.Rows {
		if h.toDo(row) {
			byCaller[row.Case.Caller] = append(byCaller[row.Case.Caller], workLine(row.Case, &row.Decision))
		}
	}
	for _, caller := range slices.Sorted(maps.Keys(byCaller)) {
		lists = append(lists, Worklist{cmp.Or(caller, "the service that sent them"), byCaller[caller]})
	}
	return lists
}

// LeftOut lists those that must not be passed on any more.
func (h HandOver) LeftOut() []export.Row { return slices.DeleteFunc(slices.Clone(h.Rows), h.toDo) }

func (h HandOver) toDo(row export.Row) bool { return cases.StillToDo(row.Case, &row.Decision, h.Now) }

func workLine(c *cases.Case, d *cases.Decision) string {
	parts := []string{Action(d.Action).Text + " at " + c.Receiver}
	add := func(name string, values ...string) {
		for _, value := range values {
			// A line break in a name would pass for a further instruction.
			if value = strings.Join(strings.Fields(value), " "); value != "" {
				parts = append(parts, name+" "+value)
			}
		}
	}
	add("account", c.Account)
	add("customer", c.Subject)
	add("event", c.Incoming.EventID)
	add("key", c.Incoming.Key)
	add("new event", d.NewEventID)
	add("new key", d.NewKey)
	add("step", c.Stage)
	add("keep", d.Keep)
	add("reverse", d.Reverse...)
	for _, refund := range d.Refund {
		add("refund", refund.Money().String()+" of "+refund.ResultID)
	}
	if d.Action.Sends() {
		add("not after", d.Instruction.ExpiresAt.UTC().Format("2006-01-02 15:04 UTC"))
	}
	return strings.Join(parts, "; ")
}
