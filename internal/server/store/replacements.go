package store

import (
	"context"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// noteReplacements keeps what [Tx.restoreReplaced] needs. It is given the import of each reading.
func (tx *Tx) noteReplacements(ctx context.Context, pairs []ingest.Replacement, imports map[reconcile.Digest]int64,
) error {
	return tx.exec(ctx, `
		INSERT INTO replacements (by_unit, by_digest, by_import, unit, digest, import)
		SELECT * FROM unnest($1::bigint[], $2::bytea[], $3::bigint[], $4::bigint[], $5::bytea[], $6::bigint[])
		ON CONFLICT DO NOTHING`,
		bigints(pairs, func(p ingest.Replacement) int64 { return int64(tx.UnitOf(&p.New)) }),
		byteas(pairs, func(p ingest.Replacement) []byte { return p.New.Digest[:] }),
		bigints(pairs, func(p ingest.Replacement) int64 { return imports[p.New.Digest] }),
		bigints(pairs, func(p ingest.Replacement) int64 { return int64(tx.UnitOf(&p.Old)) }),
		byteas(pairs, func(p ingest.Replacement) []byte { return p.Old.Digest[:] }),
		bigints(pairs, func(p ingest.Replacement) int64 { return imports[p.Old.Digest] }))
}

// An imported record is one with the import that it counts under, or zero.
type imported struct {
	Unit   int64
	Digest []byte
	Import int64
}

func importedColumns(list []imported) []any {
	return []any{
		bigints(list, func(r imported) int64 { return r.Unit }),
		byteas(list, func(r imported) []byte { return r.Digest }),
	}
}

// restoreReplaced lets the readings count again that some newly voided records last took the place of. Where every
// import of such a reading is voided too, it goes back to the one before.
func (tx *Tx) restoreReplaced(ctx context.Context, voided []imported) error {
	var restored []imported
	for len(voided) > 0 {
		earlier, err := all[imported](ctx, tx.Queries, `
			WITH latest AS (
				SELECT by_unit, by_digest, max(by_import) AS by_import
				FROM replacements JOIN unnest($1::bigint[], $2::bytea[]) AS voided (by_unit, by_digest)
					USING (by_unit, by_digest)
				GROUP BY by_unit, by_digest
			), undone AS (
				DELETE FROM replacements AS r USING latest
				WHERE (r.by_unit, r.by_digest, r.by_import) = (latest.by_unit, latest.by_digest, latest.by_import)
				RETURNING unit, digest, import)
			SELECT unit, digest, (
				SELECT coalesce(max(id), 0) FROM submissions WHERE voided_at IS NULL AND id = ANY (import || ARRAY(
					SELECT submission_id FROM resubmissions WHERE (unit, digest) = (undone.unit, undone.digest)))
			) AS import FROM undone`, importedColumns(voided)...)
		if err != nil {
			return err
		}
		voided = nil
		for _, r := range earlier {
			if r.Import == 0 {
				voided = append(voided, r)
			} else {
				restored = append(restored, r)
			}
		}
	}
	if len(restored) == 0 {
		return nil
	}
	units, err := all[cases.Unit](ctx, tx.spread(), `
		UPDATE records SET voided = false, submission_id = heir
		FROM unnest($1::bigint[], $2::bytea[], $3::bigint[]) AS restored (its_unit, its_digest, heir)
		WHERE unit = its_unit AND digest = its_digest AND source_id = $4 AND voided RETURNING unit`,
		append(importedColumns(restored), bigints(restored, func(r imported) int64 { return r.Import }), SourceImport)...)
	if err != nil {
		return err
	}
	return tx.AddPendingWithLinks(ctx, LaneRejudge, units...)
}
