package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"time"

	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/reconcile"
)

// The kinds of submission.
const (
	KindImport       = "import"
	KindVerification = setup.KindVerification
	KindConnection   = "connection"
)

// CountSubmission stores how far an import has got.
func (q Queries) CountSubmission(ctx context.Context, id int64, c setup.Counts) error {
	return q.exec(ctx, `UPDATE submissions SET (accepted, duplicates, rejected, skipped) = ($2, $3, $4, $5) WHERE id = $1`,
		id, c.Accepted, c.Duplicates, c.Rejected, c.Skipped)
}

// VoidedRecords counts the records that are stored and no longer count.
func (q Queries) VoidedRecords(ctx context.Context) (int64, error) {
	voided, err := all[int64](ctx, q, `SELECT id FROM submissions WHERE voided_at IS NOT NULL`)
	if err != nil || len(voided) == 0 {
		return 0, err
	}
	return one[int64](ctx, q.spread(), `
		SELECT count(*) FROM records WHERE voided AND submission_id IS NOT NULL AND submission_id = ANY ($1::bigint[])`,
		pq.Int64Array(voided))
}

// AddSubmission stores a submission and returns its id.
func (tx *Tx) AddSubmission(ctx context.Context, s setup.Submission) (int64, error) {
	return one[int64](ctx, tx.Queries, `
		INSERT INTO submissions (kind, name, submitted_by, submitted_at) VALUES ($1, $2, $3, $4) RETURNING id`,
		s.Kind, s.Name, s.SubmittedBy, s.SubmittedAt)
}

// Submissions lists the latest of each kind, newest first.
func (q Queries) Submissions(ctx context.Context, limit int) ([]setup.Submission, error) {
	var (
		list     []setup.Submission
		next     setup.Submission
		voidedAt sql.NullTime
		counts   setup.Counts
	)
	err := q.each(ctx, []any{
		&next.ID, &next.Kind, &next.Name, &next.SubmittedBy, &next.SubmittedAt, &next.VoidedBy, &voidedAt,
		&counts.Accepted, &counts.Duplicates, &counts.Rejected, &counts.Skipped,
	}, func() error {
		next.SubmittedAt, next.VoidedAt = next.SubmittedAt.UTC(), orZero(voidedAt)
		if next.Counts = nil; next.Kind == KindImport {
			next.Counts = new(counts)
		}
		list = append(list, next)
		return nil
	}, `
		SELECT id, kind, name, submitted_by, submitted_at, coalesce(voided_by, ''), voided_at, accepted, duplicates, rejected, skipped
		FROM unnest(ARRAY[$1::text, $2]) AS wanted, LATERAL (SELECT * FROM submissions WHERE kind = wanted ORDER BY id DESC LIMIT $3) AS latest
		ORDER BY id DESC`, KindImport, KindVerification, limit)
	return list, err
}

// MarkVoided notes who voided a submission.
func (tx *Tx) MarkVoided(ctx context.Context, id int64, by string, now time.Time) error {
	return tx.change(ctx, `UPDATE submissions SET voided_by = $2, voided_at = $3 WHERE id = $1`, id, by, now)
}

// AddResubmissions notes that an import brought records that were there already.
func (q Queries) AddResubmissions(ctx context.Context, id int64, records []reconcile.Record) error {
	if len(records) == 0 {
		return nil
	}
	return q.exec(ctx, `INSERT INTO resubmissions SELECT *, $3 FROM unnest($1::bigint[], $2::bytea[]) ORDER BY 1, 2 ON CONFLICT DO NOTHING`,
		bigints(records, func(r reconcile.Record) int64 { return int64(q.UnitOf(&r)) }),
		byteas(records, func(r reconcile.Record) []byte { return r.Digest[:] }), id)
}

// VoidSome takes some records from a submission that is marked as voided, and returns their units.
// Each passes to another import that brought it too, or else stops counting and gives way to what it replaced.
func (tx *Tx) VoidSome(ctx context.Context, id int64, limit int) ([]cases.Unit, error) {
	type taken struct {
		Unit   int64
		Digest []byte
		Source int32
	}
	rows, err := all[taken](ctx, tx.spread(), `
		SELECT unit, digest, source_id AS source FROM records WHERE submission_id = $1 AND NOT voided LIMIT $2`, id, limit)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	units := bigints(rows, func(row taken) int64 { return row.Unit })
	digests := byteas(rows, func(row taken) []byte { return row.Digest })
	heirs, err := all[int64](ctx, tx.Queries, `
		SELECT (
			SELECT coalesce(max(id), $3) FROM resubmissions AS again JOIN submissions ON id = again.submission_id
			WHERE again.unit = taken.unit AND again.digest = taken.digest AND voided_at IS NULL)
		FROM unnest($1::bigint[], $2::bytea[]) WITH ORDINALITY AS taken (unit, digest, place) ORDER BY place`,
		units, digests, id)
	if err != nil {
		return nil, err
	}
	var voided []imported
	for i, row := range rows {
		if heirs[i] == id && row.Source == SourceImport {
			voided = append(voided, imported{Unit: row.Unit, Digest: row.Digest})
		}
	}
	changed, err := all[cases.Unit](ctx, tx.spread(), `
		UPDATE records SET voided = heir = $5, submission_id = heir
		FROM unnest($1::bigint[], $2::bytea[], $3::integer[], $4::bigint[]) AS taken (its_unit, its_digest, source, heir)
		WHERE unit = its_unit AND digest = its_digest AND source_id = source RETURNING unit`,
		units, digests, integers(rows, func(row taken) int32 { return row.Source }),
		bigints(heirs, func(heir int64) int64 { return heir }), id)
	if err != nil {
		return nil, err
	}
	return changed, tx.restoreReplaced(ctx, voided)
}

// A CaseOnVoided is a case with one of its units that has voided records.
type CaseOnVoided struct {
	Case *cases.Case
	Unit cases.Unit
	// Wholly is set if none of the unit's records counts.
	Wholly bool
}

// CasesOnVoided lists the cases on those of the units that have any voided record.
func (q Queries) CasesOnVoided(ctx context.Context, units []cases.Unit) (found []CaseOnVoided, err error) {
	var (
		next CaseOnVoided
		id   string
	)
	wholly := map[cases.Unit]bool{}
	err = q.spread().each(ctx, []any{&next.Unit, &next.Wholly}, func() error {
		wholly[next.Unit] = next.Wholly
		return nil
	}, `SELECT unit, bool_and(voided) FROM records WHERE unit = ANY ($1::bigint[]) GROUP BY unit HAVING bool_or(voided)`,
		unitList(units))
	if err != nil || len(wholly) == 0 {
		return nil, err
	}
	unitsOf := map[string][]CaseOnVoided{}
	err = q.each(ctx, []any{&id, &next.Unit}, func() error {
		next.Wholly = wholly[next.Unit]
		unitsOf[id] = append(unitsOf[id], next)
		return nil
	}, `SELECT case_id, unit FROM case_units WHERE unit = ANY ($1::bigint[])`, unitList(slices.Collect(maps.Keys(wholly))))
	if err != nil {
		return nil, err
	}
	list, err := q.Cases(ctx, slices.Collect(maps.Keys(unitsOf)))
	for i := range list {
		for _, on := range unitsOf[list[i].ID] {
			on.Case = &list[i]
			found = append(found, on)
		}
	}
	return found, err
}
