package store

import (
	"context"
	"fmt"

	"github.com/samekey/samekey/internal/domain/cases"
)

// fetchesLately and endpointWorks are conditions on the caller that an SQL expression names.
func fetchesLately(caller string) string {
	return fmt.Sprintf(`EXISTS (SELECT FROM caller_fetches AS f WHERE f.caller = %s AND f.fetched_at > now() - interval '%d seconds')`,
		caller, int(cases.FetchedLately.Seconds()))
}

func endpointWorks(caller string) string {
	return `EXISTS (SELECT FROM callers WHERE name = ` + caller + ` AND webhook_url <> '' AND NOT gone AND failing_since IS NULL)`
}

// hasEndpoint is also true of one that is failing, which is still posted to.
func hasEndpoint(caller string) string {
	return `EXISTS (SELECT FROM callers WHERE name = ` + caller + ` AND webhook_url <> '' AND NOT gone)`
}

func hasNoChannel(caller string) string {
	return `(NOT ` + hasEndpoint(caller) + ` AND NOT ` + fetchesLately(caller) + `)`
}

// These are conditions on the instruction i.
var (
	// held is true from when its caller has no channel, which is when an operator is told to hand it over,
	// until it is released. A channel can close by the clock alone, so the column may lag behind;
	// whatever opens one runs [holdBacklog] first, and so the channels need only look at the column.
	held = `(i.status = 'waiting' AND i.for_caller AND (i.held OR i.fetched_at IS NULL AND NOT i.released AND ` +
		hasNoChannel("i.caller") + `))`
	// untold is true while it waits and nothing is known to be taking it to its caller.
	untold = `(i.status = 'waiting' AND i.for_caller AND (i.held OR i.fetched_at IS NULL AND NOT ` + fetchesLately("i.caller") +
		` AND NOT ` + endpointWorks("i.caller") + `))`
	// unsent is [untold], and true only if no try may have reached the caller all the same.
	unsent = `(` + untold + ` AND NOT EXISTS (SELECT FROM delivery_tries WHERE instruction_id = i.id AND NOT turned_away))`
)

// holdBacklog makes the [held] instructions of the caller $1 stay so once it has a channel.
var holdBacklog = `
	UPDATE instructions SET held = true WHERE ` + hasNoChannel("$1") + ` AND id IN (
		SELECT id FROM instructions AS i WHERE caller = $1 AND NOT i.held AND ` + held + ` ORDER BY id FOR UPDATE)`

// ReachOf says how a caller learns of decisions.
func (q Queries) ReachOf(ctx context.Context, caller string) (cases.Reach, error) {
	return one[cases.Reach](ctx, q, `
		SELECT fetches OR `+endpointWorks("$1")+` AS reachable, CASE
			WHEN `+hasEndpoint("$1")+` THEN $2
			WHEN fetches THEN $3 ELSE $4 END AS channel
		FROM (SELECT `+fetchesLately("$1")+` AS fetches) AS lately`, caller, cases.ByWebhook, cases.ByFetch, cases.ByHand)
}

// NoteFetch records that a caller asked for its instructions, once a minute at most. What was held stays so.
func (q Queries) NoteFetch(ctx context.Context, caller string) error {
	return q.exec(ctx, `
		WITH backlog AS (`+holdBacklog+`)
		INSERT INTO caller_fetches SELECT $1, now()
		WHERE NOT EXISTS (SELECT FROM caller_fetches WHERE caller = $1 AND fetched_at > now() - interval '1 minute')
		ON CONFLICT (caller) DO UPDATE SET fetched_at = now()`, caller)
}

// HoldBacklog keeps what is held for a caller from going to the endpoint that it is about to get.
func (tx *Tx) HoldBacklog(ctx context.Context, caller string) error {
	return tx.exec(ctx, holdBacklog, caller)
}

// Backlog lists the oldest of the decisions whose instructions are held for a caller.
func (q Queries) Backlog(ctx context.Context, caller string, limit int) ([]DecisionRef, error) {
	return all[DecisionRef](ctx, q, `
		SELECT i.id, coalesce(merged_into, cases.id) AS case_id
		FROM instructions AS i JOIN decisions USING (id) JOIN cases ON cases.id = case_id
		WHERE i.caller = $1 AND `+held+` ORDER BY created_at, i.id LIMIT $2`, caller, limit)
}

// CountBacklog counts the instructions that are held for a caller.
func (q Queries) CountBacklog(ctx context.Context, caller string) (int, error) {
	return one[int](ctx, q, `SELECT count(*) FROM instructions AS i WHERE caller = $1 AND `+held, caller)
}

// ReleaseBacklog lets held instructions go out, and never be held again: those named or, if that is
// nil, all of the caller's. It returns their ids.
func (tx *Tx) ReleaseBacklog(ctx context.Context, caller string, ids []string) ([]string, error) {
	return all[string](ctx, tx.Queries, `
		UPDATE instructions SET held = false, released = true WHERE id IN (
			SELECT id FROM instructions AS i WHERE caller = $1 AND `+held+` AND ($2 OR id = ANY ($3::uuid[]))
			ORDER BY id FOR UPDATE)
		RETURNING id`, caller, ids == nil, idList(ids))
}

// SaveHandOver stores that a person delivered a decision's instruction.
func (tx *Tx) SaveHandOver(ctx context.Context, d *cases.Decision) error {
	return tx.change(ctx, `UPDATE instructions SET status = 'delivered', delivered_at = $2, handed_over_by = $3, held = false WHERE id = $1`,
		d.ID, d.Instruction.DeliveredAt, d.Instruction.HandedOverBy)
}
