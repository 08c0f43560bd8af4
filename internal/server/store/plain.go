package store

import (
	"context"
	"encoding/binary"

	"github.com/samekey/samekey/internal/domain/cases"
)

// A PlainUnit got records that raise nothing by themselves, and their links were stored with them.
type PlainUnit struct {
	unit cases.Unit
	// records counts those that came.
	records int
	seeks   []Link
}

// The sizes of a packed unit before its seeks, and of each of those.
const packedHead, packedSeek = 16, 16

// pack gives the unit's part of the column pending.plain.
func (p PlainUnit) pack() []byte {
	order := binary.BigEndian
	packed := order.AppendUint64(make([]byte, 0, packedHead+packedSeek*len(p.seeks)), uint64(p.unit))
	packed = order.AppendUint32(order.AppendUint32(packed, uint32(p.records)), uint32(len(p.seeks)))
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
		p := PlainUnit{cases.Unit(order.Uint64(packed)), int(order.Uint32(packed[8:])), make([]Link, order.Uint32(packed[12:]))}
		packed = packed[packedHead:]
		for i := range p.seeks {
			scope, subject := int32(order.Uint32(packed[8:])), int32(order.Uint32(packed[12:]))
			p.seeks[i] = Link{term: int64(order.Uint64(packed)), scope: scope, subject: subject}
			packed = packed[packedSeek:]
		}
		to = append(to, p)
	}
	return to
}

// NotAlone lists those of the units that have further records, a case, or a seek that finds another
// unit. It is asked after their commit, so of two twins the later always finds the earlier.
func (q Queries) NotAlone(ctx context.Context, plain []PlainUnit) ([]cases.Unit, error) {
	if len(plain) == 0 {
		return nil, nil
	}
	var seeks []UnitLink
	for _, p := range plain {
		for _, seek := range p.seeks {
			seeks = append(seeks, UnitLink{seek, p.unit})
		}
	}
	return all[cases.Unit](ctx, q, `SELECT * FROM units_not_alone($1, $2, $3, $4, $5, $6)`, append([]any{
		bigints(plain, func(p PlainUnit) int64 { return int64(p.unit) }),
		integers(plain, func(p PlainUnit) int32 { return int32(p.records) }),
	}, linkColumns(seeks)...)...)
}
