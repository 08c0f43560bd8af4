package store

import (
	"context"
	"slices"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/setup"
)

// PutAside notes that units could not be judged.
func (q Queries) PutAside(ctx context.Context, units []cases.Unit, reason string) error {
	return q.exec(ctx, `
		INSERT INTO set_aside (unit, reason) SELECT unnest($1::bigint[]), $2
		ON CONFLICT (unit) DO UPDATE SET reason = excluded.reason`, unitList(units), reason)
}

// TakeBack notes that units were judged after all.
func (q Queries) TakeBack(ctx context.Context, units []cases.Unit) error {
	return q.exec(ctx, `DELETE FROM set_aside WHERE EXISTS (SELECT FROM set_aside) AND unit = ANY ($1::bigint[])`, unitList(units))
}

// QueueSetAside gives every unit that was set aside another try, as after an upgrade.
func (q Queries) QueueSetAside(ctx context.Context) error {
	units, err := all[cases.Unit](ctx, q, `SELECT unit FROM set_aside`)
	if err != nil {
		return err
	}
	return q.AddPending(ctx, LaneRejudge, units...)
}

// SetAside lists the newest of the units that could not be judged.
func (q Queries) SetAside(ctx context.Context, limit int) ([]setup.SetAside, error) {
	var (
		list  []setup.SetAside
		units []cases.Unit
		next  setup.SetAside
	)
	err := q.each(ctx, []any{&next.Unit, &next.Reason, &next.Since}, func() error {
		next.Since = next.Since.UTC()
		list, units = append(list, next), append(units, next.Unit)
		return nil
	}, `SELECT unit, reason, since FROM set_aside ORDER BY since DESC LIMIT $1`, limit)
	if err != nil {
		return nil, err
	}
	samples, err := q.samplesOf(ctx, units)
	for i, unit := range units {
		list[i].Receiver, list[i].Key = samples[unit].receiver, samples[unit].key
	}
	return slices.DeleteFunc(list, func(aside setup.SetAside) bool {
		_, hasRecords := samples[aside.Unit]
		return !hasRecords
	}), err
}
