package app

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// Verify records what a person found at the receiver, in place of any earlier finding that it
// corrects, and judges the case again.
func (a *App) Verify(ctx context.Context, actor auth.Actor, caseID string, found cases.Verification) error {
	found.ResultID, found.Note = strings.TrimSpace(found.ResultID), a.typed(found.Note)
	err := cmp.Or(actor.Require(auth.Decide),
		fault.CheckText("result_id", found.ResultID, ingest.MaxNameBytes), fault.CheckText("note", found.Note, cases.MaxTextBytes))
	if err != nil {
		return err
	}
	var current Configuration
	err = a.withCase(ctx, caseID, func(c heldCase) error {
		current = c.current
		evidence, err := c.tx.RecordsByRef(ctx, c.Evidence)
		if err != nil {
			return err
		}
		record, corrected, err := c.Finds(found, evidence, c.in.Now)
		if err != nil {
			return err
		}
		if err := addFinding(ctx, c, actor, record); err != nil {
			return err
		}
		entries := []audit.Event{{
			Action: "verified", Target: c.ID, Private: map[string]string{"note": found.Note},
			Facts: map[string]string{"found": strconv.FormatBool(found.Found), "result_id": found.ResultID, "record": record.Digest.String()},
		}}
		for _, earlier := range corrected {
			if err := a.void(ctx, c.tx, actor, earlier.Submission); err != nil {
				return err
			}
			entries = append(entries, voiding(earlier.Submission, "A later finding corrected it."))
		}
		if err := c.tx.AddEvents(ctx, a.event(actor, c.ID, cases.EventVerified, verificationText(found, len(corrected) > 0))); err != nil {
			return err
		}
		return a.audit(ctx, c.tx, actor, entries...)
	})
	if err != nil {
		return err
	}
	_, err = a.refresh(ctx, current, caseID)
	return err
}

func addFinding(ctx context.Context, c heldCase, actor auth.Actor, record reconcile.Record) error {
	submission, err := c.tx.AddSubmission(ctx, setup.Submission{
		Kind: store.KindVerification, Name: c.ID, SubmittedBy: actor.Name, SubmittedAt: c.in.Now,
	})
	if err != nil {
		return err
	}
	_, err = c.tx.AddRecords(ctx, store.Arrivals{
		Records: []reconcile.Record{record}, Sources: []int32{store.SourceOperator}, Submission: submission,
		Config: c.current.File.Engine, ConfigVersion: c.current.Version,
	})
	return err
}

func verificationText(found cases.Verification, corrects bool) string {
	text := "Looked it up at the receiver, and found nothing."
	if found.Found {
		text = "Looked it up at the receiver, and found " + found.ResultID + "."
	}
	if corrects {
		text += " The earlier finding no longer counts."
	}
	return strings.TrimSpace(text + " " + found.Note)
}
