package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/samekey/samekey/reconcile"
)

// A Source is something that posts records.
type Source struct {
	ID        int32          `json:"-"`
	Name      string         `json:"name"`
	Side      reconcile.Side `json:"side,omitzero"`
	Caller    string         `json:"caller,omitzero"`
	Receiver  string         `json:"receiver,omitzero"`
	Disabled  bool           `json:"disabled"`
	CreatedAt time.Time      `json:"created_at"`
	Records   int64          `json:"records"`
	// LastSeen is when it last sent a new record, or zero.
	LastSeen time.Time `json:"last_seen,omitzero"`
	// PreviousValidUntil is when the credentials before the last rotation stop, or stopped, working.
	PreviousValidUntil time.Time `json:"previous_valid_until,omitzero"`
}

// Sources lists the sources that an admin has made, by name.
func (q Queries) Sources(ctx context.Context) ([]Source, error) {
	var (
		sources            []Source
		next               Source
		lastSeen, previous sql.NullTime
	)
	err := q.each(ctx, []any{
		&next.ID, &next.Name, &next.Side, &next.Caller, &next.Receiver, &next.Disabled, &next.CreatedAt, &next.Records, &lastSeen, &previous,
	}, func() error {
		next.CreatedAt, next.LastSeen, next.PreviousValidUntil = next.CreatedAt.UTC(), orZero(lastSeen), orZero(previous)
		sources = append(sources, next)
		return nil
	}, `
		SELECT id, name, side, caller, receiver, disabled, created_at, coalesce(sum(records), 0), max(last_seen), previous_valid_until
		FROM sources LEFT JOIN source_tallies ON source_id = id WHERE token_hash IS NOT NULL GROUP BY id ORDER BY name`)
	return sources, err
}

// SourceKeys is a source with what its requests are checked against.
type SourceKeys struct {
	ID                 int32          `db:"id"`
	Side               reconcile.Side `db:"side"`
	Caller             string         `db:"caller"`
	Receiver           string         `db:"receiver"`
	TokenHash          []byte         `db:"token_hash"`
	SigningSecret      []byte         `db:"signing_secret"`
	PreviousTokenHash  []byte         `db:"previous_token_hash"`
	PreviousSecret     []byte         `db:"previous_secret"`
	PreviousValidUntil sql.NullTime   `db:"previous_valid_until"`
}

// SourceKeys finds a source that may post.
func (q Queries) SourceKeys(ctx context.Context, name string) (SourceKeys, error) {
	return one[SourceKeys](ctx, q, `
		SELECT id, side, caller, receiver, token_hash, signing_secret, previous_token_hash, previous_secret, previous_valid_until
		FROM sources WHERE name = $1 AND token_hash IS NOT NULL AND NOT disabled`, name)
}

// AddSource stores a new source.
func (tx *Tx) AddSource(ctx context.Context, name string, keys SourceKeys, now time.Time) error {
	return tx.exec(ctx, `
		INSERT INTO sources (name, side, caller, receiver, token_hash, signing_secret, created_at) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		name, keys.Side, keys.Caller, keys.Receiver, keys.TokenHash, keys.SigningSecret, now)
}

// RotateSource gives a source new credentials. The old ones work too until a time.
func (tx *Tx) RotateSource(ctx context.Context, name string, keys SourceKeys, oldUntil time.Time) error {
	return tx.change(ctx, `
		UPDATE sources SET previous_token_hash = token_hash, previous_secret = signing_secret, previous_valid_until = $4,
			token_hash = $2, signing_secret = $3
		WHERE name = $1 AND token_hash IS NOT NULL`, name, keys.TokenHash, keys.SigningSecret, oldUntil)
}

// DisableSource stops a source from posting, or lets it again.
func (tx *Tx) DisableSource(ctx context.Context, name string, disabled bool) error {
	return tx.change(ctx, `UPDATE sources SET disabled = $2 WHERE name = $1 AND token_hash IS NOT NULL`, name, disabled)
}
