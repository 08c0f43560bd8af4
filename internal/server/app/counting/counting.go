// Package counting keeps the running sums from which the scorecard is graded.
//
// Scores and questions are a sum over groups that do not bear on each other. The ledger is cut, in order of arrival,
// into small pieces of whole groups, each with its stored sums. Nothing is ever subtracted. Whatever changes a unit
// leaves a note of it, the note makes the unit's piece due, and a piece that is due is counted again from its records.
// A shelf has the sums of a run of pieces, so that the total reads few rows.
//
// Every write is refused if a piece or the configuration changed since its reading began. So any server may count,
// and a count that an erasure overtakes is not stored.
package counting

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/judge"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

const (
	piecesAtOnce = 32
	// Sightings are thinned once in so many steps, and to more than are needed, so that a small void needs none back.
	stepsPerThinning = 16
	keptWithSpare    = reconcile.KeptSightings + reconcile.KeptSightings/4
	// settling is how long a note waits if nobody asks, so that a request's other side is counted with it.
	settling = time.Minute
	// A server that took in more records than flood since the last look has no time to count unasked.
	flood = 2000
)

// Sums checks no role, so no handler calls it.
type Sums struct {
	core  *core.Core
	store *store.Store

	steps, recordsSeen atomic.Int64
}

func New(c *core.Core) *Sums { return &Sums{core: c, store: c.Store} }

// A round counts by one configuration, as of one moment.
type round struct {
	*Sums

	by judge.Judge
}

// begin gives [store.ErrOvertaken] while a change is on its way through the ledger, of which a count would show half.
func (s *Sums) begin(ctx context.Context) (round, error) {
	current, err := s.core.ReadConfiguration(ctx, s.store.Queries)
	if err != nil {
		return round{}, err
	}
	rejudging, err := s.store.AwaitsRejudging(ctx)
	if err == nil && (rejudging || current.Redacting()) {
		err = store.ErrOvertaken
	}
	return round{s, s.core.Judge(current)}, err
}

// Advance does a little of what waits, so that a visit finds little left. It leaves a busy server alone.
func (s *Sums) Advance(ctx context.Context) error {
	state, err := s.store.SumsState(ctx, s.core.Now())
	if err != nil || !state.Due && state.Waited < settling {
		return err
	}
	status, err := s.store.Status(ctx, s.core.Now())
	if err != nil || status.Records-s.recordsSeen.Swap(status.Records) > flood {
		return err
	}
	return s.inTurn(ctx, func() error {
		r, err := s.begin(ctx)
		switch {
		case err != nil:
		case state.Waited >= settling:
			_, err = r.file(ctx, state.LastNote)
		default:
			_, err = r.countSome(ctx)
		}
		return err
	})
}

// inTurn does nothing while another server counts, and leaves work that is overtaken to the next call.
func (s *Sums) inTurn(ctx context.Context, work func() error) error {
	err := s.store.Atomically(ctx, func(tx *store.Tx) error {
		if ours, err := tx.ClaimCount(ctx); err != nil || !ours {
			return err
		}
		return tx.While(ctx, work)
	})
	if errors.Is(err, store.ErrOvertaken) {
		return nil
	}
	return err
}

func (r round) file(ctx context.Context, upTo int64) (filed bool, err error) {
	err = r.store.Atomically(ctx, func(tx *store.Tx) (err error) {
		filed, err = tx.FileUncounted(ctx, upTo)
		return err
	})
	return filed, err
}

// catchUp counts all that was judged before it was called, and returns the state in which no piece is due.
func (r round) catchUp(ctx context.Context) (state store.SumsState, err error) {
	if state, err = r.store.SumsState(ctx, r.by.Now); err != nil {
		return state, err
	}
	// All notes come first, or a piece would be counted once for each of its units.
	for more := state.LastNote != 0; more; {
		if more, err = r.file(ctx, state.LastNote); err != nil {
			return state, err
		}
	}
	for {
		if state, err = r.countSome(ctx); err != nil {
			return state, err
		} else if state.Due {
			continue
		}
		lacking, err := r.store.PiecesThinnedTooFar(ctx, reconcile.KeptSightings, 8*piecesAtOnce)
		if err != nil || len(lacking) == 0 {
			return state, err
		}
		if err := r.save(ctx, state, func(tx *store.Tx) error { return tx.OutdatePieces(ctx, lacking) }); err != nil {
			return state, err
		}
	}
}

// countSome counts a few of the pieces that are due, and returns the state that it found.
func (r round) countSome(ctx context.Context) (store.SumsState, error) {
	state, err := r.store.SumsState(ctx, r.by.Now)
	if err != nil || !state.Due {
		return state, err
	}
	due, err := r.store.DuePieces(ctx, r.by.Now, piecesAtOnce)
	if err != nil {
		return state, err
	}
	counted, err := r.recount(ctx, due)
	if err != nil {
		return state, err
	}
	return state, r.save(ctx, state, func(tx *store.Tx) error {
		if err := tx.SaveRecount(ctx, counted); err != nil || r.steps.Add(1)%stepsPerThinning != 1 {
			return err
		}
		return tx.ThinSightings(ctx, keptWithSpare)
	})
}

// save writes what was worked out from a state, unless that is past.
func (r round) save(ctx context.Context, from store.SumsState, write func(*store.Tx) error) error {
	return r.store.Atomically(ctx, func(tx *store.Tx) error {
		if err := tx.HoldSums(ctx, store.Basis{Revision: from.Revision, ConfigVersion: r.by.ConfigVersion}); err != nil {
			return err
		}
		return write(tx)
	})
}
