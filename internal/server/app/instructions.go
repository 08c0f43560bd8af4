package app

import (
	"context"
	"errors"
	"time"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/delivery"
	"github.com/samekey/samekey/internal/server/judge"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

var errBehind = errors.New("records that may bear on it wait to be judged")

// stillSafe runs the guards again, by every committed record, and withdraws an instruction that
// fails them. One that cannot be held against those records waits, behind the others.
func (a *App) stillSafe(ctx context.Context, outgoing store.Outgoing) (bool, error) {
	// Trying to judge such a case again can take long, and the caller's other instructions would wait.
	setAside, err := a.store.IsSetAside(ctx, outgoing.CaseID)
	switch {
	case err != nil:
	case !setAside:
		err = a.withCaseEvenUnjudged(ctx, outgoing.CaseID, func(c heldCase) error { return c.withdrawIfUnsafe(ctx, outgoing) })
	default:
		err = freshness{unjudged: judge.ErrUnjudged}.allows(outgoing.Action)
	}
	switch {
	case errors.Is(err, errBehind):
		return false, a.store.PostponeInstruction(ctx, outgoing.ID, a.Now().Add(2*time.Second))
	case errors.Is(err, judge.ErrUnjudged):
		a.log.Warn("an instruction is held back", "instruction", outgoing.ID, "error", err)
		return false, a.store.PostponeInstruction(ctx, outgoing.ID, a.Now().Add(time.Minute))
	}
	return err == nil, err
}

func (c heldCase) withdrawIfUnsafe(ctx context.Context, outgoing store.Outgoing) error {
	if c.behind && outgoing.Action.AwaitsLedger() {
		return errBehind
	}
	if err := c.allows(outgoing.Action); err != nil {
		return err
	}
	if d := c.Decision(outgoing.ID); d == nil || d.Status != cases.InForce || !c.Unsafe(d, c.in) {
		return nil
	}
	c.StopSending()
	c.Version++
	return c.save(ctx)
}

var errNoCaller = fault.Forbidden.New("This source is not bound to a caller, so it has no instructions.")

// FetchInstructions hands a source the waiting instructions of its caller, oldest first, but for those held.
func (a *App) FetchInstructions(ctx context.Context, sender Sender, limit int) ([][]byte, error) {
	if !sender.speaksForCaller() {
		return nil, errNoCaller
	}
	if err := a.store.NoteFetch(ctx, sender.Binding.Caller); err != nil {
		return nil, err
	}
	const always = 365 * 24 * time.Hour
	waiting, err := a.store.WaitingInstructions(ctx, sender.Binding.Caller, a.Now(), a.Now().Add(always), limit)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, outgoing := range waiting {
		cleared, err := a.stillSafe(ctx, outgoing)
		if err != nil {
			return nil, err
		}
		if cleared {
			ids = append(ids, outgoing.ID)
		}
	}
	return a.store.FetchInstructions(ctx, ids, a.Now())
}

// Acknowledge notes that a source's caller has taken an instruction. Saying so twice is harmless.
func (a *App) Acknowledge(ctx context.Context, sender Sender, id string) error {
	if !sender.speaksForCaller() {
		return errNoCaller
	}
	return a.store.MarkDelivered(ctx, sender.Binding.Caller, id, a.Now())
}

// speaksForCaller is false of a receiver's own reporter, even one that only ever hears from one caller.
func (s Sender) speaksForCaller() bool {
	return s.Binding.Caller != "" && s.Binding.Side != reconcile.SideReceiver
}

// ExpireInstructions gives up on those that are past their time.
func (a Background) ExpireInstructions(ctx context.Context) error {
	return a.store.ExpireInstructions(ctx, a.Now())
}

// Outbox posts instructions to the callers that have an endpoint.
func (a Background) Outbox() delivery.Outbox {
	return delivery.Outbox{Store: a.store, Now: a.Now, Unseal: a.unseal, StillSafe: a.stillSafe}
}
