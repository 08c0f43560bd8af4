package offline

import (
	"encoding/binary"
	"time"

	"github.com/samekey/samekey/reconcile"
)

// A packed record is its digest and then its fields, in the order of the functions below. A test fills every field
// by reflection, so that a new one cannot be forgotten here.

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

func pack(dst []byte, r *reconcile.Record) []byte {
	dst = append(dst, r.Digest[:]...)
	for _, text := range textsOf(r) {
		dst = packText(dst, *text)
	}
	dst = packTime(packTime(dst, r.Time), r.LastTime)
	dst = packNumber(packNumber(dst, int64(r.Status)), int64(r.Attempts))
	dst = packTruth(packTruth(dst, r.Replayed), r.Livemode)
	if r.Stored == nil {
		return dst
	}
	for _, text := range textsOfStored(r.Stored) {
		dst = packText(dst, *text)
	}
	return packTime(dst, r.Stored.Time)
}

// unpack fills a blank record. Its texts share one copy of the bytes, so a case keeps no more than its own records.
func unpack(packed []byte, r *reconcile.Record) {
	r.Digest = digestIn(packed)
	u := unpacker{packed: string(packed[len(r.Digest):])}
	for _, text := range textsOf(r) {
		if length := int(u.number()); length > 0 {
			*text = u.text(length)
		}
	}
	r.Time, r.LastTime = u.time(), u.time()
	r.Status, r.Attempts = int(u.number()), int(u.number())
	r.Replayed, r.Livemode = u.truth(), u.truth()
	if u.at == len(u.packed) {
		return
	}
	r.Stored = new(reconcile.Stored)
	for _, text := range textsOfStored(r.Stored) {
		*text = u.text(int(u.number()))
	}
	r.Stored.Time = u.time()
}

func digestIn(packed []byte) reconcile.Digest { return reconcile.Digest(packed) }

func packNumber(dst []byte, n int64) []byte { return binary.AppendUvarint(dst, uint64(n)) }

func packText(dst []byte, text string) []byte {
	if text == "" {
		return append(dst, 0)
	}
	return append(packNumber(dst, int64(len(text))), text...)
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

func (u *unpacker) text(length int) string {
	u.at += length
	return u.packed[u.at-length : u.at]
}

func (u *unpacker) time() time.Time { return time.Unix(u.number()+zeroTime, u.number()).UTC() }

func (u *unpacker) truth() *bool {
	if told := u.number(); told != untold {
		return new(told == toldTrue)
	}
	return nil
}
