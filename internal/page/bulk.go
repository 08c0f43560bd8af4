package page

import (
	"cmp"
	"maps"
	"slices"

	"github.com/samekey/samekey/internal/cases"
)

// Bulks lists the latest bulk decisions.
type Bulks struct{ Runs []cases.Bulk }

// Bulk is one bulk decision: the choice of an action, its preview, or its progress.
type Bulk struct{ cases.Bulk }

// Paces are the speeds on offer, in cases a minute.
var Paces = []int{10, 60, cases.DefaultPerMinute, 1200, cases.MaxPerMinute}

var bulkStates = map[cases.BulkState]Label{
	cases.BulkRunning: {Text: "Running", Tone: Info},
	cases.BulkStopped: {Text: "Stopped", Tone: Warning},
	cases.BulkDone:    {Text: "Done", Tone: Good},
}

// BulkState labels how far a bulk decision has got.
func BulkState(state cases.BulkState) Label { return bulkStates[state] }

// Eligible counts the cases that no guard has refused.
func (b Bulk) Eligible() int { return b.Cases - len(b.Skipped) }

// RiskList has the risks of the preview in a fixed order.
func (b Bulk) RiskList() []cases.Risk { return slices.Sorted(maps.Keys(b.Risks)) }

// SkippedFor groups the skipped cases by the guard that refused them, the most first.
func (b Bulk) SkippedFor() [][]cases.Skip {
	byCode := map[string][]cases.Skip{}
	for _, skip := range b.Skipped {
		byCode[skip.Code] = append(byCode[skip.Code], skip)
	}
	return slices.SortedFunc(maps.Values(byCode), func(a, b []cases.Skip) int { return cmp.Or(len(b)-len(a), cmp.Compare(a[0].Code, b[0].Code)) })
}

var skipReasons = map[string]string{
	cases.StaleCase.Name:            "the evidence changed",
	cases.AlreadyDecided.Name:       "already decided",
	cases.AlreadyIssued.Name:        "a new event was already issued",
	cases.CaseClosed.Name:           "cleared by later records",
	cases.ActionNotOffered.Name:     "this action does not apply",
	cases.UnsafeRetry.Name:          "a retry would not be safe",
	cases.NeedsAcknowledgement.Name: "a risk was not acknowledged",
}

// SkipReason says in a few words why cases were skipped.
func SkipReason(code string) string { return cmp.Or(skipReasons[code], Words(code)) }
