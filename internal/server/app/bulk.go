package app

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/store"
)

// DraftBulk sets cases aside to be decided together: those named or, if that is nil, those that the
// filter selects. One that changes from now on will be skipped.
func (a *App) DraftBulk(ctx context.Context, actor auth.Actor, caseIDs []string, filter cases.Filter) (id string, err error) {
	if err := actor.Require(auth.Decide); err != nil {
		return "", err
	}
	if caseIDs == nil {
		if caseIDs, err = a.store.CaseIDs(ctx, filter, cases.MaxBulkCases+1); err != nil {
			return "", err
		}
	}
	if len(caseIDs) > cases.MaxBulkCases {
		return "", fault.Invalid.New("A bulk decision takes up to %d cases. Narrow the selection.", cases.MaxBulkCases)
	}
	id = cases.NewID()
	err = a.store.Atomically(ctx, func(tx *store.Tx) error { return tx.AddBulk(ctx, id, personOf(actor), a.Now(), caseIDs) })
	if errors.Is(err, store.ErrNotFound) {
		return "", fault.Invalid.New("No case is selected.")
	}
	return id, err
}

// DraftReview sets aside the cases on which a bulk decision's proposals still await approval.
func (a *App) DraftReview(ctx context.Context, actor auth.Actor, id string) (string, error) {
	if err := actor.Require(auth.Decide); err != nil {
		return "", err
	}
	caseIDs, err := a.store.BulkCasesAwaitingApproval(ctx, id)
	if err != nil {
		return "", err
	} else if len(caseIDs) == 0 {
		return "", fault.Invalid.New("Nothing of this bulk decision awaits approval.")
	}
	return a.DraftBulk(ctx, actor, caseIDs, cases.Filter{})
}

// Bulks lists the latest bulk decisions.
func (a *App) Bulks(ctx context.Context, actor auth.Actor) ([]cases.Bulk, error) {
	if err := actor.Require(auth.Read); err != nil {
		return nil, err
	}
	return a.store.Bulks(ctx, 50)
}

// StartBulk sets a draft running in the actor's name. Starting it again with the same choice changes nothing.
func (a *App) StartBulk(ctx context.Context, actor auth.Actor, id string, choice cases.BulkChoice) error {
	choice.Reason, choice.PerMinute = a.typed(choice.Reason), cmp.Or(choice.PerMinute, cases.DefaultPerMinute)
	if err := cmp.Or(actor.Require(auth.Decide), choice.Validate()); err != nil {
		return err
	}
	return a.store.Atomically(ctx, func(tx *store.Tx) error {
		run, err := tx.Bulk(ctx, id)
		if err != nil {
			return err
		}
		if err = tx.StartBulk(ctx, run.ID, choice, personOf(actor)); errors.Is(err, store.ErrNotFound) {
			if run, err = tx.Bulk(ctx, id); err != nil || run.AuthorID == actor.PersonID && run.Action == choice.Action && run.Reason == choice.Reason {
				return err
			}
			return cases.AlreadyDecided.New("%s already started this bulk decision.", run.By.Name)
		} else if err != nil {
			return err
		}
		return a.audit(ctx, tx, actor, audit.Event{
			Action: "bulk_started", Target: run.ID, Facts: map[string]string{"action": string(choice.Action), "cases": strconv.Itoa(run.Cases)},
		})
	})
}

// StopBulk stops a bulk decision. The decisions that it has made stand.
func (a *App) StopBulk(ctx context.Context, actor auth.Actor, id string) error {
	if err := actor.Require(auth.Decide); err != nil {
		return err
	}
	return a.store.Atomically(ctx, func(tx *store.Tx) error {
		run, err := tx.Bulk(ctx, id)
		if err != nil {
			return err
		}
		if err = tx.StopBulk(ctx, run.ID); err != nil {
			return unlessNotFound(err)
		}
		return a.audit(ctx, tx, actor, audit.Event{Action: "bulk_stopped", Target: run.ID})
	})
}

// ResumeBulk lets a stopped bulk decision go on with the cases that it had not reached, in the actor's name.
// Whoever started it remains the author of those decisions, so neither of the two can approve them.
func (a *App) ResumeBulk(ctx context.Context, actor auth.Actor, id string) error {
	if err := actor.Require(auth.Decide); err != nil {
		return err
	}
	return a.store.Atomically(ctx, func(tx *store.Tx) error {
		run, err := tx.Bulk(ctx, id)
		if err != nil {
			return err
		}
		if err = tx.ResumeBulk(ctx, run.ID, personOf(actor)); err != nil {
			return unlessNotFound(err)
		}
		return a.audit(ctx, tx, actor, audit.Event{Action: "bulk_resumed", Target: run.ID})
	})
}

func unlessNotFound(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

// RunBulk decides the next few cases of a running bulk decision, and reports whether one was due.
// A case that a crash leaves unnoted is decided again under the same key, which changes nothing.
func (a Background) RunBulk(ctx context.Context) (bool, error) {
	turn, err := a.store.TakeBulkTurn(ctx)
	if err != nil {
		return false, unlessNotFound(err)
	}
	run, err := a.store.Bulk(ctx, turn.ID)
	if err != nil {
		return false, err
	}
	actor, err := a.actorBehind(ctx, run.By)
	if err != nil {
		return false, err
	} else if !actor.May(auth.Decide) {
		return true, unlessNotFound(a.store.StopBulk(ctx, run.ID))
	}
	for range turn.Cases {
		// One at a time, so that the stop button works within a case.
		left, err := a.store.BulkCasesLeft(ctx, run.ID, run.By, 1)
		if err != nil {
			return false, err
		} else if len(left) == 0 {
			return true, a.store.FinishBulk(ctx, run.ID)
		}
		if err := a.decideInBulk(ctx, actor, &run, left[0]); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (a *App) decideInBulk(ctx context.Context, actor auth.Actor, run *cases.Bulk, next store.BulkCase) (err error) {
	var made cases.Decision
	switch {
	case !run.Reviews():
		choice := run.On(next.Version)
		choice.AuthorID = run.AuthorID
		made, err = a.Decide(ctx, actor, next.CaseID, "bulk "+run.ID+" "+next.CaseID, choice)
	case next.ProposalID == "":
		err = cases.NoProposal()
	case run.Action == cases.BulkApprove:
		made, err = a.Approve(ctx, actor, next.ProposalID)
	default:
		made, err = a.Reject(ctx, actor, next.ProposalID, run.Reason)
	}
	var skip cases.Exception
	if IsUnavailable(err) || ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	} else if err != nil {
		skip = run.Skip(next.CaseID, a.Explain(err))
	}
	return a.store.NoteBulkCase(ctx, run.ID, next.Position, made.ID, skip)
}

// actorBehind is the person as they are now, so that one who was disabled decides no more.
func (a *App) actorBehind(ctx context.Context, by cases.Person) (auth.Actor, error) {
	if by.ID == auth.AdminToken.PersonID {
		return auth.AdminToken, nil
	}
	person, err := a.store.Person(ctx, by.ID)
	if err != nil || person.Disabled {
		return auth.Actor{}, unlessNotFound(err)
	}
	actor := person.Actor()
	actor.Name = by.Name
	return actor, nil
}
