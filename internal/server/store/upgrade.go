package store

import (
	"context"
	"fmt"
	"strconv"

	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/reconcile"
)

// upgradeBatch keeps each transaction of an upgrade short.
const upgradeBatch = 500

// upgrade finishes what migrations leave to the program. Each step finds its own work, so it may be
// cut short or run by several servers at once, and costs one query when there is none.
func (s *Store) upgrade(ctx context.Context) error {
	steps := []func(*Tx, context.Context) (int, error){
		(*Tx).refile, (*Tx).nameRoutes, (*Tx).keepShares, (*Tx).handleTickets,
	}
	for _, step := range steps {
		for done := upgradeBatch; done == upgradeBatch; {
			err := s.Atomically(ctx, func(tx *Tx) (err error) {
				done, err = step(tx, ctx)
				return err
			})
			if err != nil {
				return fmt.Errorf("upgrade the stored data: %w", err)
			}
		}
	}
	return nil
}

// nameRoutes gives cases their routes, and so their problems. Judging would not, for a case that
// the records no longer raise.
func (tx *Tx) nameRoutes(ctx context.Context) (int, error) {
	rows, err := all[struct {
		ID      string
		Finding []byte
	}](ctx, tx.Queries, `SELECT id, finding FROM cases JOIN findings ON case_id = id WHERE route IS NULL ORDER BY id LIMIT $1 FOR UPDATE`, upgradeBatch)
	if err != nil || len(rows) == 0 {
		return 0, err
	}
	list := make([]cases.Case, len(rows))
	for i, row := range rows {
		c := &list[i]
		if err := cases.DecodeJudgement(&c.Judgement, row.Finding); err != nil {
			return 0, fmt.Errorf("case %s: %w", row.ID, err)
		}
		c.ID, c.Route = row.ID, providers.Config().Profile(c.Receiver).Route(c.Operation)
	}
	return len(rows), tx.exec(ctx, `
		WITH named AS (SELECT * FROM unnest($1::text[]::uuid[], $2::text[], $3::text[], $4::bytea[]) AS named (id, route, problem, finding)),
		found AS (UPDATE findings SET finding = named.finding FROM named WHERE case_id = named.id)
		UPDATE cases SET route = named.route, problem = named.problem, revision = revision + 1 FROM named WHERE cases.id = named.id`,
		texts(list, func(c cases.Case) string { return c.ID }),
		texts(list, func(c cases.Case) string { return c.Route }),
		texts(list, func(c cases.Case) string { return cases.ProblemOf(&c.Judgement.Case) }),
		byteas(list, func(c cases.Case) []byte { return cases.EncodeJudgement(&c.Judgement) }))
}

// keepShares copies into findings the money that only the totals had. Judging would not, for a case
// whose records have been removed.
func (tx *Tx) keepShares(ctx context.Context) (int, error) {
	rows, err := all[struct {
		ID, Currency, Excess, Outstanding string
		Finding                           []byte
	}](ctx, tx.Queries, `
		SELECT case_id AS id, currency, excess::text, (excess - returned)::text AS outstanding, finding
		FROM overcharges JOIN findings USING (case_id) JOIN cases ON id = case_id
		WHERE direction IS NULL ORDER BY case_id LIMIT $1 FOR UPDATE`, upgradeBatch)
	if err != nil || len(rows) == 0 {
		return 0, err
	}
	list := make([]cases.Case, len(rows))
	for i, row := range rows {
		c := &list[i]
		if err := cases.DecodeJudgement(&c.Judgement, row.Finding); err != nil {
			return 0, fmt.Errorf("case %s: %w", row.ID, err)
		}
		c.ID, c.Direction = row.ID, reconcile.DirectionIn
		c.PutRight = c.Kind == reconcile.KindDuplicate && !c.Raised
		c.Share = reconcile.Balance{
			Direction:   c.Direction,
			Excess:      reconcile.Money{Amount: row.Excess, Currency: row.Currency},
			Outstanding: reconcile.Money{Amount: row.Outstanding, Currency: row.Currency},
		}
	}
	return len(rows), tx.exec(ctx, `
		WITH kept AS (SELECT * FROM unnest($1::text[]::uuid[], $2::text[]::boolean[], $3::bytea[]) AS kept (id, put_right, finding)),
		found AS (UPDATE findings SET finding = kept.finding FROM kept WHERE case_id = kept.id),
		directed AS (UPDATE overcharges SET direction = 'in' FROM kept WHERE case_id = kept.id)
		UPDATE cases SET put_right = kept.put_right, revision = revision + 1 FROM kept WHERE cases.id = kept.id`,
		texts(list, func(c cases.Case) string { return c.ID }),
		texts(list, func(c cases.Case) string { return strconv.FormatBool(c.PutRight) }),
		byteas(list, func(c cases.Case) []byte { return cases.EncodeJudgement(&c.Judgement) }))
}

// handleTickets gives tickets the handles by which search finds them.
func (tx *Tx) handleTickets(ctx context.Context) (int, error) {
	tickets, err := all[string](ctx, tx.Queries, `
		SELECT ticket FROM tickets WHERE handle IS NULL ORDER BY case_id, ticket LIMIT $1 FOR UPDATE`, upgradeBatch)
	if err != nil || len(tickets) == 0 {
		return 0, err
	}
	return len(tickets), tx.exec(ctx, `
		UPDATE tickets SET handle = made.handle FROM unnest($1::text[], $2::text[]) AS made (ticket, handle)
		WHERE tickets.ticket = made.ticket AND tickets.handle IS NULL`,
		pq.StringArray(tickets), texts(tickets, cases.TicketHandle))
}
