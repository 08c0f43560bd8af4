package reconcile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"time"
)

// A codec writes values or reads them, so that one function describes a type for both.
type codec struct {
	// bytes are those written so far, or those left to read.
	bytes           []byte
	reading, failed bool
}

// codecVersion changes with the meaning or the layout of anything that is stored.
const codecVersion = 1

// ErrUnreadableSums says that stored sums are damaged, or of another version. Their records must be counted again.
var ErrUnreadableSums = errors.New("the stored sums cannot be read")

func encode(describe func(*codec)) []byte {
	c := codec{bytes: []byte{codecVersion}}
	describe(&c)
	return c.bytes
}

func decode(encoded []byte, describe func(*codec)) error {
	rest, known := bytes.CutPrefix(encoded, []byte{codecVersion})
	c := codec{bytes: rest, reading: true}
	if known {
		describe(&c)
	}
	if !known || c.failed || len(c.bytes) > 0 {
		return ErrUnreadableSums
	}
	return nil
}

func (c *codec) fail() { c.bytes, c.failed = nil, true }

// take gives nothing where too few are left.
func (c *codec) take(n int) (taken []byte) {
	if n > len(c.bytes) {
		c.fail()
		return nil
	}
	taken, c.bytes = c.bytes[:n], c.bytes[n:]
	return taken
}

func number[N ~int | ~int64 | ~uint16](c *codec, numbers ...*N) {
	for _, n := range numbers {
		if !c.reading {
			c.bytes = binary.AppendVarint(c.bytes, int64(*n))
		} else if value, size := binary.Varint(c.bytes); size > 0 {
			*n, c.bytes = N(value), c.bytes[size:]
		} else {
			c.fail()
		}
	}
}

// length is of something whose every item takes a byte or more.
func (c *codec) length(n int) int {
	if number(c, &n); c.reading && (n < 0 || n > len(c.bytes)) {
		c.fail()
		return 0
	}
	return n
}

func (c *codec) fixed(b []byte) {
	if c.reading {
		copy(b, c.take(len(b)))
	} else {
		c.bytes = append(c.bytes, b...)
	}
}

// hash keeps the low bytes of one.
func (c *codec) hash(h *uint64, size int) {
	var b [8]byte
	binary.LittleEndian.PutUint64(b[:], *h)
	c.fixed(b[:size])
	*h = binary.LittleEndian.Uint64(b[:])
}

func (c *codec) text(text *string) {
	if n := c.length(len(*text)); c.reading {
		*text = string(c.take(n))
	} else {
		c.bytes = append(c.bytes, *text...)
	}
}

func (c *codec) texts(texts ...*string) {
	for _, text := range texts {
		c.text(text)
	}
}

func (c *codec) flags(flags ...*bool) {
	bits := 0
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	number(c, &bits)
	for i, flag := range flags {
		*flag = bits&(1<<i) != 0
	}
}

func (c *codec) time(t *time.Time) {
	seconds, nanoseconds := t.Unix(), int64(t.Nanosecond())
	if number(c, &seconds, &nanoseconds); c.reading {
		*t = time.Unix(seconds, nanoseconds)
	}
}

func codeList[T any](c *codec, list *[]T, item func(*codec, *T)) {
	if n := c.length(len(*list)); c.reading {
		*list = make([]T, n)
	}
	for i := range *list {
		item(c, &(*list)[i])
	}
}

// codeMap writes entries in the order of their bytes, so that equal maps are written alike.
func codeMap[M ~map[K]V, K comparable, V any](c *codec, m *M, entry func(*codec, *K, *V)) {
	n := c.length(len(*m))
	if c.reading {
		for range n {
			key, value := new(K), new(V)
			entry(c, key, value)
			put(m, *key, *value)
		}
		return
	}
	entries := make([][]byte, 0, n)
	for key, value := range *m {
		var one codec
		entry(&one, &key, &value)
		entries = append(entries, one.bytes)
	}
	slices.SortFunc(entries, bytes.Compare)
	c.bytes = append(c.bytes, bytes.Join(entries, nil)...)
}

// codeCensus is [codeMap] for entries that are pointed to.
func codeCensus[M ~map[K]*V, K comparable, V any](c *codec, m *M, entry func(*codec, *K, *V)) {
	codeMap(c, m, func(c *codec, key *K, value **V) {
		if c.reading {
			*value = new(V)
		}
		entry(c, key, *value)
	})
}

func codeCounts[K ~string](c *codec, m *map[K]int) {
	codeMap(c, m, func(c *codec, key *K, n *int) {
		text := string(*key)
		c.text(&text)
		*key = K(text)
		number(c, n)
	})
}
