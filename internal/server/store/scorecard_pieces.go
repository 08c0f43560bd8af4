package store

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// piecesPerShelf are added up again when one of them changes. Stored shelves depend on it.
const piecesPerShelf = 256

const nextRevision = `UPDATE sums_revision SET revision = revision + 1`

// A Piece is some whole groups, and what was counted of them.
type Piece struct {
	// ID counts from 1, so that zero is none.
	ID    int64
	Units []cases.Unit
	// Revision is that of all sums when it was counted. Sums is nil while it waits to be.
	Revision  int64
	Sums      []byte
	Sightings []reconcile.Sightings
	// DueAt is when time alone may change it, or zero.
	DueAt time.Time
}

// A Basis is what some sums were counted on.
type Basis struct {
	Revision      int64
	ConfigVersion int
}

// ErrOvertaken says that the sums or the configuration changed during a count, which must begin again.
var ErrOvertaken = errors.New("the count was overtaken")

// HoldSums keeps every piece as it is until the transaction ends, or gives [ErrOvertaken].
func (tx *Tx) HoldSums(ctx context.Context, on Basis) error {
	holds, err := one[bool](ctx, tx.Queries, `
		SELECT revision = $1 AND (SELECT max(version) FROM configurations) = $2 FROM sums_revision FOR UPDATE`,
		on.Revision, on.ConfigVersion)
	if err == nil && !holds {
		return ErrOvertaken
	}
	return err
}

// PiecesOf leaves out the units that have none.
func (q Queries) PiecesOf(ctx context.Context, units []cases.Unit) (map[cases.Unit]int64, error) {
	homes := make(map[cases.Unit]int64, len(units))
	if len(units) == 0 {
		return homes, nil
	}
	var unit, piece int64
	return homes, q.each(ctx, []any{&unit, &piece}, func() error {
		homes[cases.Unit(unit)] = piece
		return nil
	}, `
		SELECT wanted, piece FROM unnest($1::bigint[]) AS wanted,
		LATERAL (SELECT piece FROM piece_units WHERE unit = wanted LIMIT 1) AS found`, unitList(units))
}

// DuePieces lists the first of those that must be counted, with their units alone.
func (q Queries) DuePieces(ctx context.Context, now time.Time, limit int) ([]Piece, error) {
	return q.pieces(ctx, `WHERE due_at <= $1 ORDER BY due_at, id LIMIT $2`, now, limit)
}

// PiecesAfter lists the next in order of id, with all that is stored of them.
func (q Queries) PiecesAfter(ctx context.Context, id int64, limit int) ([]Piece, error) {
	list, err := q.pieces(ctx, `WHERE id > $1 ORDER BY id LIMIT $2`, id, limit)
	if err != nil || len(list) == 0 {
		return nil, err
	}
	var of int64
	var next reconcile.Sightings
	columns := []any{&of, &next.Stream, &next.Count, &next.Oldest, &next.Newest, &next.Encoded}
	return list, q.each(ctx, columns, func() error {
		if i := slices.IndexFunc(list, func(p Piece) bool { return p.ID == of }); i >= 0 {
			list[i].Sightings = append(list[i].Sightings, next)
		}
		return nil
	}, `
		SELECT piece, stream, size, oldest, newest, encoded FROM sightings WHERE piece > $1 AND piece <= $2
		ORDER BY piece, stream`, id, list[len(list)-1].ID)
}

func (q Queries) pieces(ctx context.Context, choice string, args ...any) (list []Piece, err error) {
	var next Piece
	var units pq.Int64Array
	err = q.each(ctx, []any{&next.ID, &next.Revision, &next.Sums, &units}, func() error {
		next.Units = make([]cases.Unit, len(units))
		for i, unit := range units {
			next.Units[i] = cases.Unit(unit)
		}
		list = append(list, next)
		return nil
	}, `
		SELECT id, coalesce(revision, 0), sums, ARRAY(SELECT unit FROM piece_units WHERE piece = id)
		FROM pieces `+choice, args...)
	return list, err
}

// PiecesCountedBy keeps those of the pieces that have not changed since a revision.
func (q Queries) PiecesCountedBy(ctx context.Context, ids []int64, revision int64) ([]int64, error) {
	return all[int64](ctx, q, `SELECT id FROM pieces WHERE id = ANY ($1::bigint[]) AND revision <= $2`,
		numberList(ids), revision)
}

// OutdatePieces makes pieces due, and keeps nothing of what they counted. It adds those that are missing.
func (tx *Tx) OutdatePieces(ctx context.Context, ids []int64) error {
	if len(ids) == 0 {
		return nil
	}
	if err := tx.exec(ctx, nextRevision); err != nil {
		return err
	}
	return tx.exec(ctx, `
		WITH unseen AS (DELETE FROM sightings WHERE piece = ANY ($1::bigint[])),
		unshelved AS (
			INSERT INTO shelves (id) SELECT DISTINCT unnest($1::bigint[]) / $2
			ON CONFLICT (id) DO UPDATE SET sums = NULL WHERE shelves.sums IS NOT NULL)
		INSERT INTO pieces (id) SELECT unnest($1::bigint[])
		ON CONFLICT (id) DO UPDATE SET due_at = DEFAULT, revision = NULL, sums = NULL WHERE pieces.sums IS NOT NULL`,
		numberList(slices.Compact(slices.Sorted(slices.Values(ids)))), piecesPerShelf)
}

