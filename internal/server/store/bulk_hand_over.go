package store

import (
	"context"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
)

// instructionsOfRun are those of the bulk decision $1, each as i.
const instructionsOfRun = `
	FROM bulk_cases JOIN instructions AS i ON i.id = decision_id JOIN cases ON cases.id = case_id
	WHERE run_id = $1 AND refusal = '' AND `

// BulkUnsent lists the first of a run's decisions that nothing is taking, or may have taken, to their callers.
func (q Queries) BulkUnsent(ctx context.Context, id string, limit int) ([]Outgoing, error) {
	return all[Outgoing](ctx, q, `
		SELECT i.id, case_id, (SELECT action FROM decisions WHERE id = i.id)`+instructionsOfRun+unsent+`
		ORDER BY position LIMIT $2`, id, limit)
}

// BulkHandOvers lists the times at which a run's decisions were handed over, the latest first.
func (q Queries) BulkHandOvers(ctx context.Context, id string) ([]cases.HandOver, error) {
	return all[cases.HandOver](ctx, q, `
		SELECT delivered_at AS at, handed_over_by AS person, count(*) AS decisions`+instructionsOfRun+`
			handed_over_by <> ''
		GROUP BY 1, 2 ORDER BY 1 DESC`, id)
}

// BulkHandedOver lists those of a run's decisions that were handed over at one moment.
func (q Queries) BulkHandedOver(ctx context.Context, id string, at time.Time) ([]DecisionRef, error) {
	return all[DecisionRef](ctx, q, `
		SELECT i.id, coalesce(merged_into, cases.id) AS case_id`+instructionsOfRun+`
			handed_over_by <> '' AND delivered_at = $2
		ORDER BY position`, id, at)
}
