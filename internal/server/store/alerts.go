package store

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/reconcile"
)

const selectAlertTargets = `
	SELECT name, format, host, url, signing_secret, last_error, last_tried_at, gone, paused_until, cases, given_up
	FROM alert_targets `

// AlertTargets lists the targets by name.
func (q Queries) AlertTargets(ctx context.Context) ([]setup.AlertTarget, error) {
	return all[setup.AlertTarget](ctx, q, selectAlertTargets+`ORDER BY name`)
}

func (q Queries) AlertTarget(ctx context.Context, name string) (setup.AlertTarget, error) {
	return one[setup.AlertTarget](ctx, q, selectAlertTargets+`WHERE name = $1`, name)
}

func (q Queries) CountWaitingAlerts(ctx context.Context, target string) (int, error) {
	return one[int](ctx, q, `SELECT count(*) FROM waiting_alerts WHERE target = $1`, target)
}

// SaveAlertTarget gives the alerts that wait for a target a fresh start. It returns the sealed signing
// secret, which is the given one only for a new target.
func (tx *Tx) SaveAlertTarget(ctx context.Context, t setup.AlertTarget) ([]byte, error) {
	return one[[]byte](ctx, tx.Queries, `
		WITH hurried AS (
			UPDATE waiting_alerts SET tries = 0, next_try_at = '-infinity' WHERE position IN (
				SELECT position FROM waiting_alerts WHERE target = $1 AND tries > 0 FOR NO KEY UPDATE SKIP LOCKED))
		INSERT INTO alert_targets (name, format, host, url, signing_secret) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (name) DO UPDATE SET format = $2, host = $3, url = $4,
			last_error = '', last_tried_at = NULL, gone = false, paused_until = NULL, given_up = 0
		RETURNING signing_secret`, t.Name, t.Format, t.Host, t.URL, t.Secret)
}

// RemoveAlertTarget stops alerts to a target, those that wait included.
func (tx *Tx) RemoveAlertTarget(ctx context.Context, name string) error {
	return tx.change(ctx, `DELETE FROM alert_targets WHERE name = $1`, name)
}

// NoteAlert records how the latest post to a target went, unless the target has been saved again since.
func (q Queries) NoteAlert(ctx context.Context, t setup.AlertTarget) error {
	return q.exec(ctx, `
		UPDATE alert_targets SET last_error = $3, last_tried_at = $4, gone = $5, paused_until = greatest(paused_until, $6)
		WHERE name = $1 AND url = $2 AND NOT gone`, t.Name, t.URL, t.LastError, t.LastTriedAt, t.Gone, t.PausedUntil)
}

// NoteAlertGivenUp counts an alert that ran out of tries.
func (q Queries) NoteAlertGivenUp(ctx context.Context, target string) error {
	return q.exec(ctx, `UPDATE alert_targets SET given_up = given_up + 1 WHERE name = $1`, target)
}

// AnnounceProblems returns the problems that are new or have regressed since they were last announced.
func (tx *Tx) AnnounceProblems(ctx context.Context) ([]analysis.Problem, error) {
	return all[analysis.Problem](ctx, tx.Queries, `
		UPDATE problems SET announced = true WHERE listed AND NOT announced AND status <> 'repaired' RETURNING `+problemColumns)
}

// StandAlerts makes these the conditions that hold, and returns those that did not before.
func (tx *Tx) StandAlerts(ctx context.Context, names []string) ([]string, error) {
	return all[string](ctx, tx.Queries, `
		WITH ended AS (DELETE FROM standing_alerts WHERE name <> ALL ($1::text[]))
		INSERT INTO standing_alerts SELECT unnest($1::text[]) ON CONFLICT DO NOTHING RETURNING name`, pq.StringArray(append([]string{}, names...)))
}

func (tx *Tx) Subscribe(ctx context.Context, target string, to analysis.Subscription) error {
	text, err := json.Marshal(to)
	if err != nil {
		return err
	}
	return tx.change(ctx, `UPDATE alert_targets SET cases = $2 WHERE name = $1`, target, string(text))
}

// TakeCasesToAnnounce returns some of the cases that have opened, ended or changed kind, and forgets them.
func (tx *Tx) TakeCasesToAnnounce(ctx context.Context, limit int) ([]string, error) {
	return all[string](ctx, tx.Queries, `
		WITH taken AS (DELETE FROM cases_to_announce WHERE ctid = ANY (ARRAY(SELECT ctid FROM cases_to_announce LIMIT $1)) RETURNING case_id)
		SELECT DISTINCT case_id FROM taken`, limit)
}

