package desk

import (
	"context"
	"errors"
	"time"

	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/judge"
	"github.com/samekey/samekey/internal/server/store"
)

// HandOver notes that the actor passed a decision on to the caller's team, so that its instruction
// never goes out as well. Overtaken is set if the team should no longer carry it out.
func (s *Service) HandOver(ctx context.Context, actor auth.Actor, decisionID string) (overtaken bool, err error) {
	err = s.withDecision(ctx, actor, decisionID, func(c HeldCase, d *cases.Decision) error {
		if d.Instruction != nil && d.Instruction.HandedOverBy != "" {
			return nil
		}
		overtaken = d.Instruction != nil && d.Instruction.Status != cases.Waiting
		return s.handOver(ctx, actor, c, d, c.In.Now)
	})
	return overtaken, err
}

// TakeToHandOver marks a decision as handed over before the actor passes it on. It takes only one that
// nobody else is taking or may have taken to the caller, and that is as safe as one that is posted.
func (s *Service) TakeToHandOver(
	ctx context.Context, actor auth.Actor, outgoing store.Outgoing, at time.Time,
) (taken bool, err error) {
	if err := actor.Require(auth.Decide); err != nil {
		return false, err
	}
	err = s.withdrawIfUnsafe(ctx, outgoing, func(c HeldCase) error {
		d := c.Decision(outgoing.ID)
		if d == nil || d.Instruction == nil {
			return nil
		}
		waits := d.Instruction.Status == cases.Waiting && d.Instruction.Untold && !d.Instruction.MayHaveArrived()
		if taken = waits && cases.StillToDo(c.Case, d, c.In.Now); !taken {
			return nil
		}
		return s.handOver(ctx, actor, c, d, at)
	})
	if errors.Is(err, errBehind) || errors.Is(err, errUnchecked) || errors.Is(err, judge.ErrUnjudged) {
		return false, nil
	}
	return taken && err == nil, err
}

func (s *Service) handOver(ctx context.Context, actor auth.Actor, c HeldCase, d *cases.Decision, at time.Time) error {
	if err := d.HandOver(core.PersonOf(actor), at); err != nil {
		return err
	}
	// From now on a decision must reckon with this instruction, so one that is being typed is stale.
	c.Version++
	if err := c.Tx.SaveHandOver(ctx, d); err != nil {
		return err
	}
	if err := c.Save(ctx); err != nil {
		return err
	}
	event := audit.Event{Action: "handed_over", Target: c.ID, Facts: map[string]string{"decision": d.ID}}
	return s.core.Audit(ctx, c.Tx, actor, event)
}
