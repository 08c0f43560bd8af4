package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/cases"
)

const selectCases = `
	SELECT id, state, version, revision, opened_at, closed_at, judged_at, assignee_id, assignee, finding,
		ARRAY(SELECT ticket FROM tickets WHERE tickets.case_id = cases.id ORDER BY ticket)
	FROM cases JOIN findings ON case_id = id `

// Case returns a case, or the one that it was merged into.
func (q Queries) Case(ctx context.Context, id string) (cases.Case, error) {
	return first(q.Cases(ctx, []string{id}))
}

// Cases returns those of the cases that exist, in the queue's order. The id of a merged case gives
// the one that it was merged into.
func (q Queries) Cases(ctx context.Context, ids []string) ([]cases.Case, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return q.loadCases(ctx, selectCases+`
		WHERE id = ANY (ARRAY(SELECT coalesce(merged_into, id) FROM cases WHERE id = ANY ($1::uuid[]))) ORDER BY `+queueOrder, idList(ids))
}

// CasesNowOf gives, for each id, its case or the one that it was merged into.
func (q Queries) CasesNowOf(ctx context.Context, ids []string) (map[string]*cases.Case, error) {
	list, err := q.Cases(ctx, ids)
	if err != nil || len(list) == 0 {
		return nil, err
	}
	byID := make(map[string]*cases.Case, len(ids))
	for i := range list {
		byID[list[i].ID] = &list[i]
	}
	var id, into string
	return byID, q.each(ctx, []any{&id, &into}, func() error {
		byID[id] = byID[into]
		return nil
	}, `SELECT id, merged_into FROM cases WHERE id = ANY ($1::uuid[]) AND merged_into IS NOT NULL`, idList(ids))
}

// idList is a parameter of type uuid[]. What is no id names nothing, and is left out.
func idList(ids []string) pq.StringArray {
	list := pq.StringArray{}
	for _, id := range ids {
		if parsed, err := uuid.Parse(id); err == nil {
			list = append(list, parsed.String())
		}
	}
	return list
}

func (q Queries) loadCases(ctx context.Context, query string, args ...any) ([]cases.Case, error) {
	var (
		found    []cases.Case
		next     cases.Case
		closedAt sql.NullTime
		finding  sql.RawBytes
		tickets  pq.StringArray
	)
	err := q.each(ctx, []any{
		&next.ID, &next.State, &next.Version, &next.Revision, &next.OpenedAt, &closedAt, &next.JudgedAt,
		&next.Assignee.ID, &next.Assignee.Name, &finding, &tickets,
	}, func() error {
		c := next
		c.Tickets = slices.Clone(tickets)
		c.OpenedAt, c.ClosedAt, c.JudgedAt = c.OpenedAt.UTC(), orZero(closedAt), c.JudgedAt.UTC()
		if cases.DecodeJudgement(&c.Judgement, finding) != nil {
			return fmt.Errorf("the stored case %s cannot be read", c.ID)
		}
		found = append(found, c)
		return nil
	}, query, args...)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return found, q.attachDecisions(ctx, found)
}

// A CaseUnit says that a unit bears on a case, and how often the case had been written by then.
type CaseUnit struct {
	Unit     cases.Unit `db:"unit"`
	CaseID   string     `db:"case_id"`
	Revision int        `db:"revision"`
}

// CaseUnits lists the cases that the units bear on, each with all of its units.
func (q Queries) CaseUnits(ctx context.Context, units []cases.Unit) ([]CaseUnit, error) {
	return all[CaseUnit](ctx, q, `
		SELECT unit, case_id, revision FROM cases JOIN case_units ON case_id = id
		WHERE id = ANY (ARRAY(SELECT case_id FROM case_units WHERE unit = ANY ($1::bigint[])))`, unitList(units))
}

// CasesByUnit is [Queries.CaseUnits], for looking up by unit.
func (q Queries) CasesByUnit(ctx context.Context, units []cases.Unit) (map[cases.Unit][]CaseUnit, error) {
	members, err := q.CaseUnits(ctx, units)
	byUnit := map[cases.Unit][]CaseUnit{}
	for _, member := range members {
		byUnit[member.Unit] = append(byUnit[member.Unit], member)
	}
	return byUnit, err
}

// UnitsOf lists the units that bear on a case: those of its evidence, and of the keys that it issued.
func (q Queries) UnitsOf(c *cases.Case) []cases.Unit {
	if c.Expired {
		return nil
	}
	units := cases.UnitsOf(c)
	for _, key := range cases.IssuedKeys(c) {
		if unit := q.UnitOfKey(c.Receiver, c.Account, key); !slices.Contains(units, unit) {
			units = append(units, unit)
		}
	}
	return units
}

// Events lists the history of a case, and of those merged into it, oldest first.
func (q Queries) Events(ctx context.Context, caseID string) ([]cases.Event, error) {
	var events []cases.Event
	var next cases.Event
	err := q.each(ctx, []any{&next.CaseID, &next.At, &next.Kind, &next.Person, &next.Text}, func() error {
		next.At = next.At.UTC()
		events = append(events, next)
		return nil
	}, `
		SELECT case_id, at, kind, person, text FROM case_events
		WHERE case_id = ANY (ARRAY(SELECT id FROM cases WHERE id = $1 OR merged_into = $1)) ORDER BY id`, caseID)
	return events, err
}

func (tx *Tx) AddTicket(ctx context.Context, caseID, ticket string) error {
	return tx.exec(ctx, `INSERT INTO tickets VALUES ($1, $2, $3)`, caseID, ticket, cases.TicketHandle(ticket))
}

func (tx *Tx) RemoveTicket(ctx context.Context, caseID, ticket string) error {
	return tx.exec(ctx, `DELETE FROM tickets WHERE case_id = $1 AND ticket = $2`, caseID, ticket)
}

// CasesOfTicket lists the first of the cases that are linked to a ticket.
func (q Queries) CasesOfTicket(ctx context.Context, ticket string, limit int) ([]string, error) {
	return all[string](ctx, q, `SELECT DISTINCT case_id FROM tickets WHERE handle = $1 LIMIT $2`, cases.TicketHandle(ticket), limit)
}
