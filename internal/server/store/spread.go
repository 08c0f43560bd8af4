package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lib/pq"
)

// spreadTables are those that [Distribute] spreads over a cluster's workers, each by the hash of one column.
var spreadTables = []struct{ name, column string }{{firstSpread, "unit"}, {"links", "term"}}

const firstSpread = "records"

// spread gives the queries for a statement that names records or links.
//
// On a Citus cluster those two are on the workers, and all else is on the coordinator. There is no snapshot across
// nodes, and a transaction commits on the coordinator first. The workers follow a moment later or, after a crash,
// once they are back. So the work of judging a record can be seen before the record, and the record before its links.
//
// The contract, on one PostgreSQL and on a cluster alike:
//
//   - A transaction that has committed is durable on every node, and one that has not leaves nothing on any.
//   - A statement that runs through spread sees the whole of every transaction that committed before it began. If
//     a worker keeps it from that, it fails with an error that [IsUnavailable]. It never answers with less.
//   - Of a transaction that commits while it runs, it may see some units or terms and not others, as if it had
//     read each by a statement of its own. The next statement sees the rest.
//
// So of two twins the later finds the earlier, the judge finds the records of the work that it claimed, and nothing
// that starts after an acknowledgement overlooks the record. An insert need not come this way: the primary key makes
// it wait for any unfinished write of the same row, which is also how duplicates are told.
//
// Such a statement joins no other table. If it writes, it takes its rows from unnest. Citus then commits in two
// phases even where one worker has them all, and locks the shards in one order.
func (q Queries) spread() Queries {
	q.awaitsWorkers = true
	return q
}

// errWorkerBehind stands for records that are committed, and cannot be read yet.
var errWorkerBehind = errors.New("a worker of the cluster has yet to finish a commit")

const (
	// workerPatience is far longer than a commit takes on a worker that is up.
	workerPatience = 5 * time.Second
	longestPause   = 200 * time.Millisecond
)

// awaitWorkers returns, for [Queries.spread] alone, once every commit so far is finished on every worker.
//
// Citus adds a row to pg_dist_transaction for each worker, in the very transaction that commits. Its recovery
// finishes the commit where a crash cut it short, and deletes a row only once that worker has committed.
func (q Queries) awaitWorkers(ctx context.Context) error {
	if !q.awaitsWorkers {
		return nil
	}
	q.awaitsWorkers = false
	if citus, err := q.hasCitus(ctx); err != nil || !citus {
		return err
	}
	unfinished, err := all[string](ctx, q, `SELECT gid FROM pg_dist_transaction WHERE `+tableIsSpread, firstSpread)
	deadline, aside := time.Now().Add(workerPatience), Queries{db: q.aside}
	for pause := time.Duration(0); err == nil && len(unfinished) > 0; pause = min(2*pause+time.Millisecond, longestPause) {
		if time.Now().After(deadline) {
			return cmp.Or(aside.CheckWorkers(ctx), errWorkerBehind)
		}
		time.Sleep(pause)
		if err := aside.exec(ctx, `SELECT recover_prepared_transactions()`); err != nil {
			return err
		}
		unfinished, err = all[string](ctx, aside, `SELECT gid FROM pg_dist_transaction WHERE gid = ANY ($1::text[])`,
			pq.StringArray(unfinished))
	}
	return err
}

// tableIsSpread is a condition on the table that $1 names, for a database that has Citus.
const tableIsSpread = `EXISTS (SELECT FROM pg_dist_partition JOIN pg_class ON oid = logicalrelid
	WHERE relname = $1 AND partmethod = 'h')`

func (q Queries) isSpread(ctx context.Context, table string) (bool, error) {
	if citus, err := q.hasCitus(ctx); err != nil || !citus {
		return false, err
	}
	return one[bool](ctx, q, `SELECT `+tableIsSpread, table)
}

// hasCitus is asked each time, since a database may become a cluster while a server runs.
func (q Queries) hasCitus(ctx context.Context) (bool, error) {
	return one[bool](ctx, q, `SELECT to_regclass('pg_catalog.pg_dist_transaction') IS NOT NULL`)
}

// errWorkerAway ends a sentence that begins with the worker.
var errWorkerAway = errors.New("is not answering")

// rollCallPatience is for a worker that neither answers nor refuses.
const rollCallPatience = 2 * time.Second

// CheckWorkers fails, with an error that [IsUnavailable], while the records are spread and a worker is away.
func (q Queries) CheckWorkers(ctx context.Context) error {
	if spread, err := q.isSpread(ctx, firstSpread); err != nil || !spread {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, rollCallPatience)
	defer cancel()
	return q.callWorkers(ctx)
}

// callWorkers costs a connection to each, and reads no table there.
func (q Queries) callWorkers(ctx context.Context) error {
	away, err := all[string](ctx, q, `
		SELECT nodename || ':' || nodeport FROM run_command_on_workers('SELECT 1') WHERE NOT success ORDER BY 1`)
	if err == nil && len(away) > 0 {
		return fmt.Errorf("the worker %s %w", away[0], errWorkerAway)
	}
	return err
}

// RecoverCommits finishes or undoes what a crash left half committed on a cluster's workers. Until then its rows are
// locked against the sender's next try, and Citus by itself looks only once a minute.
func (s *Store) RecoverCommits(ctx context.Context) error {
	if spread, err := s.isSpread(ctx, firstSpread); err != nil || !spread {
		return err
	}
	return s.exec(ctx, `SELECT recover_prepared_transactions()`)
}
