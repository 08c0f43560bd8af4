package store

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/dchest/siphash"

	"github.com/samekey/samekey/internal/base/secret"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// scopeBits are the low bits of a unit, which stand for its receiver and account. The high ones
// stand for its key alone, so that searching for a key is a range scan of the primary key.
const scopeBits = 1<<24 - 1

// hash is a keyed hash for indexes. SipHash is made for just this, and each record needs a dozen.
// Stored data depends on it, so it never changes.
func (q Queries) hash(parts ...string) int64 {
	var room [256]byte
	return int64(siphash.Hash(binary.BigEndian.Uint64(q.indexKey), binary.BigEndian.Uint64(q.indexKey[8:]), secret.AppendParts(room[:0], parts...)))
}

func (q Queries) UnitOf(r *reconcile.Record) cases.Unit { return q.unit(links.UnitOf(r)) }

func (q Queries) UnitOfKey(receiver, account, key string) cases.Unit {
	return q.unit(links.Unit{Receiver: receiver, Account: account, Key: key})
}

func (q Queries) unit(u links.Unit) cases.Unit {
	name, erased := material.HashInID(u.Key)
	if !erased {
		name = q.hash("unit", u.Key, u.StandIn)
	}
	return cases.Unit(name&^scopeBits | q.hash("scope", u.Receiver, u.Account)&scopeBits)
}

// KeyHash is what an erased key keeps, so that its records stay in their unit.
func (q Queries) KeyHash(key string) int64 { return q.hash("unit", key, "") }

// A Link is a [links.Link] as it is indexed.
type Link struct {
	term  int64
	scope int32
	// subject is anySubject for a link without one. A bound has its second here.
	subject int32
	reach   reach
}

const anySubject = 0

// Link hashes a link. Its term is hashed alone, so that a search need not know the receiver.
func (q Queries) Link(l links.Link) Link {
	hashed := Link{term: q.hash("term", l.Term), scope: int32(q.hash("scope", l.Receiver, l.Account, string(l.Sort)))}
	switch {
	case l.Sort == links.LowerBound:
		hashed.subject, hashed.reach = l.Second, upToSecond
	case l.Sort == links.UpperBound:
		hashed.subject, hashed.reach = l.Second, fromSecond
	case l.Subject != "":
		hashed.subject = int32(q.hash("subject", material.FoldSubject(l.Subject))) | 1
	}
	return hashed
}

// unitList is a parameter of type bigint[], in the order of the index and without repeats.
func unitList(units []cases.Unit) []byte {
	return bigints(sortedUnits(units), func(unit cases.Unit) int64 { return int64(unit) })
}

func sortedUnits(units []cases.Unit) []cases.Unit {
	return slices.Compact(slices.Sorted(slices.Values(units)))
}

// positionOf finds a value that is known to be in a sorted list.
func positionOf[T cmp.Ordered](sorted []T, value T) int {
	position, _ := slices.BinarySearch(sorted, value)
	return position
}
