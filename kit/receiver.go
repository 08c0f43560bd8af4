package kit

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/samekey/samekey/internal/keyhttp"
	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

const (
	// defaultHorizon is how long Cloudflare Queues and Amazon SQS keep a message by default.
	defaultHorizon = 4 * 24 * time.Hour
	defaultMargin  = 24 * time.Hour
	sweepPause     = time.Minute
)

var (
	// ErrConflict means that the key was used for other content. Trying again will not help.
	ErrConflict = errors.New("kit: the key was already used for other content")
	// ErrInProgress means that another request under the key is still running. Try again shortly.
	ErrInProgress = errors.New("kit: a request with this key is still running")
)

// A Receiver does each request's work once, however often the request comes.
//
// The work and the key's record commit together, so the promise covers what is written through the
// transaction and nothing else. To call another system, add the call to an [Outbox] in that transaction.
//
// Give the dashboard's profile of the service the same material, and a retention of Horizon plus Margin.
//
// Set the fields before the first use, and leave them alone afterwards.
type Receiver struct {
	// DB holds the kit's tables and those that the work writes to.
	DB *sql.DB
	// Name is what callers and the dashboard call this service. Keys are stored under it, so a
	// new name forgets them all.
	Name string

	// Material lists the fields that make two requests the same, as JSON Pointers in which * is
	// any one segment. Empty means all of them. Credentials and trace ids count only if named.
	Material []string
	// Horizon is the longest that a caller may go on retrying: four days if zero.
	Horizon time.Duration
	// Margin is how much longer than that a key is kept: one day if zero.
	Margin time.Duration

	// KeyHeader is where [Receiver.Handler] finds the key: Idempotency-Key if empty.
	KeyHeader string
	// ResultFrom points at the id in the JSON that such a handler answers with: /id if empty.
	ResultFrom string

	// Dashboard is told of every request, unless it is nil.
	Dashboard *Dashboard
	// Logger is nil for [slog.Default].
	Logger *slog.Logger
}

// A Request is one arrival of something to be done once.
type Request struct {
	// Account is whose key it is. No account is ever given the result of another.
	Account string
	// Key is the same on every repeat: the Idempotency-Key header, or an id that a message's producer wrote.
	Key string
	// Operation says what is asked, such as "POST /v1/messages". Another under the same key is a conflict.
	Operation string
	Body      []byte
	// ContentType is JSON if empty. JSON and forms are compared by content, all else byte for byte.
	ContentType string
}

// A Result is what the work gave, and what each repeat is given.
type Result struct {
	// ID names what was created: a message, a charge, a task.
	ID   string
	Body []byte
	// Replayed is set by the receiver when the work was done for an earlier request.
	Replayed bool
}

// Work does what a request asks, through tx, which it must neither commit nor roll back.
// If it fails, nothing is stored and the key stays free.
type Work func(ctx context.Context, tx *sql.Tx, request Request) (Result, error)

// An answer is a result with what HTTP adds to it. Without HTTP the status is zero.
type answer struct {
	Result
	status int
	header http.Header
}

// An arrival is a request on its way through the receiver.
type arrival struct {
	Request
	// query is part of the content, but is never reported: it may hold a credential.
	query string
	id    string
	began time.Time
}

func arrive(request Request) arrival {
	return arrival{Request: request, id: "req_" + rand.Text(), began: time.Now().UTC()}
}

// Do runs work unless the key has been used. A repeat gets the first result, other content gets
// [ErrConflict], and a request that overtakes the first gets [ErrInProgress]. After any other
// error it is safe to call Do again with the same request.
func (r *Receiver) Do(ctx context.Context, request Request, work Work) (Result, error) {
	a := arrive(request)
	given, err := r.once(ctx, a, func(tx *sql.Tx) (answer, error) {
		result, err := work(ctx, tx, request)
		return answer{Result: Result{ID: result.ID, Body: result.Body}}, err
	})
	if err != nil {
		return Result{}, err
	}
	return given.Result, nil
}

// Run reports to the dashboard and removes expired keys. It returns nil when ctx ends, and an error
// at once if the receiver is not set up properly.
func (r *Receiver) Run(ctx context.Context) error {
	if err := r.check(); err != nil {
		return err
	}
	var tasks sync.WaitGroup
	tasks.Go(func() { r.reporter().run(ctx) })
	tasks.Go(func() { repeat(ctx, r.Logger, "remove expired keys", sweepPause, r.sweep) })
	tasks.Wait()
	return nil
}

func (r *Receiver) once(ctx context.Context, a arrival, work func(*sql.Tx) (answer, error)) (answer, error) {
	if err := errors.Join(r.check(), a.check()); err != nil {
		return answer{}, err
	}
	key := r.keyOf(a)
	var given answer
	var earlier *storedKey
	err := atomically(ctx, r.DB, func(tx *sql.Tx) (err error) {
		if earlier, err = key.claim(ctx, tx); err != nil || earlier != nil {
			return err
		}
		if given, err = work(tx); err != nil {
			return err
		}
		return key.store(ctx, tx, given, r.reporter(), func() report { return r.describe(a, key, given, nil) })
	})
	if err == nil && earlier == nil {
		return given, nil
	}
	if err == nil {
		given, err = earlier.replayFor(key)
	}
	r.reportUncommitted(ctx, a, key, given, earlier, err)
	return given, err
}

func (r *Receiver) check() error {
	switch {
	case r.Name == "":
		return errors.New("kit: the receiver has no Name")
	case r.Horizon < 0 || r.Margin < 0:
		return errors.New("kit: the receiver's Horizon and Margin cannot be negative")
	}
	for _, path := range r.Material {
		if err := material.CheckPath(path); err != nil {
			return fmt.Errorf("kit: the receiver's Material: %w", err)
		}
	}
	return nil
}

func (r Request) check() error {
	if r.Key == "" {
		return errors.New("kit: the request has no key")
	}
	return errors.Join(keyhttp.CheckName("kit: the key", r.Key), keyhttp.CheckName("kit: the account", r.Account))
}

func (r *Receiver) keyOf(a arrival) key {
	content := keyhttp.Fingerprint(r.Material, a.Body, a.ContentType)
	return key{
		id:          digestOf(r.Name, a.Account, a.Key),
		fingerprint: a.fingerprint(content),
		former: func() []byte {
			return a.fingerprint(keyhttp.FormerFingerprint(r.Material, a.Body, a.ContentType))
		},
		lifetime: cmp.Or(r.Horizon, defaultHorizon) + cmp.Or(r.Margin, defaultMargin),
	}
}

func (a arrival) fingerprint(content reconcile.Digest) []byte {
	return digestOf(a.Operation, a.query, string(content[:]))
}

func (r *Receiver) reporter() reporter {
	return reporter{name: string(reconcile.SideReceiver) + " " + r.Name, db: r.DB, dashboard: r.Dashboard, log: r.Logger}
}
