package store

import (
	"bytes"
	"context"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/erasure"
	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/reconcile"
)

// UnitsLinkedTo lists every unit that may mention a subject, in any spelling.
func (q Queries) UnitsLinkedTo(ctx context.Context, subjects []string) ([]cases.Unit, error) {
	terms := slices.Clone(subjects)
	for _, subject := range subjects {
		terms = append(terms, links.Alias(subject))
	}
	return all[cases.Unit](ctx, q.spread(), `SELECT DISTINCT unit FROM links WHERE term = ANY ($1::bigint[])`,
		bigints(terms, func(term string) int64 { return q.hash("term", term) }))
}

// LoggedResults lists what decisions have named to keep or to reverse, where that may hold any of the names.
func (q Queries) LoggedResults(ctx context.Context, names erasure.Names) ([]string, error) {
	return all[string](ctx, q, `
		SELECT DISTINCT result FROM decisions,
			unnest(reverse || keep || ARRAY(SELECT json_array_elements(refund::json)->>'result_id')) AS result
		WHERE action = 'compensate' AND `+holding("convert_to(result, 'UTF8')"), pattern(names))
}

// WholeUnits reads each unit's records with their unknown fields, voided ones included.
func (q Queries) WholeUnits(ctx context.Context, units []cases.Unit) (map[cases.Unit][]reconcile.Record, error) {
	var (
		unit cases.Unit
		row  storedRecord
	)
	byUnit := map[cases.Unit][]reconcile.Record{}
	return byUnit, q.spread().each(ctx, append([]any{&unit}, row.columns()...), func() error {
		var r reconcile.Record
		_, err := row.decode(&r, "")
		byUnit[unit] = append(byUnit[unit], r)
		return err
	}, `SELECT DISTINCT ON (unit, digest) unit, `+recordColumnNames+` FROM records WHERE unit = ANY ($1::bigint[])
		ORDER BY unit, digest, received_at`, unitList(units))
}

// RewriteRecords replaces the content of stored records, which keep their digests.
func (tx *Tx) RewriteRecords(ctx context.Context, records []reconcile.Record) error {
	rows := make([]arrival, len(records))
	for i := range records {
		rows[i] = arrival{Record: &records[i], unit: tx.UnitOf(&records[i])}
	}
	return tx.spread().exec(ctx, `
		UPDATE records SET facts = new.facts, subject = nullif(new.subject, ''), material = new.material,
			stored_material = new.stored_material, extra = new.extra
		FROM unnest($1::bigint[], $2::bytea[], $3::integer[], $4::timestamptz[], $5::text[], $6::text[], $7::text[], $8::bytea[], $9::bytea[], $10::bytea[])
			AS new (unit, digest, source_id, at, receiver, facts, subject, material, stored_material, extra)
		WHERE records.unit = new.unit AND records.digest = new.digest`, recordColumns(rows)...)
}

// RewriteReissues lets change take content out of the requests that cases' reissues replaced.
func (tx *Tx) RewriteReissues(ctx context.Context, caseID string, change func(*reconcile.Request)) error {
	rows, err := all[struct {
		Key     string
		Request []byte
	}](ctx, tx.Queries, `SELECT key, request FROM reissues WHERE case_id = ANY (`+family+`)`, idList([]string{caseID}))
	for _, row := range rows {
		var request reconcile.Request
		if err := json.Unmarshal(row.Request, &request); err != nil {
			return err
		}
		change(&request)
		text, err := json.Marshal(request, jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return err
		}
		if err := tx.exec(ctx, `UPDATE reissues SET request = $2 WHERE key = $1`, row.Key, text); err != nil {
			return err
		}
	}
	return err
}

// ReplaceInInstructions replaces a member's text in the instructions of a case, which may then still be sent.
func (tx *Tx) ReplaceInInstructions(ctx context.Context, caseID, member, was, value string) error {
	written := func(text string) []byte {
		quoted, _ := jsontext.AppendQuote([]byte(`"`+member+`":`), text) // ids and reasons are valid text
		return quoted
	}
	return tx.RewriteInstructions(ctx, caseID, func(body []byte) ([]byte, error) {
		return bytes.Replace(body, written(was), written(value), 1), nil
	})
}

// EraseBulkReasons removes the reason of each bulk decision on the cases, unless it is also the reason
// for a decision on another customer's case, or is yet to be.
func (tx *Tx) EraseBulkReasons(ctx context.Context, caseIDs []string) error {
	return tx.exec(ctx, `
		WITH theirs AS (SELECT unnest(`+family+`) AS id)
		UPDATE bulk_runs SET reason = $2
		WHERE reason <> '' AND id IN (SELECT run_id FROM bulk_cases WHERE case_id IN (TABLE theirs)) AND NOT EXISTS (
			SELECT FROM bulk_cases AS other LEFT JOIN decisions AS made ON made.id = decision_id
			WHERE run_id = bulk_runs.id AND other.case_id NOT IN (TABLE theirs)
				AND (refusal IS NULL OR refusal = '' AND made.reason <> $2))`, idList(caseIDs), audit.ErasedText)
}

// EraseTexts removes what people wrote on the cases, and the bodies of their instructions, which
// can then not be sent.
func (tx *Tx) EraseTexts(ctx context.Context, caseIDs []string) error {
	return tx.exec(ctx, `
		WITH made AS (UPDATE decisions SET reason = $2 WHERE case_id = ANY (`+family+`) RETURNING id),
		unlinked AS (DELETE FROM tickets WHERE case_id = ANY (`+family+`)),
		noted AS (UPDATE case_events SET text = $2 WHERE case_id = ANY (`+family+`) AND person <> '' AND kind <> $3)
		UPDATE instructions SET body = '', expires_at = least(expires_at, created_at) WHERE id IN (TABLE made)`,
		idList(caseIDs), audit.ErasedText, cases.EventAssigned)
}

// LockReceiversOf is [Tx.LockReceivers] for those of some cases, and further ones.
func (tx *Tx) LockReceiversOf(ctx context.Context, caseIDs, more []string) error {
	receivers, err := all[string](ctx, tx.Queries, `SELECT DISTINCT receiver FROM cases WHERE id = ANY ($1::uuid[])`, idList(caseIDs))
	if err != nil {
		return err
	}
	return tx.LockReceivers(ctx, append(receivers, more...)...)
}
