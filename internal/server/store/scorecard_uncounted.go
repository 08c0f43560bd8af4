package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/cases"
)

const (
	// unitsPerPiece is how many others are read again with a unit that changes.
	unitsPerPiece = 64
	// filedAtOnce is in rows of [unitsPerRow].
	filedAtOnce = 100
)

// NoteJudged has the units of a claim counted, once it commits.
func (tx *Tx) NoteJudged(ctx context.Context, claim Claim) error {
	units := make([]cases.Unit, 0, claim.Size())
	for _, plain := range claim.Plain {
		units = append(units, plain.unit)
	}
	return tx.NoteUncounted(ctx, append(units, claim.Units...))
}

// NoteUncounted has units counted, in about this order.
func (tx *Tx) NoteUncounted(ctx context.Context, units []cases.Unit) error {
	return tx.note(ctx, units, false)
}

// NoteForgotten has units counted again that have lost content or records. [Tx.DropCount] empties their pieces at once.
func (tx *Tx) NoteForgotten(ctx context.Context, units []cases.Unit) error {
	return tx.note(ctx, units, true)
}

func (tx *Tx) note(ctx context.Context, units []cases.Unit, forgotten bool) error {
	if len(units) == 0 {
		return nil
	}
	return tx.exec(ctx, `
		INSERT INTO uncounted (forgotten, units)
		SELECT $1, array_agg(unit) FROM unnest($2::bigint[]) WITH ORDINALITY AS noted (unit, place)
		GROUP BY (place - 1) / $3 ORDER BY (place - 1) / $3`, forgotten, numberList(units), unitsPerRow)
}

// numberList is a parameter of type bigint[], in the order given.
func numberList[N ~int64](numbers []N) []byte {
	return bigints(numbers, func(n N) int64 { return int64(n) })
}

// A SumsState says what the sums still lack of all that was judged.
type SumsState struct {
	Revision int64
	// LastNote is the id of the latest note of uncounted units, or zero. The first has waited so long.
	LastNote int64
	Waited   time.Duration
	// Due is set if a piece is.
	Due    bool
	Pieces int64
}

// SumsState is cheap at any size. Its Pieces include those that are gone.
func (q Queries) SumsState(ctx context.Context, now time.Time) (state SumsState, err error) {
	var waited float64
	columns := []any{&state.Revision, &state.LastNote, &waited, &state.Due, &state.Pieces}
	err = q.each(ctx, columns, func() error { return nil }, `
		SELECT revision, (SELECT coalesce(max(id), 0) FROM uncounted),
			coalesce((SELECT extract(epoch FROM now() - noted_at) FROM uncounted ORDER BY id LIMIT 1), 0),
			(SELECT coalesce(min(due_at) <= $1, false) FROM pieces), (SELECT coalesce(max(id), 0) FROM pieces)
		FROM sums_revision`, now)
	state.Waited = time.Duration(waited * float64(time.Second))
	return state, err
}

// AwaitsRejudging reports whether a new configuration, a void or an erasure has yet to reach some of its units.
func (q Queries) AwaitsRejudging(ctx context.Context) (bool, error) {
	if unqueued, err := q.AwaitsQueueing(ctx, ""); err != nil || unqueued {
		return unqueued, err
	}
	return one[bool](ctx, q, `SELECT EXISTS (SELECT FROM pending WHERE lane = $1)`, LaneRejudge)
}

// FileUncounted takes some of the notes up to one, and reports whether there were any. Each of their units has a
// piece afterwards, and that piece is due.
func (tx *Tx) FileUncounted(ctx context.Context, upTo int64) (bool, error) {
	if err := tx.exec(ctx, `SELECT FROM sums_revision FOR UPDATE`); err != nil {
		return false, err
	}
	rows, err := all[pq.Int64Array](ctx, tx.Queries, `
		WITH taken AS (
			DELETE FROM uncounted WHERE id = ANY (ARRAY(SELECT id FROM uncounted WHERE id <= $1 ORDER BY id LIMIT $2))
			RETURNING id, units)
		SELECT units FROM taken ORDER BY id`, upTo, filedAtOnce)
	if err != nil || len(rows) == 0 {
		return false, err
	}
	var units []cases.Unit
	for _, unit := range slices.Concat(rows...) {
		units = append(units, cases.Unit(unit))
	}
	homes, err := tx.PiecesOf(ctx, units)
	if err != nil {
		return false, err
	}
	last, err := one[struct{ ID, Units int64 }](ctx, tx.Queries, `
		SELECT id, (SELECT count(*) FROM piece_units WHERE piece = id) AS units
		FROM (SELECT coalesce(max(id), 1) AS id FROM pieces) AS last`)
	if err != nil {
		return false, err
	}
	fresh := map[cases.Unit]int64{}
	for _, unit := range units {
		if homes[unit] != 0 {
			continue
		}
		if last.Units >= unitsPerPiece {
			last.ID, last.Units = last.ID+1, 0
		}
		homes[unit], fresh[unit] = last.ID, last.ID
		last.Units++
	}
	if err := tx.placeUnits(ctx, fresh); err != nil {
		return false, err
	}
	return true, tx.OutdatePieces(ctx, slices.Collect(maps.Values(homes)))
}

// outdateForgotten leaves nothing in the sums of what [Tx.NoteForgotten] was told of. It also keeps a count that is
// under way from being stored.
func (tx *Tx) outdateForgotten(ctx context.Context) error {
	if err := tx.exec(ctx, nextRevision); err != nil {
		return err
	}
	pieces, err := all[int64](ctx, tx.Queries, `
		WITH taken AS (DELETE FROM uncounted WHERE forgotten RETURNING units)
		SELECT DISTINCT piece FROM piece_units WHERE unit = ANY (ARRAY(SELECT unnest(units) FROM taken))`)
	if err != nil {
		return err
	}
	return tx.OutdatePieces(ctx, pieces)
}
