// Package apptest lets a test call the use cases without HTTP, on a clock that it can move.
package apptest

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/base/secret"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/app"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/internal/testing/pgtest"
)

// A Team is an App on a fresh database, with a clock that the test can move.
type Team struct {
	*app.App
	T        *testing.T
	Database string
	// Provider is the single sign-on of the next [Team.Twin].
	Provider *auth.Provider
	// Began is the time from which [Team.Line] counts.
	Began time.Time

	skipped *atomic.Int64
}

func OpenStore(ctx context.Context, database string) (*store.Store, error) {
	master, err := secret.New("the master secret of a test")
	if err != nil {
		return nil, err
	}
	return store.Open(ctx, database, master)
}

var migratedDatabase = pgtest.Template(func(database string) error {
	db, err := OpenStore(context.Background(), database)
	if err != nil {
		return err
	}
	return db.Close()
}, store.Distribute)

func NewTeam(t *testing.T) *Team {
	t.Helper()
	first := &Team{T: t, Database: migratedDatabase(t), Began: time.Now().UTC().Add(-time.Hour), skipped: new(atomic.Int64)}
	return first.Twin()
}

// Twin shares nothing with this one but the database, the master secret and the clock.
func (m *Team) Twin() *Team {
	m.T.Helper()
	db, err := OpenStore(m.T.Context(), m.Database)
	m.OK(err)
	m.T.Cleanup(func() { _ = db.Close() })
	other := *m
	other.App = app.New(db, app.Options{
		AdminToken: "provisioning", PublicURL: "https://samekey.example", SingleSignOn: m.Provider,
		Log: slog.New(slog.DiscardHandler),
		Now: func() time.Time { return time.Now().Add(time.Duration(m.skipped.Load())) },
	})
	return &other
}

func (m *Team) Skip(d time.Duration) { m.skipped.Add(int64(d)) }

func (m *Team) OK(err error) {
	m.T.Helper()
	if err != nil {
		m.T.Fatal(err)
	}
}

// Want checks an error's code, where "" is no error.
func (m *Team) Want(what string, err error, code string) {
	m.T.Helper()
	if got := RefusalCode(err); got != code {
		m.T.Errorf("%s: got %q (%v), want %q", what, got, err, code)
	}
}

func RefusalCode(err error) string {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return refusal.Code.Name
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

func (m *Team) Connect() *sql.DB {
	db, err := sql.Open("postgres", m.Database)
	m.OK(err)
	m.T.Cleanup(func() { _ = db.Close() })
	return db
}

func (m *Team) Count(db *sql.DB, query string) (n int) {
	m.T.Helper()
	m.OK(db.QueryRowContext(m.T.Context(), query).Scan(&n))
	return n
}
