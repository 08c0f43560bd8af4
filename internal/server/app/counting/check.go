package counting

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// Check counts every record afresh, and describes where the stored sums differ. It has those counted again.
//
// Records may arrive meanwhile. So it first finds what looks wrong, then lets judging and counting catch up, and
// reports what that did not touch. judge does the judging that waits.
func (s *Sums) Check(ctx context.Context, judge func(context.Context) error) (differences []string, err error) {
	r, state, err := s.settle(ctx, judge)
	if err != nil {
		return nil, err
	}
	pieces, errPieces := r.wrongPieces(ctx)
	units, errUnits := s.unitsWithoutPiece(ctx)
	if err := errors.Join(errPieces, errUnits); err != nil {
		return nil, err
	}
	if len(pieces)+len(units) > 0 {
		if r, _, err = s.settle(ctx, judge); err != nil {
			return nil, err
		}
		pieces, errPieces = s.store.PiecesCountedBy(ctx, pieces, state.Revision)
		units, errUnits = s.leftOut(ctx, units)
	}
	onWrongShelves, errShelves := s.piecesOnWrongShelves(ctx)
	if err := errors.Join(errPieces, errUnits, errShelves); err != nil {
		return nil, err
	}
	if pieces = append(pieces, onWrongShelves...); len(pieces) > 0 {
		differences = append(differences, "the scorecard's sums are not what the records give; they will be redone")
	}
	if len(units) > 0 {
		differences = append(differences,
			fmt.Sprintf("the scorecard leaves out keys (%d); they will be counted", len(units)))
	}
	if len(differences) == 0 {
		if right, err := r.totalIsRight(ctx); err != nil || right {
			return nil, err
		}
		differences = append(differences, "the stored scorecard is not what its sums give; it will be counted again")
	}
	return differences, s.store.Atomically(ctx, func(tx *store.Tx) error {
		return errors.Join(tx.DropCount(ctx), tx.OutdatePieces(ctx, pieces), tx.NoteUncounted(ctx, units))
	})
}

// settle waits until all that has arrived is judged and counted.
func (s *Sums) settle(ctx context.Context, judge func(context.Context) error,
) (r round, state store.SumsState, err error) {
	for asked := time.Now(); ; time.Sleep(judgePoll) {
		if err := judge(ctx); err != nil {
			return r, state, err
		}
		settled := false
		err = s.inTurn(ctx, func() (err error) {
			if r, err = s.beginOnceJudged(ctx, asked); err == nil {
				state, err = r.catchUp(ctx)
			}
			settled = err == nil
			return err
		})
		if err != nil || settled {
			return r, state, err
		}
	}
}

func (r round) wrongPieces(ctx context.Context) (wrong []int64, err error) {
	for after := int64(0); ; {
		stored, err := r.store.PiecesAfter(ctx, after, piecesAtOnce)
		if err != nil || len(stored) == 0 {
			return wrong, err
		}
		fresh, err := r.recount(ctx, stored)
		if err != nil {
			return nil, err
		}
		for i, p := range stored {
			counted := fresh.Pieces[i]
			same := bytes.Equal(p.Sums, counted.Sums) && slices.EqualFunc(p.Sightings, counted.Sightings, sameSightings)
			if !same {
				wrong = append(wrong, p.ID)
			}
		}
		after = stored[len(stored)-1].ID
	}
}

// sameSightings allows for stored ones that were thinned.
func sameSightings(stored, fresh reconcile.Sightings) bool {
	if stored.Encoded == nil {
		fresh.Encoded = nil
	}
	return reflect.DeepEqual(stored, fresh)
}

func (s *Sums) unitsWithoutPiece(ctx context.Context) (without []cases.Unit, err error) {
	const recordsAtOnce = 20_000
	for from := cases.Unit(math.MinInt64); ; {
		units, last, err := s.store.UnitsAfter(ctx, from, nil, recordsAtOnce)
		if err != nil || last == from {
			return without, err
		}
		if units, err = s.leftOut(ctx, units); err != nil {
			return nil, err
		}
		without, from = append(without, units...), last
	}
}

// leftOut keeps the units that have no piece, though they have a record that counts.
func (s *Sums) leftOut(ctx context.Context, units []cases.Unit) ([]cases.Unit, error) {
	homes, err := s.store.PiecesOf(ctx, units)
	if err != nil {
		return nil, err
	}
	left := map[cases.Unit]bool{}
	units = slices.DeleteFunc(units, func(unit cases.Unit) bool { return homes[unit] != 0 })
	for some := range slices.Chunk(units, 100) {
		byUnit, err := s.store.RecordsOfUnits(ctx, some, 0, math.MaxInt)
		if err != nil {
			return nil, err
		}
		for i, ofUnit := range byUnit {
			if len(ofUnit.Records) > 0 {
				left[some[i]] = true
			}
		}
	}
	return slices.Collect(maps.Keys(left)), nil
}

func (s *Sums) piecesOnWrongShelves(ctx context.Context) (pieces []int64, err error) {
	err = s.store.AtOneMoment(ctx, func(q store.Queries) error {
		shelves, err := q.Shelves(ctx)
		for _, shelf := range shelves {
			sums, err := addUpShelf(ctx, q, shelf.ID)
			if err != nil && !errors.Is(err, reconcile.ErrUnreadableSums) {
				return err
			}
			if shelf.Sums != nil && !bytes.Equal(sums, shelf.Sums) {
				pieces = append(pieces, store.PiecesOnShelf(shelf.ID)...)
			}
		}
		return err
	})
	return pieces, err
}

// totalIsRight is true of a stored count that the sums have moved on from, since the next visit replaces it.
func (r round) totalIsRight(ctx context.Context) (bool, error) {
	stored, err := r.store.LatestCount(ctx)
	if err != nil {
		return false, err
	}
	if current, err := r.IsCurrent(ctx, stored.Count); err != nil || !current || stored.At.IsZero() {
		return true, err
	}
	fresh, err := r.total(ctx, store.SumsState{Revision: stored.Revision})
	if current, errCurrent := r.IsCurrent(ctx, stored.Count); errCurrent != nil || !current {
		return true, errCurrent
	}
	return fresh.Equal(stored.Count), err
}
