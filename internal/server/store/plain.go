package store

import (
	"encoding/binary"

	"github.com/samekey/samekey/internal/domain/cases"
)

// A PlainUnit got records that raise nothing by themselves, and their links were stored with them.
type PlainUnit struct {
	company
	// records counts those that came.
	records int
	seeks   []Link
}

// A company is a unit and the companion that came with it, which raise nothing together. Without one, that is the
// unit itself. Each is screened by itself: if either is not alone, its judgement takes in the other.
type company struct{ unit, companion cases.Unit }

func (c company) isStranger(unit cases.Unit) bool { return unit != c.unit && unit != c.companion }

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
		p := PlainUnit{company{unit, unit}, int(records &^ hasCompanion), make([]Link, order.Uint32(packed[12:]))}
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
