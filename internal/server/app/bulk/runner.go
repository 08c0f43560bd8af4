package bulk

import (
	"cmp"
	"context"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/app/desk"
	"github.com/samekey/samekey/internal/server/store"
)

// A Runner carries bulk decisions out, in the name of whoever started each.
type Runner struct {
	core  *core.Core
	store *store.Store
	desk  *desk.Service
}

func NewRunner(c *core.Core, desk *desk.Service) *Runner { return &Runner{c, c.Store, desk} }

// RunBulk decides the next few cases of a running bulk decision, and reports whether one was due.
// A case that a crash leaves unnoted is decided again under the same key, which changes nothing.
func (r *Runner) RunBulk(ctx context.Context) (bool, error) {
	turn, err := r.store.TakeBulkTurn(ctx)
	if err != nil {
		return false, core.UnlessNotFound(err)
	}
	run, err := r.store.Bulk(ctx, turn.ID)
	if err != nil {
		return false, err
	}
	actor, err := r.actorBehind(ctx, run.By)
	if err != nil {
		return false, err
	} else if !actor.May(auth.Decide) {
		return true, core.UnlessNotFound(r.store.StopBulk(ctx, run.ID))
	}
	for range turn.Cases {
		// One at a time, so that the stop button works within a case.
		left, err := r.store.BulkCasesLeft(ctx, run.ID, run.By, 1)
		if err != nil {
			return false, err
		} else if len(left) == 0 {
			return true, r.store.FinishBulk(ctx, run.ID)
		}
		if err := r.decideInBulk(ctx, actor, &run, left[0]); cases.WaitsForReceiver(err) {
			return false, nil // the run waits for the receiver, rather than skip every case meanwhile
		} else if err != nil {
			return false, err
		}
	}
	return true, nil
}

func (r *Runner) decideInBulk(ctx context.Context, actor auth.Actor, run *cases.Bulk, next store.BulkCase) (err error) {
	var made cases.Decision
	switch {
	case !run.Reviews():
		choice := run.On(next.Version)
		choice.AuthorID = run.AuthorID
		made, err = r.desk.Decide(ctx, actor, next.CaseID, "bulk "+run.ID+" "+next.CaseID, choice)
	case next.ProposalID == "":
		err = cases.NoProposal()
	case run.Action == cases.BulkApprove:
		made, err = r.desk.Approve(ctx, actor, next.ProposalID)
	default:
		made, err = r.desk.Reject(ctx, actor, next.ProposalID, run.Reason)
	}
	var skip cases.Exception
	if store.IsUnavailable(err) || cases.WaitsForReceiver(err) || ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	} else if err != nil {
		skip = cases.Skip(next.CaseID, r.core.Explain(err))
	}
	return r.store.NoteBulkCase(ctx, run.ID, next.Position, made.ID, skip)
}

// actorBehind is the person as they are now, so that one who was disabled decides no more.
func (r *Runner) actorBehind(ctx context.Context, by cases.Person) (auth.Actor, error) {
	if by.ID == auth.AdminToken.PersonID {
		return auth.AdminToken, nil
	}
	person, err := r.store.Person(ctx, by.ID)
	if err != nil || person.Disabled {
		return auth.Actor{}, core.UnlessNotFound(err)
	}
	actor := person.Actor()
	actor.Name = by.Name
	return actor, nil
}
