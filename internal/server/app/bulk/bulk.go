// Package bulk decides many cases in one go.
package bulk

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/app/desk"
	"github.com/samekey/samekey/internal/server/store"
)

type Service struct {
	core  *core.Core
	store *store.Store
	desk  *desk.Service
}

func New(c *core.Core, desk *desk.Service) *Service { return &Service{c, c.Store, desk} }

// DraftBulk sets cases aside to be decided together: those named or, if that is nil, those that the
// filter selects. One that changes from now on will be skipped.
func (s *Service) DraftBulk(ctx context.Context, actor auth.Actor, caseIDs []string, filter cases.Filter) (id string, err error) {
	if err := actor.Require(auth.Decide); err != nil {
		return "", err
	}
	if caseIDs == nil {
		if caseIDs, err = s.desk.CaseIDs(ctx, actor, filter, cases.MaxBulkCases+1); err != nil {
			return "", err
		}
	}
	if len(caseIDs) > cases.MaxBulkCases {
		return "", fault.Invalid.New("A bulk decision takes up to %d cases. Narrow the selection.", cases.MaxBulkCases)
	}
	id = cases.NewID()
	err = s.store.Atomically(ctx, func(tx *store.Tx) error { return tx.AddBulk(ctx, id, core.PersonOf(actor), s.core.Now(), caseIDs) })
	if errors.Is(err, store.ErrNotFound) {
		return "", fault.Invalid.New("No case is selected.")
	}
	return id, err
}

// DraftReview sets aside the cases on which a bulk decision's proposals still await approval.
func (s *Service) DraftReview(ctx context.Context, actor auth.Actor, id string) (string, error) {
	if err := actor.Require(auth.Decide); err != nil {
		return "", err
	}
	caseIDs, err := s.store.BulkCasesAwaitingApproval(ctx, id)
	if err != nil {
		return "", err
	} else if len(caseIDs) == 0 {
		return "", fault.Invalid.New("Nothing of this bulk decision awaits approval.")
	}
	return s.DraftBulk(ctx, actor, caseIDs, cases.Filter{})
}

// Bulks lists the latest bulk decisions.
func (s *Service) Bulks(ctx context.Context, actor auth.Actor) ([]cases.Bulk, error) {
	if err := actor.Require(auth.Read); err != nil {
		return nil, err
	}
	runs, err := s.store.Bulks(ctx, 50)
	for i := range runs {
		if err := s.addRefunds(ctx, &runs[i]); err != nil {
			return nil, err
		}
	}
	return runs, err
}

// StartBulk sets a draft running in the actor's name. Starting it again with the same choice changes nothing.
func (s *Service) StartBulk(ctx context.Context, actor auth.Actor, id string, choice cases.BulkChoice) error {
	choice.Reason, choice.PerMinute = s.core.Typed(choice.Reason), cmp.Or(choice.PerMinute, cases.DefaultPerMinute)
	if err := cmp.Or(actor.Require(auth.Decide), choice.Validate()); err != nil {
		return err
	}
	return s.store.Atomically(ctx, func(tx *store.Tx) error {
		run, err := tx.Bulk(ctx, id)
		if err != nil {
			return err
		}
		if err = tx.StartBulk(ctx, run.ID, choice, core.PersonOf(actor)); errors.Is(err, store.ErrNotFound) {
			if run, err = tx.Bulk(ctx, id); err != nil || run.AuthorID == actor.PersonID && run.Action == choice.Action && run.Reason == choice.Reason {
				return err
			}
			return cases.AlreadyDecided.New("%s already started this bulk decision.", run.By.Name)
		} else if err != nil {
			return err
		}
		return s.core.Audit(ctx, tx, actor, audit.Event{
			Action: "bulk_started", Target: run.ID, Facts: map[string]string{"action": string(choice.Action), "cases": strconv.Itoa(run.Cases)},
		})
	})
}

// StopBulk stops a bulk decision. The decisions that it has made stand.
func (s *Service) StopBulk(ctx context.Context, actor auth.Actor, id string) error {
	if err := actor.Require(auth.Decide); err != nil {
		return err
	}
	return s.store.Atomically(ctx, func(tx *store.Tx) error {
		run, err := tx.Bulk(ctx, id)
		if err != nil {
			return err
		}
		if err = tx.StopBulk(ctx, run.ID); err != nil {
			return core.UnlessNotFound(err)
		}
		return s.core.Audit(ctx, tx, actor, audit.Event{Action: "bulk_stopped", Target: run.ID})
	})
}

// ResumeBulk lets a stopped bulk decision go on with the cases that it had not reached, in the actor's name.
// Whoever started it remains the author of those decisions, so neither of the two can approve them.
func (s *Service) ResumeBulk(ctx context.Context, actor auth.Actor, id string) error {
	if err := actor.Require(auth.Decide); err != nil {
		return err
	}
	return s.store.Atomically(ctx, func(tx *store.Tx) error {
		run, err := tx.Bulk(ctx, id)
		if err != nil {
			return err
		}
		if err = tx.ResumeBulk(ctx, run.ID, core.PersonOf(actor)); err != nil {
			return core.UnlessNotFound(err)
		}
		return s.core.Audit(ctx, tx, actor, audit.Event{Action: "bulk_resumed", Target: run.ID})
	})
}
