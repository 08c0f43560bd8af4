package store

import (
	"context"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
)

func (q Queries) topicColumns(c *cases.Case, topics []cases.Topic) []any {
	return []any{
		bigints(topics, func(t cases.Topic) int64 { return q.hash("topic", c.Receiver, c.Account, t.Name) }),
		bigints(topics, func(t cases.Topic) int64 {
			if t.Subject == "" {
				return anySubject
			}
			return q.hash("topic subject", t.Subject) | 1
		}),
		c.ID,
	}
}

// AddTopics files a case under what a decision on it acts on.
func (tx *Tx) AddTopics(ctx context.Context, c *cases.Case, topics []cases.Topic, now time.Time) error {
	if len(topics) == 0 {
		return nil
	}
	return tx.exec(ctx, `
		INSERT INTO topics (topic, subject, case_id, decided_at)
		SELECT DISTINCT topic, subject, $3::uuid, $4::timestamptz FROM unnest($1::bigint[], $2::bigint[]) AS filed (topic, subject)
		ON CONFLICT (topic, subject, case_id) DO UPDATE SET decided_at = excluded.decided_at`, append(tx.topicColumns(c, topics), now)...)
}

// CasesUnder returns the other cases that were filed last under each topic.
func (q Queries) CasesUnder(ctx context.Context, c *cases.Case, topics []cases.Topic) ([]cases.Case, error) {
	if len(topics) == 0 {
		return nil, nil
	}
	ids, err := all[string](ctx, q, `
		SELECT DISTINCT coalesce(merged_into, id) FROM unnest($1::bigint[], $2::bigint[]) AS wanted (topic, subject),
		LATERAL (
			SELECT case_id FROM (
				SELECT * FROM topics WHERE topic = wanted.topic AND wanted.subject = 0
				UNION ALL SELECT * FROM topics WHERE topic = wanted.topic AND wanted.subject <> 0 AND subject IN (0, wanted.subject)
			) AS met ORDER BY decided_at DESC LIMIT $4
		) AS filed JOIN cases ON id = case_id
		WHERE coalesce(merged_into, id) <> $3`, append(q.topicColumns(c, topics), cases.CasesPerTopic)...)
	if err != nil {
		return nil, err
	}
	return q.Cases(ctx, ids)
}
