package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/cases"
)

// family is the ids of the cases in $1 and of those merged into them.
const family = `ARRAY(SELECT id FROM cases WHERE id = ANY ($1::uuid[]) OR merged_into = ANY ($1::uuid[]))`

// HoldOn returns the legal hold on a case, or nil.
func (q Queries) HoldOn(ctx context.Context, caseID string) (*cases.Hold, error) {
	hold, err := one[cases.Hold](ctx, q, `SELECT held_by, held_at, reason FROM holds WHERE case_id = ANY (`+family+`) LIMIT 1`, idList([]string{caseID}))
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	hold.At = hold.At.UTC()
	return &hold, err
}

// Held lists those of the cases that are under legal hold.
func (q Queries) Held(ctx context.Context, caseIDs []string) ([]string, error) {
	return all[string](ctx, q, `
		SELECT DISTINCT coalesce(merged_into, id) FROM holds JOIN cases ON id = case_id WHERE coalesce(merged_into, id) = ANY ($1::uuid[])`, idList(caseIDs))
}

// AddHold puts a case under legal hold, or changes the reason for it.
func (tx *Tx) AddHold(ctx context.Context, caseID string, hold cases.Hold) error {
	return tx.exec(ctx, `
		INSERT INTO holds VALUES ($1, $2, $3, $4) ON CONFLICT (case_id) DO UPDATE SET held_by = $2, held_at = $3, reason = $4`,
		caseID, hold.By, hold.At, hold.Reason)
}

func (tx *Tx) RemoveHold(ctx context.Context, caseID string) error {
	return tx.change(ctx, `DELETE FROM holds WHERE case_id = ANY (`+family+`)`, idList([]string{caseID}))
}

// UnitsIdleSince keeps those of the units of which nothing happened or arrived from a time on.
func (q Queries) UnitsIdleSince(ctx context.Context, units []cases.Unit, since time.Time) ([]cases.Unit, error) {
	active, err := all[cases.Unit](ctx, q.spread(), `
		SELECT DISTINCT unit FROM records WHERE unit = ANY ($1::bigint[]) AND greatest(at, received_at) >= $2 ORDER BY unit`,
		unitList(units), since)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(units), func(unit cases.Unit) bool {
		_, isActive := slices.BinarySearch(active, unit)
		return isActive
	}), nil
}

// RemoveRecords removes the units' records, once [Tx.StopArrivals] has been called. It is given their
// links, since an index of links by unit would slow the arrival of every record.
func (tx *Tx) RemoveRecords(ctx context.Context, units []cases.Unit, links []UnitLink, before time.Time) error {
	sources, err := all[int32](ctx, tx.spread(), `
		DELETE FROM records USING unnest($1::bigint[]) AS gone (its_unit) WHERE unit = its_unit AND received_at < $2
		RETURNING source_id`, unitList(units), before)
	if err != nil {
		return err
	}
	if err := tx.spread().exec(ctx, deleteLinks, linkColumns(links)...); err != nil {
		return err
	}
	if err := tx.uncount(ctx, sources); err != nil {
		return err
	}
	return tx.exec(ctx, `
		WITH forgotten AS (DELETE FROM resubmissions WHERE unit = ANY ($1::bigint[])),
		settled AS (DELETE FROM replacements WHERE by_unit = ANY ($1::bigint[]))
		DELETE FROM aliases WHERE unit = ANY ($1::bigint[])`, unitList(units))
}

// uncount takes removed records out of the tallies. It is given the source of each.
func (tx *Tx) uncount(ctx context.Context, sources []int32) error {
	return tx.exec(ctx, `
		UPDATE source_tallies AS tally SET records = tally.records - gone.records
		FROM (SELECT source_id, count(*) AS records FROM unnest($1::integer[]) AS source_id GROUP BY source_id) AS gone
		WHERE tally.source_id = gone.source_id
			AND slot = (SELECT min(slot) FROM source_tallies WHERE source_id = gone.source_id)`,
		integers(sources, func(source int32) int32 { return source }))
}

// ForgetEvidence removes what ties the cases' decisions to records, and the material in their instructions.
func (tx *Tx) ForgetEvidence(ctx context.Context, caseIDs []string) error {
	return tx.exec(ctx, `
		WITH made AS (SELECT id FROM decisions WHERE case_id = ANY (`+family+`)),
		forgotten AS (DELETE FROM decision_evidence WHERE decision_id IN (TABLE made))
		UPDATE instructions SET body = '', expires_at = least(expires_at, created_at) WHERE id IN (TABLE made)`, idList(caseIDs))
}

// The first halves of advisory lock keys. The function admit_records names the first too.
const (
	lockArrivals = 0x534b_0100 + iota
	lockRemoval
)

// StopArrivals waits for the records that are on their way in, and holds up later ones until the
// transaction ends. It gives up soon, since every source waits behind it.
func (tx *Tx) StopArrivals(ctx context.Context) error {
	if err := tx.exec(ctx, `SET LOCAL lock_timeout = '5s'`); err != nil {
		return err
	}
	return tx.exec(ctx, `SELECT pg_advisory_xact_lock($1, 0)`, lockArrivals)
}

// LockRemoval makes erasures and retention take turns, since both rewrite what they have read.
// It comes before every other lock.
func (tx *Tx) LockRemoval(ctx context.Context) error { return awaitTurn(ctx, tx.db, lockRemoval) }

// IsBehindErasure reports whether records were refused because a subject was erased after they
// were held against the tombstones.
func IsBehindErasure(err error) bool {
	refusal, ok := errors.AsType[*pq.Error](err)
	return ok && refusal.Code == "40SK1"
}
