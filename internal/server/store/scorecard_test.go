package store

import "testing"

func TestAnUpgradeHasEveryUnitCountedInOrderOfTime(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	q, url := releasedSchema(t)
	ok(t, q.exec(ctx, `
		INSERT INTO records (unit, at, source_id, digest, receiver, facts)
		SELECT n / 2, now() - n * interval '1 minute', 1, int4send(n), 'sms', '{}' FROM generate_series(2, 301) AS n;
		UPDATE scorecard SET took_seconds = 200, rest_until = now() + interval '30 minutes', result = '{}'`))
	ok(t, migrate(ctx, url))
	noted := must(all[int](ctx, q, `SELECT unnest(units) FROM uncounted ORDER BY id`))
	prints(t, "how many, the first and the last", []int{len(noted), noted[0], noted[len(noted)-1]}, "[150 150 1]")
	latest := must(q.LatestCount(ctx))
	prints(t, "large and rested", []bool{latest.Large, latest.Rested}, "[true true]")
}
