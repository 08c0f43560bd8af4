package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// An Alias is the digest that a record's content has since it was redacted, beside the one that it is stored under.
type Alias struct {
	Alias, Digest reconcile.Digest
	Unit          cases.Unit
	Seal          []byte
}

func digestList(digests []reconcile.Digest) []byte {
	return byteas(digests, func(digest reconcile.Digest) []byte { return digest[:] })
}

// AddAliases stores those that are not there yet.
func (tx *Tx) AddAliases(ctx context.Context, aliases []Alias) error {
	return tx.exec(ctx, `
		INSERT INTO aliases SELECT * FROM unnest($1::bytea[], $2::bytea[], $3::bigint[], $4::bytea[])
		ON CONFLICT DO NOTHING`,
		byteas(aliases, func(a Alias) []byte { return a.Alias[:] }),
		byteas(aliases, func(a Alias) []byte { return a.Digest[:] }),
		bigints(aliases, func(a Alias) int64 { return int64(a.Unit) }),
		byteas(aliases, func(a Alias) []byte { return a.Seal }))
}

// StoredUnder gives, for each of the digests that is an alias, the one that its record is stored under.
func (q Queries) StoredUnder(ctx context.Context, digests []reconcile.Digest,
) (map[reconcile.Digest]reconcile.Digest, error) {
	under := map[reconcile.Digest]reconcile.Digest{}
	if len(digests) == 0 {
		return under, nil
	}
	var alias, digest sql.RawBytes
	return under, q.each(ctx, []any{&alias, &digest}, func() error {
		under[asDigest(alias)] = asDigest(digest)
		return nil
	}, `SELECT alias, digest FROM aliases WHERE alias = ANY ($1::bytea[]) ORDER BY digest`, digestList(digests))
}

func asDigest(bytes []byte) (digest reconcile.Digest) {
	copy(digest[:], bytes)
	return digest
}

func (q Queries) SealsOf(ctx context.Context, refs []cases.RecordRef) (map[reconcile.Digest][][]byte, error) {
	seals := map[reconcile.Digest][][]byte{}
	var digest, seal []byte
	return seals, q.each(ctx, []any{&digest, &seal}, func() error {
		seals[asDigest(digest)] = append(seals[asDigest(digest)], seal)
		return nil
	}, `
		SELECT digest, seal FROM unnest($1::bigint[], $2::bytea[]) AS ref (unit, digest)
		JOIN aliases USING (unit, digest)`,
		bigints(refs, func(ref cases.RecordRef) int64 { return int64(ref.Unit) }),
		byteas(refs, func(ref cases.RecordRef) []byte { return ref.Digest[:] }))
}

// HoldOffRedaction keeps [Tx.StopArrivals] waiting, and so any new alias, until the transaction ends.
func (tx *Tx) HoldOffRedaction(ctx context.Context) error {
	return tx.exec(ctx, `SELECT pg_advisory_xact_lock_shared($1, 0)`, lockArrivals)
}

// A Twin was stored under an alias before that was known to be one.
type Twin struct {
	// Of is the position of the record that it repeats.
	Of         int   `db:"of"`
	Source     int32 `db:"source_id"`
	Submission int64 `db:"submission"`
	Voided     bool  `db:"voided"`
}

// TakeTwins removes what has arrived since a time under the aliases of some records, once
// [Tx.StopArrivals] has been called. Further imports that brought a twin pass to its record.
func (tx *Tx) TakeTwins(ctx context.Context, aliases []Alias, twinUnits []cases.Unit, since time.Time) ([]Twin, error) {
	twins, err := all[Twin](ctx, tx.spread(), `
		DELETE FROM records USING unnest($1::bigint[], $2::bytea[]) WITH ORDINALITY AS twin (its_unit, alias, place)
		WHERE unit = its_unit AND digest = alias AND received_at >= $3
		RETURNING place - 1 AS "of", source_id, coalesce(submission_id, 0) AS submission, voided`,
		bigints(twinUnits, func(unit cases.Unit) int64 { return int64(unit) }),
		byteas(aliases, func(a Alias) []byte { return a.Alias[:] }), since)
	if err != nil || len(twins) == 0 {
		return nil, err
	}
	sources := make([]int32, len(twins))
	for i, twin := range twins {
		sources[i] = twin.Source
	}
	if err := tx.uncount(ctx, sources); err != nil {
		return nil, err
	}
	return twins, tx.exec(ctx, `
		WITH brought AS (
			DELETE FROM resubmissions AS again
			USING unnest($1::bigint[], $2::bytea[], $3::bigint[], $4::bytea[]) AS taken (twin_unit, alias, own_unit, own_digest)
			WHERE unit = twin_unit AND digest = alias RETURNING own_unit, own_digest, again.submission_id)
		INSERT INTO resubmissions TABLE brought ON CONFLICT DO NOTHING`,
		bigints(twins, func(twin Twin) int64 { return int64(twinUnits[twin.Of]) }),
		byteas(twins, func(twin Twin) []byte { return aliases[twin.Of].Alias[:] }),
		bigints(twins, func(twin Twin) int64 { return int64(aliases[twin.Of].Unit) }),
		byteas(twins, func(twin Twin) []byte { return aliases[twin.Of].Digest[:] }))
}
