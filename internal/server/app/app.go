// Package app holds the use cases, a file each. A use case checks the role, opens the transaction
// and writes the audit entry, so that pages, the API and commands cannot differ.
package app

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/base/secret"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/erasure"
	"github.com/samekey/samekey/internal/server/judge"
	"github.com/samekey/samekey/internal/server/store"
)

// Options are what a process is started with.
type Options struct {
	// AdminToken, when set, is a token with the admin role.
	AdminToken string
	// PublicURL is where people reach the dashboard, without a slash at the end.
	PublicURL string
	// SingleSignOn is nil where people sign in with passwords alone.
	SingleSignOn *auth.Provider
	Log          *slog.Logger
	// Now stands in for the clock in tests.
	Now func() time.Time
}

// An App runs the use cases on one database. Any number of them can share it.
type App struct {
	store   *store.Store
	master  secret.Master
	options Options
	log     *slog.Logger

	// These keys are derived once, since they are needed for every record or case.
	redactionKey secret.Key
	aliasKey     secret.Key
	auditKeys    audit.Keys
	erasureKeys  erasure.Keys

	readingSettings singleflight.Group
	settings        atomic.Pointer[cachedSettings]
	countWanted     chan struct{}
	judged          judge.Memory
}

// New makes an App.
func New(db *store.Store, options Options) *App {
	master := db.Master()
	if options.Log == nil {
		options.Log = slog.Default()
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	return &App{
		store: db, master: master, options: options, log: options.Log, countWanted: make(chan struct{}, 1),
		redactionKey: master.Key("redaction"), auditKeys: audit.NewKeys(master),
		erasureKeys: erasure.NewKeys(master, db.KeyHash),
		aliasKey:    master.Key("alias"),
	}
}

// Background has the use cases that no person asks for. They check no role, so no handler calls them.
type Background struct{ *App }

// Background is for the workers, and for commands that run without them.
func (a *App) Background() Background { return Background{a} }

// Now is the present, at the precision that PostgreSQL keeps.
func (a *App) Now() time.Time { return a.options.Now().UTC().Truncate(time.Microsecond) }

// Log is the process's logger. It carries ids, never content.
func (a *App) Log() *slog.Logger { return a.log }

// PublicURL is where people reach the dashboard.
func (a *App) PublicURL() string { return a.options.PublicURL }

// Explain turns any error of a use case into what its caller may be told, and logs what they may not.
func (a *App) Explain(err error) *fault.Error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return refusal
	}
	if inFile, ok := errors.AsType[*FileError](err); ok {
		return fault.Invalid.New("%s", inFile)
	}
	switch {
	case errors.Is(err, store.ErrNotFound):
		return fault.NotFound.New("There is nothing here by that name or id.")
	case errors.Is(err, judge.ErrUnjudged):
		a.log.Warn("could not judge before acting", "error", err)
		return fault.Unavailable.New("The case could not be checked against the latest records, so nothing was done. Try again shortly.")
	case store.IsBadData(err):
		return fault.Invalid.New("A value in the request is malformed, or holds a NUL character.")
	case store.IsUnavailable(err), errors.Is(err, context.Canceled):
		a.log.Debug("database unavailable", "error", err)
		return fault.Unavailable.New("The database is not answering. Try again shortly; repeating a request is safe.")
	}
	a.log.Error("request failed", "error", err)
	return fault.Internal.New("Something went wrong in Samekey. The server's log has the cause.")
}

// IsUnavailable reports whether an error means that the database is away, so that trying later may work.
func IsUnavailable(err error) bool { return store.IsUnavailable(err) }
