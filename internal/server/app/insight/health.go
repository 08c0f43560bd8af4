package insight

import (
	"context"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/server/store"
)

func (s *Service) Status(ctx context.Context, actor auth.Actor) (store.Status, error) {
	if err := actor.Require(auth.Read); err != nil {
		return store.Status{}, err
	}
	return s.store.Status(ctx, s.core.Now())
}

// Ready reports why records cannot be stored, or nil.
func (s *Service) Ready(ctx context.Context) error {
	if err := s.store.CheckWritable(ctx); err != nil {
		return err
	}
	return s.store.CheckWorkers(ctx)
}

// SetAside lists the keys that could not be judged.
func (s *Service) SetAside(ctx context.Context, actor auth.Actor) ([]setup.SetAside, error) {
	if err := actor.Require(auth.Manage); err != nil {
		return nil, err
	}
	return s.store.SetAside(ctx, 100)
}

type Vitals struct {
	store.Status

	Instructions int
	// Delivered and Undelivered count the posts of instructions in the last five minutes.
	Delivered, Undelivered int
	Open                   []analysis.Backlog
	Sources                []analysis.Silence
}

// Vitals reads only tallies and queues. It fails while a cluster lacks a worker, which those would not show.
func (s *Service) Vitals(ctx context.Context, actor auth.Actor) (v Vitals, err error) {
	err = s.tallied(ctx, actor, func(q store.Queries) (err error) {
		if v.Status, err = q.Status(ctx, s.core.Now()); err != nil {
			return err
		}
		if v.Instructions, err = q.CountInstructions(ctx); err != nil {
			return err
		}
		if v.Delivered, v.Undelivered, err = q.CountTries(ctx, s.core.Now().Add(-5*time.Minute)); err != nil {
			return err
		}
		if v.Open, err = q.Backlogs(ctx, s.core.Now()); err != nil {
			return err
		}
		v.Sources, err = q.Silences(ctx)
		return err
	})
	if err != nil {
		return v, err
	}
	return v, s.store.CheckWorkers(ctx)
}

func (s *Service) Outages(ctx context.Context, q store.Queries) ([]analysis.Silence, []analysis.Failure, error) {
	silences, err := q.Silences(ctx)
	if err != nil {
		return nil, nil, err
	}
	failures, err := q.FailingEndpoints(ctx, s.core.Now().Add(-analysis.FailureGrace))
	return slices.DeleteFunc(silences, func(silence analysis.Silence) bool { return !silence.Unusual(s.core.Now()) }), failures, err
}
