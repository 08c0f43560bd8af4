package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

type decisionRow struct {
	Owner         string         `db:"owner"`
	ID            string         `db:"id"`
	CaseID        string         `db:"case_id"`
	CaseVersion   int            `db:"case_version"`
	Action        cases.Action   `db:"action"`
	Status        cases.Status   `db:"status"`
	Reason        string         `db:"reason"`
	ReasonCut     bool           `db:"reason_cut"`
	Acknowledged  pq.StringArray `db:"acknowledged"`
	Keep          string         `db:"keep"`
	Reverse       pq.StringArray `db:"reverse"`
	Refund        []byte         `db:"refund"`
	NewKey        sql.NullString `db:"new_key"`
	NewEventID    sql.NullString `db:"event_id"`
	DecidedByID   string         `db:"decided_by_id"`
	DecidedBy     string         `db:"decided_by"`
	AuthorID      string         `db:"author_id"`
	DecidedAt     time.Time      `db:"decided_at"`
	NeedsApproval bool           `db:"needs_approval"`
	ReviewedByID  sql.NullString `db:"reviewed_by_id"`
	ReviewedBy    sql.NullString `db:"reviewed_by"`
	ReviewedAt    sql.NullTime   `db:"reviewed_at"`
	Withdrawn     bool           `db:"logged_withdrawn"`
	Basis         []byte         `db:"basis"`
}

func (row decisionRow) decision() (cases.Decision, error) {
	d := cases.Decision{
		ID: row.ID, CaseID: row.CaseID, CaseVersion: row.CaseVersion, Action: row.Action, Status: row.Status, Reason: row.Reason, ReasonCut: row.ReasonCut,
		Plan: reconcile.Plan{Keep: row.Keep, Reverse: row.Reverse}, NewKey: row.NewKey.String, NewEventID: row.NewEventID.String,
		By: cases.Person{ID: row.DecidedByID, Name: row.DecidedBy}, At: row.DecidedAt.UTC(), NeedsApproval: row.NeedsApproval,
		Reviewer: cases.Person{ID: row.ReviewedByID.String, Name: row.ReviewedBy.String}, ReviewedAt: orZero(row.ReviewedAt),
		AuthorID: row.AuthorID, LoggedWithdrawn: row.Withdrawn,
	}
	for _, risk := range row.Acknowledged {
		d.Acknowledged = append(d.Acknowledged, cases.Risk(risk))
	}
	return d, errors.Join(json.Unmarshal(row.Basis, &d.Basis), json.Unmarshal(row.Refund, &d.Refund))
}

// familiesOfCases has each of the cases $1 as the owner of itself, and of those merged into it.
const familiesOfCases = `(
	SELECT id, id AS owner FROM unnest($1::uuid[]) AS id
	UNION ALL SELECT id, merged_into FROM cases WHERE merged_into = ANY ($1)) AS family`

// attachDecisions gives each case its decisions, and those of the cases merged into it.
func (q Queries) attachDecisions(ctx context.Context, list []cases.Case) error {
	byID, ids := make(map[string]*cases.Case, len(list)), make([]string, len(list))
	for i := range list {
		byID[list[i].ID], ids[i] = &list[i], list[i].ID
	}
	rows, err := all[decisionRow](ctx, q, `
		SELECT owner, d.id, d.case_id, case_version, action, status, reason, reason_cut, acknowledged, keep, reverse, refund, new_key,
			(SELECT event_id FROM reissues WHERE key = new_key), decided_by_id, decided_by, decided_at,
			needs_approval, reviewed_by_id, reviewed_by, reviewed_at, basis, author_id, logged_withdrawn
		FROM `+familiesOfCases+`
		JOIN decisions AS d ON d.case_id = family.id
		ORDER BY decided_at, case_version`, pq.StringArray(ids))
	if err != nil || len(rows) == 0 {
		return err
	}
	decisionIDs := make([]string, len(rows))
	for i, row := range rows {
		decisionIDs[i] = row.ID
	}
	instructions, err := q.instructionsOf(ctx, decisionIDs)
	if err != nil {
		return err
	}
	if err := q.attachRefunds(ctx, rows, instructions); err != nil {
		return err
	}
	for _, row := range rows {
		d, err := row.decision()
		if err != nil {
			return err
		}
		d.Instruction = instructions[d.ID]
		byID[row.Owner].Decisions = append(byID[row.Owner].Decisions, d)
	}
	return q.attachEndings(ctx, byID)
}

