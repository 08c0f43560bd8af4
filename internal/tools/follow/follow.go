// Package follow reports the rows of a team's own table to a dashboard, as they are written.
//
// A row's cursor is set before its transaction commits, so rows do not appear in the cursor's order.
// New rows are therefore read twice: at once, and again by a sweep that starts from a floor. The floor
// rises to a value only after every transaction that was open when that value was seen has ended,
// and a further sweep has been reported. The dashboard counts a repeat once.
//
// A cursor may also be wrongly high, and must not lift the floor over rows that are yet to be written.
// So the floor never passes the present, and always stays some rows behind the latest.
package follow

import (
	"cmp"
	"context"
	"database/sql"
	"log/slog"
	"slices"
	"time"
)

const (
	// A report ends at either limit, within the 1 MB that web servers allow by default.
	pageRows    = 500
	reportBytes = 512 << 10
	// marginRows is how many rows the floor stays behind, and so how many wrong cursors it can bear
	// that no clock shows to be wrong.
	marginRows = 1000
	// longWait is when an open transaction is worth a warning, since each sweep then reads more.
	longWait = time.Hour
)

// Options say what to follow. All but Zone are required.
type Options struct {
	DB *sql.DB
	// Query is a SELECT, and Cursor one of its columns that is set to a rising value at each write.
	Query, Cursor string
	// Zone is that of a cursor which is a time without one. If it is nil or UTC, it may also be the database's.
	Zone *time.Location
	// Overlap is how long a writer may take between choosing a cursor's value and beginning its transaction.
	Overlap time.Duration
	// Pause is the time between two looks at the table.
	Pause time.Duration
	// StateFile keeps the position from one start to the next.
	StateFile string
	// Report is given rows as JSON Lines. After an error they are given again.
	Report func(ctx context.Context, rows []byte) error
	Log    *slog.Logger
}

// A Follower follows one query.
type Follower struct {
	Options

	table    *table
	position position
	reported reportedRows
	// next is what the floor will rise to, or nil before the first sweep.
	next      *mark
	lastSweep time.Time
}

// A mark is a cursor's value, with the transactions that may yet commit a row at or below it.
type mark struct {
	cursor  sql.NullString
	seen    time.Time
	waitFor []string
	warned  bool
}

// Open checks the query and loads the position.
func Open(ctx context.Context, o Options) (f *Follower, err error) {
	f = &Follower{Options: o}
	if f.table, err = openTable(ctx, o.DB, o.Query, o.Cursor, cmp.Or(o.Zone, time.UTC)); err != nil {
		return nil, err
	}
	if f.position, err = loadPosition(o.StateFile); err != nil {
		return nil, err
	}
	ahead, err := f.table.isAhead(ctx, f.position.Latest)
	if ahead {
		f.Log.Warn("The position is ahead of the clock, so rows may have been skipped; reading the table again")
		f.position = position{}
	}
	return f, err
}

// Run follows until ctx ends. An outage is logged when it begins and when it ends.
func (f *Follower) Run(ctx context.Context) {
	for failing := false; ; {
		err := f.Step(ctx)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil && !failing:
			f.Log.Warn("Cannot report the table's rows; will keep trying", "error", err)
		case err == nil && failing:
			f.Log.Info("Able to report the table's rows again")
		}
		failing = err != nil
		select {
		case <-ctx.Done():
		case <-time.After(f.Pause):
		}
	}
}

// Step reports the new rows, and sweeps if it is time to.
func (f *Follower) Step(ctx context.Context) error {
	fresh := bound{cursor: f.position.Latest, toPresent: true}
	err := f.reportFrom(ctx, fresh, f.report, func(reached sql.NullString) error {
		f.position.Latest = reached
		return f.position.save(f.StateFile)
	})
	switch {
	case err != nil:
		return err
	case f.next == nil:
		return f.markLatest(ctx)
	case time.Since(f.lastSweep) >= f.Overlap:
		return f.sweep(ctx)
	}
	return nil
}

func (f *Follower) report(ctx context.Context, rows []byte) error {
	err := f.Report(ctx, rows)
	if err == nil {
		f.reported.add(rows)
	}
	return err
}

func (f *Follower) reportChanged(ctx context.Context, rows []byte) error {
	if changed := f.reported.without(rows); len(changed) > 0 {
		if err := f.Report(ctx, changed); err != nil {
			return err
		}
	}
	f.reported.add(rows)
	return nil
}

func (f *Follower) markLatest(ctx context.Context) error {
	cursor, err := f.table.below(ctx, f.position.Latest, marginRows)
	if err != nil {
		return err
	}
	open, err := f.table.openTransactions(ctx)
	if err == nil {
		f.next, f.lastSweep = &mark{cursor: cursor, seen: time.Now(), waitFor: open}, time.Now()
	}
	return err
}

func (f *Follower) sweep(ctx context.Context) error {
	// Asked first: a transaction that ends during the sweep may commit behind it.
	open, err := f.table.openTransactions(ctx)
	if err != nil {
		return err
	}
	if err := f.reportFrom(ctx, bound{cursor: f.position.Floor, inclusive: true}, f.reportChanged, nil); err != nil {
		return err
	}
	if err := f.table.readWithoutCursor(ctx, f.reportChanged); err != nil {
		return err
	}
	f.reported.turn()
	f.lastSweep = time.Now()
	if slices.ContainsFunc(f.next.waitFor, func(id string) bool { return slices.Contains(open, id) }) {
		f.warnOfLongWait()
		return nil
	}
	if f.next.cursor.Valid { // a table that has shrunk under the margin leaves the floor where it is
		f.position.Floor = f.next.cursor
	}
	if err := f.position.save(f.StateFile); err != nil {
		return err
	}
	return f.markLatest(ctx)
}

func (f *Follower) warnOfLongWait() {
	if !f.next.warned && time.Since(f.next.seen) > longWait {
		f.next.warned = true
		f.Log.Warn("A transaction on the database has been open for long; every row since is read again until it ends", "since", f.next.seen)
	}
}

// reportFrom reads to the table's end, a page at a time so that no statement runs for long.
func (f *Follower) reportFrom(
	ctx context.Context, from bound, send reportFunc, reached func(sql.NullString) error,
) error {
	for {
		last, rows, err := f.table.readPage(ctx, from, send)
		if err == nil && rows > 0 && reached != nil {
			err = reached(last)
		}
		if err != nil || rows < pageRows {
			return err
		}
		from.cursor, from.inclusive = last, false
	}
}
