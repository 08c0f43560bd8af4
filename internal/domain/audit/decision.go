package audit

import (
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
)

// The actions whose entries are held against the database, or against a bundle.
const (
	Decided  = "decided"
	Approved = "approved"
	Rejected = "rejected"
	// Withdrawn is a proposal that its author took back. Nobody answered it, so its facts stay as they were.
	Withdrawn = "withdrawn"
	// CaseErased accounts for a case's reasons being gone, and CaseExpired for its records.
	CaseErased  = "case_erased"
	CaseExpired = "case_expired"
)

// The names of a decision's private texts.
const (
	privateReason   = "reason"
	privateEvidence = "evidence"
)

// ErasedText stands wherever erasure has removed text.
const ErasedText = "[erased]"

// DecisionEvent is the event for making, answering or withdrawing a decision. An approval does not
// repeat the choice, or it would vouch for whatever the database held by then.
func DecisionEvent(action string, c *cases.Case, d *cases.Decision) Event {
	event := Event{Action: action, Target: d.CaseID, Facts: outcomeFacts(d)}
	if action == Withdrawn {
		delete(event.Facts, "standing")
	}
	if action != Decided {
		return event
	}
	maps.Copy(event.Facts, choiceFacts(d))
	event.Private = map[string]string{privateReason: d.Reason, privateEvidence: evidenceText(c.Evidence)}
	return event
}

// choiceFacts never change once a decision is made.
func choiceFacts(d *cases.Decision) map[string]string {
	return withoutBlanks(map[string]string{
		"action":         string(d.Action),
		"case_version":   strconv.Itoa(d.CaseVersion),
		"decided_by":     d.By.Name,
		"decided_by_id":  d.By.ID,
		"decided_at":     timeText(d.At),
		"acknowledged":   joined(d.Acknowledged),
		"keep":           d.Keep,
		"reverse":        joined(d.Reverse),
		"refund":         joined(d.RefundTexts()),
		"needs_approval": strconv.FormatBool(d.NeedsApproval),
		"kind":           string(d.Basis.Kind),
		"cause":          string(d.Basis.Cause),
		"fate":           string(d.Basis.Fate),
	})
}

// outcomeFacts change once more if a second person answers.
func outcomeFacts(d *cases.Decision) map[string]string {
	if d.LoggedWithdrawn && d.Status == cases.Rejected {
		return map[string]string{"decision": d.ID, "standing": "proposed"}
	}
	// Lapsing and being replaced follow from later events, and have no entry of their own.
	standing := map[cases.Status]string{
		cases.Proposed: "proposed", cases.Lapsed: "proposed",
		cases.InForce: "made", cases.Replaced: "made", cases.Rejected: "rejected",
	}
	return withoutBlanks(map[string]string{
		"decision":       d.ID,
		"standing":       standing[d.Status],
		"new_key":        d.NewKey,
		"new_event_id":   d.NewEventID,
		"reviewed_by":    d.Reviewer.Name,
		"reviewed_by_id": d.Reviewer.ID,
		"reviewed_at":    timeText(d.ReviewedAt),
	})
}

// A Statement is a decision as the database holds it, in the terms of the log.
type Statement struct {
	CaseID string            `json:"case_id"`
	Facts  map[string]string `json:"facts"`
	// Private lacks what erasure or retention has removed.
	Private map[string]Opening `json:"private"`
	// LogSize is how many entries the log had when the decision was read.
	LogSize int64 `json:"log_size"`
}

// Statement states a stored decision. Its evidence is nil once that was removed.
func (k Keys) Statement(d *cases.Decision, evidence []cases.RecordRef, logSize int64) Statement {
	s := Statement{CaseID: d.CaseID, Facts: choiceFacts(d), Private: map[string]Opening{}, LogSize: logSize}
	maps.Copy(s.Facts, outcomeFacts(d))
	if d.Reason != ErasedText && !d.ReasonCut {
		s.Private[privateReason] = k.Opening(d.CaseID, privateReason, d.Reason)
	}
	if evidence != nil {
		s.Private[privateEvidence] = k.Opening(d.CaseID, privateEvidence, evidenceText(evidence))
	}
	return s
}

// Evidence lists the digests of the records that were on screen, unless they were removed.
func (s Statement) Evidence() []string { return strings.Fields(s.Private[privateEvidence].Text) }

func evidenceText(records []cases.RecordRef) string {
	digests := make([]string, len(records))
	for i, record := range records {
		digests[i] = record.Digest.String()
	}
	return joined(digests)
}

func joined[T ~string](words []T) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = string(word)
	}
	return strings.Join(texts, " ")
}

func timeText(moment time.Time) string {
	if moment.IsZero() {
		return ""
	}
	return moment.UTC().Format(time.RFC3339Nano)
}

func withoutBlanks(facts map[string]string) map[string]string {
	maps.DeleteFunc(facts, func(_, value string) bool { return value == "" })
	return facts
}
