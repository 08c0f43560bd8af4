package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/audit"
	"github.com/samekey/samekey/internal/auth"
	"github.com/samekey/samekey/internal/cases"
	"github.com/samekey/samekey/internal/fault"
	"github.com/samekey/samekey/internal/judge"
	"github.com/samekey/samekey/internal/store"
	"github.com/samekey/samekey/reconcile"
)

const (
	sendsShown = 100
	casesShown = 50
)

// Search finds what was sent under a subject, key, event, result or request id, and the cases on it.
func (a *App) Search(ctx context.Context, actor auth.Actor, text string) (found cases.Lookup, err error) {
	text = strings.TrimSpace(text)
	if err := cmp.Or(actor.Require(auth.Read), fault.RequireText("q", text, ingest.MaxNameBytes)); err != nil {
		return found, err
	}
	units, sights, partial, err := a.look(ctx, text)
	if err != nil {
		return found, err
	}
	var caseIDs []string
	for _, sight := range sights {
		found.Sends, caseIDs = append(found.Sends, sight.SendsBearingOn(units)...), append(caseIDs, sight.CaseIDs...)
	}
	slices.SortFunc(found.Sends, func(a, b reconcile.Send) int { return b.First.Compare(a.First) })
	found.Partial = partial || len(found.Sends) > sendsShown
	found.Sends = found.Sends[:min(len(found.Sends), sendsShown)]

	if len(caseIDs) == 0 {
		// Part of a name, or a case's id, finds cases alone.
		if caseIDs, err = a.store.CaseIDs(ctx, cases.Filter{Text: text}, casesShown+1); err != nil {
			return found, err
		}
	}
	found.Partial = found.Partial || len(caseIDs) > casesShown
	found.Cases, err = a.store.Cases(ctx, caseIDs[:min(len(caseIDs), casesShown)])
	return found, err
}

func (a *App) look(ctx context.Context, text string) (units []cases.Unit, sights []judge.Sight, partial bool, err error) {
	current, err := a.configured(ctx)
	if err != nil {
		return nil, nil, false, err
	}
	if units, err = a.store.UnitsNaming(ctx, text, sendsShown+1); err != nil {
		return nil, nil, false, err
	}
	sights, partial, err = a.judge(current).Look(ctx, units)
	return units, sights, partial || len(units) > sendsShown, err
}

// OpenInquiry opens a case on a send that a search for text found, unless it is in one already.
func (a *App) OpenInquiry(ctx context.Context, actor auth.Actor, text string, record reconcile.Digest) (caseID string, err error) {
	text = strings.TrimSpace(text)
	if err := cmp.Or(actor.Require(auth.Decide), fault.RequireText("q", text, ingest.MaxNameBytes)); err != nil {
		return "", err
	}
	_, sights, _, err := a.look(ctx, text)
	if err != nil {
		return "", err
	}
	for _, sight := range sights {
		if change, found := cases.Inquire(record, sight.Reading, a.Now()); found {
			return a.saveInquiry(ctx, actor, change, record)
		}
	}
	return "", fault.NotFound.New("The search no longer finds this request.")
}

func (a *App) saveInquiry(ctx context.Context, actor auth.Actor, change cases.Change, record reconcile.Digest) (caseID string, err error) {
	err = a.store.Atomically(ctx, func(tx *store.Tx) error {
		if err := tx.LockReceivers(ctx, change.Case.Receiver); err != nil {
			return err
		}
		tied, err := casesTiedTo(ctx, tx.Queries, change.Case.Units())
		if err != nil {
			return err
		}
		for _, c := range tied {
			if !c.State.Closed() && slices.ContainsFunc(c.Evidence, func(ref cases.RecordRef) bool { return ref.Own && ref.Digest == record }) {
				caseID = c.ID
				return nil
			}
		}
		caseID = change.Case.ID
		if err := tx.SaveCases(ctx, change); err != nil {
			return err
		}
		return a.audit(ctx, tx, actor, audit.Event{Action: "inquired", Target: caseID})
	})
	return caseID, err
}

func casesTiedTo(ctx context.Context, q store.Queries, units []cases.Unit) ([]cases.Case, error) {
	ties, err := q.Ties(ctx, units)
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(ties))
	for i, tie := range ties {
		ids[i] = tie.CaseID
	}
	return q.Cases(ctx, ids)
}
