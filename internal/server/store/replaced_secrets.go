package store

import (
	"context"
	"time"
)

// An Owner is the source or the caller whose credentials are meant. One of the two is set.
type Owner struct {
	Source int32  `db:"source_id"`
	Caller string `db:"caller"`
}

// A ReplacedSecret is what a rotation took the place of. A caller's has no token.
type ReplacedSecret struct {
	Owner
	TokenHash     []byte    `db:"token_hash"`
	SigningSecret []byte    `db:"signing_secret"`
	ValidUntil    time.Time `db:"valid_until"`
}

const ofOwner = `(coalesce(source_id, 0), coalesce(caller, '')) = ($1::integer, $2::text)`

// ReplacedSecrets lists an owner's that work at a time, the soonest to end first. Read after the present
// credentials, they leave out none that a rotation has moved meanwhile.
func (q Queries) ReplacedSecrets(ctx context.Context, of Owner, at time.Time) ([]ReplacedSecret, error) {
	return all[ReplacedSecret](ctx, q, `
		SELECT token_hash, signing_secret, valid_until FROM replaced_secrets
		WHERE `+ofOwner+` AND valid_until > $3 ORDER BY valid_until`, of.Source, of.Caller, at)
}

// OldSecretsEnd says, for each owner, when its replaced secrets that work at a time will stop, soonest first.
func (q Queries) OldSecretsEnd(ctx context.Context, at time.Time) (map[Owner][]time.Time, error) {
	replaced, err := all[ReplacedSecret](ctx, q, `
		SELECT coalesce(source_id, 0) AS source_id, coalesce(caller, '') AS caller, valid_until
		FROM replaced_secrets WHERE valid_until > $1 ORDER BY valid_until`, at)
	ends := map[Owner][]time.Time{}
	for _, old := range replaced {
		ends[old.Owner] = append(ends[old.Owner], old.ValidUntil.UTC())
	}
	return ends, err
}

// KeepReplacedSecret lets what has just been replaced work until its time. It forgets the owner's earlier ones
// that have ended or, after a leak, all of them.
func (tx *Tx) KeepReplacedSecret(ctx context.Context, old ReplacedSecret, now time.Time, leaked bool) error {
	return tx.exec(ctx, `
		WITH ended AS (DELETE FROM replaced_secrets WHERE `+ofOwner+` AND ($7 OR valid_until <= $6))
		INSERT INTO replaced_secrets (source_id, caller, token_hash, signing_secret, valid_until)
		VALUES (nullif($1, 0), nullif($2, ''), nullif($3::bytea, ''), $4, $5)`,
		old.Source, old.Caller, old.TokenHash, old.SigningSecret, old.ValidUntil, now, leaked)
}
