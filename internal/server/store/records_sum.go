package store

import (
	"context"
	"database/sql"
	"encoding/binary"
	"slices"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// A RecordSum tells one set of records from another, in whatever order they are added.
type RecordSum struct{ count, digests uint64 }

func (s *RecordSum) Add(digest reconcile.Digest) {
	s.count++
	s.digests += binary.BigEndian.Uint64(digest[:])
}

// SumOfRecords sums what [Queries.RecordsOfUnits] would read, without reading it.
func (q Queries) SumOfRecords(ctx context.Context, units []cases.Unit) (sum RecordSum, err error) {
	var digests sql.RawBytes
	err = q.spread().each(ctx, []any{&digests}, func() error {
		for digest := range slices.Chunk(digests, len(reconcile.Digest{})) {
			sum.Add(reconcile.Digest(digest))
		}
		return nil
	}, `SELECT string_agg(digest, '') FROM records WHERE unit = ANY ($1::bigint[]) AND NOT voided GROUP BY unit`,
		unitList(units))
	return sum, err
}
