package store

import (
	"context"
	"database/sql"
)

// floors has, for each stream with $1 sightings or more, a time from which it has that many.
const floors = `
	WITH floors AS (
		SELECT stream, max(oldest) AS floor FROM (
			SELECT stream, oldest, sum(size) OVER (PARTITION BY stream ORDER BY oldest DESC) AS from_then
			FROM sightings WHERE encoded IS NOT NULL
		) AS kept WHERE from_then >= $1 GROUP BY stream)`

// ThinSightings empties those that cannot be among the latest so many of their stream, once [Tx.HoldSums] has been
// called.
func (tx *Tx) ThinSightings(ctx context.Context, keep int) error {
	return tx.exec(ctx, floors+`
		UPDATE sightings SET encoded = NULL FROM floors
		WHERE sightings.stream = floors.stream AND encoded IS NOT NULL AND newest < floor`, keep)
}

// PiecesThinnedTooFar lists some whose emptied sightings may be among the latest again, since later ones are gone.
func (q Queries) PiecesThinnedTooFar(ctx context.Context, keep, limit int) ([]int64, error) {
	return all[int64](ctx, q, floors+`
		SELECT piece FROM sightings LEFT JOIN floors USING (stream)
		WHERE encoded IS NULL AND (floor IS NULL OR newest >= floor) ORDER BY newest DESC LIMIT $2`, keep, limit)
}

// EachLateSightings visits all that may be among the latest so many of their stream. The bytes are valid only
// during the visit.
func (q Queries) EachLateSightings(ctx context.Context, keep int, visit func([]byte) error) error {
	var encoded sql.RawBytes
	return q.each(ctx, []any{&encoded}, func() error { return visit(encoded) }, floors+`
		SELECT encoded FROM sightings LEFT JOIN floors USING (stream)
		WHERE encoded IS NOT NULL AND (floor IS NULL OR newest >= floor)`, keep)
}
