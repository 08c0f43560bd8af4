package store

import (
	"context"
	"slices"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// A move takes a record from the unit that it was stored under to the one that it has now.
type move struct {
	digest   reconcile.Digest
	from, to cases.Unit
}

// movesPerStatement keeps each statement well within the time that a connection may be silent.
const movesPerStatement = 5000

// refile moves the records of the units that a migration has listed. Units are keyed hashes, so SQL cannot.
// It is done before any table is spread, where a row could not be given another unit.
func (tx *Tx) refile(ctx context.Context) (int, error) {
	units, err := all[cases.Unit](ctx, tx.Queries, `
		DELETE FROM misfiled_units
		WHERE unit IN (SELECT unit FROM misfiled_units ORDER BY unit LIMIT $1 FOR UPDATE) RETURNING unit`, upgradeBatch)
	if err != nil || len(units) == 0 {
		return 0, err
	}
	byUnit, err := tx.WholeUnits(ctx, units)
	if err != nil {
		return 0, err
	}
	var moves []move
	relinked := slices.Clone(units)
	for unit, records := range byUnit {
		for i := range records {
			if to := tx.UnitOf(&records[i]); to != unit {
				moves, relinked = append(moves, move{records[i].Digest, unit, to}), append(relinked, to)
			}
		}
	}
	for some := range slices.Chunk(moves, movesPerStatement) {
		if err := tx.moveRecords(ctx, some); err != nil {
			return 0, err
		}
	}
	if err := tx.moveEvidence(ctx, units, moves); err != nil {
		return 0, err
	}
	return len(units), tx.AddPendingWithLinks(ctx, LaneRejudge, relinked...)
}

func (tx *Tx) moveRecords(ctx context.Context, moves []move) error {
	return tx.spread().exec(ctx, `
		WITH moves AS (
			SELECT DISTINCT * FROM unnest($1::bytea[], $2::bigint[], $3::bigint[]) AS moves (moved, was, is_now)),
		refiled AS (
			UPDATE records SET unit = is_now FROM moves WHERE unit = was AND digest = moved
			RETURNING was, is_now, new_event_in(facts, material) AS event),
		resubmitted AS (UPDATE resubmissions SET unit = is_now FROM moves WHERE unit = was AND digest = moved),
		aliased AS (UPDATE aliases SET unit = is_now FROM moves WHERE unit = was AND digest = moved),
		straggling AS (
			INSERT INTO stragglers SELECT erasure_id, is_now, subject FROM stragglers JOIN moves ON unit = was)
		INSERT INTO stray_reissues
		SELECT is_now, event_id, at FROM stray_reissues JOIN refiled ON unit = was AND event_id = event
		ON CONFLICT DO NOTHING`,
		byteas(moves, func(m move) []byte { return m.digest[:] }),
		bigints(moves, func(m move) int64 { return int64(m.from) }),
		bigints(moves, func(m move) int64 { return int64(m.to) }))
}

// moveEvidence lets the cases of some units find their records. Judging would not, for a case that
// the records no longer raise.
func (tx *Tx) moveEvidence(ctx context.Context, units []cases.Unit, moves []move) error {
	movedTo := map[reconcile.Digest]cases.Unit{}
	for _, m := range moves {
		movedTo[m.digest] = m.to
	}
	ids, err := all[string](ctx, tx.Queries, `
		SELECT DISTINCT case_id FROM case_units WHERE unit = ANY ($1::bigint[]) ORDER BY 1`, unitList(units))
	if err != nil {
		return err
	}
	for some := range slices.Chunk(ids, casesPerStatement) {
		list, err := tx.Cases(ctx, some)
		if err != nil {
			return err
		}
		var members []CaseUnit
		for _, c := range list {
			for i, ref := range c.Evidence {
				if to, moved := movedTo[ref.Digest]; moved {
					c.Evidence[i].Unit, members = to, append(members, CaseUnit{Unit: to, CaseID: c.ID})
				}
			}
		}
		err = tx.exec(ctx, `
			WITH moved AS (SELECT * FROM unnest($1::text[]::uuid[], $2::bytea[]) AS moved (id, finding)),
			found AS (UPDATE findings SET finding = moved.finding FROM moved WHERE case_id = moved.id),
			revised AS (UPDATE cases SET revision = revision + 1 FROM moved WHERE cases.id = moved.id)
			INSERT INTO case_units (unit, case_id) SELECT * FROM unnest($3::bigint[], $4::text[]::uuid[])
			ON CONFLICT DO NOTHING`,
			texts(list, func(c cases.Case) string { return c.ID }),
			byteas(list, func(c cases.Case) []byte { return cases.EncodeJudgement(&c.Judgement) }),
			bigints(members, func(member CaseUnit) int64 { return int64(member.Unit) }),
			texts(members, func(member CaseUnit) string { return member.CaseID }))
		if err != nil {
			return err
		}
	}
	return nil
}
