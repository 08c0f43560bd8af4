package delivery

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/store"
)

const (
	// turn is how long one server keeps starting deliveries to a caller before it lets go.
	turn = 2 * time.Second
	// patience is how long a post holds up the next. With the turn, it allows ten at once.
	patience = 200 * time.Millisecond
	// lease outlasts a turn, and is how long a caller waits after a server has crashed.
	lease = turn + Timeout + 3*time.Second
)

// An Outbox posts the instructions that wait. One server at a time posts to a caller, under a lease.
type Outbox struct {
	Store *store.Store
	Now   func() time.Time
	// Unseal decrypts an endpoint's secrets.
	Unseal func(sealed ...[]byte) ([]string, error)
	// StillSafe holds an instruction against the latest records, just before each post.
	StillSafe func(context.Context, store.Outgoing) (bool, error)
}

// CallersDue lists the callers that have an instruction to be posted now.
func (o Outbox) CallersDue(ctx context.Context) ([]string, error) {
	return o.Store.CallersToDeliverTo(ctx, o.Now())
}

// DeliverTo posts a caller's due instructions, unless another server is at it.
func (o Outbox) DeliverTo(ctx context.Context, caller string) error {
	endpoint, err := o.Store.LeaseCaller(ctx, caller, o.Now(), lease)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	err = o.takeTurn(ctx, caller, endpoint)
	return errors.Join(err, o.Store.ReleaseCaller(context.WithoutCancel(ctx), caller, endpoint.LeasedUntil))
}

// takeTurn posts in order, and goes on without an answer that is slow to come. Instructions that
// have failed before come last, so that those which hang never keep a new one waiting for long.
func (o Outbox) takeTurn(ctx context.Context, caller string, endpoint store.Endpoint) error {
	secrets, err := o.Unseal(endpoint.Secrets...)
	if err != nil {
		return err
	}
	began := time.Now()
	due, err := o.Store.WaitingInstructions(ctx, caller, o.Now(), o.Now(), 200)
	slices.SortStableFunc(due, func(a, b store.Outgoing) int { return cmp.Compare(a.Tries, b.Tries) })
	var (
		posts errgroup.Group
		stop  atomic.Bool
	)
	// A case's second instruction waits for the next turn, so that it cannot overtake the first.
	posted := map[string]bool{}
	for _, outgoing := range due {
		if err != nil || stop.Load() || time.Since(began) > turn {
			break
		}
		if posted[outgoing.CaseID] {
			continue
		}
		var cleared bool
		if cleared, err = o.StillSafe(ctx, outgoing); err != nil || !cleared {
			continue
		}
		posted[outgoing.CaseID] = true
		answered := make(chan struct{})
		posts.Go(func() error {
			defer close(answered)
			gone, err := o.deliver(ctx, caller, outgoing, Endpoint{URL: endpoint.URL, Secrets: secrets})
			stop.CompareAndSwap(false, gone || err != nil)
			return err
		})
		select {
		case <-answered:
		case <-time.After(patience):
		}
	}
	return errors.Join(err, posts.Wait())
}

func (o Outbox) deliver(ctx context.Context, caller string, outgoing store.Outgoing, to Endpoint) (gone bool, err error) {
	wait := Backoff(outgoing.Tries)
	sending, err := o.Store.BeginTry(ctx, outgoing.ID, o.Now(), o.Now().Add(wait))
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	// Once a try is under way, its end is written down even while the server stops.
	ctx = context.WithoutCancel(ctx)
	answer := Post(ctx, to, outgoing.ID, sending.Body)
	try := cases.Try{Status: answer.Status, Error: answer.Error, TurnedAway: answer.TurnedAway}
	err = o.Store.EndTry(ctx, sending.TryID, try, o.Now().Add(max(wait, answer.RetryAfter)))
	if answer.Taken() {
		err = errors.Join(err, o.Store.MarkDelivered(ctx, caller, outgoing.ID, o.Now()))
	}
	gone = answer.Status == http.StatusGone
	return gone, errors.Join(err, o.Store.NoteEndpoint(ctx, caller, to.URL, answer.Failure(), gone, o.Now()))
}

// Expire gives up on the instructions that are past their time.
func (o Outbox) Expire(ctx context.Context) error { return o.Store.ExpireInstructions(ctx, o.Now()) }
