package desk

import (
	"cmp"
	"context"
	"slices"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/app/core"
)

// WithdrawFinding stops what a person found from counting, with nothing in its place, and judges the case again.
func (s *Service) WithdrawFinding(
	ctx context.Context, actor auth.Actor, caseID string, submission int64, reason string,
) error {
	reason = s.core.Typed(reason)
	if err := cmp.Or(actor.Require(auth.Decide), cases.RequireText("reason", reason)); err != nil {
		return err
	}
	var current core.Configuration
	err := s.WithCase(ctx, caseID, func(c HeldCase) error {
		current = c.current
		evidence, err := c.Tx.RecordsByRef(ctx, c.Evidence)
		if err != nil {
			return err
		}
		named := func(finding cases.StoredRecord) bool { return finding.Submission == submission }
		if !slices.ContainsFunc(cases.FindingsByHand(evidence), named) {
			return fault.NotFound.New("This case has no such finding, or it no longer counts.")
		}
		if err := s.core.Void(ctx, c.Tx, actor, submission); err != nil {
			return err
		}
		event := s.core.Event(actor, c.ID, cases.EventVerified,
			"Withdrew the earlier finding, which no longer counts. "+reason)
		if err := c.Tx.AddEvents(ctx, event); err != nil {
			return err
		}
		return s.core.Audit(ctx, c.Tx, actor, core.Voiding(submission, reason))
	})
	if err != nil {
		return err
	}
	_, err = s.refresh(ctx, current, caseID)
	return err
}
