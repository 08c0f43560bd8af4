package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/samekey/samekey/internal/audit"
	"github.com/samekey/samekey/internal/auth"
	"github.com/samekey/samekey/internal/cases"
	"github.com/samekey/samekey/internal/fault"
	"github.com/samekey/samekey/internal/store"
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

// Bulks lists the latest bulk decisions.
func (a *App) Bulks(ctx context.Context, actor auth.Actor) ([]cases.Bulk, error) {
	if err := actor.Require(auth.Read); err != nil {
		return nil, err
	}
	return a.store.Bulks(ctx, 50)
}

// Bulk returns a bulk decision. For a draft, it previews what an action would do.
func (a *App) Bulk(ctx context.Context, actor auth.Actor, id string, preview cases.Action) (cases.Bulk, error) {
	if err := actor.Require(auth.Read); err != nil {
		return cases.Bulk{}, err
	}
	run, err := a.store.Bulk(ctx, id)
	if err != nil || run.State != cases.BulkDraft || preview == "" {
		return run, err
	}
	if err := checkBulkAction(preview); err != nil {
		return run, err
	}
	current, err := a.configured(ctx)
	if err != nil {
		return run, err
	}
	run.Action, run.Risks = preview, map[cases.Risk]int{}
	selected, err := a.store.BulkCasesLeft(ctx, run.ID, cases.MaxBulkCases)
	for some := range slices.Chunk(selected, 500) {
		if err := a.previewBulk(ctx, &run, some, current); err != nil {
			return run, err
		}
	}
	return run, err
}

func checkBulkAction(action cases.Action) error {
	if !slices.Contains(cases.BulkActions, action) {
		return fault.Invalid.New("The action of a bulk decision must be one of %v.", cases.BulkActions).With("field", "action")
	}
	return nil
}

func (a *App) previewBulk(ctx context.Context, run *cases.Bulk, selected []store.BulkCase, current Configuration) error {
	ids := make([]string, len(selected))
	for i, s := range selected {
		ids[i] = s.CaseID
	}
	list, err := a.store.Cases(ctx, ids)
	if err != nil {
		return err
	}
	for _, s := range selected {
		i := slices.IndexFunc(list, func(c cases.Case) bool { return c.ID == s.CaseID })
		if i < 0 {
			run.Skipped = append(run.Skipped, cases.Skip{CaseID: s.CaseID, Code: cases.StaleCase.Name, Detail: "It was merged into another case."})
			continue
		}
		c := &list[i]
		in, err := a.circumstances(ctx, a.store.Queries, c, current)
		if err != nil {
			return err
		}
		risks := c.Risks(run.Action, in)
		if err := c.Guard(cases.Choice{Action: run.Action, CaseVersion: s.Version, Acknowledge: risks}, in); err != nil {
			run.Skipped = append(run.Skipped, skipOf(s.CaseID, a.Explain(err)))
			continue
		}
		for _, risk := range risks {
			run.Risks[risk]++
		}
		if current.File.NeedsApproval(c.Receiver, string(run.Action)) {
			run.NeedApproval++
		}
	}
	return nil
}

func skipOf(caseID string, refusal *fault.Error) cases.Skip {
	return cases.Skip{CaseID: caseID, Code: refusal.Code.Name, Detail: refusal.Message}
}

// StartBulk sets a draft running in the actor's name. Starting it again with the same choice changes nothing.
func (a *App) StartBulk(ctx context.Context, actor auth.Actor, id string, choice cases.BulkChoice) error {
	choice.Reason, choice.PerMinute = strings.TrimSpace(choice.Reason), cmp.Or(choice.PerMinute, cases.DefaultPerMinute)
	if err := cmp.Or(actor.Require(auth.Decide), checkBulkAction(choice.Action), choice.On(1).Validate()); err != nil {
		return err
	}
	if choice.PerMinute < 1 || choice.PerMinute > cases.MaxPerMinute {
		return fault.Invalid.New("The pace must be from 1 to %d cases a minute.", cases.MaxPerMinute).With("field", "per_minute")
	}
	return a.store.Atomically(ctx, func(tx *store.Tx) error {
		run, err := tx.Bulk(ctx, id)
		if err != nil {
			return err
		}
		if err = tx.StartBulk(ctx, run.ID, choice, personOf(actor)); errors.Is(err, store.ErrNotFound) {
			if run, err = tx.Bulk(ctx, id); err != nil || run.By.ID == actor.PersonID && run.Action == choice.Action && run.Reason == choice.Reason {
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
		if err = tx.EndBulk(ctx, run.ID, cases.BulkStopped); err != nil {
			return unlessNotFound(err)
		}
		return a.audit(ctx, tx, actor, audit.Event{Action: "bulk_stopped", Target: run.ID})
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
func (a *App) RunBulk(ctx context.Context) (bool, error) {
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
		return true, unlessNotFound(a.store.EndBulk(ctx, run.ID, cases.BulkStopped))
	}
	for range turn.Cases {
		// One at a time, so that the stop button works within a case.
		left, err := a.store.BulkCasesLeft(ctx, run.ID, 1)
		if err != nil {
			return false, err
		} else if len(left) == 0 {
			return true, unlessNotFound(a.store.EndBulk(ctx, run.ID, cases.BulkDone))
		}
		if err := a.decideInBulk(ctx, actor, &run, left[0]); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (a *App) decideInBulk(ctx context.Context, actor auth.Actor, run *cases.Bulk, next store.BulkCase) error {
	var skip cases.Skip
	_, err := a.Decide(ctx, actor, next.CaseID, "bulk "+run.ID+" "+next.CaseID, run.On(next.Version))
	if IsUnavailable(err) || ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	} else if err != nil {
		skip = skipOf(next.CaseID, a.Explain(err))
	}
	return a.store.NoteBulkCase(ctx, run.ID, next.Position, skip)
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
