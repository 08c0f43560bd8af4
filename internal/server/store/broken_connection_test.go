package store

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/testing/pgtest"
)

// A fuse is a network that breaks once, at a chosen place in what the database says.
type fuse struct {
	url string
	// left counts the halves of messages that it will still carry. It is negative once the fuse has blown.
	left atomic.Int64
}

func newFuse(t *testing.T, database string) *fuse {
	config, listener := must(pq.NewConfig(database)), must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	through := url.URL{Scheme: "postgres", User: url.User(config.User), Host: listener.Addr().String(), Path: config.Database}
	f := &fuse{url: through.String() + "?sslmode=disable"}
	f.left.Store(-1)
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			go f.carry(near, fmt.Sprintf("%s/.s.PGSQL.%d", config.Host, config.Port))
		}
	}()
	return f
}

func (f *fuse) carry(near net.Conn, socket string) {
	defer near.Close()
	far, err := net.Dial("unix", socket)
	if err != nil {
		return
	}
	defer far.Close()
	go func() {
		_, _ = io.Copy(far, near)
		_ = far.Close()
	}()
	for said := bufio.NewReader(far); ; {
		kindAndLength, err := said.Peek(5)
		if err != nil {
			return
		}
		length := 1 + int64(binary.BigEndian.Uint32(kindAndLength[1:]))
		for _, half := range []int64{length / 2, length - length/2} {
			if f.left.Add(-1) == -1 {
				return
			}
			if _, err := io.CopyN(near, said, half); err != nil {
				return
			}
		}
	}
}

// blowsDuring reports whether the work got as far as the place.
func (f *fuse) blowsDuring(place int64, work func()) bool {
	f.left.Store(place)
	work()
	return f.left.Swap(-1) < 0
}

func storeAt(t *testing.T, url string) *Store {
	pool := sqlx.NewDb(poolOfOne(t, url), "postgres")
	return &Store{Queries: Queries{db: pool}, pool: pool}
}

// waysToDivide has each way in which a statement reaches the driver. The database refuses to divide by zero.
func waysToDivide(ctx context.Context, s *Store) map[string]func(by int) error {
	const divide = `SELECT 12 / $1::int`
	query := func(q Queries, by int) error {
		got, err := one[int](ctx, q, divide, by)
		if err == nil && got*by != 12 {
			return fmt.Errorf("12 / %d gave %d", by, got)
		}
		return err
	}
	return map[string]func(by int) error{
		"query":       func(by int) error { return query(s.Queries, by) },
		"exec":        func(by int) error { return s.exec(ctx, divide, by) },
		"bare exec":   func(by int) error { return s.exec(ctx, fmt.Sprint(`SELECT 12 / `, by)) },
		"transaction": func(by int) error { return s.Atomically(ctx, func(tx *Tx) error { return query(tx.Queries, by) }) },
		"savepoint": func(by int) error {
			return s.Atomically(ctx, func(tx *Tx) error {
				if err := tx.exec(ctx, `SAVEPOINT before`); err != nil {
					return err
				}
				_ = query(tx.Queries, by)
				return tx.exec(ctx, `ROLLBACK TO before`)
			})
		},
	}
}

func TestAConnectionThatBreaksAnywhereLeavesNoFaultBehind(t *testing.T) {
	t.Parallel()
	network := newFuse(t, pgtest.URL(t))
	ways := waysToDivide(t.Context(), storeAt(t, network.url))
	breakEverywhere := func(way string, by int, next string) (places int64) {
		for ; ; places++ {
			ok(t, ways["transaction"](1)) // so that the places are counted from an open connection
			var err error
			if !network.blowsDuring(places, func() { err = ways[way](by) }) {
				return places
			}
			if err != nil && !IsUnavailable(err) && !IsBadData(err) {
				t.Errorf("%s by %d, broken at %d: %v", way, by, places, err)
			}
			if err := ways[next](4); err != nil {
				t.Errorf("%s by %d, broken at %d, and the next %s: %v", way, by, places, next, err)
			}
		}
	}
	for way := range ways {
		for _, next := range []string{"query", "exec", "transaction"} {
			if breakEverywhere(way, 3, next) == 0 || breakEverywhere(way, 0, next) == 0 {
				t.Errorf("%s: the connection never broke", way)
			}
		}
	}
}

func TestATransactionThatRunsOutOfTimeBeforeItsCommitIsUnavailable(t *testing.T) {
	t.Parallel()
	s := storeAt(t, pgtest.URL(t))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := s.Atomically(ctx, func(*Tx) error {
		cancel()
		return s.exec(t.Context(), `SELECT`) // the only connection is free once the transaction is rolled back
	})
	if !IsUnavailable(err) {
		t.Errorf("got %v", err)
	}
}

func TestAnAnswerThatComesAfterTheSilenceLimitIsNeverRead(t *testing.T) {
	t.Parallel()
	near, far := net.Pipe()
	defer far.Close()
	conn := &impatientConn{Conn: near, silence: time.Millisecond}
	if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("the silence gave %v", err)
	}
	conn.silence = time.Minute
	go func() { _, _ = far.Write([]byte("late")) }()
	if n, err := conn.Read(make([]byte, 4)); err == nil {
		t.Errorf("read %d bytes of the late answer", n)
	}
}
