package app

import (
	"cmp"
	"context"
	"errors"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/server/judge"
	"github.com/samekey/samekey/internal/server/store"
)

func (a *App) judge(by Configuration) judge.Judge {
	return judge.Judge{Store: a.store, Config: by.File.Engine, Now: a.Now(), Memory: &a.judged, ConfigVersion: by.Version}
}

// JudgePending judges some of the work outside the heavy lane. It reports whether there was any, and
// whether there was so much that more is likely to wait.
func (a Background) JudgePending(ctx context.Context) (worked, backlog bool, err error) {
	claim, err := a.judgeClaim(ctx, false)
	return claim.Size() > 0, claim.Backlog, err
}

// JudgeLargeGroups judges some of the work in the heavy lane.
func (a Background) JudgeLargeGroups(ctx context.Context) error {
	_, err := a.judgeClaim(ctx, true)
	return err
}

// judgeClaim leaves the work pending unless all of it was done.
func (a *App) judgeClaim(ctx context.Context, heavy bool) (claim store.Claim, err error) {
	if waiting, err := a.store.HasPending(ctx, heavy); err != nil || !waiting {
		return claim, err
	}
	err = a.store.Atomically(ctx, func(tx *store.Tx) (err error) {
		if claim, err = tx.ClaimPending(ctx, heavy); err != nil || claim.Size() == 0 {
			return err
		}
		current, err := a.configured(ctx)
		if err == nil && current.Version != claim.ConfigVersion {
			current, err = a.readConfiguration(ctx, tx.Queries)
		}
		if err != nil {
			return err
		}
		if current.redacting() {
			return store.ErrRedacting
		}
		return tx.While(ctx, func() error { return a.judge(current).Work(ctx, claim, heavy) })
	})
	if errors.Is(err, store.ErrRedacting) {
		return store.Claim{}, nil
	}
	return claim, err
}

// QueueDue turns some of what time or a new configuration has changed into pending work, and reports whether there was any.
func (a Background) QueueDue(ctx context.Context) (bool, error) {
	due, errDue := a.store.QueueDueRechecks(ctx, a.Now())
	changed, errChanged := a.queueRejudging(ctx)
	return due || changed, cmp.Or(errDue, errChanged)
}

// RetrySetAside queues what could not be judged before, which a newer Samekey may manage.
func (a Background) RetrySetAside(ctx context.Context) error { return a.store.QueueSetAside(ctx) }

// Status says how much is stored, and how far judging is behind.
func (a *App) Status(ctx context.Context, actor auth.Actor) (store.Status, error) {
	if err := actor.Require(auth.Read); err != nil {
		return store.Status{}, err
	}
	return a.store.Status(ctx, a.Now())
}

// Ready reports why records cannot be stored, or nil.
func (a *App) Ready(ctx context.Context) error { return a.store.CheckWritable(ctx) }

// SetAside lists the keys that could not be judged.
func (a *App) SetAside(ctx context.Context, actor auth.Actor) ([]setup.SetAside, error) {
	if err := actor.Require(auth.Manage); err != nil {
		return nil, err
	}
	return a.store.SetAside(ctx, 100)
}

// CatchUp judges until nothing is due, for a command that runs with no server beside it.
func (a Background) CatchUp(ctx context.Context) error {
	if err := a.finishRedacting(ctx); err != nil {
		return err
	}
	for {
		due, errDue := a.QueueDue(ctx)
		light, errLight := a.judgeClaim(ctx, false)
		heavy, errHeavy := a.judgeClaim(ctx, true)
		if err := cmp.Or(errDue, errLight, errHeavy); err != nil || !due && light.Size()+heavy.Size() == 0 {
			return err
		}
	}
}
