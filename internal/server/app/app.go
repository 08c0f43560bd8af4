// Package app assembles the use cases, which are in a package for each job. A use case checks the role,
// opens the transaction and writes the audit entry, so that pages, the API and commands cannot differ.
package app

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/app/alerts"
	"github.com/samekey/samekey/internal/server/app/auditing"
	"github.com/samekey/samekey/internal/server/app/bulk"
	"github.com/samekey/samekey/internal/server/app/callers"
	"github.com/samekey/samekey/internal/server/app/connections"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/app/counting"
	"github.com/samekey/samekey/internal/server/app/desk"
	"github.com/samekey/samekey/internal/server/app/forms"
	"github.com/samekey/samekey/internal/server/app/identity"
	"github.com/samekey/samekey/internal/server/app/insight"
	"github.com/samekey/samekey/internal/server/app/intake"
	"github.com/samekey/samekey/internal/server/app/judging"
	"github.com/samekey/samekey/internal/server/app/lookups"
	"github.com/samekey/samekey/internal/server/app/privacy"
	"github.com/samekey/samekey/internal/server/app/refunding"
	"github.com/samekey/samekey/internal/server/app/settings"
	"github.com/samekey/samekey/internal/server/delivery"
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
	Identity    *identity.Service
	Intake      *intake.Service
	Desk        *desk.Service
	Bulk        *bulk.Service
	Connections *connections.Service
	Callers     *callers.Service
	Insight     *insight.Service
	Alerts      *alerts.Service
	Auditing    *auditing.Service
	Settings    *settings.Service
	Forms       *forms.Service
	Eraser      *privacy.Eraser
	Retention   *privacy.Retention

	Background Background

	core *core.Core
}

// Background has the work that no person asks for. It checks no role, so no handler calls it.
type Background struct {
	Judging   *judging.Queue
	Redactor  *privacy.Redactor
	Bulk      *bulk.Runner
	Counter   *insight.Counter
	Watcher   *alerts.Watcher
	Announcer *alerts.Announcer
	Alerts    *alerts.Sender
	Outbox    delivery.Outbox
	// Each of these does one job for every connection.
	Reader, Finder, Refunder *connections.Turns
}

// New gives each job the others that it needs.
func New(db *store.Store, options Options) *App {
	if options.Now == nil {
		options.Now = time.Now
	}
	c := core.New(db, cmp.Or(options.Log, slog.Default()), options.PublicURL, options.Now)
	eraser, redactor := privacy.NewEraser(c), privacy.NewRedactor(c)
	sums := counting.New(c)
	queue, counter, sender := judging.NewQueue(c, redactor, eraser), insight.NewCounter(c, sums), alerts.NewSender(c)

	a := &App{core: c, Eraser: eraser, Retention: privacy.NewRetention(c), Forms: forms.New(c)}
	a.Identity = identity.New(c, identity.Options{AdminToken: options.AdminToken, SingleSignOn: options.SingleSignOn})
	a.Intake = intake.New(c, redactor, eraser)
	asker := connections.NewAsker(c, a.Intake)
	a.Connections = connections.New(c, asker)
	a.Settings = settings.New(c, redactor, queue)
	a.Insight = insight.New(c, a.Settings, counter)
	a.Desk = desk.New(c, a.Identity, asker, a.Insight)
	a.Bulk = bulk.New(c, a.Desk)
	a.Callers = callers.New(c, a.Desk)
	a.Alerts = alerts.New(c, sender)
	a.Auditing = auditing.New(c, redactor, eraser, queue, sums)
	a.Background = Background{
		Judging: queue, Redactor: redactor, Bulk: bulk.NewRunner(c, a.Desk), Counter: counter,
		Watcher: alerts.NewWatcher(c, a.Insight), Announcer: alerts.NewAnnouncer(c), Alerts: sender,
		Outbox:   delivery.Outbox{Store: db, Now: c.Now, Unseal: c.Unseal, StillSafe: a.Desk.StillSafe},
		Reader:   connections.NewTurns(c, asker, connections.NewReader(c, asker)),
		Finder:   connections.NewTurns(c, asker, lookups.NewFinder(c, asker, a.Desk)),
		Refunder: connections.NewTurns(c, asker, refunding.NewRefunder(c, asker, a.Desk)),
	}
	return a
}

func (a *App) Now() time.Time                 { return a.core.Now() }
func (a *App) Log() *slog.Logger              { return a.core.Log }
func (a *App) PublicURL() string              { return a.core.PublicURL }
func (a *App) Explain(err error) *fault.Error { return a.core.Explain(err) }

// IsUnavailable reports whether an error means that the database is away, so that trying later may work.
func IsUnavailable(err error) bool { return store.IsUnavailable(err) }
