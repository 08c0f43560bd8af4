package insight

import (
	"context"
	"time"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/app/counting"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// A Counter keeps the figures that take too long to work out for a visit.
type Counter struct {
	store       *store.Store
	sums        *counting.Sums
	countWanted chan struct{}
}

func NewCounter(c *core.Core, sums *counting.Sums) *Counter {
	return &Counter{store: c.Store, sums: sums, countWanted: make(chan struct{}, 1)}
}

// Tally brings the counts and the problems up to date with the cases.
func (c *Counter) Tally(ctx context.Context) error { return c.store.Tally(ctx) }

// CountWanted signals when this server asks for a count, so that its worker can begin at once.
func (c *Counter) CountWanted() <-chan struct{} { return c.countWanted }

// Count keeps the sums up to date, and stores the scorecard and the questions if they are wanted.
func (c *Counter) Count(ctx context.Context) error { return c.sums.Count(ctx) }

// quickCount is as long as is worth waiting for. After that, requests are given the last count.
const quickCount, countPoll = time.Second, 10 * time.Millisecond

// A Scorecard grades each pair of caller and receiver, from all records as they were at one time.
type Scorecard struct {
	Scores []reconcile.Score `json:"scorecard"`
	// Unseen says what the records could not have shown.
	Unseen []string `json:"unseen,omitempty"`
	// CountedAt is zero until the first count is done.
	CountedAt time.Time `json:"counted_at,omitzero"`
	// Counting is set while a newer one is on its way.
	Counting bool `json:"counting"`
}

// Scorecard returns a fresh scorecard where counting is quick, and otherwise the stored one.
func (s *Service) Scorecard(ctx context.Context, actor auth.Actor) (Scorecard, error) {
	if err := actor.Require(auth.Read); err != nil {
		return Scorecard{}, err
	}
	current, err := s.core.ReadConfiguration(ctx, s.store.Queries)
	if err != nil {
		return Scorecard{}, err
	}
	count, counting, err := s.latestCount(ctx, current)
	return Scorecard{Scores: count.Scores, Unseen: count.Unseen, CountedAt: count.At, Counting: counting}, err
}

// latestCount asks for another if the last is gone, predates the configuration, or lacks something and has rested.
func (s *Service) latestCount(ctx context.Context, current core.Configuration) (count store.Count, counting bool, err error) {
	outdated := func(c store.Count) bool { return c.At.IsZero() || c.By.Version < current.Version }
	latest, err := s.store.LatestCount(ctx)
	if err == nil && !latest.Wanted && (latest.Rested || outdated(latest.Count)) {
		if now := s.core.Now(); !outdated(latest.Count) {
			if upToDate, err := s.counter.sums.IsCurrent(ctx, latest.Count); err != nil || upToDate {
				latest.At = now
				return latest.Count, false, err
			}
		}
		latest.Wanted, err = true, s.store.WantCount(ctx)
		select {
		case s.counter.countWanted <- struct{}{}:
		default:
		}
	}
	for err == nil && latest.Wanted && !latest.Large && latest.Waited < quickCount {
		time.Sleep(countPoll)
		before := latest.At
		// Somebody may have asked for yet another by now.
		if latest, err = s.store.LatestCount(ctx); latest.At.After(before) {
			return latest.Count, outdated(latest.Count), err
		}
	}
	return latest.Count, latest.Wanted || outdated(latest.Count), err
}
