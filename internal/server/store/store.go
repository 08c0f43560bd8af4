// Package store holds all of the server's SQL, a file per subject. It keeps no session state, so
// it works through PgBouncer in transaction mode.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/samekey/samekey/internal/base/secret"
)

// maxConnections leaves room for several servers under PostgreSQL's default limit of 100.
const maxConnections = 20

// Queries are the statements that run alike inside and outside a transaction.
type Queries struct {
	db sqlx.ExtContext
	// indexKey keys the hashes in indexes, which would otherwise confirm a guessed subject.
	indexKey secret.Key
	// aside is a connection beside the pool, which a transaction may wait for. Only a cluster ever needs it.
	aside         *sqlx.DB
	awaitsWorkers bool
}

type Store struct {
	Queries
	pool   *sqlx.DB
	master secret.Master
}

// A Tx is a transaction. Code that holds one must not also wait for the pool.
type Tx struct {
	Queries
	tx *sql.Tx
}

// Open connects, brings the schema up to date, and refuses a master secret other than the database's.
func Open(ctx context.Context, url string, master secret.Master) (*Store, error) {
	if err := migrate(ctx, url); err != nil {
		return nil, err
	}
	pool, err := connect(url, silenceLimit)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(maxConnections)
	pool.SetMaxIdleConns(maxConnections)
	pool.SetConnMaxIdleTime(5 * time.Minute)

	aside, err := connect(url, silenceLimit)
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	aside.SetMaxOpenConns(1)

	s := &Store{Queries: Queries{db: pool, aside: aside}, pool: pool}
	if s.master, err = s.claimFor(ctx, master); err == nil {
		s.indexKey = s.master.Key("index")
		err = s.upgrade(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Store) Close() error { return errors.Join(s.pool.Close(), s.aside.Close()) }

// Atomically runs do in a transaction, which commits only if it returns nil.
func (s *Store) Atomically(ctx context.Context, do func(*Tx) error) error {
	tx, err := s.pool.BeginTxx(ctx, nil)
	if err != nil {
		return fmt.Errorf("begin a transaction: %w", err)
	}
	defer func() { _ = tx.Rollback() }()
	// A server that vanishes, with its connection left open, must not keep its locks and claims.
	if _, err := tx.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = '2min'`); err != nil {
		return err
	}
	if err := do(&Tx{Queries: Queries{db: tx, indexKey: s.indexKey, aside: s.aside}, tx: tx.Tx}); err != nil {
		return err
	}
	return tx.Commit()
}

// While keeps the transaction from being taken for abandoned during work that does not use it.
func (tx *Tx) While(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	for {
		select {
		case err := <-done:
			return err
		case <-time.After(30 * time.Second):
			_ = tx.exec(ctx, `SELECT`) // a broken transaction fails its commit
		}
	}
}

func (q Queries) exec(ctx context.Context, query string, args ...any) error {
	if err := q.awaitWorkers(ctx); err != nil {
		return err
	}
	_, err := q.db.ExecContext(ctx, query, args...)
	return err
}

// change runs a statement that must touch a row, and gives [ErrNotFound] if it touched none.
func (q Queries) change(ctx context.Context, query string, args ...any) error {
	if err := q.awaitWorkers(ctx); err != nil {
		return err
	}
	result, err := q.db.ExecContext(ctx, query, args...)
	if err != nil {
		return err
	}
	touched, err := result.RowsAffected()
	if err == nil && touched == 0 {
		return ErrNotFound
	}
	return err
}

// one scans a single row, and gives [ErrNotFound] if there is none.
func one[T any](ctx context.Context, q Queries, query string, args ...any) (T, error) {
	var row T
	if err := q.awaitWorkers(ctx); err != nil {
		return row, err
	}
	err := sqlx.GetContext(ctx, q.db, &row, query, args...)
	return row, err
}

// first gives [ErrNotFound] for an empty list.
func first[T any](list []T, err error) (T, error) {
	var none T
	switch {
	case err != nil:
		return none, err
	case len(list) == 0:
		return none, ErrNotFound
	}
	return list[0], nil
}

func all[T any](ctx context.Context, q Queries, query string, args ...any) ([]T, error) {
	if err := q.awaitWorkers(ctx); err != nil {
		return nil, err
	}
	var rows []T
	err := sqlx.SelectContext(ctx, q.db, &rows, query, args...)
	return rows, err
}

// each scans every row into the same columns and then calls visit, for results that are too large
// or too frequent to be gathered by reflection.
func (q Queries) each(ctx context.Context, columns []any, visit func() error, query string, args ...any) error {
	if err := q.awaitWorkers(ctx); err != nil {
		return err
	}
	rows, err := q.db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}
