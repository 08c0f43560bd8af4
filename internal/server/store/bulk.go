package store

import (
	"context"
	"time"

	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/cases"
)

// AddBulk stores a draft with its cases, each at its present version, in the queue's order.
func (tx *Tx) AddBulk(ctx context.Context, id string, by cases.Person, now time.Time, caseIDs []string) error {
	return tx.change(ctx, `
		WITH run AS (INSERT INTO bulk_runs (id, state, by_id, by_name, created_at) VALUES ($1, 'draft', $2, $3, $4))
		INSERT INTO bulk_cases (run_id, position, case_id, case_version, decision_id)
		SELECT $1, row_number() OVER (ORDER BY `+queueOrder+`), id, version,
			(SELECT d.id FROM decisions AS d WHERE d.case_id = cases.id AND status = 'proposed') FROM cases
		WHERE id = ANY (ARRAY(SELECT coalesce(merged_into, id) FROM cases WHERE id = ANY ($5::uuid[])))`, id, by.ID, by.Name, now, idList(caseIDs))
}

func (q Queries) loadBulks(ctx context.Context, rest string, args ...any) ([]cases.Bulk, error) {
	var (
		list  []cases.Bulk
		next  cases.Bulk
		risks pq.StringArray
	)
	err := q.each(ctx, []any{
		&next.ID, &next.State, &next.By.ID, &next.By.Name, &next.CreatedAt, &next.Action, &next.Reason, &risks, &next.PerMinute,
		&next.AuthorID, &next.Cases, &next.Decided, &next.AwaitingApproval, &next.NotApproved, &next.Untold, &next.Unsent,
	}, func() error {
		run := next
		run.CreatedAt = run.CreatedAt.UTC()
		for _, risk := range risks {
			run.Acknowledge = append(run.Acknowledge, cases.Risk(risk))
		}
		list = append(list, run)
		return nil
	}, `
		SELECT id, state, by_id, by_name, created_at, action, reason, acknowledged, per_minute, author_id, counted.*
		FROM bulk_runs,
		LATERAL (
			SELECT count(*), count(*) FILTER (WHERE refusal = ''), count(*) FILTER (WHERE d.status = 'proposed'),
				count(*) FILTER (WHERE d.status IN ('rejected', 'lapsed')), count(*) FILTER (WHERE `+untold+`),
				count(*) FILTER (WHERE `+unsent+`)
			FROM bulk_cases LEFT JOIN decisions AS d ON d.id = decision_id AND refusal = '' LEFT JOIN instructions AS i ON i.id = d.id
			WHERE run_id = bulk_runs.id
		) AS counted `+rest, args...)
	return list, err
}

// Bulk returns a bulk decision with what it has skipped.
func (q Queries) Bulk(ctx context.Context, id string) (cases.Bulk, error) {
	run, err := first(q.loadBulks(ctx, `WHERE id = ANY ($1::uuid[])`, idList([]string{id})))
	if err != nil {
		return run, err
	}
	run.Skipped, err = all[cases.Exception](ctx, q, `SELECT case_id, refusal, detail FROM bulk_cases WHERE run_id = $1 AND refusal <> '' ORDER BY position`, run.ID)
	return run, err
}

// Bulks lists the latest bulk decisions that were started, without what they skipped.
func (q Queries) Bulks(ctx context.Context, limit int) ([]cases.Bulk, error) {
	return q.loadBulks(ctx, `WHERE state <> 'draft' ORDER BY created_at DESC LIMIT $1`, limit)
}

// StartBulk gives a draft its choice. It gives [ErrNotFound] for one that was started before.
func (tx *Tx) StartBulk(ctx context.Context, id string, choice cases.BulkChoice, by cases.Person) error {
	return tx.change(ctx, `
		UPDATE bulk_runs SET state = 'running', action = $2, reason = $3, acknowledged = $4, per_minute = $5,
			by_id = $6, by_name = $7, author_id = $6
		WHERE id = $1 AND state = 'draft'`,
		id, choice.Action, choice.Reason, pq.Array(append([]cases.Risk{}, choice.Acknowledge...)), choice.PerMinute, by.ID, by.Name)
}

