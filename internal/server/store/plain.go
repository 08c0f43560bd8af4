package store

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/samekey/samekey/internal/domain/cases"
)

// A PlainUnit got records that raise nothing by themselves, and their links were stored with them.
type PlainUnit struct {
	unit cases.Unit
	// companion came with it, and the two raise nothing together. It is the unit itself where there is none.
	// Each is screened by itself: if either is not alone, its judgement takes in the other.
	companion cases.Unit
	// records counts those that came.
	records int
	seeks   []Link
}

// The sizes of a packed unit before its seeks, and of each of those.
const packedHead, packedSeek = 16, 16

// hasCompanion is set in the count of records of a packed unit whose companion follows its head.
const hasCompanion = 1 << 31

// pack gives the unit's part of the column pending.plain.
func (p PlainUnit) pack() []byte {
	order := binary.BigEndian
	packed := order.AppendUint64(make([]byte, 0, packedHead+packedSeek*len(p.seeks)), uint64(p.unit))
	records := uint32(p.records)
	if p.companion != p.unit {
		records |= hasCompanion
	}
	packed = order.AppendUint32(order.AppendUint32(packed, records), uint32(len(p.seeks)))
	if p.companion != p.unit {
		packed = order.AppendUint64(packed, uint64(p.companion))
	}
	for _, seek := range p.seeks {
		// Screening takes any bound of the term for a find, and leaves its second to the judge.
		if seek.reach != ofSubject {
			seek.subject = anySubject
		}
		packed = order.AppendUint64(packed, uint64(seek.term))
		packed = order.AppendUint32(order.AppendUint32(packed, uint32(seek.scope)), uint32(seek.subject))
	}
	return packed
}

func unpackPlain(to []PlainUnit, packed []byte) []PlainUnit {
	order := binary.BigEndian
	for len(packed) > 0 {
		unit, records := cases.Unit(order.Uint64(packed)), order.Uint32(packed[8:])
		p := PlainUnit{unit, unit, int(records &^ hasCompanion), make([]Link, order.Uint32(packed[12:]))}
		if packed = packed[packedHead:]; records&hasCompanion != 0 {
			p.companion, packed = cases.Unit(order.Uint64(packed)), packed[8:]
		}
		for i := range p.seeks {
			scope, subject := int32(order.Uint32(packed[8:])), int32(order.Uint32(packed[12:]))
			p.seeks[i] = Link{term: int64(order.Uint64(packed)), scope: scope, subject: subject}
			packed = packed[packedSeek:]
		}
		to = append(to, p)
	}
	return to
}

// NotAlone lists those of the units that have further records, a case, a failure to be judged, or a seek that finds
// another unit. It is asked after their commit, so of two twins the later always finds the earlier. A unit may be
// listed twice.
func (q Queries) NotAlone(ctx context.Context, plain []PlainUnit) (notAlone []cases.Unit, err error) {
	if len(plain) == 0 {
		return nil, nil
	}
	for _, check := range []func(context.Context, []PlainUnit) ([]cases.Unit, error){
		q.withOtherRecords, q.withAPast, q.withNeighbours,
	} {
		units, err := check(ctx, plain)
		if err != nil {
			return nil, err
		}
		notAlone = append(notAlone, units...)
	}
	return notAlone, nil
}

func unitsOfPlain(plain []PlainUnit) []cases.Unit {
	units := make([]cases.Unit, len(plain))
	for i, p := range plain {
		units[i] = p.unit
	}
	return units
}

func (q Queries) withOtherRecords(ctx context.Context, plain []PlainUnit) (units []cases.Unit, err error) {
	stored := make(map[cases.Unit]int, len(plain))
	var unit, records int64
	err = q.unitsByShard(ctx, unitsOfPlain(plain), func(some []cases.Unit) error {
		return q.spread().each(ctx, []any{&unit, &records}, func() error {
			stored[cases.Unit(unit)] = int(records)
			return nil
		}, `SELECT * FROM count_records($1)`, unitList(some))
	})
	for _, p := range plain {
		if stored[p.unit] != p.records {
			units = append(units, p.unit)
		}
	}
	return units, err
}

func (q Queries) withAPast(ctx context.Context, plain []PlainUnit) ([]cases.Unit, error) {
	return all[cases.Unit](ctx, q, `
		SELECT unit FROM case_units WHERE unit = ANY ($1::bigint[])
		UNION SELECT unit FROM set_aside WHERE unit = ANY ($1::bigint[])`, unitList(unitsOfPlain(plain)))
}

func (q Queries) withNeighbours(ctx context.Context, plain []PlainUnit) (units []cases.Unit, err error) {
	// A seek may meet a few links of its own unit. Past these it cannot tell, and the unit is judged.
	const ownLinks = 8
	var seeks []Link
	positions := make(map[Link]int, len(plain)*len(plain[0].seeks))
	for _, p := range plain {
		for _, seek := range p.seeks {
			if _, listed := positions[seek]; !listed {
				positions[seek], seeks = len(seeks), append(seeks, seek)
			}
		}
	}
	found, err := q.Seek(ctx, seeks, ownLinks)
	for _, p := range plain {
		for _, seek := range p.seeks {
			met := found[positions[seek]]
			if len(met) > ownLinks || slices.ContainsFunc(met, p.isStranger) {
				units = append(units, p.unit)
				break
			}
		}
	}
	return units, err
}

func (p PlainUnit) isStranger(unit cases.Unit) bool { return unit != p.unit && unit != p.companion }
