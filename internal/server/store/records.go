package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// A UnitRecords is the records that count under one unit.
type UnitRecords struct {
	Records []reconcile.Record
	// Bytes is about the memory that judging the records takes.
	Bytes int
	// Err is set if one of them could not be read.
	Err error

	bodies, largest int
}

// ErrTooMuch ends a read that would take more memory than it was allowed.
var ErrTooMuch = errors.New("the records are too large to read at once")

const (
	// recordOverhead is the size of a record apart from its texts.
	recordOverhead = 600
	// What a body has beyond ordinaryBody counts many times, since a case holds it in its request and
	// its differences, and is read, compared and written. Each further request under the key may be
	// one more case, with the largest body as its original. The two factors are measured.
	ordinaryBody, copiesOfBody, copiesOfOriginal = 4 << 10, 12, 20
)

// weigh adds a record whose bodies, less one that it shares with the record before, have a size.
func (l *UnitRecords) weigh(bodies, rest int) {
	beyond := max(0, bodies-ordinaryBody)
	l.Bytes += bodies + rest + copiesOfBody*beyond
	if bodies > 0 {
		was := max(0, l.bodies-1) * l.largest
		l.bodies, l.largest = l.bodies+1, max(l.largest, beyond)
		l.Bytes += copiesOfOriginal * ((l.bodies-1)*l.largest - was)
	}
}

// storedRecord holds the columns of a record while a row is scanned.
type storedRecord struct {
	at time.Time

	digest, receiver, facts, subject, material, storedMaterial, extra sql.RawBytes
}

const recordColumnNames = `at, digest, receiver, facts, subject, material, stored_material, extra`

func (s *storedRecord) columns() []any {
	return []any{&s.at, &s.digest, &s.receiver, &s.facts, &s.subject, &s.material, &s.storedMaterial, &s.extra}
}

// decode shares material with the previous record where it is equal, as it is in a retry storm.
func (s *storedRecord) decode(r *reconcile.Record, previous reconcile.Body) (bodies int, err error) {
	if err := readFacts(r, s.facts, s.at); err != nil {
		// The decoder's message may quote the record.
		return 0, fmt.Errorf("the stored record %x cannot be read", s.digest)
	}
	copy(r.Digest[:], s.digest)
	r.Receiver, r.Subject, r.Material = string(s.receiver), string(s.subject), previous
	if string(s.material) != string(previous) {
		r.Material = reconcile.Body(s.material)
		bodies = len(s.material)
	}
	if r.Stored != nil {
		r.Stored.Material = reconcile.Body(s.storedMaterial)
	}
	r.Extra = reconcile.Body(s.extra)
	ingest.ReadExtra(r)
	return bodies + len(s.storedMaterial), nil
}

// RecordsOfUnits reads the records of each unit, less those that were voided. A unit with more than
// perUnit records is incomplete.
func (q Queries) RecordsOfUnits(ctx context.Context, units []cases.Unit, perUnit, maxBytes int) ([]UnitRecords, error) {
	sorted := sortedUnits(units)
	found, total := make([]UnitRecords, len(sorted)), 0
	of := func(unit cases.Unit) *UnitRecords { return &found[positionOf(sorted, unit)] }
	read := func(some []cases.Unit, limit int, keep func(int) bool) error {
		for _, unit := range some {
			total -= of(unit).Bytes
			*of(unit) = UnitRecords{}
		}
		var unit cases.Unit
		var row storedRecord
		return q.spread().each(ctx, append([]any{&unit}, row.columns()...), func() error {
			if keep(positionOf(some, unit)) {
				total += of(unit).add(&row)
			}
			if total > maxBytes {
				return ErrTooMuch
			}
			return nil
		}, `
			SELECT unit, `+recordColumnNames+` FROM records WHERE unit = ANY ($1::bigint[]) AND NOT voided
			ORDER BY unit, digest LIMIT $2`, unitList(some), limit)
	}
	err := q.unitsByShard(ctx, sorted, func(some []cases.Unit) error { return withQuota(some, perUnit+1, read) })
	byUnit := make([]UnitRecords, len(units))
	for i, unit := range units {
		byUnit[i] = *of(unit)
	}
	return byUnit, err
}

// add returns the bytes that the record adds.
func (l *UnitRecords) add(row *storedRecord) int {
	var previous reconcile.Body
	if len(l.Records) > 0 {
		previous = l.Records[len(l.Records)-1].Material
	} else {
		l.Records = make([]reconcile.Record, 0, 2) // one from each side
	}
	l.Records = append(l.Records, reconcile.Record{})
	record := &l.Records[len(l.Records)-1]
	bodies, err := row.decode(record, previous)
	if err != nil {
		l.Err = err
	}
	if n := len(l.Records); n > 1 && record.Stored != nil {
		if earlier := l.Records[n-2].Stored; earlier != nil && earlier.Material == record.Stored.Material {
			record.Stored.Material, bodies = earlier.Material, bodies-len(earlier.Material)
		}
	}
	before := l.Bytes
	l.weigh(bodies, len(row.extra)+len(record.Response)+len(row.facts)+recordOverhead)
	return l.Bytes - before
}

