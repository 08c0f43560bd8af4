package cases

import "time"

// The limits of a bulk decision.
const (
	MaxBulkCases = 10_000
	// DefaultPerMinute is a pace at which a mistake can be stopped, and that few receivers would throttle.
	DefaultPerMinute = 300
	MaxPerMinute     = 6000
)

// BulkActions are all but compensation, which needs a choice for each case.
var BulkActions = []Action{Preserve, Reissue, Retry, Cancel, Handled, Dismiss}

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

// On is the choice as it is made on one case.
func (choice BulkChoice) On(caseVersion int) Choice {
	return Choice{Action: choice.Action, Reason: choice.Reason, Acknowledge: choice.Acknowledge, CaseVersion: caseVersion}
}

// A Bulk decision is made case by case in the background, each under all the guards.
type Bulk struct {
	BulkChoice

	ID        string    `json:"id"`
	State     BulkState `json:"state"`
	By        Person    `json:"by"`
	CreatedAt time.Time `json:"created_at"`
	Cases     int       `json:"cases"`
	Decided   int       `json:"decided"`
	// Skipped lists the cases that a guard refused or, in a preview, would refuse.
	Skipped []Skip `json:"skipped"`
	// Risks counts, in a preview, the other cases that carry each risk.
	Risks map[Risk]int `json:"risks,omitempty"`
	// NeedApproval counts, in a preview, those that will wait for a second person.
	NeedApproval int `json:"need_approval,omitzero"`
}

// A Skip is a case that a bulk decision leaves alone, and why.
type Skip struct {
	CaseID string `json:"case_id" db:"case_id"`
	Code   string `json:"code" db:"refusal"`
	Detail string `json:"detail" db:"detail"`
}
