package store

import (
	"context"
	"database/sql"
	"slices"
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
	// Source had it, with this Binding. Both are set when it is read.
	Source  int32
	Binding ingest.Binding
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

// OtherReadings lists the mappings that a source has had, but for one, and those of removed sources of its name.
func (q Queries) OtherReadings(ctx context.Context, source int32, than ingest.Mapping) (all []PastReading, err error) {
	text, err := mappingText(than)
	if err != nil {
		return nil, err
	}
	var stored []byte
	var next PastReading
	bound := &next.Binding
	err = q.each(ctx, []any{&stored, &next.Until, &next.Source, &bound.Side, &bound.Caller, &bound.Receiver}, func() error {
		var whole wholeMapping
		err := json.Unmarshal(stored, &whole)
		m := whole.Mapping
		m.Defaults, m.Sheet, m.Outcome, m.DecimalMark = whole.Defaults, whole.Sheet, whole.Outcome, whole.DecimalMark
		next.Mapping = m
		all = append(all, next)
		return err
	}, `
		SELECT mapping, until, id, side, caller, receiver FROM readings JOIN sources ON id = source_id
		WHERE name = (SELECT name FROM sources WHERE id = $1) AND (id, mapping) <> ($1, $2)
		ORDER BY until DESC LIMIT $3`, source, text, keptReadings)
	return all, err
}

// Replaced are records that other readings of their lines have taken the place of.
type Replaced struct {
	Pairs []ingest.Replacement
	// Sources had the earlier mappings.
	Sources []int32
	// By is the import that brought those, whose own records are spared, or zero.
	By int64
}

const whereReplaced = ` AS replaced (its_unit, its_digest)
	WHERE unit = its_unit AND digest = its_digest AND source_id = ANY ($3::integer[]) AND NOT voided
		AND submission_id IS DISTINCT FROM $4`

func (q Queries) replacedArguments(r Replaced) []any {
	return []any{
		bigints(r.Pairs, func(p ingest.Replacement) int64 { return int64(q.UnitOf(&p.Old)) }),
		byteas(r.Pairs, func(p ingest.Replacement) []byte { return p.Old.Digest[:] }),
		integers(r.Sources, func(source int32) int32 { return source }), r.By,
	}
}

// StoredAmong has the digest of each earlier reading that is stored and counts. It is true for those of a case that
// somebody has worked on.
func (q Queries) StoredAmong(ctx context.Context, r Replaced) (map[reconcile.Digest]bool, error) {
	if len(r.Pairs) == 0 {
		return nil, nil
	}
	var (
		unit   cases.Unit
		digest sql.RawBytes
		units  []cases.Unit
	)
	workedOn, ofUnit := map[reconcile.Digest]bool{}, map[cases.Unit][]reconcile.Digest{}
	err := q.spread().each(ctx, []any{&unit, &digest}, func() error {
		workedOn[asDigest(digest)] = false
		units, ofUnit[unit] = append(units, unit), append(ofUnit[unit], asDigest(digest))
		return nil
	}, `SELECT unit, digest FROM records, unnest($1::bigint[], $2::bytea[])`+whereReplaced, q.replacedArguments(r)...)
	if err != nil || len(units) == 0 {
		return nil, err
	}
	units, err = all[cases.Unit](ctx, q, `
		SELECT DISTINCT unit FROM case_units AS member,
		LATERAL (SELECT member.case_id UNION ALL SELECT id FROM cases WHERE merged_into = member.case_id) AS part
		WHERE unit = ANY ($1::bigint[]) AND (
			EXISTS (SELECT FROM decisions WHERE case_id = part.case_id)
			OR EXISTS (SELECT FROM tickets WHERE case_id = part.case_id)
			OR EXISTS (SELECT FROM case_events WHERE case_id = part.case_id AND person <> ''))`, unitList(units))
	for _, unit := range units {
		for _, digest := range ofUnit[unit] {
			workedOn[digest] = true
		}
	}
	return workedOn, err
}

// VoidReplaced moves records to a source's voided import, which it makes as given where there is none.
// It returns the unit of each record that it moved.
func (tx *Tx) VoidReplaced(ctx context.Context, r Replaced, source int32, holder setup.Submission,
) ([]cases.Unit, error) {
	id, err := one[sql.NullInt64](ctx, tx.Queries, `SELECT replaced_in FROM sources WHERE id = $1 FOR NO KEY UPDATE`, source)
	if err != nil {
		return nil, err
	}
	// This is asked under the lock, or two readings that arrive together could void each other.
	brought, err := tx.importsOf(ctx, r.Pairs, append([]int32{source}, r.Sources...))
	r.Pairs = slices.DeleteFunc(slices.Clone(r.Pairs), func(p ingest.Replacement) bool {
		_, oldCounts := brought[p.Old.Digest]
		_, newCounts := brought[p.New.Digest]
		return !oldCounts || !newCounts
	})
	if err != nil || len(r.Pairs) == 0 {
		return nil, err
	}
	if source == SourceImport {
		err = tx.noteReplacements(ctx, r.Pairs, brought)
	}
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
		source, id.Int64, holder.SubmittedAt, len(units))
}

// importsOf has those of the readings that count, each with the import that brought it, or zero.
func (q Queries) importsOf(ctx context.Context, pairs []ingest.Replacement, sources []int32,
) (map[reconcile.Digest]int64, error) {
	var readings []*reconcile.Record
	for i := range pairs {
		readings = append(readings, &pairs[i].Old, &pairs[i].New)
	}
	var digest sql.RawBytes
	var submission int64
	brought := map[reconcile.Digest]int64{}
	return brought, q.spread().each(ctx, []any{&digest, &submission}, func() error {
		brought[asDigest(digest)] = submission
		return nil
	}, `
		SELECT digest, coalesce(submission_id, 0)
		FROM records, unnest($1::bigint[], $2::bytea[]) AS reading (its_unit, its_digest)
		WHERE unit = its_unit AND digest = its_digest AND source_id = ANY ($3::integer[]) AND NOT voided`,
		bigints(readings, func(r *reconcile.Record) int64 { return int64(q.UnitOf(r)) }),
		byteas(readings, func(r *reconcile.Record) []byte { return r.Digest[:] }),
		integers(sources, func(source int32) int32 { return source }))
}
