package counting

import (
	"context"
	"errors"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

const (
	// A ledger of more than largePieces takes too long to add up for a visit to wait.
	largePieces = 200
	// shortestRest keeps many visits to a large ledger from having it added up all the time.
	shortestRest = time.Second
	// judgeWait is how long a count waits for the judge before it is left to the next call.
	judgeWait, judgePoll = time.Second, 20 * time.Millisecond
)

// Count stores the scorecard and the questions, if they are wanted and no other server is at it. They then have every
// record that was acknowledged before they were asked for. If they are not wanted, it calls [Sums.Advance].
func (s *Sums) Count(ctx context.Context) error {
	if wanted, _, err := s.store.CountIsWanted(ctx); err != nil {
		return err
	} else if !wanted {
		return s.Advance(ctx)
	}
	return s.inTurn(ctx, func() error {
		wanted, waited, err := s.store.CountIsWanted(ctx)
		if err != nil || !wanted {
			return err
		}
		asOf := s.core.Now().Add(-waited)
		r, err := s.beginOnceJudged(ctx, time.Now().Add(-waited))
		if err != nil {
			return err
		}
		state, err := r.catchUp(ctx)
		if err != nil {
			return err
		}
		began := time.Now()
		count, err := r.total(ctx, state)
		if errors.Is(err, reconcile.ErrUnreadableSums) {
			return errors.Join(err, r.save(ctx, state, func(tx *store.Tx) error { return tx.OutdateAllPieces(ctx) }))
		} else if err != nil {
			return err
		}
		var rest time.Duration
		if count.At, count.Large = asOf, state.Pieces > largePieces; count.Large {
			rest = max(shortestRest, time.Since(began))
		}
		return r.save(ctx, state, func(tx *store.Tx) error { return tx.SaveCount(ctx, count, rest) })
	})
}

// beginOnceJudged waits a little for the judge to finish all that came before a moment.
func (s *Sums) beginOnceJudged(ctx context.Context, before time.Time) (round, error) {
	for began := time.Now(); ; time.Sleep(judgePoll + time.Since(began)/4) {
		age := time.Since(before)
		status, err := s.store.Status(ctx, s.core.Now())
		if err != nil {
			return round{}, err
		}
		r, err := round{}, store.ErrOvertaken
		if status.Pending == 0 || status.LagSeconds < age.Seconds() {
			r, err = s.begin(ctx)
		}
		if !errors.Is(err, store.ErrOvertaken) || time.Since(began) > judgeWait {
			return r, err
		}
	}
}

// IsCurrent reports whether a stored count lacks nothing.
func (s *Sums) IsCurrent(ctx context.Context, count store.Count) (bool, error) {
	// Work passes from the judge to the sums, so they are asked in this order.
	status, err := s.store.Status(ctx, s.core.Now())
	if err != nil || status.Pending > 0 {
		return false, err
	}
	state, err := s.store.SumsState(ctx, s.core.Now())
	return state.Revision == count.Revision && state.LastNote == 0 && !state.Due, err
}

// total is given a state in which no piece is due. Its answer holds only if that state still does.
func (r round) total(ctx context.Context, state store.SumsState) (store.Count, error) {
	var scoring reconcile.Scoring
	shelves, err := r.store.Shelves(ctx)
	if err != nil {
		return store.Count{}, err
	}
	for _, shelf := range shelves {
		if shelf.Sums == nil {
			if shelf.Sums, err = addUpShelf(ctx, r.store.Queries, shelf.ID); err == nil {
				err = r.save(ctx, state, func(tx *store.Tx) error { return tx.SaveShelf(ctx, shelf) })
			}
		}
		if err == nil && shelf.Sums != nil {
			err = scoring.AddSums(shelf.Sums)
		}
		if err != nil {
			return store.Count{}, err
		}
	}
	if err := r.store.EachLateSightings(ctx, reconcile.KeptSightings, scoring.AddSightings); err != nil {
		return store.Count{}, err
	}
	count := store.Count{
		Scores: scoring.Scorecard(), Questions: scoring.Questions(), Unseen: scoring.Unseen(),
		Revision: state.Revision, By: store.Configuration{Version: r.by.ConfigVersion},
	}
	// One question at a time, since a record may be large.
	for i := range count.Questions {
		if err := r.quote(ctx, count.Questions[i:i+1]); err != nil {
			return store.Count{}, err
		}
	}
	return count, nil
}

// addUpShelf gives nil for one that has no pieces left.
func addUpShelf(ctx context.Context, q store.Queries, shelf int64) ([]byte, error) {
	var scoring reconcile.Scoring
	pieces := 0
	err := q.EachSumOnShelf(ctx, shelf, func(sums []byte) error {
		pieces++
		return scoring.AddSums(sums)
	})
	if err != nil || pieces == 0 {
		return nil, err
	}
	return scoring.Sums(), nil
}

func (s *Sums) quote(ctx context.Context, questions []reconcile.Question) error {
	var refs []cases.RecordRef
	for _, ref := range reconcile.Quoted(questions) {
		refs = append(refs, cases.RecordRef{Unit: cases.Unit(ref.Place), Digest: ref.Digest})
	}
	if len(refs) == 0 {
		return nil
	}
	stored, err := s.store.RecordsByRef(ctx, refs)
	records := map[reconcile.Digest]reconcile.Record{}
	for _, r := range stored {
		// What is left of an erased record shows nothing, and still has the receiver's ids for its customer's results.
		if !s.core.ErasureKeys.Erased(&r.Record) {
			records[r.Digest] = r.Record
		}
	}
	reconcile.Quote(questions, records)
	return err
}
