package store

import (
	"context"
	"time"

	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/analysis"
)

// tallyBatch keeps one round of tallying to some tens of milliseconds.
const tallyBatch = 5000

// Tally brings every tally and problem up to date with the cases. When they already are, it only reads.
func (s *Store) Tally(ctx context.Context) error {
	behind, err := one[bool](ctx, s.Queries, `SELECT EXISTS (SELECT FROM case_changes)`)
	for behind && err == nil {
		err = s.Atomically(ctx, func(tx *Tx) error {
			taken, err := tx.tallySome(ctx)
			behind = taken == tallyBatch
			return err
		})
	}
	return err
}

// LockProblems makes the writers of tallies and problems take turns, whatever rows they touch.
func (tx *Tx) LockProblems(ctx context.Context) error {
	return tx.exec(ctx, `SELECT pg_advisory_xact_lock($1, 0)`, lockProblems)
}

func (tx *Tx) tallySome(ctx context.Context) (int, error) {
	// A commit that a crash loses takes the deletion of its changes with it, so it need not be waited for.
	if err := tx.exec(ctx, `SET LOCAL synchronous_commit = off`); err != nil {
		return 0, err
	}
	if err := tx.LockProblems(ctx); err != nil {
		return 0, err
	}
	bands := make([]int64, len(analysis.ResolutionBands))
	for i, limit := range analysis.ResolutionBands {
		bands[i] = int64(limit / time.Second)
	}
	taken, err := one[struct {
		Changes                              int
		Problems, RegroupedFrom, RegroupedTo pq.StringArray
	}](ctx, tx.Queries, tallyChanges, tallyBatch, pq.Array(bands))
	if err != nil || taken.Changes == 0 {
		return 0, err
	}
	if err := tx.carryMarks(ctx, taken.RegroupedFrom, taken.RegroupedTo); err != nil {
		return 0, err
	}
	// A first or last time cannot be subtracted when its case is cleared, so both are looked up again.
	return taken.Changes, tx.exec(ctx, `
		UPDATE problems p SET
			first_seen = least(coalesce((SELECT min(first_at) FROM cases c WHERE `+standingCases+`), first_seen), `+lastSeen+`),
			last_seen = `+lastSeen+`
		WHERE id = ANY($1)`, taken.Problems)
}

// carryMarks gives a problem the latest repair of those that were regrouped into it. One that is
// only known under a new name is no news, so it is not announced again.
func (tx *Tx) carryMarks(ctx context.Context, from, to pq.StringArray) error {
	if len(from) == 0 {
		return nil
	}
	return tx.exec(ctx, `
		UPDATE problems p SET repaired_at = marks.repaired_at, repaired_by = marks.repaired_by,
			announced = marks.repaired_at IS NULL AND marks.announced
		FROM (
			SELECT DISTINCT ON (new.id) new.id, old.repaired_at, old.repaired_by, old.announced
			FROM unnest($1::text[], $2::text[]) AS new (was, id) JOIN problems old ON old.id IN (new.was, new.id)
			ORDER BY new.id, old.repaired_at DESC NULLS LAST, old.announced DESC
		) AS marks WHERE p.id = marks.id`, from, to)
}

// wasAFault is true of a case unless later records showed that nothing was wrong.
const wasAFault = `(state <> 'cleared' OR put_right)`

const standingCases = `c.problem = p.id AND c.merged_into IS NULL AND ` + wasAFault

// lastSeen takes an attempt that is dated ahead at the time when it became known.
const lastSeen = `coalesce((SELECT max(least(last_at, known_at)) FROM cases c WHERE ` + standingCases + `), last_seen)`

const tallyChanges = `
	WITH taken AS (
		DELETE FROM case_changes WHERE ctid = ANY (ARRAY(SELECT ctid FROM case_changes LIMIT $1))
		RETURNING *, (first_at AT TIME ZONE 'UTC')::date AS day,
			CASE WHEN ` + wasAFault + ` THEN sign ELSE 0 END AS standing,
			greatest(extract(epoch FROM closed_at - opened_at), 0)::bigint AS seconds
	), by_state AS (
		INSERT INTO state_tallies AS t SELECT state, kind, sum(sign) FROM taken GROUP BY 1, 2
		ON CONFLICT (state, kind) DO UPDATE SET cases = t.cases + excluded.cases
	), by_age AS (
		INSERT INTO age_tallies AS t
		SELECT to_timestamp(floor(extract(epoch FROM first_at) / 600) * 600), kind, sum(sign)
		FROM taken WHERE state = 'open' GROUP BY 1, 2 HAVING sum(sign) <> 0
		ON CONFLICT (slot, kind) DO UPDATE SET cases = t.cases + excluded.cases
	), by_day AS (
		INSERT INTO day_tallies AS t SELECT day, kind, sum(standing) FROM taken GROUP BY 1, 2 HAVING sum(standing) <> 0
		ON CONFLICT (day, kind) DO UPDATE SET cases = t.cases + excluded.cases
	), by_resolution AS (
		INSERT INTO resolution_tallies AS t
		SELECT (closed_at AT TIME ZONE 'UTC')::date, width_bucket(seconds, $2::bigint[]), sum(sign), sum(sign * seconds)
		FROM taken WHERE state = 'resolved' GROUP BY 1, 2
		ON CONFLICT (day, band) DO UPDATE SET cases = t.cases + excluded.cases, seconds = t.seconds + excluded.seconds
	), by_problem_and_day AS (
		INSERT INTO problem_days AS t SELECT problem, day, sum(standing) FROM taken GROUP BY 1, 2 HAVING sum(standing) <> 0
		ON CONFLICT (problem, day) DO UPDATE SET cases = t.cases + excluded.cases
	), by_build AS (
		INSERT INTO problem_builds AS t
		SELECT problem, build, sum(standing) FROM taken, unnest(builds) AS build GROUP BY 1, 2 HAVING sum(standing) <> 0
		ON CONFLICT (problem, md5(build)) DO UPDATE SET cases = t.cases + excluded.cases
	), by_problem AS (
		INSERT INTO problems AS t (id, caller, receiver, operation, kind, cause, cases, open, first_seen, last_seen)
		SELECT problem, min(caller), min(receiver), min(operation), min(kind), min(cause),
			sum(standing), coalesce(sum(sign) FILTER (WHERE state = 'open'), 0), min(first_at), max(first_at)
		FROM taken GROUP BY problem
		ON CONFLICT (id) DO UPDATE SET cases = t.cases + excluded.cases, open = t.open + excluded.open
		RETURNING id
	)
	SELECT (SELECT count(*) FROM taken) AS changes, ARRAY(SELECT id FROM by_problem) AS problems,
		array_agg(regrouped_from) AS regroupedfrom, array_agg(problem) AS regroupedto FROM taken WHERE regrouped_from IS NOT NULL`

// TalliedCases counts the cases of a state and kind, of which either may be empty for any. It
// includes what [Store.Tally] has not reached yet, so it is exact.
func (q Queries) TalliedCases(ctx context.Context, state, kind string) (int, error) {
	return one[int](ctx, q, `
		SELECT coalesce(sum(cases), 0)
		FROM (SELECT state, kind, cases FROM state_tallies UNION ALL SELECT state, kind, sign FROM case_changes) t
		WHERE $1 IN ('', state) AND $2 IN ('', kind)`, state, kind)
}
