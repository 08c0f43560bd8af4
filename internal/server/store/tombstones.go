package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/erasure"
)

// marksPerStatement keeps each statement well within the time that a connection may be silent.
const marksPerStatement = 20_000

// SaveTombstone stores a tombstone, new or grown. Once the transaction commits, no record is
// admitted that was not held against it. Its units are kept as rows, so that an arriving record
// costs no more for a subject who had a million.
func (tx *Tx) SaveTombstone(ctx context.Context, id string, t *erasure.Tombstone) error {
	bare := *t
	bare.Units = nil
	text, err := json.Marshal(bare)
	if err != nil {
		return err
	}
	err = tx.exec(ctx, `
		WITH saved AS (INSERT INTO erasures VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET tombstone = $2)
		INSERT INTO erasure_marks SELECT unnest($3::bigint[]), $1 ON CONFLICT DO NOTHING`,
		id, string(text), markList(t.SubjectMarks()))
	if err != nil {
		return err
	}
	for marks := range slices.Chunk(slices.Sorted(maps.Keys(t.Units)), marksPerStatement) {
		alone := make(pq.BoolArray, len(marks))
		for i, mark := range marks {
			alone[i] = t.Units[mark]
		}
		err := tx.exec(ctx, `
			INSERT INTO erasure_marks AS known SELECT mark, $1, alone FROM unnest($2::bigint[], $3::boolean[]) AS learnt (mark, alone)
			ON CONFLICT (mark, erasure_id) DO UPDATE SET alone = excluded.alone WHERE known.alone <> excluded.alone`, id, markList(marks), alone)
		if err != nil {
			return err
		}
	}
	if err := tx.exec(ctx, `UPDATE installation SET erasures = erasures + 1`); err != nil {
		return err
	}
	// Its questions and routes may quote the subject.
	return tx.DropCount(ctx)
}

func markList(marks []erasure.Mark) []byte {
	return bigints(marks, func(mark erasure.Mark) int64 { return int64(mark) })
}

// Tombstones finds those that have any of the marks. Of their units, they may know only those.
func (q Queries) Tombstones(ctx context.Context, marks []erasure.Mark) ([]*erasure.Tombstone, error) {
	return q.tombstonesWhere(ctx, `mark = ANY ($1::bigint[])`, markList(marks))
}

func (q Queries) Tombstone(ctx context.Context, id string) (*erasure.Tombstone, error) {
	found, err := q.tombstonesWhere(ctx, `erasure_id = $1`, id)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, ErrNotFound
	}
	return found[0], nil
}

func (q Queries) tombstonesWhere(ctx context.Context, condition string, arg any) (found []*erasure.Tombstone, err error) {
	var (
		id    string
		text  sql.RawBytes
		marks pq.Int64Array
		alone pq.BoolArray
	)
	err = q.each(ctx, []any{&id, &text, &marks, &alone}, func() error {
		t := &erasure.Tombstone{ID: id, Units: map[erasure.Mark]bool{}}
		if err := json.Unmarshal(text, t); err != nil {
			return err
		}
		for i, mark := range marks {
			t.Units[erasure.Mark(mark)] = alone[i]
		}
		found = append(found, t)
		return nil
	}, `
		SELECT id, tombstone, marks, alone FROM erasures JOIN (
			SELECT erasure_id AS id, array_agg(mark) FILTER (WHERE alone IS NOT NULL) AS marks, array_agg(alone) FILTER (WHERE alone IS NOT NULL) AS alone
			FROM erasure_marks WHERE `+condition+` GROUP BY erasure_id
		) AS met USING (id)`, arg)
	return found, err
}

// An UnfinishedErasure has had its first pass.
type UnfinishedErasure struct {
	ID string `db:"id"`
	// Subject is sealed. It is the customer's names, with a NUL between them.
	Subject []byte        `db:"subject"`
	Units   pq.Int64Array `db:"units"`
	ByID    string        `db:"by_id"`
	ByName  string        `db:"by_name"`
	Records int           `db:"records"`
	Cases   int           `db:"cases"`
}

// AddUnfinishedErasure notes that an erasure needs its second pass, over these units among others.
func (tx *Tx) AddUnfinishedErasure(ctx context.Context, e UnfinishedErasure, units []cases.Unit) error {
	return tx.exec(ctx, `INSERT INTO unfinished_erasures VALUES ($1, $2, $3::bigint[], $4, $5, $6, $7)`,
		e.ID, e.Subject, unitList(units), e.ByID, e.ByName, e.Records, e.Cases)
}

func (q Queries) UnfinishedErasures(ctx context.Context) ([]string, error) {
	return all[string](ctx, q, `SELECT id FROM unfinished_erasures`)
}

// TakeUnfinishedErasure removes one, for the transaction to finish. It gives [ErrNotFound] if another has.
func (tx *Tx) TakeUnfinishedErasure(ctx context.Context, id string) (UnfinishedErasure, error) {
	return one[UnfinishedErasure](ctx, tx.Queries, `
		DELETE FROM unfinished_erasures WHERE id = $1 RETURNING id, subject, units, by_id, by_name, records, cases`, id)
}

// A Straggler is an erased customer's request that was first reported after the erasure.
type Straggler struct {
	ErasureID string     `db:"erasure_id"`
	Unit      cases.Unit `db:"unit"`
	// Subject is sealed.
	Subject []byte `db:"subject"`
}

// AddStragglers notes stored records that their erasure has yet to look around.
func (q Queries) AddStragglers(ctx context.Context, list []Straggler) error {
	if len(list) == 0 {
		return nil
	}
	return q.exec(ctx, `INSERT INTO stragglers SELECT * FROM unnest($1::text[]::uuid[], $2::bigint[], $3::bytea[])`,
		texts(list, func(s Straggler) string { return s.ErasureID }),
		bigints(list, func(s Straggler) int64 { return int64(s.Unit) }),
		byteas(list, func(s Straggler) []byte { return s.Subject }))
}

// ErasureCount changes whenever an erasure rewrites records.
func (q Queries) ErasureCount(ctx context.Context) (int64, error) {
	return one[int64](ctx, q, `SELECT erasures FROM installation`)
}

// Straggling lists those of the units whose requests are erased only in part so far.
func (q Queries) Straggling(ctx context.Context, units []cases.Unit) ([]cases.Unit, error) {
	return all[cases.Unit](ctx, q, `
		SELECT DISTINCT unit FROM stragglers WHERE unit = ANY ($1::bigint[])`, unitList(units))
}

func (q Queries) ErasuresWithStragglers(ctx context.Context) ([]string, error) {
	return all[string](ctx, q, `SELECT DISTINCT erasure_id FROM stragglers`)
}

// TakeStragglers removes those of one erasure, for the transaction to deal with.
func (tx *Tx) TakeStragglers(ctx context.Context, erasureID string) ([]Straggler, error) {
	return all[Straggler](ctx, tx.Queries, `DELETE FROM stragglers WHERE erasure_id = $1 RETURNING *`, erasureID)
}
