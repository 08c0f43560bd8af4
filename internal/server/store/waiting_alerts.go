package store

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/samekey/samekey/internal/domain/analysis"
)

// QueueAlert adds an alert that waits for its target only if the transaction commits.
func (tx *Tx) QueueAlert(ctx context.Context, w analysis.WaitingAlert) error {
	alert, err := json.Marshal(w.Alert)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO waiting_alerts (id, target, alert) VALUES ($1, $2, $3)`, w.ID, w.Target, string(alert))
}

// ClaimAlert takes the oldest alert that is due at a target which is neither busy nor paused, and
// leases that target until a time. It gives [ErrNotFound] if there is none.
func (q Queries) ClaimAlert(ctx context.Context, now, until time.Time) (analysis.WaitingAlert, error) {
	row, err := one[struct {
		ID, Target string
		Alert      []byte
		Tries      int
	}](ctx, q, `
		WITH next AS (
			SELECT position, target FROM waiting_alerts JOIN alert_targets ON name = target
			WHERE next_try_at <= $1 AND busy_until <= $1 AND coalesce(paused_until, $1) <= $1
			ORDER BY position LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
		), leased AS (UPDATE alert_targets SET busy_until = $2 FROM next WHERE name = next.target)
		UPDATE waiting_alerts w SET tries = tries + 1 FROM next WHERE w.position = next.position RETURNING id, w.target, alert, tries`, now, until)
	claimed := analysis.WaitingAlert{ID: row.ID, Target: row.Target, Tries: row.Tries}
	if err != nil {
		return claimed, err
	}
	return claimed, json.Unmarshal(row.Alert, &claimed.Alert)
}

// ReleaseAlert ends the lease on an alert's target, unless it ran out and another process has taken
// the next. The alert is tried again at a time, or never if that is nil.
func (q Queries) ReleaseAlert(
	ctx context.Context, w analysis.WaitingAlert, leasedUntil time.Time, again *time.Time,
) error {
	return q.exec(ctx, `
		WITH done AS (DELETE FROM waiting_alerts WHERE id = $1 AND $3::timestamptz IS NULL),
		postponed AS (UPDATE waiting_alerts SET next_try_at = $3 WHERE id = $1 AND $3 IS NOT NULL)
		UPDATE alert_targets SET busy_until = '-infinity' WHERE name = $2 AND busy_until = $4`,
		w.ID, w.Target, again, leasedUntil)
}
