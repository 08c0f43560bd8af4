package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/lib/pq"
)

// A pathConn survives a pg_dump through PgBouncer. The dump empties its session's search_path, and
// PgBouncer then lends that session to others, in which no name resolves.
//
// A transaction never starts in such a session: it ends the session, so that PgBouncer opens a fresh
// one, and database/sql begins again. A single statement pays for no check. If it finds no such name
// it has done nothing, and is repeated in a transaction.
type pathConn struct {
	driverConn
	inTransaction bool
}

func (c *pathConn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	tx, err := c.driverConn.BeginTx(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := c.endSessionWithoutPath(ctx); err != nil {
		_ = tx.Rollback() // the connection is given up either way
		return nil, fmt.Errorf("%w: %w", driver.ErrBadConn, err)
	}
	c.inTransaction = true
	return pathTx{tx, c}, nil
}

// endSessionWithoutPath fails if it ended the session. A path that the role or the URL empties is meant.
func (c *pathConn) endSessionWithoutPath(ctx context.Context) error {
	// Unlike a SELECT, this takes no snapshot, so the transaction can still choose its isolation.
	rows, err := c.driverConn.QueryContext(ctx, `SHOW search_path`, nil)
	if err != nil {
		return err
	}
	path := make([]driver.Value, 1)
	if err := errors.Join(rows.Next(path), rows.Close()); err != nil || path[0] != "" {
		return err
	}
	_, err = c.driverConn.ExecContext(ctx, `
		SELECT pg_terminate_backend(pg_backend_pid()) FROM pg_settings
		WHERE name = 'search_path' AND source = 'session'`, nil)
	return err
}

func (c *pathConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	result, err := c.driverConn.ExecContext(ctx, query, args)
	if !c.shouldRepeat(err) {
		return result, err
	}
	tx, err := c.BeginTx(ctx, driver.TxOptions{})
	if err != nil {
		return nil, err
	}
	if result, err = c.driverConn.ExecContext(ctx, query, args); err != nil {
		_ = tx.Rollback()
		return nil, err
	}
	return result, commitOnce(tx)
}

func (c *pathConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	rows, err := c.driverConn.QueryContext(ctx, query, args)
	if !c.shouldRepeat(err) {
		return rows, err
	}
	tx, err := c.BeginTx(ctx, driver.TxOptions{})
	if err != nil {
		return nil, err
	}
	if rows, err = c.driverConn.QueryContext(ctx, query, args); err != nil {
		_ = tx.Rollback()
		return nil, err
	}
	return committingRows{rows.(driverRows), tx}, nil
}

func (c *pathConn) shouldRepeat(err error) bool {
	// No such table, function or type, and no schema to create in.
	unresolved := []string{"42P01", "42883", "42704", "3F000"}
	refusal, ok := errors.AsType[*pq.Error](err)
	return ok && !c.inTransaction && slices.Contains(unresolved, string(refusal.Code))
}

// commitOnce hides [driver.ErrBadConn], on which database/sql would repeat what may have been committed.
func commitOnce(tx driver.Tx) error {
	err := tx.Commit()
	if errors.Is(err, driver.ErrBadConn) {
		return fmt.Errorf("commit: %w", io.ErrUnexpectedEOF)
	}
	return err
}

type pathTx struct {
	driver.Tx
	conn *pathConn
}

func (tx pathTx) Commit() error {
	tx.conn.inTransaction = false
	return tx.Tx.Commit()
}

func (tx pathTx) Rollback() error {
	tx.conn.inTransaction = false
	return tx.Tx.Rollback()
}

// committingRows commit as they close, and database/sql reports that failing as it would a row's.
type committingRows struct {
	driverRows
	tx driver.Tx
}

func (r committingRows) Close() error {
	if err := r.driverRows.Close(); err != nil {
		_ = r.tx.Rollback()
		return err
	}
	return commitOnce(r.tx)
}
