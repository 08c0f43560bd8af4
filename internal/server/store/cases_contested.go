package store

import (
	"context"

	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/cases"
)

// MarkContested notes the cases that are [cases.Contested]. A mark that outlives its reason costs a look, no more.
func (q Queries) MarkContested(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	return q.exec(ctx, `
		INSERT INTO contested SELECT id FROM cases WHERE id = ANY ($1::uuid[]) ORDER BY id ON CONFLICT DO NOTHING`,
		idList(ids))
}

// MayBeOverruled lists the selected cases whose stored advice is to send, and that an order outside them may
// bear on. Unless there are strays, they are few.
func (q Queries) MayBeOverruled(ctx context.Context, among Selection) ([]string, error) {
	latest, err := q.latestStray(ctx)
	if err != nil {
		return nil, err
	}
	var sending pq.StringArray
	for _, action := range cases.Actions {
		if action.Sends() {
			sending = append(sending, string(action))
		}
	}
	c := matching(among)
	c.add(`closed_at IS NULL AND recommended = ANY (%s::text[])`, sending)
	if latest.IsZero() {
		c.add(`id = ANY (ARRAY(TABLE contested))`)
	} else {
		c.add(`(first_at <= %s OR id IN (TABLE contested))`, latest.Add(cases.StrayMargin))
	}
	return all[string](ctx, q, `SELECT id FROM cases`+c.where(), c.args...)
}
