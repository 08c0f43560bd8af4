package desk

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/judge"
	"github.com/samekey/samekey/internal/server/store"
)

// SendAgain makes a decision's instruction due at once, with the same id and body.
func (s *Service) SendAgain(ctx context.Context, actor auth.Actor, decisionID string) (caseID string, err error) {
	err = s.withDecision(ctx, actor, decisionID, func(c HeldCase, d *cases.Decision) error {
		caseID = c.ID
		err := store.ErrNotFound
		if c.MaySend(d) {
			err = c.Tx.SendInstructionNow(ctx, d.ID, c.In.Now)
		}
		if errors.Is(err, store.ErrNotFound) {
			return cases.CaseClosed.New("This instruction can no longer be sent: it expired, was handed over or carried out, or later evidence or a later decision overtook it.")
		} else if err != nil {
			return err
		}
		return s.core.Audit(ctx, c.Tx, actor, audit.Event{Action: "sent_again", Target: c.ID, Facts: map[string]string{"decision": d.ID}})
	})
	return caseID, err
}

var (
	errBehind    = errors.New("records that may bear on it wait to be judged")
	errUnchecked = errors.New("its receiver cannot be asked how the case stands")
)

// StillSafe runs the guards again, by every committed record, and withdraws an instruction that
// fails them. One that cannot be held against those records waits, behind the others.
func (s *Service) StillSafe(ctx context.Context, outgoing store.Outgoing) (bool, error) {
	if outgoing.OnlyTells {
		return true, nil
	}
	// Trying to judge such a case again can take long, and the caller's other instructions would wait.
	setAside, err := s.store.IsSetAside(ctx, outgoing.CaseID)
	switch {
	case err != nil:
	case !setAside:
		err = s.withdrawIfUnsafe(ctx, outgoing, func(HeldCase) error { return nil })
	default:
		err = freshness{unjudged: judge.ErrUnjudged}.allows(outgoing.Action)
	}
	switch {
	case errors.Is(err, errBehind):
		return false, s.store.PostponeInstruction(ctx, outgoing.ID, s.core.Now().Add(2*time.Second))
	case errors.Is(err, judge.ErrUnjudged), errors.Is(err, errUnchecked):
		s.core.Log.Warn("an instruction is held back", "instruction", outgoing.ID, "error", err)
		return false, s.store.PostponeInstruction(ctx, outgoing.ID, s.core.Now().Add(time.Minute))
	}
	return err == nil, err
}

// withdrawIfUnsafe asks the receiver afresh and runs the guards. If they could be run, next has the case
// under the same lock.
func (s *Service) withdrawIfUnsafe(ctx context.Context, outgoing store.Outgoing, next func(HeldCase) error) error {
	asked, err := s.asker.Afresh(ctx, outgoing.CaseID, outgoing.Action)
	if err != nil {
		return err
	}
	return s.withCaseEvenUnjudged(ctx, outgoing.CaseID, func(c HeldCase) error {
		d := c.Decision(outgoing.ID)
		if asked.Unchecked() && d != nil && !slices.Contains(d.Acknowledged, cases.NotChecked) {
			return errUnchecked
		}
		if err := c.withdrawIfUnsafe(ctx, outgoing); err != nil {
			return err
		}
		return next(c)
	})
}

func (c HeldCase) withdrawIfUnsafe(ctx context.Context, outgoing store.Outgoing) error {
	if c.Behind && outgoing.Action.AwaitsLedger() {
		return errBehind
	}
	if err := c.allows(outgoing.Action); err != nil {
		return err
	}
	if d := c.Decision(outgoing.ID); d == nil || d.Status != cases.InForce || !c.Unsafe(d, c.In) {
		return nil
	}
	cases.StopSending(c.Case)
	c.Version++
	return c.Save(ctx)
}
