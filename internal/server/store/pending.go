package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/cases"
)

// A Lane is a queue of units to judge. Each source has one, under its id, and the server has these.
type Lane int

// The server's own lanes.
const (
	// LaneFollowUp is for units whose cases were just written, or whose time has come.
	LaneFollowUp Lane = 0
	// LaneRejudge is for units that a void or a new configuration touches, which may be millions.
	LaneRejudge Lane = 3
	// LaneHeavy is for very large groups. It has a worker of its own, so that it delays nobody else.
	LaneHeavy Lane = -1
)

const (
	unitsPerRow = 100
	// A claim takes about this many units from each lane, in at most rowsPerLane rows.
	unitsPerLane = 1500
	rowsPerLane  = 400
	// heavyRows is large so that all the retries of a storm so far are judged in one go.
	heavyRows = 10_000
	// staleLinks is the version of no configuration.
	staleLinks = 0
)

func (q Queries) AddPending(ctx context.Context, lane Lane, units ...cases.Unit) error {
	return q.addPending(ctx, lane, nil, units)
}

// AddPendingWithLinks asks for units to be judged, once their links have been made again.
func (q Queries) AddPendingWithLinks(ctx context.Context, lane Lane, units ...cases.Unit) error {
	return q.addPending(ctx, lane, new(staleLinks), units)
}

func (q Queries) addPending(ctx context.Context, lane Lane, linkedVersion *int, units []cases.Unit) error {
	if len(units) == 0 {
		return nil
	}
	return q.exec(ctx, `
		INSERT INTO pending (lane, linked_version, units)
		SELECT $1, $2, array_agg(unit) FROM unnest($3::bigint[]) WITH ORDINALITY AS asked (unit, position) GROUP BY (position - 1) / $4`,
		lane, linkedVersion, unitList(units), unitsPerRow)
}

// HasPending reports whether the heavy lane, or else any other, has work.
func (q Queries) HasPending(ctx context.Context, heavy bool) (bool, error) {
	if heavy {
		return one[bool](ctx, q, `SELECT coalesce(min(lane) < 0, false) FROM pending`)
	}
	return one[bool](ctx, q, `SELECT coalesce(max(lane) >= 0, false) FROM pending`)
}

// A Claim is pending work that is gone if its transaction commits, and waits again if not.
type Claim struct {
	// Plain are the units that need judging only if they are not alone, and Units the others.
	Plain []PlainUnit
	Units []cases.Unit
	// Unlinked are those of the units whose links were made with another configuration.
	Unlinked []cases.Unit
	// Voided are those of the units that may have lost records to a void.
	Voided []cases.Unit
	// ConfigVersion was in force when they were claimed. A later one has them judged again.
	ConfigVersion int
	// Backlog is set when the claim was large enough that more is likely to wait.
	Backlog bool
}

func (c Claim) Size() int { return len(c.Plain) + len(c.Units) }

const (
	claimFromEachLane = `
		WITH RECURSIVE lanes AS (
			SELECT min(lane) AS lane FROM pending WHERE lane >= 0
			UNION ALL SELECT (SELECT min(lane) FROM pending WHERE lane > lanes.lane) FROM lanes WHERE lane IS NOT NULL)
		DELETE FROM pending WHERE ctid = ANY (ARRAY(
			SELECT place FROM lanes, LATERAL (
				SELECT place, sum(size) OVER (ORDER BY id) AS so_far FROM (
					SELECT id, ctid AS place, cardinality(units) AS size FROM pending WHERE lane = lanes.lane ORDER BY id LIMIT $1 FOR UPDATE SKIP LOCKED
				) AS oldest
			) AS counted WHERE so_far <= $2))`
	claimHeavy = `
		DELETE FROM pending WHERE ctid = ANY (ARRAY(SELECT ctid FROM pending WHERE lane < 0 ORDER BY lane, id LIMIT $1 FOR UPDATE SKIP LOCKED))`
	returnClaimed = `
		RETURNING lane, units, plain, coalesce(linked_version, -1), (SELECT max(version) FROM configurations)`
)

