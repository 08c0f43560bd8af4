package store

import (
	"context"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// EachVoidedRecord visits the voided records of some units. One that cannot be read was never judged,
// and is left out.
func (q Queries) EachVoidedRecord(ctx context.Context, units []cases.Unit, visit func(reconcile.Record)) error {
	var row storedRecord
	return q.spread().each(ctx, row.columns(), func() error {
		var record reconcile.Record
		if _, err := row.decode(&record, ""); err == nil {
			visit(record)
		}
		return nil
	}, `SELECT `+recordColumnNames+` FROM records WHERE unit = ANY ($1::bigint[]) AND voided`, unitList(units))
}