// StopBulk stops a bulk decision. It gives [ErrNotFound] if it was not running.
func (q Queries) StopBulk(ctx context.Context, id string) error {
	return q.change(ctx, `UPDATE bulk_runs SET state = 'stopped' WHERE id = $1 AND state = 'running'`, id)
}

// ResumeBulk sets a bulk decision running again in a person's name. It gives [ErrNotFound] if it was not stopped.
func (tx *Tx) ResumeBulk(ctx context.Context, id string, by cases.Person) error {
	return tx.change(ctx, `UPDATE bulk_runs SET state = 'running', by_id = $2, by_name = $3 WHERE id = $1 AND state = 'stopped'`, id, by.ID, by.Name)
}

// FinishBulk marks a running bulk decision as done, if every case has had its turn.
func (q Queries) FinishBulk(ctx context.Context, id string) error {
	return q.exec(ctx, `
		UPDATE bulk_runs SET state = 'done'
		WHERE id = $1 AND state = 'running' AND NOT EXISTS (SELECT FROM bulk_cases WHERE run_id = $1 AND refusal IS NULL)`, id)
}

// A BulkTurn is the right to decide some cases of a run.
type BulkTurn struct {
	ID    string `db:"id"`
	Cases int    `db:"cases"`
}

// TakeBulkTurn takes about a second's worth of the run that has waited longest.
func (q Queries) TakeBulkTurn(ctx context.Context) (BulkTurn, error) {
	return one[BulkTurn](ctx, q, `
		UPDATE bulk_runs SET next_at = now() + interval '1 minute' * greatest(per_minute / 60, 1) / per_minute
		WHERE id = (SELECT id FROM bulk_runs WHERE state = 'running' AND next_at <= now() ORDER BY next_at LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING id, greatest(per_minute / 60, 1) AS cases`)
}

// A BulkCase is one case of a run, at the version that was selected.
type BulkCase struct {
	Position int    `db:"position"`
	CaseID   string `db:"case_id"`
	Version  int    `db:"case_version"`
	// ProposalID is empty unless a decision awaited approval then.
	ProposalID string `db:"proposal_id"`
}

// BulkCasesLeft lists the next cases of a run, unless it was stopped or is now another person's.
func (q Queries) BulkCasesLeft(ctx context.Context, id string, by cases.Person, limit int) ([]BulkCase, error) {
	return all[BulkCase](ctx, q, `
		SELECT position, case_id, case_version, coalesce(decision_id::text, '') AS proposal_id FROM bulk_cases
		WHERE run_id = $1 AND refusal IS NULL AND EXISTS (SELECT FROM bulk_runs WHERE id = $1 AND state <> 'stopped' AND by_id = $2)
		ORDER BY position LIMIT $3`, id, by.ID, limit)
}

// BulkCasesAwaitingApproval lists the cases on which a run's decisions are still proposals.
func (q Queries) BulkCasesAwaitingApproval(ctx context.Context, id string) ([]string, error) {
	return all[string](ctx, q, `
		SELECT d.case_id FROM bulk_cases JOIN decisions AS d ON d.id = decision_id
		WHERE run_id = ANY ($1::uuid[]) AND refusal = '' AND status = 'proposed'`, idList([]string{id}))
}

// NoteBulkCase records the decision on a case or, with a code, that it was skipped.
func (q Queries) NoteBulkCase(ctx context.Context, id string, position int, decisionID string, skip cases.Exception) error {
	return q.exec(ctx, `
		UPDATE bulk_cases SET refusal = $3, detail = $4, decision_id = nullif($5, '')::uuid
		WHERE run_id = $1 AND position = $2 AND refusal IS DISTINCT FROM ''`, id, position, skip.Code, skip.Detail, decisionID)
}

func (q Queries) DropBulkDrafts(ctx context.Context, before time.Time) error {
	return q.exec(ctx, `DELETE FROM bulk_runs WHERE state = 'draft' AND created_at < $1`, before)
}
