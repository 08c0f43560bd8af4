// Package offline judges a ledger of any size without a database. It sorts the records into bins, most of them on
// disk, and unpacks only a few linked groups at a time, on every core.
package offline

import (
	"hash/maphash"
	"math/bits"

	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/reconcile"
)

// A Ledger holds records until they are judged. The zero value is empty. It must be closed, and not be copied.
type Ledger struct {
	spool spool
	// units has the records, each tagged with a hash of its unit.
	units pile
	added int
	// arrivals has the bin of each of the first records, so that a small ledger is judged in its own order.
	arrivals []uint16
	item     []byte
}

// The seed cannot change an answer: a collision only has two groups judged together.
var seed = maphash.MakeSeed()

func hashOf(texts ...string) (hash uint64) {
	for _, text := range texts {
		hash = bits.RotateLeft64(hash, 13) + maphash.String(seed, text)
	}
	return hash
}

// Add copies records into the ledger. Its error is an [ErrSpool], which [Ledger.Judge] then gives too.
func (l *Ledger) Add(records []reconcile.Record) error {
	l.units.spool = &l.spool
	start, unit := 0, links.Unit{}
	for i := range records {
		if next := links.UnitOf(&records[i]); next != unit {
			l.addRun(unit, records[start:i])
			start, unit = i, next
		}
	}
	l.addRun(unit, records[start:])
	l.added += len(records)
	return l.units.err
}

func (l *Ledger) addRun(unit links.Unit, run []reconcile.Record) {
	if len(run) == 0 {
		return
	}
	tag := hashOf(unit.Receiver, unit.Account, unit.Key, unit.StandIn)
	l.item = appendItem(l.item[:0], tag, run)
	l.units.add(tag, l.item)
	for range min(len(run), wholeRecords-len(l.arrivals)) {
		l.arrivals = append(l.arrivals, uint16(tag%binCount))
	}
}

// Len counts the records that were added, repeats included.
func (l *Ledger) Len() int { return l.added }

// Close gives back the ledger's room on disk.
func (l *Ledger) Close() { l.spool.close() }