// A sample tells what a unit is by one of its records, without the customer's content.
type sample struct {
	at            time.Time
	receiver, key string
}

// samplesOf has one for each of the units that has any record.
func (q Queries) samplesOf(ctx context.Context, units []cases.Unit) (map[cases.Unit]sample, error) {
	samples := map[cases.Unit]sample{}
	return samples, withQuota(sortedUnits(units), 1, func(some []cases.Unit, limit int, keep func(int) bool) error {
		var (
			unit  cases.Unit
			next  sample
			facts sql.RawBytes
		)
		return q.spread().each(ctx, []any{&unit, &next.at, &next.receiver, &facts}, func() error {
			if keep(positionOf(some, unit)) {
				var record reconcile.Record
				_ = readFacts(&record, facts, next.at) // a unit with unreadable facts has to be listed too
				next.key = record.Key
				samples[unit] = next
			}
			return nil
		}, `SELECT unit, at, receiver, facts FROM records WHERE unit = ANY ($1::bigint[]) ORDER BY unit, digest LIMIT $2`,
			unitList(some), limit)
	})
}

// RecordsByRef returns those of the records that are still kept, in order of time. One that came
// from several sources is given once.
func (q Queries) RecordsByRef(ctx context.Context, refs []cases.RecordRef) ([]cases.StoredRecord, error) {
	var (
		records  []cases.StoredRecord
		sources  []int32
		position int64
		source   int32
		next     cases.StoredRecord
		row      storedRecord
		previous reconcile.Body
	)
	columns := append([]any{&position, &source, &next.ReceivedAt, &next.Submission, &next.Voided}, row.columns()...)
	err := q.spread().each(ctx, columns, func() error {
		record, ref := next, refs[position-1]
		record.Unit, record.Own, record.ReceivedAt = ref.Unit, ref.Own, next.ReceivedAt.UTC()
		record.ByOperator, record.ByConnection = source == SourceOperator, source == SourceConnection
		_, err := row.decode(&record.Record, previous)
		previous = record.Material
		records, sources = append(records, record), append(sources, source)
		return err
	}, `
		SELECT DISTINCT ON (place) place, source_id, received_at, coalesce(submission_id, 0), voided, `+recordColumnNames+`
		FROM unnest($1::bigint[], $2::bytea[]) WITH ORDINALITY AS ref (its_unit, its_digest, place)
		JOIN records ON unit = its_unit AND digest = its_digest ORDER BY place, voided, received_at`,
		bigints(refs, func(ref cases.RecordRef) int64 { return int64(ref.Unit) }),
		byteas(refs, func(ref cases.RecordRef) []byte { return ref.Digest[:] }))
	if err != nil {
		return nil, err
	}
	var name string
	err = q.each(ctx, []any{&position, &name}, func() error {
		records[position-1].Source = name
		return nil
	}, `SELECT place, name FROM unnest($1::integer[]) WITH ORDINALITY AS wanted (id, place) JOIN sources USING (id)`,
		integers(sources, func(id int32) int32 { return id }))
	slices.SortFunc(records, func(a, b cases.StoredRecord) int {
		if order := a.At().Compare(b.At()); order != 0 {
			return order
		}
		return slices.Compare(a.Digest[:], b.Digest[:])
	})
	return records, err
}

// HasRecordsAt reports whether any record names a receiver. No index helps: to say no, it reads them all.
func (q Queries) HasRecordsAt(ctx context.Context, receiver string) (bool, error) {
	found, err := all[bool](ctx, q.spread(), `SELECT true FROM records WHERE receiver = $1 LIMIT 1`, receiver)
	return len(found) > 0, err
}

// UnitsAfter lists the units of the next records in the order of the index, those of the given
// receivers alone unless that is nil. The last unit looked at equals from once there are no more.
func (q Queries) UnitsAfter(ctx context.Context, from cases.Unit, receivers []string, records int) (units []cases.Unit, last cases.Unit, err error) {
	var unit cases.Unit
	var receiver string
	last = from
	err = q.spread().each(ctx, []any{&unit, &receiver}, func() error {
		if last = max(last, unit); receivers == nil || slices.Contains(receivers, receiver) {
			units = append(units, unit)
		}
		return nil
	}, `SELECT DISTINCT unit, receiver FROM (SELECT unit, receiver FROM records WHERE unit > $1 ORDER BY unit LIMIT $2) AS next`, from, records)
	return units, last, err
}

// orZero reads a time that may be null.
func orZero(t sql.NullTime) time.Time {
	if !t.Valid {
		return time.Time{}
	}
	return t.Time.UTC()
}

func orNull(t time.Time) sql.NullTime { return sql.NullTime{Time: t, Valid: !t.IsZero()} }
