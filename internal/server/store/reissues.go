package store

import (
	"context"
	"math"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile/material"
)

// reissueRefs index a case's request by its event, key and subject, with 0 for what it lacks.
// Older rows have the subject as it was spelled.
func (q Queries) reissueRefs(c *cases.Case) (event, key, subject, spelled int64) {
	ref := func(sort, name string) int64 {
		if name == "" {
			return 0
		}
		return q.hash("reissue", sort, c.Receiver, c.Account, name) | 1
	}
	return ref("event", c.Incoming.EventID), ref("key", cases.HandleOf(c)), ref("subject", material.FoldSubject(c.Incoming.Subject)), ref("subject", c.Incoming.Subject)
}

// AddReissue stores a new key. The table's primary key refuses one that was issued before.
func (tx *Tx) AddReissue(ctx context.Context, c *cases.Case, issue cases.Issue) error {
	request, err := json.Marshal(issue.Replaces, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	event, key, subject, _ := tx.reissueRefs(c)
	return tx.exec(ctx, `
		INSERT INTO reissues (key, event_id, case_id, issued_at, issued_by, event_ref, key_ref, subject_ref, request)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		issue.Key, issue.EventID, issue.CaseID, issue.At, issue.By, event, key, subject, request)
}

// ReissuesNear lists for each case, oldest first, its own reissues and those that may be of its request:
// of the same event or, where either has none, the same key. Each names the case that it now belongs to.
func (q Queries) ReissuesNear(ctx context.Context, list []*cases.Case) ([][]cases.Issue, error) {
	var places, events, handles, lowest, highest, issuers pq.Int64Array
	var issued []string
	for i, c := range list {
		event, handle, subject, spelled := q.reissueRefs(c)
		subjects := [][2]int64{{0, 0}, {subject, subject}, {spelled, spelled}}
		if subject == 0 {
			subjects = [][2]int64{{math.MinInt64, math.MaxInt64}}
		}
		for _, between := range slices.Compact(subjects) {
			places, events, handles = append(places, int64(i)), append(events, event), append(handles, handle)
			lowest, highest = append(lowest, between[0]), append(highest, between[1])
		}
		for _, key := range cases.IssuedKeys(c) {
			issuers, issued = append(issuers, int64(i)), append(issued, key)
		}
	}
	return q.loadReissues(ctx, len(list), `
		SELECT place, key FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[])
			AS wanted (place, event, handle, lowest, highest),
		LATERAL (
			SELECT key FROM (
				SELECT * FROM reissues WHERE event <> 0 AND event_ref = event
				UNION ALL SELECT * FROM reissues WHERE event <> 0 AND key_ref = handle AND event_ref = 0
				UNION ALL SELECT * FROM reissues WHERE event = 0 AND key_ref = handle
			) AS near WHERE subject_ref BETWEEN lowest AND highest OFFSET 0
		) AS met
		UNION SELECT * FROM unnest($6::bigint[], $7::uuid[])`,
		places, events, handles, lowest, highest, issuers, pq.StringArray(issued))
}

// loadReissues divides among some lists the reissues that a query selects, as a list's place and a key.
func (q Queries) loadReissues(ctx context.Context, lists int, selected string, args ...any) ([][]cases.Issue, error) {
	var (
		place   int
		next    cases.Issue
		request []byte
	)
	issues := make([][]cases.Issue, lists)
	columns := []any{&place, &next.Key, &next.EventID, &next.CaseID, &next.At, &next.By, &request}
	err := q.each(ctx, columns, func() error {
		issue := next
		issue.At = issue.At.UTC()
		err := json.Unmarshal(request, &issue.Replaces)
		issues[place] = append(issues[place], issue)
		return err
	}, `
		SELECT place, key, event_id, (SELECT coalesce(merged_into, id) FROM cases WHERE id = case_id),
			issued_at, issued_by, request
		FROM (`+selected+`) AS selected (place, its_key),
			LATERAL (SELECT * FROM reissues WHERE key = its_key OFFSET 0) AS reissue
		ORDER BY issued_at`, args...)
	return issues, err
}

// CasesThatIssued names, by key, the cases that issued any of some keys.
func (q Queries) CasesThatIssued(ctx context.Context, keys []string) (map[string]string, error) {
	spellings := map[string][]string{}
	for _, key := range keys {
		for _, parsed := range idList([]string{key}) {
			spellings[parsed] = append(spellings[parsed], key)
		}
	}
	issuers := map[string]string{}
	if len(spellings) == 0 {
		return issuers, nil
	}
	var key, id string
	return issuers, q.each(ctx, []any{&key, &id}, func() error {
		for _, spelled := range spellings[key] {
			issuers[spelled] = id
		}
		return nil
	}, `SELECT key, coalesce(merged_into, id) FROM reissues JOIN cases ON id = case_id WHERE key = ANY ($1::uuid[])`,
		idList(keys))
}
