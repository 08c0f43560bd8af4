package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/cases"
)

func (q Queries) topicColumns(c *cases.Case, topics []cases.Topic) (names, subjects pq.Int64Array) {
	for _, t := range topics {
		subject := int64(anySubject)
		if t.Subject != "" {
			subject = q.hash("topic subject", t.Subject) | 1
		}
		names, subjects = append(names, q.hash("topic", c.Receiver, c.Account, t.Name)), append(subjects, subject)
	}
	return names, subjects
}

// AddTopics files a case under what a decision on it acts on.
func (tx *Tx) AddTopics(ctx context.Context, c *cases.Case, topics []cases.Topic, now time.Time) error {
	if len(topics) == 0 {
		return nil
	}
	names, subjects := tx.topicColumns(c, topics)
	return tx.exec(ctx, `
		INSERT INTO topics (topic, subject, case_id, decided_at)
		SELECT DISTINCT topic, subject, $3::uuid, $4::timestamptz FROM unnest($1::bigint[], $2::bigint[]) AS filed (topic, subject)
		ON CONFLICT (topic, subject, case_id) DO UPDATE SET decided_at = excluded.decided_at`,
		names, subjects, c.ID, now)
}

// CasesUnder returns, for each case, the others that were filed last under each of its topics.
func (q Queries) CasesUnder(
	ctx context.Context, list []*cases.Case, topicsOf func(*cases.Case) []cases.Topic,
) ([][]cases.Case, error) {
	var places, names, subjects pq.Int64Array
	for i, c := range list {
		itsNames, itsSubjects := q.topicColumns(c, topicsOf(c))
		places = append(places, slices.Repeat([]int64{int64(i)}, len(itsNames))...)
		names, subjects = append(names, itsNames...), append(subjects, itsSubjects...)
	}
	others := make([][]cases.Case, len(list))
	if len(places) == 0 {
		return others, nil
	}
	var place int
	var id string
	wantedBy := map[string][]int{}
	err := q.each(ctx, []any{&place, &id}, func() error {
		if id != list[place].ID {
			wantedBy[id] = append(wantedBy[id], place)
		}
		return nil
	}, `
		SELECT DISTINCT place, (SELECT coalesce(merged_into, id) FROM cases WHERE id = case_id)
		FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) AS wanted (place, topic, subject),
		LATERAL (
			SELECT case_id FROM (
				SELECT * FROM topics WHERE topic = wanted.topic AND wanted.subject = 0
				UNION ALL SELECT * FROM topics
				WHERE topic = wanted.topic AND wanted.subject <> 0 AND subject IN (0, wanted.subject)
			) AS met ORDER BY decided_at DESC LIMIT $4
		) AS filed`, places, names, subjects, cases.CasesPerTopic)
	if err != nil {
		return nil, err
	}
	ids := slices.Sorted(maps.Keys(wantedBy))
	found, err := q.CasesNowOf(ctx, ids)
	for _, id := range ids {
		for _, place := range wantedBy[id] {
			if other := found[id]; other != nil {
				others[place] = append(others[place], *other)
			}
		}
	}
	return others, err
}
