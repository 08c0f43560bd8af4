package app

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/audit"
	"github.com/samekey/samekey/internal/auth"
	"github.com/samekey/samekey/internal/cases"
	"github.com/samekey/samekey/internal/fault"
	"github.com/samekey/samekey/internal/store"
	"github.com/samekey/samekey/reconcile"
)

// Verify records what a person found at the receiver, and judges the case again.
func (a *App) Verify(ctx context.Context, actor auth.Actor, caseID string, found cases.Verification) error {
	found.ResultID, found.Note = strings.TrimSpace(found.ResultID), strings.TrimSpace(found.Note)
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
		record, err := verificationRecord(c, evidence, found)
		if err != nil {
			return err
		}
		submission, err := c.tx.AddSubmission(ctx, store.Submission{
			Kind: store.KindVerification, Name: c.ID, SubmittedBy: actor.Name, SubmittedAt: c.in.Now,
		})
		if err != nil {
			return err
		}
		_, err = c.tx.AddRecords(ctx, store.Arrivals{
			Records: []reconcile.Record{record}, Sources: []int32{store.SourceOperator}, Submission: submission,
			Config: current.File.Engine, ConfigVersion: current.Version,
		})
		if err != nil {
			return err
		}
		if err := c.tx.AddEvents(ctx, a.event(actor, c.ID, cases.EventVerified, verificationText(found))); err != nil {
			return err
		}
		return a.audit(ctx, c.tx, actor, audit.Event{
			Action: "verified", Target: c.ID, Private: map[string]string{"note": found.Note},
			Facts: map[string]string{"found": strconv.FormatBool(found.Found), "result_id": found.ResultID, "record": record.Digest.String()},
		})
	})
	if err != nil {
		return err
	}
	return a.refresh(ctx, current, caseID)
}

func verificationText(found cases.Verification) string {
	text := "Looked it up at the receiver, and found nothing."
	if found.Found {
		text = "Looked it up at the receiver, and found " + found.ResultID + "."
	}
	return strings.TrimSpace(text + " " + found.Note)
}

func verificationRecord(c heldCase, evidence []cases.StoredRecord, found cases.Verification) (reconcile.Record, error) {
	r := reconcile.Record{
		Type: reconcile.TypeVerification, Time: c.in.Now, Receiver: c.Receiver, Account: c.Account,
		Key: found.Key, Outcome: reconcile.OutcomeRejected,
	}
	if r.Key == "" && len(c.Keys) == 1 {
		r.Key = c.Keys[0]
	}
	keyless := slices.IndexFunc(evidence, func(e cases.StoredRecord) bool { return e.Own && e.Key == "" && e.RequestID != "" })
	switch {
	case r.Key == "" && keyless >= 0:
		r.RequestID = evidence[keyless].RequestID
	case r.Key == "" && len(c.Keys) == 0:
		return r, fault.Invalid.New("This request has neither a key nor a request id, so a finding cannot be tied to it. Add a note instead.")
	case !slices.Contains(slices.Concat(c.Keys, c.IssuedKeys()), r.Key):
		return r, fault.Invalid.New("Say which of the case's keys you looked up.").With("field", "key")
	}
	switch {
	case found.Found && found.ResultID == "":
		return r, fault.Invalid.New("Give the id of the result that you found.").With("field", "result_id")
	case found.Found:
		r.Outcome, r.ResultID = reconcile.OutcomeAccepted, found.ResultID
	}
	if found.Found && found.Holds != (reconcile.Digest{}) {
		i := slices.IndexFunc(evidence, func(e cases.StoredRecord) bool { return e.Digest == found.Holds })
		if i < 0 {
			return r, fault.Invalid.New("The record named in holds is not one of this case's.").With("field", "holds")
		}
		held := evidence[i]
		r.Operation, r.EventID, r.EventVersion, r.Subject = held.Operation, held.EventID, held.EventVersion, held.Subject
		r.Material, r.ContentType = held.Material, held.ContentType
	}
	// A finding must come after the attempts that it speaks of, even if their clock ran ahead.
	if r.Time.Before(c.Last) {
		r.Time = c.Last.Add(time.Millisecond)
	}
	ingest.Seal(&r)
	return r, nil
}
