package store

import (
	"context"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/cases"
)

// LockLog returns the stored checkpoint, and holds off other writers of the log until the
// transaction ends. Nothing else may be locked after it.
func (tx *Tx) LockLog(ctx context.Context) (string, error) {
	return one[string](ctx, tx.Queries, `SELECT checkpoint FROM audit_head FOR UPDATE`)
}

func (q Queries) LogHead(ctx context.Context) (string, error) {
	return one[string](ctx, q, `SELECT checkpoint FROM audit_head`)
}

const selectLeaves = `SELECT position AS index, entry AS text, hashes FROM audit_entries `

// LeavesAt returns those of the named leaves that exist.
func (q Queries) LeavesAt(ctx context.Context, indexes []int64) ([]audit.Leaf, error) {
	return all[audit.Leaf](ctx, q, selectLeaves+`WHERE position = ANY($1)`, pq.Array(indexes))
}

// Leaves returns up to limit leaves in order, from one index up to but not including another.
func (q Queries) Leaves(ctx context.Context, from, to int64, limit int) ([]audit.Leaf, error) {
	return all[audit.Leaf](ctx, q, selectLeaves+`WHERE position >= $1 AND position < $2 ORDER BY position LIMIT $3`, from, to, limit)
}

// AppendLeaves stores the leaves of entries, with the checkpoint that covers them.
func (tx *Tx) AppendLeaves(ctx context.Context, entries []audit.Entry, leaves []audit.Leaf, head audit.Checkpoint) error {
	var (
		indexes                                []int64
		times, people, actions, targets, texts []string
		hashes                                 [][]byte
	)
	for i, entry := range entries {
		indexes, texts, hashes = append(indexes, leaves[i].Index), append(texts, leaves[i].Text), append(hashes, leaves[i].Hashes)
		times, actions = append(times, entry.Time.Format(time.RFC3339Nano)), append(actions, entry.Action)
		people, targets = append(people, indexable(entry.Person)), append(targets, indexable(entry.Target))
	}
	return tx.exec(ctx, `
		WITH appended AS (
			INSERT INTO audit_entries (position, at, person, action, target, entry, hashes)
			SELECT * FROM unnest($1::bigint[], $2::timestamptz[], $3::text[], $4::text[], $5::text[], $6::text[], $7::bytea[]))
		UPDATE audit_head SET checkpoint = $8`,
		pq.Array(indexes), pq.Array(times), pq.Array(people), pq.Array(actions), pq.Array(targets), pq.Array(texts),
		pq.Array(hashes), head.Text)
}

// indexable makes any name fit a text column and its index, so that no name can fail its entry.
func indexable(name string) string {
	const maxBytes = 1024
	return strings.ToValidUTF8(strings.ReplaceAll(name[:min(len(name), maxBytes)], "\x00", ""), "")
}

// FindLeaves returns up to limit leaves that pass a filter, newest first, from before an index.
func (q Queries) FindLeaves(ctx context.Context, filter audit.Filter, before int64, limit int) ([]audit.Leaf, error) {
	from, to := periodEnds(filter.Period)
	return all[audit.Leaf](ctx, q, selectLeaves+`
		WHERE position < $1 AND at >= $2 AND at < $3
		  AND ($4 = '' OR person = $4) AND ($5 = '' OR action = $5) AND ($6 = '' OR target = $6)
		ORDER BY position DESC LIMIT $7`,
		before, from, to, indexable(filter.Person), filter.Action, indexable(filter.Target), limit)
}

func periodEnds(period cases.Period) (from, to any) {
	from, to = "-infinity", "infinity"
	if !period.From.IsZero() {
		from = period.From
	}
	if !period.To.IsZero() {
		to = period.To
	}
	return from, to
}

func (q Queries) LoggedPeople(ctx context.Context) ([]string, error) { return q.logged(ctx, "person") }

func (q Queries) LoggedActions(ctx context.Context) ([]string, error) { return q.logged(ctx, "action") }

// logged hops along a column's index from one value to the next, where DISTINCT would read it all.
func (q Queries) logged(ctx context.Context, column string) ([]string, error) {
	return all[string](ctx, q, `
		WITH RECURSIVE found (value) AS (
			SELECT ''
			UNION ALL
			SELECT (SELECT min(`+column+`) FROM audit_entries WHERE `+column+` > value) FROM found WHERE value IS NOT NULL)
		SELECT value FROM found WHERE value <> '' LIMIT 1000`)
}

// AddEvidence keeps the list of the records that were on screen at a decision.
func (tx *Tx) AddEvidence(ctx context.Context, decisionID string, records []cases.RecordRef) error {
	text, err := json.Marshal(records)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO decision_evidence (decision_id, records) VALUES ($1, $2)`, decisionID, string(text))
}

// Evidence returns what [Tx.AddEvidence] kept, by decision, unless it has since been removed.
func (q Queries) Evidence(ctx context.Context, decisionIDs []string) (map[string][]cases.RecordRef, error) {
	rows, err := all[struct{ ID, Records string }](ctx, q,
		`SELECT decision_id AS id, records FROM decision_evidence WHERE decision_id = ANY($1::uuid[])`, pq.Array(decisionIDs))
	if err != nil {
		return nil, err
	}
	evidence := make(map[string][]cases.RecordRef, len(rows))
	for _, row := range rows {
		var records []cases.RecordRef
		if err := json.Unmarshal([]byte(row.Records), &records); err != nil {
			return nil, err
		}
		evidence[row.ID] = records
	}
	return evidence, nil
}

// AtOneMoment runs reads that all see the database as it was at the first of them. On a cluster they may see
// records and links as they were somewhat later.
func (s *Store) AtOneMoment(ctx context.Context, read func(Queries) error) error {
	return s.Atomically(ctx, func(tx *Tx) error {
		if err := tx.exec(ctx, `SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY`); err != nil {
			return err
		}
		return read(tx.Queries)
	})
}

// WithEvidenceAtOneMoment is [Store.AtOneMoment] for reads that must find each record that a case or a seal of that
// moment names. Retention and redaction wait for them, since both write aliases.
func (s *Store) WithEvidenceAtOneMoment(ctx context.Context, read func(Queries) error) error {
	return s.AtOneMoment(ctx, func(q Queries) error {
		// Unlike an advisory lock, this one can be taken before the moment is fixed.
		if err := q.exec(ctx, `LOCK TABLE aliases IN SHARE MODE`); err != nil {
			return err
		}
		return read(q)
	})
}