// ClaimPending takes the oldest work of the heavy lane, or else of every other, that nobody else has.
func (tx *Tx) ClaimPending(ctx context.Context, heavy bool) (claim Claim, err error) {
	// Losing the end of a claim in a crash only repeats its work.
	if err := tx.exec(ctx, `SET LOCAL synchronous_commit = off`); err != nil {
		return claim, err
	}
	query, limits := claimFromEachLane, []any{rowsPerLane, unitsPerLane}
	if heavy {
		query, limits = claimHeavy, []any{heavyRows}
	}
	var units pq.Int64Array
	var plain sql.RawBytes
	var lane Lane
	var linkedVersion, rows int
	err = tx.each(ctx, []any{&lane, &units, &plain, &linkedVersion, &claim.ConfigVersion}, func() error {
		rows++
		// What is plain by one configuration need not be by another.
		if len(plain) > 0 && linkedVersion == claim.ConfigVersion {
			claim.Plain = unpackPlain(claim.Plain, plain)
			return nil
		}
		for _, unit := range units {
			claim.Units = append(claim.Units, cases.Unit(unit))
			if linkedVersion >= 0 && linkedVersion != claim.ConfigVersion {
				claim.Unlinked = append(claim.Unlinked, cases.Unit(unit))
			}
			if lane == LaneRejudge && linkedVersion < 0 {
				claim.Voided = append(claim.Voided, cases.Unit(unit))
			}
		}
		return nil
	}, query+returnClaimed, limits...)
	claim.Backlog = rows >= rowsPerLane || claim.Size() > unitsPerLane-unitsPerRow
	return claim, err
}

// A Recheck is a time at which to judge a unit again.
type Recheck struct {
	Unit cases.Unit
	At   time.Time
}

// AddRechecks stores the rechecks that are not there yet.
func (q Queries) AddRechecks(ctx context.Context, rechecks []Recheck) error {
	if len(rechecks) == 0 {
		return nil
	}
	return q.exec(ctx, `
		INSERT INTO rechecks (due_at, unit) SELECT * FROM unnest($1::timestamptz[], $2::bigint[]) ORDER BY 1, 2 ON CONFLICT DO NOTHING`,
		timestamps(rechecks, func(r Recheck) time.Time { return r.At }),
		bigints(rechecks, func(r Recheck) int64 { return int64(r.Unit) }))
}

// QueueDueRechecks turns some of the rechecks that are due into pending work, and reports whether any were.
func (q Queries) QueueDueRechecks(ctx context.Context, now time.Time) (bool, error) {
	return one[bool](ctx, q, `
		WITH due AS (
			DELETE FROM rechecks WHERE ctid = ANY (ARRAY(
				SELECT ctid FROM rechecks WHERE due_at <= $1 ORDER BY due_at LIMIT 50 * $3 FOR UPDATE SKIP LOCKED))
			RETURNING unit
		), queued AS (
			INSERT INTO pending (lane, units)
			SELECT $2, array_agg(unit) FROM (SELECT unit, row_number() OVER () / $3 AS part FROM due) AS parts GROUP BY part
		)
		SELECT EXISTS (SELECT FROM due)`, now, LaneFollowUp, unitsPerRow)
}

// Status is how much is stored, and how far judging is behind.
type Status struct {
	Records int64 `db:"records" json:"records"`
	// Pending counts the keys that are due to be judged, and one for each change that has more to queue or redact.
	Pending int64 `db:"pending" json:"pending"`
	// LagSeconds is how long the oldest of them has waited.
	LagSeconds float64 `db:"lag" json:"lag_seconds"`
	SetAside   int64   `db:"set_aside" json:"set_aside"`
}

// Status reads only tallies and queues, so it is cheap at any size.
func (q Queries) Status(ctx context.Context, now time.Time) (Status, error) {
	return one[Status](ctx, q, `
		SELECT (SELECT coalesce(sum(records), 0) FROM source_tallies) AS records,
			coalesce(sum(cardinality(units)), 0) + (SELECT count(*) FROM rechecks WHERE due_at <= $1)
				+ (SELECT count(rejudge_from) FROM configurations)
				+ (SELECT count(*) FROM redactions WHERE `+unapplied+`) AS pending,
			greatest(round(extract(epoch FROM now() - min(created_at)), 3), 0) AS lag,
			(SELECT count(*) FROM set_aside) AS set_aside
		FROM pending`, now)
}

// UnlinkedNear lists the waiting units of a case's receiver and account that its links may not lead
// to yet. Those are the ones linked by another configuration than the current and, where the case
// names no event, all with new records: a record that names one is linked by its content only when judged.
func (q Queries) UnlinkedNear(ctx context.Context, c *cases.Case, configVersion, limit int) ([]cases.Unit, error) {
	return all[cases.Unit](ctx, q, `
		SELECT unit FROM pending, unnest(units) AS unit
		WHERE linked_version IS NOT NULL AND ($1 OR linked_version <> $2) AND unit & $3 = $4 LIMIT $5`,
		c.Incoming.EventID == "", configVersion, scopeBits, int64(q.UnitOfKey(c.Receiver, c.Account, ""))&scopeBits, limit)
}

// IsSetAside reports whether a unit of the case could not be judged when that was last tried.
func (q Queries) IsSetAside(ctx context.Context, caseID string) (bool, error) {
	return one[bool](ctx, q, `
		SELECT EXISTS (SELECT FROM cases JOIN case_units ON case_id = coalesce(merged_into, id) JOIN set_aside USING (unit) WHERE id = $1)`, caseID)
}