// OutdateAllPieces has everything counted again.
func (tx *Tx) OutdateAllPieces(ctx context.Context) error {
	ids, err := all[int64](ctx, tx.Queries, `SELECT id FROM pieces`)
	for some := range slices.Chunk(ids, 5000) {
		if err := tx.OutdatePieces(ctx, some); err != nil {
			return err
		}
	}
	return err
}

// placeUnits takes a unit out of all pieces where it is given zero.
func (tx *Tx) placeUnits(ctx context.Context, homes map[cases.Unit]int64) error {
	for units := range slices.Chunk(slices.Sorted(maps.Keys(homes)), 20_000) {
		err := tx.exec(ctx, `
			WITH given AS (SELECT * FROM unnest($1::bigint[], $2::bigint[]) AS given (unit, piece)),
			gone AS (DELETE FROM piece_units WHERE unit = ANY (ARRAY(SELECT unit FROM given WHERE piece = 0)))
			INSERT INTO piece_units SELECT * FROM given WHERE piece <> 0
			ON CONFLICT (unit) DO UPDATE SET piece = excluded.piece`,
			numberList(units), bigints(units, func(unit cases.Unit) int64 { return homes[unit] }))
		if err != nil {
			return err
		}
	}
	return nil
}

// A Recount is what counting some pieces gave.
type Recount struct {
	Pieces []Piece
	// Moved has the new piece of each unit that needs one, or zero for one that has no records.
	Moved map[cases.Unit]int64
	// Disturbed are the pieces that lost or gained a unit.
	Disturbed []int64
}

// SaveRecount stores it, once [Tx.HoldSums] has been called. A piece that is left with no unit is removed.
func (tx *Tx) SaveRecount(ctx context.Context, r Recount) error {
	type seen struct {
		reconcile.Sightings
		piece int64
	}
	var ids []int64
	var sightings []seen
	for _, p := range r.Pieces {
		ids = append(ids, p.ID)
		for _, some := range p.Sightings {
			sightings = append(sightings, seen{some, p.ID})
		}
	}
	if err := tx.placeUnits(ctx, r.Moved); err != nil {
		return err
	}
	if err := tx.OutdatePieces(ctx, slices.Concat(ids, r.Disturbed)); err != nil {
		return err
	}
	err := tx.exec(ctx, `
		UPDATE pieces SET sums = counted.sums, due_at = counted.due_at, revision = (TABLE sums_revision)
		FROM unnest($1::bigint[], $2::bytea[], $3::timestamptz[]) AS counted (id, sums, due_at)
		WHERE pieces.id = counted.id AND pieces.id = ANY ($1::bigint[])`,
		numberList(ids), byteas(r.Pieces, func(p Piece) []byte { return p.Sums }),
		timestamps(r.Pieces, func(p Piece) time.Time { return p.DueAt }))
	if err != nil {
		return err
	}
	return tx.exec(ctx, `
		WITH emptied AS (
			DELETE FROM pieces WHERE id = ANY ($1::bigint[]) AND (SELECT count(*) FROM piece_units WHERE piece = id) = 0)
		INSERT INTO sightings (piece, stream, oldest, newest, size, encoded)
		SELECT * FROM unnest($2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[], $7::bytea[])`,
		numberList(ids), bigints(sightings, func(s seen) int64 { return s.piece }),
		bigints(sightings, func(s seen) int64 { return s.Stream }),
		bigints(sightings, func(s seen) int64 { return s.Oldest }),
		bigints(sightings, func(s seen) int64 { return s.Newest }),
		bigints(sightings, func(s seen) int64 { return int64(s.Count) }),
		byteas(sightings, func(s seen) []byte { return s.Encoded }))
}

// A Shelf is a run of pieces. Its sums are nil if one of those changed since they were added up.
type Shelf struct {
	ID   int64
	Sums []byte
}

func (q Queries) Shelves(ctx context.Context) ([]Shelf, error) {
	return all[Shelf](ctx, q, `SELECT id, sums FROM shelves ORDER BY id`)
}

// PiecesOnShelf lists their ids, which need not all be in use.
func PiecesOnShelf(shelf int64) (ids []int64) {
	for id := max(1, shelf*piecesPerShelf); id < (shelf+1)*piecesPerShelf; id++ {
		ids = append(ids, id)
	}
	return ids
}

// EachSumOnShelf visits the sums of its pieces, which are valid only during the visit.
func (q Queries) EachSumOnShelf(ctx context.Context, shelf int64, visit func([]byte) error) error {
	var sums sql.RawBytes
	return q.each(ctx, []any{&sums}, func() error { return visit(sums) },
		`SELECT sums FROM pieces WHERE id >= $1 AND id < $2 AND sums IS NOT NULL`,
		shelf*piecesPerShelf, (shelf+1)*piecesPerShelf)
}

// SaveShelf stores its sums, once [Tx.HoldSums] has been called. One that has none is removed.
func (tx *Tx) SaveShelf(ctx context.Context, shelf Shelf) error {
	if shelf.Sums == nil {
		return tx.exec(ctx, `DELETE FROM shelves WHERE id = $1`, shelf.ID)
	}
	return tx.exec(ctx, `UPDATE shelves SET sums = $2 WHERE id = $1`, shelf.ID, shelf.Sums)
}
