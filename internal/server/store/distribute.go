package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/jmoiron/sqlx"
)

// Distribute spreads the large tables of a database that has been opened over the workers of its Citus cluster.
//
// Each table moves in one transaction, during which it can be read and not written. The store works with any of them
// spread, so this can be interrupted at any point, and run again.
func Distribute(ctx context.Context, url string) error {
	return withSchemaLock(ctx, url, func(db *sqlx.DB) error {
		s := &Store{Queries: Queries{db: db, aside: db}, pool: db}
		if err := s.checkCluster(ctx); err != nil {
			return err
		}
		for _, table := range spreadTables {
			if err := s.Atomically(ctx, func(tx *Tx) error { return tx.distribute(ctx, table.name, table.column) }); err != nil {
				return fmt.Errorf("spread %s: %w", table.name, err)
			}
		}
		return nil
	})
}

func (q Queries) checkCluster(ctx context.Context) error {
	if citus, err := q.hasCitus(ctx); err != nil {
		return err
	} else if !citus {
		return errors.New(`this database has no Citus: run "CREATE EXTENSION citus" in it on every node, ` +
			`and add the workers with citus_add_node`)
	}
	cluster, err := one[struct {
		Coordinator, Recovers     bool
		Workers, Shards, Replicas int
	}](ctx, q, `
		SELECT (SELECT groupid = 0 FROM pg_dist_local_group) AS coordinator,
			has_function_privilege('recover_prepared_transactions()', 'EXECUTE') AS recovers,
			(SELECT count(*) FROM pg_dist_node WHERE groupid > 0 AND isactive AND shouldhaveshards) AS workers,
			current_setting('citus.shard_count')::integer AS shards,
			current_setting('citus.shard_replication_factor')::integer AS replicas`)
	switch {
	case err != nil:
		return err
	case !cluster.Coordinator:
		return errors.New("this node is a worker: give the address of the cluster's coordinator")
	case cluster.Workers == 0:
		return errors.New("this cluster has no workers: add them with citus_add_node")
	case cluster.Shards < 2 || cluster.Replicas != 1:
		return errors.New("set citus.shard_count to at least 2, and citus.shard_replication_factor to 1")
	case !cluster.Recovers:
		return errors.New(`this user may not finish the commits that a crash cuts short: have a superuser run ` +
			`"GRANT EXECUTE ON FUNCTION recover_prepared_transactions" for this user`)
	}
	return q.callWorkers(ctx)
}

func (tx *Tx) distribute(ctx context.Context, table, column string) error {
	done, err := one[bool](ctx, tx.Queries, `
		SELECT EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = $1::text::regclass AND partmethod = 'h')`, table)
	if err != nil || done {
		return err
	}
	err = tx.exec(ctx, `SELECT create_distributed_table($1::text::regclass, $2, colocate_with => 'none')`, table, column)
	if err != nil {
		return err
	}
	// Citus leaves the rows on the coordinator too, where no erasure would reach them.
	return tx.exec(ctx, `SELECT truncate_local_data_after_distributing_table($1::text::regclass)`, table)
}

// A Share is what one worker of a cluster holds of a table.
type Share struct {
	Table  string `db:"name"`
	Worker string `db:"worker"`
	Shards int    `db:"shards"`
	Rows   int64  `db:"rows"`
	// Failure is why a shard could not be counted.
	Failure string `db:"failure"`
}

// Shares counts the rows of the spread tables on each worker.
func Shares(ctx context.Context, url string) (shares []Share, err error) {
	db, err := connect(url, migrationSilenceLimit)
	if err != nil {
		return nil, err
	}
	defer func() { _ = db.Close() }()
	for _, table := range spreadTables {
		ofTable, err := all[Share](ctx, Queries{db: db, aside: db}.spread(), `
			SELECT $1::text AS name, nodename || ':' || nodeport AS worker, count(*) AS shards,
				sum(CASE WHEN success THEN result::bigint ELSE 0 END) AS rows,
				coalesce(min(result) FILTER (WHERE NOT success), '') AS failure
			FROM run_command_on_placements($1::text::regclass, 'SELECT count(*) FROM %s')
			GROUP BY nodename, nodeport ORDER BY nodename, nodeport`, table.name)
		if err != nil {
			return nil, fmt.Errorf("count %s: %w", table.name, err)
		}
		for _, share := range ofTable {
			if share.Failure != "" {
				return nil, fmt.Errorf("the worker %s could not count %s: %s", share.Worker, table.name, share.Failure)
			}
		}
		shares = append(shares, ofTable...)
	}
	return shares, nil
}
