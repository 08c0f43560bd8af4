package insight

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// OpenInquiry opens a case on a send that a search for text found, unless it is in one already.
func (s *Service) OpenInquiry(ctx context.Context, actor auth.Actor, text string, record reconcile.Digest) (caseID string, err error) {
	text = strings.TrimSpace(text)
	if err := cmp.Or(actor.Require(auth.Decide), fault.RequireText("q", text, ingest.MaxNameBytes)); err != nil {
		return "", err
	}
	for _, q := range analysis.Readings(text) {
		person, _, err := s.findPerson(ctx, q)
		if err != nil {
			return "", err
		}
		for skipped, units := 0, 1; skipped < units; skipped += unitsOnAPage {
			seen, err := s.lookAt(ctx, q, append(person.Terms(), q.AllTerms()...), skipped)
			if err != nil {
				return "", err
			}
			for _, group := range seen.groups {
				if change, found := cases.Inquire(record, group.Reading, s.core.Now()); found {
					return s.saveInquiry(ctx, actor, change, record)
				}
			}
			units = seen.units
		}
	}
	return "", fault.NotFound.New("The search no longer finds this request.")
}

func (s *Service) saveInquiry(ctx context.Context, actor auth.Actor, change cases.Change, record reconcile.Digest) (caseID string, err error) {
	err = s.store.Atomically(ctx, func(tx *store.Tx) error {
		if err := tx.LockReceivers(ctx, change.Case.Receiver); err != nil {
			return err
		}
		related, err := casesOn(ctx, tx.Queries, cases.UnitsOf(change.Case))
		if err != nil {
			return err
		}
		for _, c := range related {
			if !c.State.Closed() && slices.ContainsFunc(c.Evidence, func(ref cases.RecordRef) bool { return ref.Own && ref.Digest == record }) {
				caseID = c.ID
				return nil
			}
		}
		caseID = change.Case.ID
		if err := tx.SaveCases(ctx, change); err != nil {
			return err
		}
		return s.core.Audit(ctx, tx, actor, audit.Event{Action: "inquired", Target: caseID})
	})
	return caseID, err
}

func casesOn(ctx context.Context, q store.Queries, units []cases.Unit) ([]cases.Case, error) {
	members, err := q.CaseUnits(ctx, units)
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(members))
	for i, member := range members {
		ids[i] = member.CaseID
	}
	return q.Cases(ctx, ids)
}
