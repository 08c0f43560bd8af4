package proxy

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/reconcile"
)

// A HeldKey is one whose request may or may not have taken effect.
type HeldKey struct {
	Account   string    `json:"account"`
	Key       string    `json:"key"`
	Operation string    `json:"operation"`
	Began     time.Time `json:"began"`
	Reason    string    `json:"reason"`
}

// Held lists the keys that wait for a person, oldest first.
func (l *KeyLedger) Held(ctx context.Context) ([]HeldKey, error) {
	if err := l.abandonOverdue(ctx); err != nil {
		return nil, err
	}
	rows, err := l.db.QueryContext(ctx, `
		SELECT account, key, operation, began_at, reason FROM samekey_proxy_keys
		WHERE ledger = $1 AND state = 'unknown' ORDER BY began_at`, l.name)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	held := []HeldKey{}
	for rows.Next() {
		var k HeldKey
		if err := rows.Scan(&k.Account, &k.Key, &k.Operation, &k.Began, &k.Reason); err != nil {
			return nil, err
		}
		k.Began = k.Began.UTC()
		held = append(held, k)
	}
	return held, rows.Err()
}

// A Finding is what a person saw on looking a held key's request up at the receiver.
type Finding struct {
	Account, Key string
	// ResultID is what the request created, or empty if it had no effect.
	ResultID string
}

// Release ends the hold on a key. Without a result the next repeat is forwarded; with one, repeats
// are told of it. Either way the dashboard hears of the finding as a verification.
func (l *KeyLedger) Release(ctx context.Context, f Finding) error {
	if err := l.abandonOverdue(ctx); err != nil {
		return err
	}
	tx, err := l.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	id := l.rowID(f.Account, f.Key)
	verification := reconcile.Record{
		Type: reconcile.TypeVerification, Time: time.Now().UTC(), Side: reconcile.SideReceiver,
		Account: f.Account, Key: f.Key, ResultID: f.ResultID, Outcome: reconcile.OutcomeRejected,
	}
	if verification.Receiver, err = lockHeld(ctx, tx, id); err != nil {
		return err
	}
	if f.ResultID == "" {
		_, err = tx.ExecContext(ctx, `DELETE FROM samekey_proxy_keys WHERE id = $1`, id)
	} else {
		verification.Outcome = reconcile.OutcomeAccepted
		kept := substitute(http.StatusOK, f.ResultID, "Its answer was lost, and a person found the result.").plain()
		// The key was held for longer than callers expect, so it is now kept for good.
		_, err = tx.ExecContext(ctx, `
			UPDATE samekey_proxy_keys SET state = 'done', due_at = 'infinity', status = $2, header = $3, body = $4, result_id = $5
			WHERE id = $1`, id, kept.status, kept.header, kept.body, kept.resultID)
	}
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `INSERT INTO samekey_proxy_records VALUES ($1, $2)`,
		l.name, string(ingest.AppendJSON(nil, &verification))); err != nil {
		return err
	}
	return tx.Commit()
}

func lockHeld(ctx context.Context, tx *sql.Tx, id []byte) (receiver string, err error) {
	var state string
	var secondsLeft sql.NullInt64
	err = tx.QueryRowContext(ctx, `
		SELECT receiver, state, CASE state WHEN 'running' THEN ceil(extract(epoch FROM due_at - now()))::bigint END
		FROM samekey_proxy_keys WHERE id = $1 FOR UPDATE`, id,
	).Scan(&receiver, &state, &secondsLeft)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return "", errors.New(`that key is not held; "dashboard release" alone lists those that are, each with its account`)
	case err != nil:
		return "", err
	case state == stateRunning:
		return "", fmt.Errorf("that key's request may still be running; check at the receiver again in %d s", secondsLeft.Int64)
	case state != stateUnknown:
		return "", errors.New("that key is not held: its request took effect, and repeats are given its answer")
	}
	return receiver, nil
}
