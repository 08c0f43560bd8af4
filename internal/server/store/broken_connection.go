package store

import (
	"context"
	"database/sql/driver"
	"fmt"
	"strings"
)

// An unstickingConn leaves the pool when it is stuck.
//
// If a connection breaks just after PostgreSQL has refused a statement, lib/pq 1.12.3 overlooks the break
// (https://github.com/lib/pq/issues/1320). It calls the connection sound, and fails each later statement as if
// that one were still running. Such a statement was never sent, so database/sql may safely try it on another.
type unstickingConn struct{ driverConn }

func (c unstickingConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	result, err := c.driverConn.ExecContext(ctx, query, args)
	return result, badIfStuck(err)
}

func (c unstickingConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	rows, err := c.driverConn.QueryContext(ctx, query, args)
	return rows, badIfStuck(err)
}

// badIfStuck goes by the words, since the driver does not export this error.
func badIfStuck(err error) error {
	if err != nil && strings.HasPrefix(err.Error(), "pq: there is already a query being processed") {
		return fmt.Errorf("%w: %w", driver.ErrBadConn, err)
	}
	return err
}
