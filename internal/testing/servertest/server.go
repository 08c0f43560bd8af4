// Package servertest runs the real server inside a test's process, on a database of its own. It has the client
// and the records that tests use it with. Tests import it with a dot, and call [pgtest.Main].
//
// Each answer of the API is held against openapi.yaml. The server judges when the test calls Settle, Open or
// AwaitState, so nothing is waited for. Deliveries, alerts, bulk decisions, retention and the scorecard need
// StartWorkers, and [AppOf] gives one chore to run alone.
package servertest

import (
	"archive/zip"
	"bytes"
	"context"
	"log/slog"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/base/secret"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/export"
	"github.com/samekey/samekey/internal/server"
	"github.com/samekey/samekey/internal/server/app"
	"github.com/samekey/samekey/internal/server/app/connections"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/internal/server/worker"
	"github.com/samekey/samekey/internal/testing/pgtest"
)

var masterSecret = Must(secret.New(SecretKey))

var migrated = pgtest.Template(func(url string) error {
	db, err := store.Open(context.Background(), url, masterSecret)
	if err != nil {
		return err
	}
	return db.Close()
}, store.Distribute)

// Database makes one with today's schema and no records, which lasts until the test ends.
func Database(t testing.TB) string {
	t.Helper()
	return migrated(t)
}

// A Server does nothing in the background until [Server.StartWorkers]. Before that, records are judged
// when the test asks, by [Site.Settle] and what calls it, and so nothing is waited for.
type Server struct {
	*Site

	// Routes are all that it serves.
	Routes []Route

	app  *app.App
	lull *worker.Lull
	// skipped is how far its clock, and its twins', is ahead.
	skipped *atomic.Int64
}

type Route struct{ Method, Path string }

// Start starts a server on a new database, with a source that may speak for anyone.
func Start(t testing.TB) *Server {
	t.Helper()
	s := startOn(t, Database(t), new(atomic.Int64))
	s.Source = s.NewSource(Object{"name": "all"})
	return s
}

// StartWith is [Start] with a configuration.
func StartWith(t testing.TB, yaml string) *Server {
	t.Helper()
	s := Start(t)
	s.Configure(yaml)
	return s
}

// Twin starts another server, which shares only the database with this one.
func (s *Server) Twin() *Server {
	s.T.Helper()
	twin := startOn(s.T, s.Database, s.skipped)
	twin.Source = s.Source
	return twin
}

func startOn(t testing.TB, database string, skipped *atomic.Int64) *Server {
	t.Helper()
	db, err := store.Open(t.Context(), database, masterSecret)
	Equal(t, "opening the database", err, nil)
	t.Cleanup(func() { _ = db.Close() })

	listening := httptest.NewUnstartedServer(nil)
	site := &Site{T: t, URL: "http://" + listening.Listener.Addr().String(), Database: database}
	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	now := func() time.Time { return time.Now().Add(time.Duration(skipped.Load())) }
	application := app.New(db, app.Options{AdminToken: AdminToken, PublicURL: site.URL, Log: log, Now: now})
	site.judge = application.Background.Judging.CatchUp

	s := &Server{Site: site, app: application, lull: worker.NewLull(), skipped: skipped}
	router := server.Router(application, server.Options{}, s.lull)
	for _, route := range router.Routes() {
		s.Routes = append(s.Routes, Route{route.Method, route.Path})
	}
	listening.Config.Handler = router
	listening.Start()
	t.Cleanup(listening.Close)
	return s
}

// StartWorkers runs all the background work as the program does, until the test ends. Deliveries, alerts,
// bulk decisions, retention and the scorecard need it. From then on, judging is left to the workers too.
func (s *Server) StartWorkers() *Server {
	const judges = 2
	s.judge = nil
	var running sync.WaitGroup
	running.Go(func() { worker.Run(s.T.Context(), s.app, judges, s.lull) })
	s.T.Cleanup(running.Wait)
	return s
}

func (s *Server) Now() time.Time { return s.app.Now() }

// Skip moves the server's clock on. The database's stays as it is.
func (s *Server) Skip(d time.Duration) { s.skipped.Add(int64(d)) }

// WorkConnections reads, looks up and refunds, as the workers would, until none of that is due.
func (s *Server) WorkConnections() {
	s.T.Helper()
	ctx, jobs := s.T.Context(), s.app.Background
	Equal(s.T, "expiring instructions", jobs.Outbox.Expire(ctx), nil)
	for worked := true; worked; {
		worked = false
		for _, turns := range []*connections.Turns{jobs.Reader, jobs.Finder, jobs.Refunder} {
			s.Settle()
			for _, name := range Must(turns.Due(ctx)) {
				Equal(s.T, "working for "+name, turns.Take(ctx, name), nil)
				worked = true
			}
		}
	}
}

// Check fails the test for whatever "dashboard check" would report.
func (s *Server) Check() {
	s.T.Helper()
	differences, err := s.app.Auditing.Check(s.T.Context(), auth.CommandLine)
	Equal(s.T, "checking", err, nil)
	Equal(s.T, "differences", strings.Join(differences, "\n"), "")
}

// Verify fails the test for whatever "dashboard verify" would report of a bundle.
func (s *Server) Verify(bundle []byte) {
	s.T.Helper()
	published := Decode[struct {
		Key string `json:"public_key"`
	}](s.Admin(200, "GET /audit/checkpoint", nil))
	archive := Must(zip.NewReader(bytes.NewReader(bundle), int64(len(bundle))))
	verdict, err := export.Verify(archive, Must(audit.ParsePublicKey(published.Key)), nil)
	Equal(s.T, "verifying", err, nil)
	Equal(s.T, "the bundle's problems", strings.Join(verdict.Problems, "\n"), "")
}