// FollowCase notes that a target knows of a case. It gives [ErrNotFound] if it did already.
func (tx *Tx) FollowCase(ctx context.Context, caseID, target string) error {
	return tx.change(ctx, `INSERT INTO announced_cases VALUES ($1, $2) ON CONFLICT DO NOTHING`, caseID, target)
}

// UnfollowCase ends that. It gives [ErrNotFound] if the target never knew of the case.
func (tx *Tx) UnfollowCase(ctx context.Context, caseID, target string) error {
	return tx.change(ctx, `DELETE FROM announced_cases WHERE case_id = $1 AND target = $2`, caseID, target)
}

// TakeOverdueCases returns some of the unfinished cases of a kind that opened before a time, each only ever once.
func (tx *Tx) TakeOverdueCases(ctx context.Context, kind reconcile.Kind, openedBefore time.Time, limit int) ([]string, error) {
	return all[string](ctx, tx.Queries, `
		UPDATE cases SET overdue_announced = true WHERE id = ANY (ARRAY(
			SELECT id FROM cases WHERE closed_at IS NULL AND merged_into IS NULL AND NOT overdue_announced AND kind = $1 AND opened_at < $2
			LIMIT $3 FOR NO KEY UPDATE SKIP LOCKED))
		RETURNING id`, kind, openedBefore, limit)
}

// QueueAlert adds an alert that waits for its target only if the transaction commits.
func (tx *Tx) QueueAlert(ctx context.Context, w analysis.WaitingAlert) error {
	alert, err := json.Marshal(w.Alert)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO waiting_alerts (id, target, alert) VALUES ($1, $2, $3)`, w.ID, w.Target, string(alert))
}

// ClaimAlert takes the oldest alert that is due at a target which is not busy, paused or gone, and
// leases that target until a time. It gives [ErrNotFound] if there is none.
func (q Queries) ClaimAlert(ctx context.Context, now, until time.Time) (analysis.WaitingAlert, error) {
	row, err := one[struct {
		ID, Target string
		Alert      []byte
		Tries      int
	}](ctx, q, `
		WITH next AS (
			SELECT position, target FROM waiting_alerts JOIN alert_targets ON name = target
			WHERE next_try_at <= $1 AND busy_until <= $1 AND coalesce(paused_until, $1) <= $1 AND NOT gone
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

// Silences says when each enabled source last sent a record. Imports and operators are no such source.
func (q Queries) Silences(ctx context.Context) ([]analysis.Silence, error) {
	return all[analysis.Silence](ctx, q, `
		SELECT s.name AS source, max(t.last_seen) AS last_seen,
			(SELECT coalesce(max(seconds), 0) FROM source_pauses WHERE source_id = s.id) AS longest_pause
		FROM sources s JOIN source_tallies t ON t.source_id = s.id
		WHERE s.token_hash IS NOT NULL AND NOT s.disabled
		GROUP BY s.id ORDER BY last_seen, source`)
}

// NotePauses learns the sources' habits from the gaps that have ended since it was last called.
func (q Queries) NotePauses(ctx context.Context) error {
	return q.exec(ctx, `
		WITH resumed AS (
			SELECT source_id, t.last_seen, extract(epoch FROM t.last_seen - s.last_seen)::bigint AS seconds
			FROM (SELECT source_id, max(last_seen) AS last_seen FROM source_tallies GROUP BY source_id) t
			LEFT JOIN source_sightings s USING (source_id)
			WHERE t.last_seen IS DISTINCT FROM s.last_seen
		), sighted AS (
			INSERT INTO source_sightings SELECT source_id, last_seen FROM resumed ORDER BY source_id
			ON CONFLICT (source_id) DO UPDATE SET last_seen = excluded.last_seen
		), forgotten AS (
			DELETE FROM source_pauses p USING resumed r
			WHERE p.source_id = r.source_id AND p.resumed_at < r.last_seen - make_interval(secs => $2)
		)
		INSERT INTO source_pauses SELECT source_id, last_seen, seconds FROM resumed WHERE seconds >= $1
		ON CONFLICT DO NOTHING`, int64(analysis.ShortestPause.Seconds()), analysis.PauseMemory.Seconds())
}

// FailingEndpoints lists the callers whose endpoints have taken nothing since before a time.
func (q Queries) FailingEndpoints(ctx context.Context, before time.Time) ([]analysis.Failure, error) {
	return all[analysis.Failure](ctx, q, `
		SELECT name AS caller, failing_since AS since FROM callers
		WHERE webhook_url <> '' AND failing_since IS NOT NULL AND (gone OR failing_since <= $1) ORDER BY since, name`, before)
}
