// Package worker runs the background work. Every server runs all of it: the database's locks and
// leases decide who does which piece, so there is no leader to lose.
package worker

import (
	"context"
	"sync"
	"time"

	"github.com/samekey/samekey/internal/server/app"
	"github.com/samekey/samekey/internal/server/app/connections"
)

const (
	// alertSenders is how many targets can be slow at once before others wait.
	alertSenders = 4
	// stagger keeps the chores out of step, so that an idle server needs few connections.
	stagger = 30 * time.Millisecond
)

// A chore is repeated at once while it finds work, and otherwise after a rest, which wake cuts short.
type chore struct {
	name    string
	workers int
	rest    time.Duration
	wake    <-chan struct{}
	run     func(context.Context) (busy bool, err error)
}

func once(run func(context.Context) error) func(context.Context) (bool, error) {
	return func(ctx context.Context) (bool, error) { return false, run(ctx) }
}

// Run works until ctx ends, and returns once the deliveries under way are written down.
func Run(ctx context.Context, a *app.App, judges int, lull *Lull) {
	var running sync.WaitGroup
	defer running.Wait()
	jobs := a.Background
	judge := func(ctx context.Context) (bool, error) {
		worked, backlog, err := jobs.Judging.JudgePending(ctx)
		return backlog || worked && lull.holds(), err
	}
	chores := []chore{
		{"redact what is stored", 1, time.Second, nil, jobs.Redactor.RedactStored},
		{"judge", judges, 200 * time.Millisecond, lull.began, judge},
		{"send alerts", alertSenders, time.Second, nil, jobs.Alerts.SendAlert},
		{"judge large groups", 1, time.Second, nil, once(jobs.Judging.JudgeLargeGroups)},
		{"queue what is due", 1, 500 * time.Millisecond, nil, jobs.Judging.QueueDue},
		{"deliver", 1, 250 * time.Millisecond, nil, once(func(ctx context.Context) error { return startDeliveries(ctx, a, &running) })},
		{"read connections", 1, 500 * time.Millisecond, nil, startTurns(a, jobs.Reader, &running)},
		{"look requests up", 1, 2 * time.Second, nil, startTurns(a, jobs.Finder, &running)},
		{"refund", 1, 500 * time.Millisecond, nil, startTurns(a, jobs.Refunder, &running)},
		{"decide in bulk", 1, 250 * time.Millisecond, nil, jobs.Bulk.RunBulk},
		{"tally", 1, time.Second, nil, once(jobs.Counter.Tally)},
		{"watch for alerts", 1, 2 * time.Second, nil, once(jobs.Watcher.RaiseAlerts)},
		{"announce cases", 1, 2 * time.Second, nil, jobs.Announcer.AnnounceCases},
		{"expire instructions", 1, 10 * time.Second, nil, once(jobs.Outbox.Expire)},
		{"remove old records", 1, time.Second, nil, a.Retention.Advance},
		{"finish erasures", 1, time.Second, nil, once(a.Eraser.FinishErasures)},
		// After each rest it finds what another server asked for, or else counts a little unasked.
		{"count the scorecard", 1, time.Second, jobs.Counter.CountWanted(), once(jobs.Counter.Count)},
		{"recover commits across nodes", 1, 2 * time.Second, nil, once(jobs.Judging.RecoverCommits)},
		{"tidy", 1, 10 * time.Minute, nil, once(a.Retention.Tidy)},
	}
	for _, c := range chores {
		// Workers rest in turn, so that several ask the database no more often than one would.
		var resting sync.Mutex
		for range c.workers {
			running.Go(func() { c.repeat(ctx, a, &resting) })
			sleep(ctx, stagger, nil)
		}
	}
}

// repeat logs a failure when it begins, not each time that it recurs.
func (c chore) repeat(ctx context.Context, a *app.App, resting *sync.Mutex) {
	failing := false
	for ctx.Err() == nil {
		busy, err := c.run(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			a.Log().Error("background work failed, and will be tried again", "work", c.name, "error", err)
		}
		switch failing = err != nil; {
		case failing:
			sleep(ctx, min(max(c.rest, time.Second), time.Minute), nil)
		case !busy:
			resting.Lock()
			sleep(ctx, c.rest, c.wake)
			resting.Unlock()
		}
	}
}

func sleep(ctx context.Context, d time.Duration, wake <-chan struct{}) {
	select {
	case <-wake:
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// startDeliveries gives each caller a goroutine of its own, so that a slow endpoint delays no other.
func startDeliveries(ctx context.Context, a *app.App, running *sync.WaitGroup) error {
	outbox := a.Background.Outbox
	callers, err := outbox.CallersDue(ctx)
	for _, caller := range callers {
		running.Go(func() {
			if err := outbox.DeliverTo(ctx, caller); err != nil && ctx.Err() == nil {
				a.Log().Error("delivery failed, and will be tried again", "caller", caller, "error", err)
			}
		})
	}
	return err
}

// startTurns gives each connection a goroutine of its own, so that a provider that hangs delays no other.
func startTurns(a *app.App, turns *connections.Turns, running *sync.WaitGroup) func(context.Context) (bool, error) {
	return once(func(ctx context.Context) error {
		names, err := turns.Due(ctx)
		for _, name := range names {
			running.Go(func() {
				if err := turns.Take(ctx, name); err != nil && ctx.Err() == nil {
					a.Log().Error("work for a connection failed, and will be tried again", "connection", name, "error", err)
				}
			})
		}
		return err
	})
}
