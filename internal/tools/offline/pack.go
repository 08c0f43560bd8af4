package offline

import (
	"encoding/binary"
	"time"

	"github.com/samekey/samekey/reconcile"
)

// A run is some records of one unit that came one after another. It is packed as their digests and then each one's
// fields, in the order of the functions below. Both sides and every retry say much the same, so a text that the record
// before has too is left out. A test fills every field by reflection, so that a new one cannot be forgotten here.

func textsOf(r *reconcile.Record) [33]*string {
	return [...]*string{
		(*string)(&r.Type), &r.Receiver, (*string)(&r.Side), &r.Caller, &r.Account, &r.Operation, &r.Key, &r.EventID,
		&r.EventVersion, &r.Subject, (*string)(&r.Material), &r.ContentType, &r.MaterialHash, &r.ErrorCode,
		(*string)(&r.Outcome), &r.RequestID, &r.ResultID, &r.State, (*string)(&r.Response), &r.Reverses, &r.Amount,
		&r.Currency, &r.Returned, &r.Alias, &r.Email, &r.Description, &r.Decision, &r.Stage, &r.EffectID, &r.ID,
		&r.Build, &r.Instance, (*string)(&r.Extra),
	}
}

func textsOfStored(s *reconcile.Stored) [5]*string {
	return [...]*string{(*string)(&s.Material), &s.Hash, &s.ResultID, &s.EventID, &s.EventVersion}
}

// A text is packed as one of these, or as its length on top of them and then its bytes.
const noText, sameText = 0, 1

var blank reconcile.Record

func pack(dst []byte, run []reconcile.Record) []byte {
	for i := range run {
		dst = append(dst, run[i].Digest[:]...)
	}
	before := textsOf(&blank)
	for i := range run {
		r := &run[i]
		texts := textsOf(r)
		for n, text := range &texts {
			dst = packText(dst, *text, *before[n])
		}
		before = texts
		dst = packTime(packTime(dst, r.Time), r.LastTime)
		dst = packNumber(packNumber(dst, int64(r.Status)), int64(r.Attempts))
		dst = packTruth(packTruth(dst, r.Replayed), r.Livemode)
		dst = packStored(dst, r.Stored)
	}
	return dst
}

func packStored(dst []byte, stored *reconcile.Stored) []byte {
	if stored == nil {
		return append(dst, untold)
	}
	dst = append(dst, toldTrue)
	for _, text := range textsOfStored(stored) {
		dst = packText(dst, *text, "")
	}
	return packTime(dst, stored.Time)
}

// unpack fills blank records. Their texts share one copy of the bytes, so a case keeps no more than its own units.
func unpack(packed []byte, run []reconcile.Record) {
	u := unpacker{packed: string(packed[len(run)*digestBytes:])}
	before := textsOf(&blank)
	for i := range run {
		r := &run[i]
		r.Digest = digestIn(packed, i)
		texts := textsOf(r)
		for n, text := range &texts {
			u.text(text, before[n])
		}
		before = texts
		r.Time, r.LastTime = u.time(), u.time()
		r.Status, r.Attempts = int(u.number()), int(u.number())
		r.Replayed, r.Livemode = u.truth(), u.truth()
		r.Stored = u.stored()
	}
}

const digestBytes = len(reconcile.Digest{})

func digestIn(packed []byte, record int) reconcile.Digest {
	return reconcile.Digest(packed[record*digestBytes:])
}

func packNumber(dst []byte, n int64) []byte { return binary.AppendUvarint(dst, uint64(n)) }

func packText(dst []byte, text, before string) []byte {
	switch text {
	case "":
		return append(dst, noText)
	case before:
		return append(dst, sameText)
	}
	return append(packNumber(dst, sameText+int64(len(text))), text...)
}

func packTime(dst []byte, t time.Time) []byte {
	return packNumber(packNumber(dst, t.Unix()-zeroTime), int64(t.Nanosecond()))
}

var zeroTime = time.Time{}.Unix()

const untold, toldFalse, toldTrue = 0, 1, 2

func packTruth(dst []byte, truth *bool) []byte {
	switch {
	case truth == nil:
		return append(dst, untold)
	case *truth:
		return append(dst, toldTrue)
	}
	return append(dst, toldFalse)
}

type unpacker struct {
	packed string
	at     int
}

// number undoes [binary.AppendUvarint].
func (u *unpacker) number() (n int64) {
	for shift := 0; ; shift += 7 {
		b := u.packed[u.at]
		u.at++
		if n |= int64(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
}

func (u *unpacker) text(into, before *string) {
	switch n := int(u.number()); n {
	case noText:
	case sameText:
		*into = *before
	default:
		start := u.at
		u.at += n - sameText
		*into = u.packed[start:u.at]
	}
}

func (u *unpacker) stored() *reconcile.Stored {
	if u.number() == untold {
		return nil
	}
	stored := new(reconcile.Stored)
	for _, text := range textsOfStored(stored) {
		u.text(text, nil)
	}
	stored.Time = u.time()
	return stored
}

func (u *unpacker) time() time.Time { return time.Unix(u.number()+zeroTime, u.number()).UTC() }

func (u *unpacker) truth() *bool {
	if told := u.number(); told != untold {
		return new(told == toldTrue)
	}
	return nil
}
