package store

import (
	"context"
	"database/sql"
	"reflect"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/samekey/samekey/reconcile"
)

// A Count is what the sums gave when they were last added up.
type Count struct {
	Scores    []reconcile.Score    `json:"scores"`
	Questions []reconcile.Question `json:"questions"`
	Unseen    []string             `json:"unseen"`

	// At is zero where there is no count. By is the configuration that it was made with.
	At time.Time     `json:"-"`
	By Configuration `json:"-"`
	// Revision is that of its sums. Large is set if they are too many for a visit to wait for.
	Revision int64 `json:"-"`
	Large    bool  `json:"-"`
}

func (c Count) encode() ([]byte, error) {
	return json.Marshal(c, jsontext.AllowInvalidUTF8(true))
}

// Equal compares the figures as they read once they are stored.
func (c Count) Equal(stored Count) bool {
	var read Count
	text, err := c.encode()
	if err != nil || json.Unmarshal(text, &read) != nil {
		return false
	}
	return reflect.DeepEqual(read, Count{Scores: stored.Scores, Questions: stored.Questions, Unseen: stored.Unseen})
}

// A LatestCount is the stored one, and how things stand with the next.
type LatestCount struct {
	Count

	// Rested is set once another may be asked for. Wanted is set while one is, since Waited ago.
	Rested, Wanted bool
	Waited         time.Duration
}

// LatestCount reads one row, whatever the size of the ledger.
func (q Queries) LatestCount(ctx context.Context) (latest LatestCount, err error) {
	var (
		result sql.RawBytes
		at     sql.NullTime
		waited float64
	)
	columns := []any{
		&result, &at, &latest.By.Version, &latest.By.YAML, &latest.Revision, &latest.Large,
		&latest.Rested, &latest.Wanted, &waited,
	}
	err = q.each(ctx, columns, func() error {
		latest.Waited = time.Duration(waited * float64(time.Second))
		if result == nil {
			return nil
		}
		latest.At = orZero(at)
		return json.Unmarshal(result, &latest.Count)
	}, `
		SELECT result, counted_at, coalesce(version, 0), coalesce(yaml, ''), revision, large,
			rest_until <= now(), wanted_at IS NOT NULL, coalesce(extract(epoch FROM now() - wanted_at), 0)
		FROM scorecard LEFT JOIN configurations ON version = config_version`)
	return latest, err
}

// WantCount asks for a new one, unless somebody has.
func (q Queries) WantCount(ctx context.Context) error {
	return q.exec(ctx, `UPDATE scorecard SET wanted_at = now() WHERE wanted_at IS NULL`)
}

// CountIsWanted reports whether one was asked for and is not stored yet, and how long ago.
func (q Queries) CountIsWanted(ctx context.Context) (wanted bool, waited time.Duration, err error) {
	seconds, err := one[sql.NullFloat64](ctx, q, `SELECT extract(epoch FROM now() - wanted_at) FROM scorecard`)
	return seconds.Valid, time.Duration(seconds.Float64 * float64(time.Second)), err
}

// ClaimCount reports whether this transaction is the one to count, so that servers do not overtake each other.
func (tx *Tx) ClaimCount(ctx context.Context) (bool, error) {
	return one[bool](ctx, tx.Queries, `SELECT pg_try_advisory_xact_lock($1, 0)`, lockScorecard)
}

// SaveCount stores a count, once [Tx.HoldSums] has been called, and asks for no other until it has had a rest.
func (tx *Tx) SaveCount(ctx context.Context, count Count, rest time.Duration) error {
	result, err := count.encode()
	if err != nil {
		return err
	}
	return tx.exec(ctx, `
		UPDATE scorecard SET wanted_at = NULL, result = $1, counted_at = $2, config_version = $3, revision = $4,
			large = $5, rest_until = clock_timestamp() + make_interval(secs => $6)`,
		result, count.At, count.By.Version, count.Revision, count.Large, rest.Seconds())
}

const dropCount = `UPDATE scorecard SET result = NULL`

// DropCount leaves nothing, in the stored count or in the sums, of what the records no longer hold. A count that
// read them before this commits is either dropped by it, or refused by [Tx.HoldSums].
func (tx *Tx) DropCount(ctx context.Context) error {
	if err := tx.outdateForgotten(ctx); err != nil {
		return err
	}
	return tx.exec(ctx, dropCount)
}

// DropCountBefore drops the stored count if it is older than a time.
func (q Queries) DropCountBefore(ctx context.Context, before time.Time) error {
	return q.exec(ctx, dropCount+` WHERE counted_at < $1 AND result IS NOT NULL`, before)
}
