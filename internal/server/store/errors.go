package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"

	"github.com/lib/pq"
)

var ErrNotFound = sql.ErrNoRows

// IsDuplicate reports whether a unique index refused the statement.
func IsDuplicate(err error) bool {
	refusal, ok := errors.AsType[*pq.Error](err)
	return ok && refusal.Code == "23505"
}

// IsBadData reports whether PostgreSQL refused a value: a NUL in text, a malformed id, a size limit,
// or none where there must be one.
func IsBadData(err error) bool {
	const notNullViolation = "23502"
	refusal, ok := errors.AsType[*pq.Error](err)
	return ok && refusal.Code == notNullViolation || inClass(err, "22", "54")
}

// IsUnavailable reports whether the database is away, overloaded or read-only, so that the same
// request may succeed later.
func IsUnavailable(err error) bool {
	if _, ok := errors.AsType[net.Error](err); ok || errors.Is(err, ErrRedacting) {
		return true
	}
	if errors.Is(err, errWorkerBehind) || errors.Is(err, errWorkerAway) {
		return true
	}
	for _, broken := range []error{
		driver.ErrBadConn, sql.ErrConnDone, io.EOF, io.ErrUnexpectedEOF, context.DeadlineExceeded,
		sql.ErrTxDone, // what a commit gives when the transaction's time ran out after its last statement
	} {
		if errors.Is(err, broken) {
			return true
		}
	}
	// Connection, read-only transaction, deadlock, resources, lock timeout, shutdown, I/O.
	return inClass(err, "08", "25", "40", "53", "55", "57", "58") || isWorkerLost(err)
}

// isWorkerLost goes by where Citus raised the error, since it has no code for a connection that breaks while in use.
func isWorkerLost(err error) bool {
	const internalError = "XX000"
	talkToWorkers := []string{"remote_commands.c", "remote_transaction.c", "adaptive_executor.c"}
	refusal, ok := errors.AsType[*pq.Error](err)
	return ok && refusal.Code == internalError && slices.Contains(talkToWorkers, refusal.File)
}

func inClass(err error, classes ...string) bool {
	refusal, ok := errors.AsType[*pq.Error](err)
	return ok && slices.Contains(classes, string(refusal.Code.Class()))
}
