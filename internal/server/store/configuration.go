package store

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/setup"
)

// A Configuration is the text of a configuration file, numbered in the order of its changes.
type Configuration struct {
	Version int    `db:"version"`
	YAML    string `db:"yaml"`
	// Erasures counts the changes to tombstones.
	Erasures int `db:"erasures"`
}

func (q Queries) Configuration(ctx context.Context) (Configuration, error) {
	return one[Configuration](ctx, q, `SELECT version, yaml, (SELECT erasures FROM installation) FROM configurations ORDER BY version DESC LIMIT 1`)
}

const selectVersions = `SELECT version, yaml, coalesce(edited_by, '') AS edited_by, created_at FROM configurations `

// ConfigurationVersions lists the latest, newest first.
func (q Queries) ConfigurationVersions(ctx context.Context, limit int) ([]setup.ConfigurationVersion, error) {
	return all[setup.ConfigurationVersion](ctx, q, selectVersions+`ORDER BY version DESC LIMIT $1`, limit)
}

// ConfigurationFromFile returns the latest version that a file has. The first, which is empty, counts as one.
func (q Queries) ConfigurationFromFile(ctx context.Context) (setup.ConfigurationVersion, error) {
	return one[setup.ConfigurationVersion](ctx, q, selectVersions+`WHERE edited_by IS NULL ORDER BY version DESC LIMIT 1`)
}

// NoteFileHas records that a file has caught up with an edited version.
func (tx *Tx) NoteFileHas(ctx context.Context, version int) error {
	return tx.exec(ctx, `UPDATE configurations SET edited_by = NULL WHERE version = $1 AND edited_by IS NOT NULL`, version)
}

// LockConfiguration makes changes of the configuration happen one at a time. Nothing else waits for it.
func (tx *Tx) LockConfiguration(ctx context.Context) error {
	return tx.exec(ctx, `SELECT pg_advisory_xact_lock($1, 0)`, lockConfiguration)
}

// AddConfiguration puts a configuration in force, and leaves it to [Tx.QueueRejudging] to have the
// records of the receivers judged by it, or those of all if that is nil.
//
// No record is missed, though claims go on meanwhile. Queueing begins after this commits, and so
// finds each record that was stored before. One stored later is claimed later, under the new version.
func (tx *Tx) AddConfiguration(ctx context.Context, next setup.ConfigurationVersion, receivers []string) error {
	var from *int64
	if receivers == nil || len(receivers) > 0 {
		from = new(int64(math.MinInt64))
	}
	return tx.exec(ctx, `
		INSERT INTO configurations (version, yaml, edited_by, rejudge_from, rejudge_receivers) VALUES ($1, $2, nullif($3, ''), $4, $5::text[])`,
		next.Version, next.YAML, next.EditedBy, from, pq.StringArray(receivers))
}

// AwaitsQueueing reports whether some records of a receiver, or of any if it is empty, have yet to be
// queued for a new configuration.
func (q Queries) AwaitsQueueing(ctx context.Context, receiver string) (bool, error) {
	return one[bool](ctx, q, `
		SELECT EXISTS (SELECT FROM configurations WHERE rejudge_from IS NOT NULL AND ($1 = '' OR coalesce($1 = ANY (rejudge_receivers), true)))`, receiver)
}

// QueueRejudging queues the next of the records that a new configuration bears on, and reports
// whether there were any that nobody else is queueing.
func (tx *Tx) QueueRejudging(ctx context.Context) (bool, error) {
	const recordsAtOnce = 20_000
	next, err := one[struct {
		Version   int
		From      cases.Unit
		Receivers pq.StringArray
	}](ctx, tx.Queries, `
		SELECT version, rejudge_from AS "from", rejudge_receivers AS receivers FROM configurations
		WHERE rejudge_from IS NOT NULL ORDER BY version LIMIT 1 FOR UPDATE SKIP LOCKED`)
	if errors.Is(err, ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	units, last, err := tx.UnitsAfter(ctx, next.From, next.Receivers, recordsAtOnce)
	if err != nil {
		return false, err
	}
	if err := tx.AddPendingWithLinks(ctx, LaneRejudge, units...); err != nil {
		return false, err
	}
	return true, tx.exec(ctx, `UPDATE configurations SET rejudge_from = nullif($2::bigint, rejudge_from) WHERE version = $1`, next.Version, last)
}

// A RecordPlace is where and when a record is.
type RecordPlace struct {
	Unit cases.Unit `db:"unit"`
	At   time.Time  `db:"at"`
}

// LatestRecords lists those of some receivers, or of all if that is nil, newest first. It reads the whole table.
func (q Queries) LatestRecords(ctx context.Context, receivers []string, limit int) ([]RecordPlace, error) {
	return all[RecordPlace](ctx, q.spread(), `
		SELECT unit, at FROM records WHERE NOT voided AND ($1::text[] IS NULL OR receiver = ANY ($1)) ORDER BY at DESC LIMIT $2`,
		pq.StringArray(receivers), limit)
}

// IsRejudging reports whether any records wait to be judged by a new configuration.
func (q Queries) IsRejudging(ctx context.Context) (bool, error) {
	return one[bool](ctx, q, `
		SELECT EXISTS (SELECT FROM configurations WHERE rejudge_from IS NOT NULL) OR EXISTS (SELECT FROM pending WHERE lane IN ($1, $2))`,
		LaneRejudge, LaneHeavy)
}
