package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
)

const (
	// ofClearedCase is true of a reissue whose case was then cleared, as a void does.
	ofClearedCase = `case_id IN (
		SELECT id FROM cases WHERE state = 'cleared' AND merged_into IS NULL
		UNION ALL SELECT part.id FROM cases AS part JOIN cases AS whole ON whole.id = part.merged_into
		WHERE whole.state = 'cleared')`
	// unknownReissues are the records of new events that no stored decision issued.
	unknownReissues = `stray_reissues AS stray WHERE NOT EXISTS (SELECT FROM reissues WHERE event_id = stray.event_id)`
	lastVoid        = `(SELECT max(voided_at) FROM submissions WHERE kind = 'import' AND voided_at IS NOT NULL)`
)

// ReissuesOfVoided lists the reissues since a time whose cases were then cleared, and says when an import
// was last voided. Unless that was since, it reads none.
func (q Queries) ReissuesOfVoided(ctx context.Context, since time.Time) ([]cases.Issue, time.Time, error) {
	voidedAt, err := one[sql.NullTime](ctx, q, `SELECT `+lastVoid)
	if err != nil || !voidedAt.Valid || voidedAt.Time.Before(since) {
		return nil, time.Time{}, err
	}
	issues, err := q.loadReissues(ctx, 1, `SELECT 0, key FROM reissues WHERE issued_at >= $1 AND `+ofClearedCase, since)
	return issues[0], voidedAt.Time, err
}

// An UnknownReissue is a unit with records of a new event that no stored decision issued.
type UnknownReissue struct {
	Unit cases.Unit `db:"unit"`
	At   time.Time  `db:"at"`
}

// UnknownReissues lists those at the receivers and accounts of some cases, since a time.
func (q Queries) UnknownReissues(ctx context.Context, list []*cases.Case, since time.Time) ([]UnknownReissue, error) {
	return all[UnknownReissue](ctx, q, `
		SELECT unit, max(at) AS at FROM `+unknownReissues+` AND unit & $1 = ANY ($2::bigint[]) AND at >= $3
		GROUP BY unit`, int64(scopeBits), bigints(list, q.scopeOfCase), since)
}

// MayConcern reports whether an unknown reissue is at a case's receiver and account, and late enough to be
// of its request.
func (q Queries) MayConcern(c *cases.Case) func(UnknownReissue) bool {
	scope, since := q.scopeOfCase(c), cases.StraysSince(c)
	return func(u UnknownReissue) bool { return int64(u.Unit)&scopeBits == scope && !u.At.Before(since) }
}

func (q Queries) scopeOfCase(c *cases.Case) int64 {
	return int64(q.UnitOfKey(c.Receiver, c.Account, "")) & scopeBits
}

// latestStray is the time of the last new key that no standing case accounts for, or zero.
func (q Queries) latestStray(ctx context.Context) (time.Time, error) {
	latest, err := one[sql.NullTime](ctx, q, `
		SELECT greatest((SELECT max(at) FROM `+unknownReissues+`), (
			SELECT max(least(issued_at, `+lastVoid+`)) FROM reissues
			WHERE `+lastVoid+` IS NOT NULL AND `+ofClearedCase+`))`)
	return orZero(latest), err
}
