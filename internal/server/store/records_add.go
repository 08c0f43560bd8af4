package store

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// The built-in sources, which nobody can post as.
const (
	SourceImport     = 1
	SourceOperator   = 2
	SourceConnection = 3
)

const tallySlots = 16

// Arrivals are records to store in one statement.
type Arrivals struct {
	Records []reconcile.Record
	// Sources has the source of each record.
	Sources []int32
	// Submission is the import or verification that brought them, or zero.
	Submission int64
	// Config is what their links are made with, and ConfigVersion its number.
	Config        reconcile.Config
	ConfigVersion int
	// Erasures is [Configuration.Erasures] as it was before they were held against the tombstones.
	// It is nil for records that are made of stored ones, under the lock of their receiver.
	Erasures *int
}

type arrival struct {
	*reconcile.Record
	unit     cases.Unit
	source   int32
	position int
}

func (a arrival) compare(b arrival) int {
	return cmp.Or(cmp.Compare(a.unit, b.unit), bytes.Compare(a.Digest[:], b.Digest[:]), cmp.Compare(a.source, b.source))
}

// AddRecords stores records with their links and the work of judging them, all or nothing. It
// says of each whether it was there already.
func (q Queries) AddRecords(ctx context.Context, in Arrivals) (duplicate []bool, err error) {
	rows := make([]arrival, len(in.Records))
	for i := range rows {
		rows[i] = arrival{&in.Records[i], q.UnitOf(&in.Records[i]), in.Sources[i], i}
	}
	// Overlapping statements deadlock unless they take their rows in one order.
	slices.SortFunc(rows, func(a, b arrival) int { return cmp.Or(a.compare(b), a.position-b.position) })
	rows = slices.CompactFunc(rows, func(a, b arrival) bool { return a.compare(b) == 0 })

	offers, work := q.linksOf(rows, in.Config)
	columns := recordColumns(rows)
	args := slices.Concat(columns, linkColumns(offers), queueColumns(work), []any{
		in.Submission, in.ConfigVersion, in.Erasures, unitsPerRow, rand.IntN(tallySlots), mayNameNewEvents(columns),
	})
	names, err := one[sql.Null[[]byte]](ctx, q, `
		SELECT add_records($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21,
			$22, $23, $24)`, args...)
	if err != nil {
		return nil, err
	}

	stored := map[string]bool{}
	for name := range slices.Chunk(names.V, len(reconcile.Digest{})+4) {
		stored[string(name)] = true
	}
	duplicate = slices.Repeat([]bool{true}, len(in.Records))
	for _, row := range rows {
		duplicate[row.position] = names.Valid && !stored[string(binary.BigEndian.AppendUint32(row.Digest[:], uint32(row.source)))]
	}
	return duplicate, nil
}

// mayNameNewEvents spares the database a search of each record for the event of a reissue. Hardly any has one.
func mayNameNewEvents(columns []any) bool {
	return slices.ContainsFunc(columns, func(column any) bool { return bytes.Contains(column.([]byte), []byte("reissue-")) })
}

func recordColumns(rows []arrival) []any {
	return []any{
		bigints(rows, func(r arrival) int64 { return int64(r.unit) }),
		byteas(rows, func(r arrival) []byte { return r.Digest[:] }),
		integers(rows, func(r arrival) int32 { return r.source }),
		timestamps(rows, func(r arrival) time.Time { return r.At() }),
		texts(rows, func(r arrival) string { return r.Receiver }),
		variableWidth(oidText, rows, func(r arrival) []byte { return factsOf(r.Record) }),
		texts(rows, func(r arrival) string { return r.Subject }),
		byteas(rows, func(r arrival) reconcile.Body { return r.Material }),
		byteas(rows, func(r arrival) reconcile.Body {
			if r.Stored == nil {
				return ""
			}
			return r.Stored.Material
		}),
		byteas(rows, func(r arrival) reconcile.Body { return r.Extra }),
	}
}

// queueColumns puts together the units that may share a row of pending: those of a lane, with seeks or without.
func queueColumns(work []arrivedUnit) []any {
	slices.SortFunc(work, func(a, b arrivedUnit) int {
		return cmp.Or(cmp.Compare(a.lane, b.lane), cmp.Compare(len(a.seeks), len(b.seeks)))
	})
	return []any{
		bigints(work, func(u arrivedUnit) int64 { return int64(u.unit) }),
		integers(work, func(u arrivedUnit) int32 { return u.lane }),
		integers(work, func(u arrivedUnit) int32 { return int32(u.records) }),
		byteas(work, func(u arrivedUnit) []byte {
			if !u.isPlain {
				return nil
			}
			return u.pack()
		}),
	}
}
