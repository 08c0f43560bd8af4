package store

import (
	"context"

	"github.com/samekey/samekey/internal/domain/cases"
)

// worthSplitting is the number of keys from which a statement for each shard costs less than one for all.
const worthSplitting = 200

// byShard reads keys of a spread table, which keep their order. On a cluster it takes many of them a shard at a time,
// since Citus would have every shard look for them all. No answer depends on how they are split.
func byShard[K any](ctx context.Context, q Queries, table string, keys []K, column func(K) int64,
	read func([]K) error,
) error {
	if len(keys) < worthSplitting {
		return read(keys)
	}
	if spread, err := q.isSpread(ctx, table); err != nil {
		return err
	} else if !spread {
		return read(keys)
	}
	shards, err := all[int64](ctx, q, `
		SELECT get_shard_id_for_distribution_column($1::text::regclass, key)
		FROM unnest($2::bigint[]) WITH ORDINALITY AS keys (key, place) ORDER BY place`, table, bigints(keys, column))
	if err != nil {
		return err
	}
	keysOf := map[int64][]K{}
	for i, shard := range shards {
		keysOf[shard] = append(keysOf[shard], keys[i])
	}
	for _, some := range keysOf {
		if err := read(some); err != nil {
			return err
		}
	}
	return nil
}

func (q Queries) unitsByShard(ctx context.Context, units []cases.Unit, read func([]cases.Unit) error) error {
	return byShard(ctx, q, "records", units, func(unit cases.Unit) int64 { return int64(unit) }, read)
}
