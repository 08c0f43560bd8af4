package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/setup"
)

// Callers lists, by name, the callers that an admin has set up and those with a waiting instruction.
func (q Queries) Callers(ctx context.Context) ([]setup.Caller, error) {
	var (
		callers          []setup.Caller
		next             setup.Caller
		failing, fetched sql.NullTime
	)
	err := q.each(ctx, []any{
		&next.Name, &next.Saved, &next.WebhookURL, &next.Gone, &failing, &fetched, &next.Waiting, &next.Held, &next.LastFailure,
		&next.Reached,
	}, func() error {
		next.FailingSince, next.FetchedAt = orZero(failing), orZero(fetched)
		callers = append(callers, next)
		return nil
	}, `
		SELECT name, webhook_url IS NOT NULL, coalesce(webhook_url, ''), coalesce(gone, false), failing_since,
			(SELECT fetched_at FROM caller_fetches WHERE caller = name), coalesce(waiting, 0), coalesce(held, 0),
			coalesce(last_failure, ''), coalesce(reached, false)
		FROM (SELECT name, webhook_url, gone, failing_since, reached,
			CASE WHEN failing_since IS NULL THEN '' ELSE last_failure END AS last_failure FROM callers) AS saved
		FULL JOIN (
			SELECT caller AS name, count(*) AS waiting, count(*) FILTER (WHERE `+held+`) AS held
			FROM instructions AS i WHERE status = 'waiting' AND for_caller GROUP BY caller
		) AS owed USING (name) ORDER BY name`)
	return callers, err
}

// CallerNames lists the callers that a case names, that a source is limited to, or that have fetched instructions.
func (q Queries) CallerNames(ctx context.Context) ([]string, error) {
	return all[string](ctx, q, `
		SELECT caller FROM (
			SELECT caller FROM problems UNION SELECT caller FROM caller_fetches
			UNION SELECT caller FROM sources WHERE NOT removed
			UNION SELECT caller FROM instructions WHERE status = 'waiting'
		) AS named WHERE caller <> '' ORDER BY caller`)
}

// SaveCaller sets a caller's endpoint and makes its instructions due. It returns the sealed
// signing secret, which is the given one only for a new caller.
func (tx *Tx) SaveCaller(ctx context.Context, name, webhookURL string, sealedSecret []byte, now time.Time) ([]byte, error) {
	return one[[]byte](ctx, tx.Queries, `
		WITH hurried AS (
			UPDATE instructions SET next_try_at = $4
			WHERE id IN (SELECT id FROM instructions WHERE caller = $1 AND for_caller AND next_try_at > $4 FOR UPDATE SKIP LOCKED))
		INSERT INTO callers (name, webhook_url, signing_secret) VALUES ($1, $2, $3)
		ON CONFLICT (name) DO UPDATE SET webhook_url = excluded.webhook_url, gone = false, failing_since = NULL,
			reached = callers.reached AND callers.webhook_url = excluded.webhook_url
		RETURNING signing_secret`, name, webhookURL, sealedSecret, now)
}

// RemoveCaller forgets a caller's endpoint and secret. Its instructions go on waiting.
func (tx *Tx) RemoveCaller(ctx context.Context, name string) error {
	return tx.change(ctx, `DELETE FROM callers WHERE name = $1`, name)
}

// RotateCaller gives a caller a new signing secret, and returns the one that it had.
func (tx *Tx) RotateCaller(ctx context.Context, name string, sealedSecret []byte) ([]byte, error) {
	old, err := one[[]byte](ctx, tx.Queries, `SELECT signing_secret FROM callers WHERE name = $1 FOR NO KEY UPDATE`, name)
	if err != nil {
		return nil, err
	}
	return old, tx.change(ctx, `UPDATE callers SET signing_secret = $2 WHERE name = $1`, name, sealedSecret)
}

// An Endpoint is where a caller's instructions go, with the sealed secrets that sign them.
type Endpoint struct {
	URL string `db:"webhook_url"`
	// Secrets has the present one, and then those that rotations replaced and that still sign.
	Secrets pq.ByteaArray `db:"secrets"`
	// LeasedUntil tells this lease from any later one.
	LeasedUntil time.Time `db:"busy_until"`
}

// endpointColumns need the present time as $2.
const endpointColumns = `webhook_url, callers.signing_secret || ARRAY(
	SELECT signing_secret FROM replaced_secrets WHERE caller = callers.name AND valid_until > $2 ORDER BY id DESC
) AS secrets`

// Endpoint gives [ErrNotFound] if the caller has none.
func (q Queries) Endpoint(ctx context.Context, name string, now time.Time) (Endpoint, error) {
	return one[Endpoint](ctx, q, `
		SELECT `+endpointColumns+` FROM callers WHERE name = $1 AND webhook_url <> ''`, name, now)
}

// LeaseCaller makes this process the only one to deliver to a caller for a while. It gives
// [ErrNotFound] if another has the lease, or the caller has no endpoint.
func (q Queries) LeaseCaller(ctx context.Context, name string, now time.Time, lease time.Duration) (Endpoint, error) {
	return one[Endpoint](ctx, q, `
		UPDATE callers SET busy_until = now() + make_interval(secs => $3) WHERE name = $1 AND webhook_url <> '' AND NOT gone AND busy_until <= now()
		RETURNING busy_until, `+endpointColumns, name, now, lease.Seconds())
}

// ReleaseCaller ends a lease, unless it ran out and another process has taken the next.
func (q Queries) ReleaseCaller(ctx context.Context, name string, leasedUntil time.Time) error {
	return q.exec(ctx, `UPDATE callers SET busy_until = '-infinity' WHERE name = $1 AND busy_until = $2`,
		name, leasedUntil)
}

// NoteEndpoint records why the endpoint at a URL last failed, if it did, and whether it asked for no more.
func (q Queries) NoteEndpoint(ctx context.Context, name, url, failure string, gone bool, now time.Time) error {
	return q.exec(ctx, `
		UPDATE callers SET gone = $4, last_failure = $3, reached = reached OR $3 = '',
			failing_since = CASE WHEN $3 <> '' THEN coalesce(failing_since, $5) END
		WHERE name = $1 AND webhook_url = $2 AND NOT gone
			AND ($4 OR last_failure <> $3 OR (failing_since IS NULL) <> ($3 = '') OR $3 = '' AND NOT reached)`,
		name, url, failure, gone, now)
}

// NoteTest records whether the endpoint at a URL took a test. That neither begins nor ends a failure.
func (q Queries) NoteTest(ctx context.Context, name, url string, taken bool) error {
	return q.exec(ctx, `UPDATE callers SET reached = $3 WHERE name = $1 AND webhook_url = $2`, name, url, taken)
}

// CallersToDeliverTo lists the callers that have an endpoint and an instruction due, and nobody at work on it.
func (q Queries) CallersToDeliverTo(ctx context.Context, now time.Time) ([]string, error) {
	return all[string](ctx, q, `
		SELECT name FROM callers WHERE webhook_url <> '' AND NOT gone AND busy_until <= now() AND EXISTS (
			SELECT FROM instructions WHERE caller = name AND for_caller AND NOT held AND next_try_at <= $1 AND expires_at > $1)`, now)
}
