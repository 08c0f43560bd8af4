package cases

import (
	"slices"
	"strings"
	"time"
)

// An Ending is how a person stopped a decision from counting, and why.
type Ending struct {
	How    EndingKind `json:"how"`
	By     string     `json:"by"`
	At     time.Time  `json:"time"`
	Reason string     `json:"reason,omitzero"`
}

type EndingKind string

const (
	EndedByRejection EndingKind = "rejected"
	// EndedByWithdrawal is a proposal that its own author took back.
	EndedByWithdrawal EndingKind = "withdrawn"
	EndedByReopening  EndingKind = "reopened"
)

// ReviewEnding says whether a proposal that is [Rejected] was turned down or taken back.
func (d *Decision) ReviewEnding() EndingKind {
	if d.IsOwn(d.Reviewer.ID) {
		return EndedByWithdrawal
	}
	return EndedByRejection
}

// Note is the line of a case's history that keeps the reason for a rejection or a withdrawal.
func (how EndingKind) Note(reason string) string { return "Why it was " + string(how) + ": " + reason }

// Outcome is the status, but for a withdrawal, which is stored as a rejection.
func (d Decision) Outcome() string {
	if d.Status == Rejected {
		return string(d.ReviewEnding())
	}
	return string(d.Status)
}

// MayHaveEndings reports whether [AddEndings] could find any.
func MayHaveEndings(c *Case) bool {
	return c.decisionWith(Rejected) != nil || c.decisionWith(Replaced) != nil
}

// AddEndings reads them from a case's history, oldest first. Their reasons are kept there alone, where
// erasure finds them.
func AddEndings(c *Case, history []Event) {
	for i := range c.Decisions {
		if d := &c.Decisions[i]; d.Status == Rejected {
			d.Ending = Ending{How: d.ReviewEnding(), By: d.Reviewer.Name, At: d.ReviewedAt}
		}
	}
	for _, e := range history {
		if e.Kind == EventReopened {
			inForceThen := func(d *Decision) bool { return d.Status == Replaced && !d.Since().After(e.At) }
			if d := c.lastDecision(inForceThen); d != nil {
				d.Ending = Ending{EndedByReopening, e.Person, e.At, e.Text}
			}
		} else if reason, given := reviewReason(e); given {
			reviewedThen := func(d *Decision) bool { return d.Status == Rejected && !d.ReviewedAt.After(e.At) }
			if d := c.lastDecision(reviewedThen); d != nil && d.Reviewer.Name == e.Person && d.Ending.Reason == "" {
				d.Ending.Reason = reason
			}
		}
	}
}

func reviewReason(e Event) (reason string, given bool) {
	if reason, given = strings.CutPrefix(e.Text, EndedByRejection.Note("")); !given {
		reason, given = strings.CutPrefix(e.Text, EndedByWithdrawal.Note(""))
	}
	return reason, given && e.Kind == EventNote
}

func (c *Case) lastDecision(fits func(*Decision) bool) *Decision {
	for i := range slices.Backward(c.Decisions) {
		if fits(&c.Decisions[i]) {
			return &c.Decisions[i]
		}
	}
	return nil
}
