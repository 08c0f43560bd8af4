package store

import (
	"context"
	"fmt"

	"github.com/samekey/samekey/internal/base/secret"
)

// sealedColumns are all that the key for stored secrets encrypts.
var sealedColumns = map[string][]string{
	"sources":             {"signing_secret", "provider_secret"},
	"callers":             {"signing_secret"},
	"replaced_secrets":    {"signing_secret"},
	"unfinished_erasures": {"subject"},
	"stragglers":          {"subject"},
	"connections":         {"read_key", "refund_key"},
	"alert_targets":       {"url", "signing_secret"},
}

// Reseal encrypts every stored secret with another key. No other can be stored until the transaction ends.
func (tx *Tx) Reseal(ctx context.Context, from, to secret.Key) error {
	for table, columns := range sealedColumns {
		if err := tx.exec(ctx, `LOCK TABLE `+table+` IN EXCLUSIVE MODE`); err != nil {
			return err
		}
		for _, column := range columns {
			if err := tx.resealColumn(ctx, table, column, from, to); err != nil {
				return fmt.Errorf("encrypt %s.%s again: %w", table, column, err)
			}
		}
	}
	return nil
}

func (tx *Tx) resealColumn(ctx context.Context, table, column string, from, to secret.Key) error {
	boxes, err := all[[]byte](ctx, tx.Queries, fmt.Sprintf(`SELECT DISTINCT %s FROM %s WHERE length(%[1]s) > 0`, column, table))
	for _, box := range boxes {
		text, err := from.Open(box)
		if err != nil {
			return err
		}
		if err := tx.exec(ctx, fmt.Sprintf(`UPDATE %s SET %s = $2 WHERE %[2]s = $1`, table, column), box, to.Seal(text)); err != nil {
			return err
		}
	}
	return err
}

// ReplaceMaster makes next the only master secret that opens the database.
func (tx *Tx) ReplaceMaster(ctx context.Context, present, next secret.Master) error {
	return tx.change(ctx, `UPDATE installation SET secret_id = $2, first_root = $3 WHERE secret_id = $1`, present.ID(), next.ID(), next.SealFirst())
}
