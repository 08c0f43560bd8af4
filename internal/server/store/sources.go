package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/reconcile"
)

type Reading struct{ ingest.Mapping }

func (r Reading) Value() (driver.Value, error) {
	text, err := json.Marshal(r.Mapping, json.Deterministic(true))
	return string(text), err
}

func (r *Reading) Scan(value any) error {
	var text sql.NullString
	if err := text.Scan(value); err != nil {
		return err
	}
	*r = Reading{}
	return json.Unmarshal([]byte(text.String), &r.Mapping)
}

// Sources lists the sources that an admin has made, by name.
func (q Queries) Sources(ctx context.Context) ([]setup.Source, error) {
	var (
		sources            []setup.Source
		next               setup.Source
		lastSeen, previous sql.NullTime
		reading            Reading
		secretFor          sql.NullString
	)
	err := q.each(ctx, []any{
		&next.ID, &next.Name, &next.Side, &next.Caller, &next.Receiver, &next.Disabled, &next.CreatedAt, &next.Records, &lastSeen, &previous,
		&reading, &secretFor,
	}, func() error {
		next.CreatedAt, next.LastSeen, next.PreviousValidUntil = next.CreatedAt.UTC(), orZero(lastSeen), orZero(previous)
		next.Mapping, next.HasProviderSecret = reading.Mapping, secretFor.Valid && secretFor.String == reading.Format
		sources = append(sources, next)
		return nil
	}, `
		SELECT id, name, side, caller, receiver, disabled, created_at, coalesce(sum(records), 0), max(last_seen),
			(SELECT max(valid_until) FROM replaced_secrets WHERE source_id = sources.id),
			reading, CASE WHEN provider_secret IS NOT NULL THEN provider_format END
		FROM sources LEFT JOIN source_tallies ON source_id = id WHERE token_hash IS NOT NULL GROUP BY id ORDER BY name`)
	return sources, err
}

// SourceKeys is a source with what its requests are checked against.
type SourceKeys struct {
	ID            int32          `db:"id"`
	Side          reconcile.Side `db:"side"`
	Caller        string         `db:"caller"`
	Receiver      string         `db:"receiver"`
	TokenHash     []byte         `db:"token_hash"`
	SigningSecret []byte         `db:"signing_secret"`
	Disabled      bool           `db:"disabled"`
	Reading       Reading        `db:"reading"`
	// ProviderSecret is used only while the source has the ProviderFormat.
	ProviderSecret []byte `db:"provider_secret"`
	ProviderFormat string `db:"provider_format"`
	// NotKept counts the rejected records that there was no room for.
	NotKept int64 `db:"not_kept"`
}

func (k SourceKeys) Binding() ingest.Binding {
	return ingest.Binding{Side: k.Side, Caller: k.Caller, Receiver: k.Receiver}
}

const sourceKeys = `
	SELECT id, side, caller, receiver, token_hash, signing_secret, disabled, reading, provider_secret, provider_format,
		not_kept
	FROM sources WHERE name = $1 AND token_hash IS NOT NULL`

// SourceKeys finds a source that an admin has made.
func (q Queries) SourceKeys(ctx context.Context, name string) (SourceKeys, error) {
	return one[SourceKeys](ctx, q, sourceKeys, name)
}

// LockSource is [Queries.SourceKeys] for one that is about to change.
func (tx *Tx) LockSource(ctx context.Context, name string) (SourceKeys, error) {
	return one[SourceKeys](ctx, tx.Queries, sourceKeys+` FOR NO KEY UPDATE`, name)
}

// AddSource also gives the new source the rejected records of removed ones of its name, to read again.
func (tx *Tx) AddSource(ctx context.Context, name string, keys SourceKeys, now time.Time) error {
	return tx.exec(ctx, `
		WITH added AS (
			INSERT INTO sources (
				name, side, caller, receiver, token_hash, signing_secret, created_at, reading,
				provider_secret, provider_format)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, nullif($9::bytea, ''), $10) RETURNING id)
		UPDATE rejections SET source_id = added.id FROM added
		WHERE source_id IN (SELECT id FROM sources WHERE name = $1 AND removed)`,
		name, keys.Side, keys.Caller, keys.Receiver, keys.TokenHash, keys.SigningSecret, now, keys.Reading,
		keys.ProviderSecret, keys.ProviderFormat)
}

// ChangeSource stores a source's credentials, whether it may post, and how it is read.
func (tx *Tx) ChangeSource(ctx context.Context, keys SourceKeys) error {
	return tx.change(ctx, `
		UPDATE sources SET token_hash = $2, signing_secret = $3, disabled = $4, reading = $5,
			provider_secret = nullif($6::bytea, ''), provider_format = $7
		WHERE id = $1`,
		keys.ID, keys.TokenHash, keys.SigningSecret, keys.Disabled, keys.Reading,
		keys.ProviderSecret, keys.ProviderFormat)
}

// RemoveSource forgets a source's secrets and notes, and frees its name. What it sent stays.
func (tx *Tx) RemoveSource(ctx context.Context, id int32) error {
	return tx.change(ctx, `
		WITH secrets AS (DELETE FROM replaced_secrets WHERE source_id = $1),
		notes AS (DELETE FROM source_notes WHERE source_id = $1)
		UPDATE sources SET removed = true, token_hash = NULL, signing_secret = NULL, provider_secret = NULL
		WHERE id = $1`, id)
}
