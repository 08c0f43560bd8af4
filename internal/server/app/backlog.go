package app

import (
	"context"
	"strconv"

	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/export"
	"github.com/samekey/samekey/internal/server/store"
)

// Backlog lists the oldest of the decisions whose instructions are held for a caller.
func (a *App) Backlog(ctx context.Context, actor auth.Actor, caller string, limit int) (rows []export.Row, err error) {
	if err := actor.Require(auth.Manage); err != nil {
		return nil, err
	}
	err = a.store.AtOneMoment(ctx, func(q store.Queries) error {
		refs, err := q.Backlog(ctx, caller, limit)
		if err == nil {
			rows, err = decisionRows(ctx, q, refs)
		}
		return err
	})
	return rows, err
}

// ReleaseBacklog lets held instructions be posted or fetched: those of the named decisions or,
// if that is nil, all. Each is still guarded before it goes. It returns how many it released.
func (a *App) ReleaseBacklog(ctx context.Context, actor auth.Actor, caller string, decisionIDs []string) (int, error) {
	if err := actor.Require(auth.Manage); err != nil {
		return 0, err
	}
	var released []string
	err := a.store.Atomically(ctx, func(tx *store.Tx) (err error) {
		if released, err = tx.ReleaseBacklog(ctx, caller, decisionIDs); err != nil || len(released) == 0 {
			return err
		}
		facts := map[string]string{"instructions": strconv.Itoa(len(released))}
		return a.audit(ctx, tx, actor, audit.Event{Action: "backlog_released", Target: caller, Facts: facts})
	})
	return len(released), err
}

// HandOver notes that the actor passed a decision on to the caller's team, so that its instruction
// never goes out as well. Overtaken is set if the team should no longer carry it out.
func (a *App) HandOver(ctx context.Context, actor auth.Actor, decisionID string) (overtaken bool, err error) {
	err = a.withDecision(ctx, actor, decisionID, func(c heldCase, d *cases.Decision) error {
		if d.Instruction != nil && d.Instruction.HandedOverBy != "" {
			return nil
		}
		overtaken = d.Instruction != nil && d.Instruction.Status != cases.Waiting
		if err := d.HandOver(personOf(actor), c.in.Now); err != nil {
			return err
		}
		// From now on a decision must reckon with this instruction, so one that is being typed is stale.
		c.Version++
		if err := c.tx.SaveHandOver(ctx, d); err != nil {
			return err
		}
		if err := c.save(ctx); err != nil {
			return err
		}
		return a.audit(ctx, c.tx, actor, audit.Event{Action: "handed_over", Target: c.ID, Facts: map[string]string{"decision": d.ID}})
	})
	return overtaken, err
}
