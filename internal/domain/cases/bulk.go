package cases

import (
	"cmp"
	"net/url"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/reconcile"
)

// The limits of a bulk decision.
const (
	MaxBulkCases = 10_000
	// DefaultPerMinute is a pace at which a mistake can be stopped, and that few receivers would throttle.
	DefaultPerMinute = 300
	MaxPerMinute     = 6000
)

// In place of an action, a bulk decision can answer the proposals on its cases.
const (
	BulkApprove Action = "approve"
	BulkReject  Action = "reject"
)

// BulkState is how far a bulk decision has got.
type BulkState string

// The states of a bulk decision.
const (
	// BulkDraft has its cases, each at the version of that moment, and has decided none.
	BulkDraft   BulkState = "draft"
	BulkRunning BulkState = "running"
	BulkStopped BulkState = "stopped"
	BulkDone    BulkState = "done"
)

// A BulkChoice is one choice for many cases.
type BulkChoice struct {
	Action      Action `json:"action,omitzero"`
	Reason      string `json:"reason,omitzero"`
	Acknowledge []Risk `json:"acknowledge,omitempty"`
	PerMinute   int    `json:"per_minute,omitzero"`
}

// ParseBulkChoice reads the action and the acknowledged risks from a query or a form.
func ParseBulkChoice(values url.Values) BulkChoice {
	choice := BulkChoice{Action: Action(values.Get("action"))}
	for _, risk := range values["acknowledge"] {
		choice.Acknowledge = append(choice.Acknowledge, Risk(risk))
	}
	return choice
}

// Reviews reports whether the choice answers proposals, and makes no decision of its own.
func (choice BulkChoice) Reviews() bool {
	return choice.Action == BulkApprove || choice.Action == BulkReject
}

// CheckAction refuses an action that cannot be taken in bulk.
func (choice BulkChoice) CheckAction() error {
	if !choice.Reviews() && !slices.Contains(Actions, choice.Action) {
		return fault.Invalid.New("The action of a bulk decision must be one of %v, approve or reject.", Actions).With("field", "action")
	}
	return nil
}

// Validate refuses a choice that cannot be started.
func (choice BulkChoice) Validate() error {
	if err := choice.CheckAction(); err != nil {
		return err
	}
	switch {
	case choice.PerMinute < 1 || choice.PerMinute > MaxPerMinute:
		return fault.Invalid.New("The pace must be from 1 to %d cases a minute.", MaxPerMinute).With("field", "per_minute")
	case choice.Reviews():
		return CheckText("reason", choice.Reason)
	}
	return choice.On(1).Validate()
}

// On is the choice as it is made on one case. A compensation follows that case's own plan.
func (choice BulkChoice) On(caseVersion int) Choice {
	return Choice{Action: choice.Action, Reason: choice.Reason, Acknowledge: choice.Acknowledge, CaseVersion: caseVersion}
}

// NoProposal is the refusal to review a case on which nothing awaited approval when it was selected.
func NoProposal() *fault.Error {
	return ActionNotOffered.New("Nothing on this case awaited approval.")
}

// A Bulk decision is made case by case in the background, each under all the guards.
type Bulk struct {
	BulkChoice
	BulkPreview

	ID        string    `json:"id"`
	State     BulkState `json:"state"`
	By        Person    `json:"by"`
	CreatedAt time.Time `json:"created_at"`
	Cases     int       `json:"cases"`
	// AuthorID is the person who started it. By is whoever last set it running.
	AuthorID string `json:"-"`
	// Decided counts the decisions that it made or reviewed. Of those, AwaitingApproval are still
	// proposals, and NotApproved were rejected or have lapsed.
	Decided          int `json:"decided"`
	AwaitingApproval int `json:"awaiting_approval"`
	NotApproved      int `json:"not_approved"`
	// Untold counts the instructions that nothing is taking, or in a preview would take, to their callers.
	Untold int `json:"caller_not_told"`
	// Unsent counts those of them that no try may have delivered. Only these are handed over together.
	Unsent int `json:"-"`
	// Skipped lists the cases that a guard refused or, in a preview, would refuse whatever is acknowledged.
	Skipped []Exception `json:"skipped"`

	Refunds   BulkRefunds `json:"-"`
	HandOvers []HandOver  `json:"-"`
	// WaitsFor names the receiver that cannot be asked about the next case, and WaitsBecause says why not.
	WaitsFor, WaitsBecause string `json:"-"`
}

// HandOverLimit is how many of a run's decisions are handed over at once, each guarded while a person waits.
const HandOverLimit = 200

// A HandOver is some of a run's decisions that one person passed on at one moment.
type HandOver struct {
	At        time.Time `db:"at"`
	By        string    `db:"person"`
	Decisions int       `db:"decisions"`
}

// BulkRefunds counts the refunds that Samekey has to make for a run's decisions.
type BulkRefunds struct {
	// Stopped were refused or called off.
	Made, Waiting, Stopped int
	// Sums are of those that are made.
	Sums Sums
	// HeldUp says what keeps one of them waiting.
	HeldUp    string
	Receivers []string
}

// Add counts some refunds that stand alike.
func (b *BulkRefunds) Add(receiver string, status RefundStatus, refunds int, sum reconcile.Money, failure string) {
	if !slices.Contains(b.Receivers, receiver) {
		b.Receivers = append(b.Receivers, receiver)
	}
	switch status {
	case RefundMade:
		b.Made, b.Sums = b.Made+refunds, b.Sums.Plus(sum)
	case RefundWaiting, RefundUnsure:
		b.Waiting, b.HeldUp = b.Waiting+refunds, cmp.Or(b.HeldUp, failure)
	default:
		b.Stopped += refunds
	}
}

// All counts them whatever their status.
func (b BulkRefunds) All() int { return b.Made + b.Waiting + b.Stopped }

// MayWait reports whether a run with this choice waits while a receiver cannot be asked.
func (choice BulkChoice) MayWait() bool {
	return choice.Action == BulkApprove || choice.Action.AwaitsLedger() && !slices.Contains(choice.Acknowledge, NotChecked)
}

// InEffect counts the decisions that needed no approval, or got it.
func (b *Bulk) InEffect() int { return b.Decided - b.AwaitingApproval - b.NotApproved }
