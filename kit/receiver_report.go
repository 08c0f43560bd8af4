package kit

import (
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"net/http"
	"time"

	"github.com/samekey/samekey/internal/keyhttp"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// recordTimeout bounds the writing down of something that has already happened, which goes on
// when whoever asked for it has gone.
const recordTimeout = 5 * time.Second

// Effect returns the [DeriveID] of a result and a stage, and reports that step if tx commits.
// The stage is any name, such as queue_task, provider_attempt or callback.delivered.
func (r *Receiver) Effect(ctx context.Context, tx *sql.Tx, account, resultID, stage string) (id string, err error) {
	if resultID == "" || stage == "" {
		return "", errors.New("kit: an effect needs a result id and a stage")
	}
	id = DeriveID(resultID, stage)
	return id, r.reporter().queue(ctx, tx, report{Record: reconcile.Record{
		Type: reconcile.TypeEffect, Time: time.Now().UTC(), Side: reconcile.SideReceiver,
		Receiver: r.Name, Account: account, ResultID: resultID, Stage: stage, EffectID: id,
	}})
}

// SetState reports what became of a result, such as "delivered" or "refunded", if tx commits.
func (r *Receiver) SetState(ctx context.Context, tx *sql.Tx, account, resultID, state string) error {
	if resultID == "" || state == "" {
		return errors.New("kit: a state needs a result id and a name")
	}
	return r.reporter().queue(ctx, tx, report{Record: reconcile.Record{
		Type: reconcile.TypeState, Time: time.Now().UTC(), Side: reconcile.SideReceiver,
		Receiver: r.Name, Account: account, ResultID: resultID, State: state,
	}})
}

// reportUncommitted reports a request that changed nothing. Its answer stands even if this fails.
func (r *Receiver) reportUncommitted(ctx context.Context, a arrival, k key, given answer, earlier *storedKey, failure error) {
	if r.Dashboard == nil {
		return
	}
	record := r.describe(a, k, given, failure)
	if earlier != nil && errors.Is(failure, ErrConflict) {
		record.StoredResultID, record.StoredTime = earlier.ID, earlier.created.UTC()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	if err := r.reporter().queue(ctx, r.DB, record); err != nil {
		logger(r.Logger).WarnContext(ctx, "kit: could not note a request for the dashboard", "request_id", a.id, "error", err)
	}
}

func (r *Receiver) describe(a arrival, k key, given answer, failure error) report {
	record := reconcile.Record{
		Time: a.began, Side: reconcile.SideReceiver, Receiver: r.Name, Account: a.Account,
		Operation: keyhttp.Operation(a.Operation, a.Body), Key: a.Key, RequestID: a.id,
	}
	profile := providers.Config().Profile("generic")
	switch {
	case keyhttp.Reportable(a.Body) && keyhttp.HoldsNoSecret(a.Body, a.ContentType):
		record.Material, record.ContentType = reconcile.Body(a.Body), a.ContentType
	case material.HoldsCardNumber(string(a.Body), a.ContentType):
		profile.Material = r.Material
		keyhttp.Withhold(&record, profile, a.Body, a.ContentType)
	default:
		record.MaterialHash = hex.EncodeToString(k.fingerprint)
	}
	switch {
	case failure == nil:
		record.Outcome, record.Status, record.ResultID = reconcile.OutcomeAccepted, given.status, given.ID
		if given.Replayed {
			record.Outcome = reconcile.OutcomeReplayed
		}
	case errors.Is(failure, errDeclined):
		keyhttp.Answer{Status: given.status, Body: given.Body}.Note(&record, profile)
		record.ResultID, record.State = "", "" // whatever it names was rolled back
	case errors.Is(failure, ErrConflict):
		record.Outcome, record.ErrorCode = reconcile.OutcomeConflict, keyhttp.CodeConflict
	case errors.Is(failure, ErrInProgress):
		record.Outcome, record.ErrorCode = reconcile.OutcomeInFlight, keyhttp.CodeInProgress
	default:
		record.Outcome = reconcile.OutcomeUnknown
	}
	if record.Status >= http.StatusBadRequest && record.ErrorCode == "" {
		// A handler's own 409 must not pass for a refused key.
		record.ErrorCode = "declined"
	}
	return report{Record: record}
}