// attachEndings reads the history only of the few cases on which a decision has ended.
func (q Queries) attachEndings(ctx context.Context, byID map[string]*cases.Case) error {
	var ids []string
	for id, c := range byID {
		if cases.MayHaveEndings(c) {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	var next cases.Event
	history := map[string][]cases.Event{}
	err := q.each(ctx, []any{&next.CaseID, &next.At, &next.Kind, &next.Person, &next.Text}, func() error {
		next.At = next.At.UTC()
		history[next.CaseID] = append(history[next.CaseID], next)
		return nil
	}, `
		SELECT owner, at, kind, person, text FROM `+familiesOfCases+` JOIN case_events AS e ON e.case_id = family.id
		WHERE kind IN ('note', 'reopened') ORDER BY e.id`, pq.StringArray(ids))
	for _, id := range ids {
		cases.AddEndings(byID[id], history[id])
	}
	return err
}

// CaseOfDecision names the case on which a decision was made.
func (q Queries) CaseOfDecision(ctx context.Context, id string) (string, error) {
	return one[string](ctx, q, `SELECT case_id FROM decisions WHERE id = ANY ($1::uuid[])`, idList([]string{id}))
}

// ProposedAction gives the case and the action of a decision that awaits approval.
func (q Queries) ProposedAction(ctx context.Context, id string) (caseID string, action cases.Action, err error) {
	row, err := one[decisionRow](ctx, q, `SELECT case_id, action FROM decisions WHERE id = ANY ($1::uuid[]) AND status = 'proposed'`,
		idList([]string{id}))
	return row.CaseID, row.Action, err
}

// A Submitted decision is known again by these two digests.
type Submitted struct {
	// Key stands for the person and their Idempotency-Key, and Request for what they sent under it.
	Key     []byte `db:"idempotency_key"`
	Request []byte `db:"request_digest"`
	ID      string `db:"id"`
	CaseID  string `db:"case_id"`
}

// SubmittedUnder finds the decision that was made under a key.
func (q Queries) SubmittedUnder(ctx context.Context, key []byte) (Submitted, error) {
	return one[Submitted](ctx, q, `SELECT idempotency_key, request_digest, id, case_id FROM decisions WHERE idempotency_key = $1`, key)
}

// AddDecision stores a new decision, once its case has been saved.
func (tx *Tx) AddDecision(ctx context.Context, d *cases.Decision, as Submitted) error {
	basis, err := json.Marshal(d.Basis)
	if err != nil {
		return err
	}
	refund, err := json.Marshal(d.Refund)
	if err != nil {
		return err
	}
	acknowledged := pq.StringArray{}
	for _, risk := range d.Acknowledged {
		acknowledged = append(acknowledged, string(risk))
	}
	return tx.exec(ctx, `
		INSERT INTO decisions (id, case_id, case_version, action, status, reason, acknowledged, keep, reverse, new_key,
			decided_by_id, decided_by, decided_at, needs_approval, idempotency_key, request_digest, basis, refund, author_id)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, nullif($10, '')::uuid, $11, $12, $13, $14, $15, $16, $17, $18, $19)`,
		d.ID, d.CaseID, d.CaseVersion, d.Action, d.Status, d.Reason, acknowledged, d.Keep, arrayLiteral(d.Reverse), d.NewKey,
		d.By.ID, d.By.Name, d.At, d.NeedsApproval, as.Key, as.Request, string(basis), string(refund), d.AuthorID)
}

// SaveReview stores a second person's answer to a proposal, once its case has been saved.
func (tx *Tx) SaveReview(ctx context.Context, d *cases.Decision) error {
	return tx.change(ctx, `
		UPDATE decisions SET status = $2, new_key = nullif($3, '')::uuid, reviewed_by_id = $4, reviewed_by = $5,
			reviewed_at = $6, logged_withdrawn = $7
		WHERE id = $1 AND status = 'proposed'`,
		d.ID, d.Status, d.NewKey, d.Reviewer.ID, d.Reviewer.Name, d.ReviewedAt, d.LoggedWithdrawn)
}

// endDecisions stores which decisions have stopped counting, and which instructions are not to be sent.
func (tx *Tx) endDecisions(ctx context.Context, list []*cases.Case) error {
	var ended, stopped []cases.Decision
	for _, c := range list {
		for _, d := range c.Decisions {
			if d.Status == cases.Replaced || d.Status == cases.Lapsed {
				ended = append(ended, d)
			}
			if i := d.Instruction; i != nil && (i.Status == cases.Withdrawn || i.Status == cases.Obeyed) {
				stopped = append(stopped, d)
			}
		}
	}
	if len(ended)+len(stopped) == 0 {
		return nil
	}
	id := func(d cases.Decision) string { return d.ID }
	return tx.exec(ctx, `
		WITH stopped AS (
			UPDATE instructions SET status = next.status FROM unnest($3::text[]::uuid[], $4::text[]) AS next (id, status)
			WHERE instructions.id = next.id AND instructions.status = 'waiting')
		UPDATE decisions SET status = next.status FROM unnest($1::text[]::uuid[], $2::text[]) AS next (id, status)
		WHERE decisions.id = next.id AND decisions.status IN ('proposed', 'in_force')`,
		texts(ended, id), texts(ended, func(d cases.Decision) string { return string(d.Status) }),
		texts(stopped, id), texts(stopped, func(d cases.Decision) string { return string(d.Instruction.Status) }))
}
