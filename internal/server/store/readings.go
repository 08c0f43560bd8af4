package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/reconcile"
)

// keptReadings bounds how often a line that is sent again is read.
const keptReadings = 5

// A PastReading is a mapping that was in use until some time.
type PastReading struct {
	Mapping ingest.Mapping
	Until   time.Time
}

// wholeMapping adds the settings that only a file has.
type wholeMapping struct {
	Mapping     ingest.Mapping `json:"mapping"`
	Defaults    ingest.Binding `json:"defaults,omitzero"`
	Sheet       string         `json:"sheet,omitzero"`
	Outcome     string         `json:"outcome,omitzero"`
	DecimalMark string         `json:"decimal_mark,omitzero"`
}

func mappingText(m ingest.Mapping) (string, error) {
	text, err := json.Marshal(wholeMapping{m, m.Defaults, m.Sheet, m.Outcome, m.DecimalMark}, json.Deterministic(true))
	return string(text), err
}

// NoteReading keeps a mapping among the latest of a source.
func (q Queries) NoteReading(ctx context.Context, source int32, past PastReading) error {
	text, err := mappingText(past.Mapping)
	if err != nil {
		return err
	}
	return q.exec(ctx, `
		WITH forgotten AS (
			DELETE FROM readings WHERE source_id = $1 AND mapping IN (
				SELECT mapping FROM readings WHERE source_id = $1 AND mapping <> $2 ORDER BY until DESC OFFSET $4)
		)
		INSERT INTO readings VALUES ($1, $2, $3) ON CONFLICT (source_id, md5(mapping)) DO UPDATE SET until = $3`,
		source, text, past.Until, keptReadings-1)
}

// OtherReadings lists the mappings that a source has had, but for one.
func (q Queries) OtherReadings(ctx context.Context, source int32, than ingest.Mapping) (all []PastReading, err error) {
	text, err := mappingText(than)
	if err != nil {
		return nil, err
	}
	var stored []byte
	var until time.Time
	err = q.each(ctx, []any{&stored, &until}, func() error {
		var whole wholeMapping
		err := json.Unmarshal(stored, &whole)
		m := whole.Mapping
		m.Defaults, m.Sheet, m.Outcome, m.DecimalMark = whole.Defaults, whole.Sheet, whole.Outcome, whole.DecimalMark
		all = append(all, PastReading{m, until})
		return err
	}, `SELECT mapping, until FROM readings WHERE source_id = $1 AND mapping <> $2`, source, text)
	return all, err
}

// Replaced are records of one source that other readings of their lines have taken the place of.
type Replaced struct {
	Records []reconcile.Record
	Source  int32
	// By is the import that brought those, whose own records are spared, or zero.
	By int64
}

const whereReplaced = ` AS replaced (its_unit, its_digest)
	WHERE unit = its_unit AND digest = its_digest AND source_id = $3 AND NOT voided
		AND submission_id IS DISTINCT FROM $4`

func (q Queries) replacedArguments(r Replaced) []any {
	return []any{
		bigints(r.Records, func(r reconcile.Record) int64 { return int64(q.UnitOf(&r)) }),
		byteas(r.Records, func(r reconcile.Record) []byte { return r.Digest[:] }), r.Source, r.By,
	}
}

// AnyStored reports whether some of the records are stored, and count.
func (q Queries) AnyStored(ctx context.Context, r Replaced) (bool, error) {
	found, err := all[int](ctx, q.spread(), `
		SELECT 1 FROM records, unnest($1::bigint[], $2::bytea[])`+whereReplaced+` LIMIT 1`, q.replacedArguments(r)...)
	return len(found) > 0, err
}

// VoidReplaced moves records to their source's voided import, which it makes as given where there is none.
// It returns the unit of each record that it moved.
func (tx *Tx) VoidReplaced(ctx context.Context, r Replaced, holder setup.Submission) ([]cases.Unit, error) {
	id, err := one[sql.NullInt64](ctx, tx.Queries, `SELECT replaced_in FROM sources WHERE id = $1 FOR NO KEY UPDATE`, r.Source)
	if err == nil && !id.Valid {
		id.Int64, err = tx.AddSubmission(ctx, holder)
	}
	if err != nil {
		return nil, err
	}
	units, err := all[cases.Unit](ctx, tx.spread(), `
		UPDATE records SET voided = true, submission_id = $5 FROM unnest($1::bigint[], $2::bytea[])`+whereReplaced+`
		RETURNING unit`, append(tx.replacedArguments(r), id.Int64)...)
	if err != nil {
		return nil, err
	}
	return units, tx.exec(ctx, `
		WITH held AS (UPDATE sources SET replaced_in = $2 WHERE id = $1)
		UPDATE submissions SET voided_by = submitted_by, voided_at = $3, accepted = accepted + $4 WHERE id = $2`,
		r.Source, id.Int64, holder.SubmittedAt, len(units))
}
