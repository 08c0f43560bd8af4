package store

import (
	"bytes"
	"context"

	"github.com/go-json-experiment/json"

	"github.com/samekey/samekey/internal/domain/cases"
)

// RewriteInstructions lets change edit the body of each instruction of a case.
func (tx *Tx) RewriteInstructions(ctx context.Context, caseID string, change func([]byte) ([]byte, error)) error {
	rows, err := all[struct {
		ID   string
		Body []byte
	}](ctx, tx.Queries, `
		SELECT id, body FROM instructions JOIN decisions USING (id) WHERE case_id = ANY (`+family+`) AND body <> ''
		ORDER BY id FOR UPDATE OF instructions`, idList([]string{caseID}))
	for _, row := range rows {
		body, err := change(row.Body)
		if err == nil && !bytes.Equal(body, row.Body) {
			err = tx.exec(ctx, `UPDATE instructions SET body = $2 WHERE id = $1`, row.ID, body)
		}
		if err != nil {
			return err
		}
	}
	return err
}

// SaveBasis stores what a decision rests on, in the terms that its case now has.
func (tx *Tx) SaveBasis(ctx context.Context, d *cases.Decision) error {
	basis, err := json.Marshal(d.Basis)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `UPDATE decisions SET basis = $2 WHERE id = $1`, d.ID, string(basis))
}

// RefileReissues lets a case's reissues be found by the event and subject that it now has.
func (tx *Tx) RefileReissues(ctx context.Context, c *cases.Case) error {
	event, _, subject, _ := tx.reissueRefs(c)
	return tx.exec(ctx, `UPDATE reissues SET event_ref = $2, subject_ref = $3 WHERE case_id = ANY (`+family+`)`,
		idList([]string{c.ID}), event, subject)
}

// RewriteOperations lets change edit the operations and routes that no living case writes.
func (tx *Tx) RewriteOperations(ctx context.Context, change func(receiver, operation string) string) error {
	if err := tx.LockProblems(ctx); err != nil {
		return err
	}
	for _, place := range []struct{ table, column, rows string }{
		{"cases", "operation", "merged_into IS NOT NULL"},
		{"cases", "route", "merged_into IS NOT NULL AND route IS NOT NULL"},
		{"case_changes", "operation", "true"},
		{"problems", "operation", "true"},
	} {
		rows, err := all[struct{ Receiver, Text string }](ctx, tx.Queries,
			`SELECT DISTINCT receiver, `+place.column+` AS text FROM `+place.table+` WHERE `+place.rows)
		if err != nil {
			return err
		}
		update := `UPDATE ` + place.table + ` SET ` + place.column + ` = $3
			WHERE receiver = $1 AND ` + place.column + ` = $2 AND ` + place.rows
		for _, row := range rows {
			if changed := change(row.Receiver, row.Text); changed != row.Text {
				if err := tx.exec(ctx, update, row.Receiver, row.Text, changed); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
