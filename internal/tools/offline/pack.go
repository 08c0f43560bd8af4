package offline

import (
	"cmp"
	"encoding/binary"
	"reflect"
	"strings"
	"time"

	"github.com/samekey/samekey/reconcile"
)

// chunkBytes is large enough that little is wasted at a chunk's end.
const chunkBytes = 4 << 20

// A packer keeps records as bytes. As a struct, a record takes more for its empty fields than for
// all of its text, and the garbage collector has to look at each.
type packer struct {
	chunks  []*strings.Builder
	scratch []byte
}

type place struct{ chunk, offset int32 }

func (p place) compare(other place) int {
	return int(cmp.Or(p.chunk-other.chunk, p.offset-other.offset))
}

func (p *packer) add(r *reconcile.Record) place {
	p.scratch = pack(p.scratch[:0], reflect.ValueOf(r).Elem())
	if n := len(p.chunks); n == 0 || p.chunks[n-1].Len()+len(p.scratch) > p.chunks[n-1].Cap() {
		p.chunks = append(p.chunks, new(strings.Builder))
		p.chunks[n].Grow(max(chunkBytes, len(p.scratch)))
	}
	last := p.chunks[len(p.chunks)-1]
	at := place{int32(len(p.chunks) - 1), int32(last.Len())}
	last.Write(p.scratch)
	return at
}

// read overwrites all of a record. Its texts point into the chunk, and are not copied.
func (p *packer) read(at place, r *reconcile.Record) {
	unpack(p.chunks[at.chunk].String()[at.offset:], reflect.ValueOf(r).Elem())
}

var timeType = reflect.TypeFor[time.Time]()

// pack goes by reflection, so that a new field of a record cannot be forgotten here.
func pack(dst []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.String:
		return append(binary.AppendVarint(dst, int64(v.Len())), v.String()...)
	case reflect.Int:
		return binary.AppendVarint(dst, v.Int())
	case reflect.Array:
		return append(dst, v.Bytes()...)
	case reflect.Bool, reflect.Pointer:
		if v.IsZero() {
			return append(dst, 0)
		}
		if dst = append(dst, 1); v.Kind() == reflect.Bool {
			return dst
		}
		return pack(dst, v.Elem())
	}
	if v.Type() == timeType {
		t, _ := reflect.TypeAssert[*time.Time](v.Addr())
		return binary.AppendVarint(binary.AppendVarint(dst, t.Unix()), int64(t.Nanosecond()))
	}
	for i := range v.NumField() { //nolint:modernize // Fields also describes each field, which is slow
		dst = pack(dst, v.Field(i))
	}
	return dst
}

func unpack(src string, v reflect.Value) (rest string) {
	switch v.Kind() {
	case reflect.String:
		length, rest := number(src)
		v.SetString(rest[:length])
		return rest[length:]
	case reflect.Int:
		n, rest := number(src)
		v.SetInt(n)
		return rest
	case reflect.Array:
		return src[copy(v.Bytes(), src):]
	case reflect.Bool:
		v.SetBool(src[0] == 1)
		return src[1:]
	case reflect.Pointer:
		if v.SetZero(); src[0] == 0 {
			return src[1:]
		}
		v.Set(reflect.New(v.Type().Elem()))
		return unpack(src[1:], v.Elem())
	}
	if v.Type() == timeType {
		seconds, rest := number(src)
		nanoseconds, rest := number(rest)
		t, _ := reflect.TypeAssert[*time.Time](v.Addr())
		*t = time.Unix(seconds, nanoseconds).UTC()
		return rest
	}
	for i := range v.NumField() { //nolint:modernize // Fields also describes each field, which is slow
		src = unpack(src, v.Field(i))
	}
	return src
}

func number(src string) (n int64, rest string) {
	if src[0] == 0 {
		return 0, src[1:]
	}
	n, length := binary.Varint([]byte(src[:min(len(src), binary.MaxVarintLen64)]))
	return n, src[length:]
}
