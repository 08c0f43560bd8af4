package store

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/samekey/samekey/internal/base/secret"
	"github.com/samekey/samekey/internal/testing/pgtest"
)

var master = must(secret.New("the-master-secret-of-these-tests"))

var migrated = pgtest.Template(func(url string) error {
	s, err := Open(context.Background(), url, master)
	if err != nil {
		return err
	}
	return s.Close()
}, Distribute)

// newStore has a database of its own, in which it first runs some statements.
func newStore(t *testing.T, statements ...string) *Store {
	t.Helper()
	s, err := Open(t.Context(), migrated(t), master)
	ok(t, err)
	t.Cleanup(func() { _ = s.Close() })
	for _, statement := range statements {
		ok(t, s.exec(t.Context(), statement))
	}
	return s
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// prints compares a value with its text.
func prints(t *testing.T, what string, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("%s: got %s, want %s", what, text, want)
	}
}

func commit[T any](t *testing.T, s *Store, do func(*Tx) (T, error)) (result T) {
	t.Helper()
	ok(t, s.Atomically(t.Context(), func(tx *Tx) (err error) {
		result, err = do(tx)
		return err
	}))
	return result
}

var errUndo = errors.New("the transaction is to be undone")

// undo runs a transaction that fails at its end.
func undo(t *testing.T, s *Store, do func(*Tx)) {
	t.Helper()
	err := s.Atomically(t.Context(), func(tx *Tx) error {
		do(tx)
		return errUndo
	})
	wantRefusal(t, "the transaction", err, errUndo.Error())
}

func TestReadsAtOneMomentMissWhatIsCommittedMeanwhile(t *testing.T) {
	t.Parallel()
	s, ctx := newStore(t), t.Context()
	add(t, s, attempt("before"))
	ok(t, s.AtOneMoment(ctx, func(q Queries) error {
		prints(t, "records at first", must(q.Status(ctx, noon)).Records, "1")
		add(t, s, attempt("meanwhile"))
		prints(t, "records at that moment", must(q.Status(ctx, noon)).Records, "1")
		return nil
	}))
	prints(t, "records afterwards", must(s.Status(ctx, noon)).Records, "2")
}

func TestAnErrorSaysWhetherTheDataOrTheDatabaseIsAtFault(t *testing.T) {
	t.Parallel()
	s := newStore(t, `CREATE TABLE names (name text PRIMARY KEY); INSERT INTO names VALUES ('taken')`)
	for statement, want := range map[string]struct{ duplicate, badData, unavailable bool }{
		`INSERT INTO names VALUES ('taken')`:                    {duplicate: true},
		`INSERT INTO names VALUES (NULL)`:                       {badData: true},
		`SELECT 'no id'::uuid`:                                  {badData: true},
		`SET TRANSACTION READ ONLY; DELETE FROM names`:          {unavailable: true},
		`SET LOCAL statement_timeout = 1; SELECT pg_sleep(100)`: {unavailable: true},
		`SELECT FROM nowhere`:                                   {},
	} {
		err := s.Atomically(t.Context(), func(tx *Tx) error { return tx.exec(t.Context(), statement) })
		if err == nil || IsDuplicate(err) != want.duplicate || IsBadData(err) != want.badData ||
			IsUnavailable(err) != want.unavailable {
			t.Errorf("%s: got %v, want an error that is %+v", statement, err, want)
		}
	}
}
