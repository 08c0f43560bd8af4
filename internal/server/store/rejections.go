package store

import (
	"context"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/setup"
)

// AllRejections is the cap under which none is dropped.
const AllRejections = -1

// AddRejections keeps rejections for an admin to see. Beyond a cap it drops the source's oldest, and the
// last of these if they are too many themselves, and counts what it drops.
func (q Queries) AddRejections(ctx context.Context, source int32, rejected []ingest.Rejection, perSource int) error {
	var surplus int
	if perSource != AllRejections && len(rejected) > perSource {
		rejected, surplus = rejected[:perSource], len(rejected)-perSource
	}
	return q.exec(ctx, `
		WITH dropped AS (
			DELETE FROM rejections WHERE id IN (SELECT id FROM rejections WHERE source_id = $1 AND $7 AND id <= (
				SELECT id FROM rejections WHERE source_id = $1 ORDER BY id DESC OFFSET $6 LIMIT 1) FOR UPDATE SKIP LOCKED)
			RETURNING id
		), counted AS (
			UPDATE sources SET not_kept = not_kept + lost, not_kept_at = now()
			FROM (SELECT count(*) + $8::bigint AS lost FROM dropped) AS total WHERE id = $1 AND lost > 0)
		INSERT INTO rejections (source_id, position, field, message, record)
		SELECT $1, position, field, message, coalesce(record, '')
		FROM unnest($2::integer[], $3::text[], $4::text[], $5::bytea[]) AS rejected (position, field, message, record)`,
		source,
		integers(rejected, func(r ingest.Rejection) int32 { return int32(r.Index) }),
		texts(rejected, func(r ingest.Rejection) string { return r.Field }),
		texts(rejected, func(r ingest.Rejection) string { return r.Message }),
		byteas(rejected, func(r ingest.Rejection) []byte { return r.Record }),
		max(0, perSource-len(rejected)), perSource != AllRejections, surplus)
}

// CountRejections has a row for each source that has had a record rejected lately.
func (q Queries) CountRejections(ctx context.Context) ([]setup.Rejected, error) {
	return all[setup.Rejected](ctx, q, `
		SELECT id AS source_id, coalesce(kept, 0) AS kept, not_kept, coalesce(last_at, not_kept_at) AS last_at
		FROM sources LEFT JOIN (
			SELECT source_id AS id, count(*) AS kept, max(received_at) AS last_at FROM rejections GROUP BY source_id
		) AS of_source USING (id)
		WHERE kept > 0 OR not_kept > 0`)
}

// Rejections lists those before an id, newest first, of one source or, without a name, of all.
func (q Queries) Rejections(ctx context.Context, source string, before int64, limit int) ([]setup.Rejection, error) {
	return all[setup.Rejection](ctx, q, `
		SELECT rejections.id, source_id, name AS source, received_at, position, field, message, record
		FROM rejections JOIN sources ON sources.id = source_id
		WHERE rejections.id < $1 AND $3 IN ('', name) ORDER BY rejections.id DESC LIMIT $2`, before, limit, source)
}

// RewordRejection gives a rejection the fault that was found when it was read again.
func (q Queries) RewordRejection(ctx context.Context, id int64, now ingest.Rejection) error {
	return q.exec(ctx, `UPDATE rejections SET field = $2, message = $3 WHERE id = $1`, id, now.Field, now.Message)
}

func (q Queries) DropRejection(ctx context.Context, id int64) error {
	return q.exec(ctx, `DELETE FROM rejections WHERE id = $1`, id)
}

func (q Queries) DropRejections(ctx context.Context, before time.Time) error {
	return q.exec(ctx, `
		WITH counts AS (UPDATE sources SET not_kept = 0, not_kept_at = NULL WHERE not_kept_at < $1)
		DELETE FROM rejections WHERE received_at < $1`, before)
}

// AddSourceNote adds to a reason's count, and drops the source's stalest reasons of that kind beyond a cap.
func (q Queries) AddSourceNote(ctx context.Context, note setup.SourceNote, perSource int) error {
	return q.exec(ctx, `
		WITH dropped AS (
			DELETE FROM source_notes WHERE ctid = ANY (ARRAY(
				SELECT ctid FROM source_notes WHERE source_id = $1 AND status = $2 AND reason <> $3 ORDER BY last_at DESC OFFSET $6)))
		INSERT INTO source_notes AS note VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (source_id, status, reason) DO UPDATE
			SET times = note.times + excluded.times, last_at = greatest(note.last_at, excluded.last_at)`,
		note.SourceID, note.Status, note.Reason, note.Times, note.LastAt, perSource-1)
}

// SourceNotes lists those of every source, latest first.
func (q Queries) SourceNotes(ctx context.Context) ([]setup.SourceNote, error) {
	return all[setup.SourceNote](ctx, q, `
		SELECT source_id, name AS source, status, reason, times, last_at
		FROM source_notes JOIN sources ON id = source_id ORDER BY last_at DESC, reason`)
}

// DropSourceNotes forgets the reasons that have not come up since a time.
func (q Queries) DropSourceNotes(ctx context.Context, before time.Time) error {
	return q.exec(ctx, `DELETE FROM source_notes WHERE last_at < $1`, before)
}
