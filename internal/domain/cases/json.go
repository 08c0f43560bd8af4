package cases

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/reconcile"
)

// The JSON forms in this file are those of the API and of exports, and are promised for good.

type caseJSON struct {
	ID      string `json:"id"`
	State   State  `json:"state"`
	Version int    `json:"version"`

	reconcile.Case

	Problem     string             `json:"problem"`
	Overcharge  Overcharge         `json:"overcharge,omitzero"`
	Tickets     []string           `json:"tickets,omitempty"`
	Attention   string             `json:"attention,omitzero"`
	Assignee    *Person            `json:"assignee,omitzero"`
	OpenedAt    time.Time          `json:"opened_at"`
	UpdatedAt   time.Time          `json:"updated_at"`
	ClosedAt    time.Time          `json:"closed_at,omitzero"`
	Live        []reconcile.Result `json:"live"`
	Reissued    []reconcile.Send   `json:"reissued,omitempty"`
	RecordCount int                `json:"record_count"`
	Decisions   []Decision         `json:"decisions"`
	// Records hides the engine's list of digests; only a detail has them.
	Records []StoredRecord `json:"records,omitzero"`
}

func (c *Case) asJSON() caseJSON {
	form := caseJSON{
		ID: c.ID, State: c.State, Version: c.Version, Case: c.Judgement.Case, Problem: ProblemOf(&c.Judgement.Case),
		Overcharge: CountedOvercharge(c), Tickets: c.Tickets,
		Attention: c.Attention, OpenedAt: c.OpenedAt, UpdatedAt: c.JudgedAt, ClosedAt: c.ClosedAt,
		Live: c.Live(), Reissued: c.Reissued, RecordCount: c.RecordCount, Decisions: c.Decisions,
	}
	form.Recommended, form.Advice = c.Advised()
	if c.Assignee.ID != "" {
		form.Assignee = &c.Assignee
	}
	return form
}

// MarshalJSON writes the case with its decisions.
func (c Case) MarshalJSON() ([]byte, error) { return encode(c.asJSON()), nil }

// MarshalJSON writes the case with its records, history and options.
func (d Detail) MarshalJSON() ([]byte, error) {
	form := d.asJSON()
	form.Records = append([]StoredRecord{}, d.Records...)
	return encode(struct {
		caseJSON

		Events    []Event        `json:"events"`
		Options   []Option       `json:"options"`
		Channel   Channel        `json:"channel"`
		Reachable bool           `json:"caller_reachable"`
		Silent    []SilentSource `json:"silent_sources"`
		Hold      *Hold          `json:"hold,omitzero"`
		Asking    Asking         `json:"connection,omitzero"`
		LookUp    LookUp         `json:"look_up,omitzero"`
	}{form, d.Events, d.Options, d.Channel, d.Reachable, d.Silent, d.Hold, d.Asking, d.LookUp}), nil
}

// MarshalJSON writes the record as it was reported, and under "evidence" what Samekey knows of it.
func (r StoredRecord) MarshalJSON() ([]byte, error) {
	type evidence struct {
		Digest     reconcile.Digest `json:"digest"`
		Source     string           `json:"source"`
		ReceivedAt time.Time        `json:"received_at"`
		Submission int64            `json:"submission,omitzero"`
		Own        bool             `json:"own"`
		Voided     bool             `json:"voided"`
	}
	return encode(struct {
		Reported jsontext.Value `json:",embed"`
		Evidence evidence       `json:"evidence"`
	}{ingest.AppendJSON(nil, &r.Record), evidence{r.Digest, r.Source, r.ReceivedAt, r.Submission, r.Own, r.Voided}}), nil
}

// MarshalJSON writes the option, with the code and words of its refusal if it has one.
func (o Option) MarshalJSON() ([]byte, error) {
	form := struct {
		Action        Action   `json:"action"`
		Risks         []Risk   `json:"risks"`
		NeedsApproval bool     `json:"needs_approval"`
		BeingReversed []string `json:"being_reversed,omitempty"`
		Refused       string   `json:"refused,omitzero"`
		Detail        string   `json:"detail,omitzero"`
	}{Action: o.Action, Risks: o.Risks, NeedsApproval: o.NeedsApproval, BeingReversed: o.BeingReversed}
	if o.Refusal != nil {
		form.Refused, form.Detail = o.Refusal.Code.Name, o.Refusal.Message
	}
	return encode(form), nil
}

type basisJSON struct {
	Kind        reconcile.Kind           `json:"kind"`
	Cause       reconcile.Cause          `json:"cause"`
	Fate        reconcile.Fate           `json:"fate"`
	Recommended reconcile.Recommendation `json:"recommended"`
}

// MarshalJSON writes the decision, with the finding on which it was made and its instruction's deliveries.
func (d Decision) MarshalJSON() ([]byte, error) {
	return encode(struct {
		ID           string `json:"id"`
		CaseID       string `json:"case_id"`
		CaseVersion  int    `json:"case_version"`
		Action       Action `json:"action"`
		Status       Status `json:"status"`
		Reason       string `json:"reason"`
		Acknowledged []Risk `json:"acknowledged"`
		reconcile.Plan
		Returns     reconcile.Money `json:"returns,omitzero"`
		EventID     string          `json:"event_id,omitzero"`
		Key         string          `json:"key,omitzero"`
		DecidedBy   string          `json:"decided_by"`
		DecidedAt   time.Time       `json:"decided_at"`
		ReviewedBy  string          `json:"reviewed_by,omitzero"`
		ReviewedAt  time.Time       `json:"reviewed_at,omitzero"`
		Ending      Ending          `json:"ended,omitzero"`
		Instruction *Instruction    `json:"instruction,omitzero"`
		Basis       basisJSON       `json:"basis"`
	}{
		d.ID, d.CaseID, d.CaseVersion, d.Action, d.Status, d.Reason, d.Acknowledged, d.Plan, d.Basis.Returns,
		d.NewEventID, d.NewKey, d.By.Name, d.At, d.Reviewer.Name, d.ReviewedAt, d.Ending, d.Instruction,
		basisJSON{d.Basis.Kind, d.Basis.Cause, d.Basis.Fate, d.Basis.Advice()},
	}), nil
}
