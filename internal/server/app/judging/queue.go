// Package judging keeps the stored cases up to date with the stored records.
package judging

import (
	"cmp"
	"context"
	"errors"

	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/app/privacy"
	"github.com/samekey/samekey/internal/server/store"
)

// A Queue does the judging that waits. It checks no role, so no handler calls it.
type Queue struct {
	core     *core.Core
	store    *store.Store
	redactor *privacy.Redactor
	eraser   *privacy.Eraser
}

func NewQueue(c *core.Core, redactor *privacy.Redactor, eraser *privacy.Eraser) *Queue {
	return &Queue{c, c.Store, redactor, eraser}
}

// JudgePending judges some of the work outside the heavy lane. It reports whether there was any, and
// whether there was so much that more is likely to wait.
func (q *Queue) JudgePending(ctx context.Context) (worked, backlog bool, err error) {
	claim, err := q.judgeClaim(ctx, false)
	return claim.Size() > 0, claim.Backlog, err
}

// JudgeLargeGroups judges some of the work in the heavy lane.
func (q *Queue) JudgeLargeGroups(ctx context.Context) error {
	_, err := q.judgeClaim(ctx, true)
	return err
}

// judgeClaim leaves the work pending unless all of it was done.
func (q *Queue) judgeClaim(ctx context.Context, heavy bool) (claim store.Claim, err error) {
	if waiting, err := q.store.HasPending(ctx, heavy); err != nil || !waiting {
		return claim, err
	}
	err = q.store.Atomically(ctx, func(tx *store.Tx) (err error) {
		if claim, err = tx.ClaimPending(ctx, heavy); err != nil || claim.Size() == 0 {
			return err
		}
		current, err := q.core.Configured(ctx)
		if err == nil && current.Version != claim.ConfigVersion {
			current, err = q.core.ReadConfiguration(ctx, tx.Queries)
		}
		if err != nil {
			return err
		}
		if current.Redacting() {
			return store.ErrRedacting
		}
		if err := tx.NoteJudged(ctx, claim); err != nil {
			return err
		}
		return tx.While(ctx, func() error { return q.core.Judge(current).Work(ctx, claim, heavy) })
	})
	if errors.Is(err, store.ErrRedacting) {
		return store.Claim{}, nil
	}
	return claim, err
}

// QueueDue turns some of what time or a new configuration has changed into pending work, and reports whether there was any.
func (q *Queue) QueueDue(ctx context.Context) (bool, error) {
	due, errDue := q.store.QueueDueRechecks(ctx, q.core.Now())
	changed, errChanged := q.QueueRejudging(ctx)
	return due || changed, cmp.Or(errDue, errChanged)
}

// RecoverCommits clears what a crash left half committed on a cluster.
func (q *Queue) RecoverCommits(ctx context.Context) error { return q.store.RecoverCommits(ctx) }

// RetrySetAside queues what could not be judged before, which a newer Samekey may manage.
func (q *Queue) RetrySetAside(ctx context.Context) error { return q.store.QueueSetAside(ctx) }

// CatchUp judges until nothing is due, for a command that runs with no server beside it.
func (q *Queue) CatchUp(ctx context.Context) error {
	if err := q.redactor.FinishRedacting(ctx); err != nil {
		return err
	}
	for {
		if err := q.eraser.FollowUpStragglers(ctx); err != nil {
			return err
		}
		due, errDue := q.QueueDue(ctx)
		light, errLight := q.judgeClaim(ctx, false)
		heavy, errHeavy := q.judgeClaim(ctx, true)
		if err := cmp.Or(errDue, errLight, errHeavy); err != nil || !due && light.Size()+heavy.Size() == 0 {
			return err
		}
	}
}

func (q *Queue) QueueRejudging(ctx context.Context) (queued bool, err error) {
	if waiting, err := q.store.AwaitsQueueing(ctx, ""); err != nil || !waiting {
		return false, err
	}
	err = q.store.Atomically(ctx, func(tx *store.Tx) (err error) {
		queued, err = tx.QueueRejudging(ctx)
		return err
	})
	return queued && err == nil, err
}
