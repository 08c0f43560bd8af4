package kit

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/samekey/samekey/internal/keyhttp"
	"github.com/samekey/samekey/reconcile"
)

// An Outbox sends a caller's requests to one account at one receiver, each under one key and with
// the same bytes on every attempt. It retries until the answer is definite, and stops before the
// receiver can forget the key. Where the receiver takes no key, or does not promise to honour one,
// it never repeats an attempt that may have taken effect. Requests are not sent in any promised order.
//
// It retries after no answer, one that it cannot understand, a 3xx, 401, 408, 425, 429 or 5xx, "in
// progress", and throttling at any status. The wait doubles from a second to five minutes, less up to half
// at random, and Retry-After is honoured up to an hour. Eight requests go at a time. If a process dies,
// another takes over five seconds after Timeout.
//
// Where the profile has the key in the body, the outbox adds it as it sends; for Shopify, write
// @idempotent(key: "") or name a variable there. Send an operation that refuses such a key through an outbox
// whose profile has "key: none". For a receiver behind an enforcing proxy, choose a Profile that has a key.
// A request's key stays where its first attempt had it, whatever the profile says later.
//
// The table samekey_outbox holds each body as it must be sent, and the kit never deletes from it.
//
// Set the fields before the first use, and leave them alone afterwards.
type Outbox struct {
	// DB holds the kit's tables and the business events.
	DB *sql.DB
	// Caller, Receiver and Account are the names that the dashboard shows. Keys derive from them,
	// and rows are stored under them, so they must not change. Account may be empty.
	Caller, Receiver, Account string
	// URL is the receiver's address, to which each operation's path is appended.
	URL string
	// Prepare may add credentials to each request, so that the table never holds them, and headers
	// such as Stripe-Account.
	Prepare func(*http.Request) error
	// Client is nil for [http.DefaultClient]. Redirects are never followed.
	Client *http.Client
	// Timeout bounds one attempt: 30 seconds if zero.
	Timeout time.Duration

	// Profile names the profile that says where the key goes and what answers mean, such as "stripe".
	// If it is empty, that is the profile with the receiver's name, or else the generic one.
	Profile string
	// Config holds the team's own profiles, which come before the built-in ones. See [ReadConfig].
	Config reconcile.Config
	// Retention is how long the receiver honours a key: the profile's figure if zero. Setting it
	// vouches for a receiver that takes a key without promising to honour it.
	Retention time.Duration
	// KeyHeader carries the key, in place of wherever the profile puts it.
	KeyHeader string
	// ResultFrom points at the id in the receiver's answer, in place of the profile's paths.
	ResultFrom string

	// Dashboard is told of every attempt, unless it is nil.
	Dashboard *Dashboard
	// Build names the caller's release in those reports.
	Build string
	// FetchInstructions makes Run ask the dashboard for instructions, for a caller that cannot
	// serve [Outbox.Webhook]. The dashboard's source must be bound to the caller.
	FetchInstructions bool
	// Compensate reverses duplicates through tx, for instance by enqueuing refunds. It commits
	// once for each decision. If it is nil, such instructions are refused. It is not called where the
	// dashboard has made the refunds itself.
	Compensate func(ctx context.Context, tx *sql.Tx, c Compensation) error

	// Logger is nil for [slog.Default].
	Logger *slog.Logger
}

// An Event is something that happened in the business, with the request that it calls for.
// Its ID, Version, Subject and Operation together identify it.
type Event struct {
	// ID names what happened, such as "order-1041-shipped". It is never made up afresh on a retry.
	ID string
	// Version tells a deliberate amendment from a repeat. It may be empty.
	Version string
	// Subject is whom the request is for. One event may be enqueued for several.
	Subject string
	// Operation is the method and path, such as "POST /v1/messages".
	Operation string

	Body []byte
	// ContentType is application/json if empty.
	ContentType string
	// Key is empty for a UUID derived from the event. Set it to keep a key that is already in use;
	// only the first one given for an event is stored. Where the receiver takes its key in the body,
	// and Body has one, that is the key.
	Key string
}

// operationForm leaves no room for a path that would change the host of the URL before it.
var operationForm = regexp.MustCompile(`^[A-Z]+ /[^\s#]*$`)

// Enqueue stores a request, to be sent if tx commits, and returns its key. Enqueuing the event again
// adds nothing. If its content has changed the error is [ErrConflict], and tx is still usable.
func (o *Outbox) Enqueue(ctx context.Context, tx *sql.Tx, event Event) (key string, err error) {
	queryRow := func(query string, args ...any) scanner { return tx.QueryRowContext(ctx, query, args...) }
	return o.enqueue(ctx, tx, queryRow, event)
}

func (o *Outbox) enqueue(ctx context.Context, tx execer, queryRow func(string, ...any) scanner, event Event) (key string, err error) {
	if err := errors.Join(o.check(), event.check()); err != nil {
		return "", err
	}
	identity := o.identify(event)
	event.ContentType = cmp.Or(event.ContentType, "application/json")
	event.Key = cmp.Or(o.ownKey(event), event.Key, uuidOf(identity...))
	e := entry{Event: event, id: digestOf(identity...), caller: o.Caller, receiver: o.receiver(), account: o.Account}
	added, err := e.insert(ctx, tx)
	if err != nil {
		return "", fmt.Errorf("kit: enqueue: %w", err)
	}
	if added {
		return event.Key, nil
	}
	stored, err := scanEntry(queryRow(selectEntry+`WHERE id = $1`, e.id))
	if err != nil {
		return "", fmt.Errorf("kit: enqueue: %w", err)
	}
	if o.content(stored.Event) != o.content(event) {
		return "", fmt.Errorf("%w: give event %q a new Version", ErrConflict, event.ID)
	}
	return stored.Key, nil
}

// Run sends what is enqueued, reports to the dashboard and, if asked to, fetches instructions.
// It returns nil when ctx ends, and an error at once if the outbox is not set up properly.
func (o *Outbox) Run(ctx context.Context) error {
	if err := o.check(); err != nil {
		return err
	}
	var tasks sync.WaitGroup
	tasks.Go(func() { o.sendAll(ctx) })
	tasks.Go(func() { o.reporter().run(ctx) })
	if o.FetchInstructions {
		tasks.Go(func() { repeat(ctx, o.Logger, "obey the dashboard's instructions", fetchPause, o.fetch) })
	}
	tasks.Wait()
	return nil
}

func (o *Outbox) check() error {
	address, err := url.Parse(o.URL)
	switch {
	case o.Caller == "" || o.Receiver == "":
		return errors.New("kit: the outbox needs a Caller and a Receiver")
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return errors.New("kit: the outbox's URL must begin with http:// or https://")
	case o.Profile != "" && o.profile().Fallback:
		return fmt.Errorf("kit: there is no profile %q in Config or among %s",
			o.Profile, strings.Join(o.config().BuiltInNames(), ", "))
	case o.Timeout < 0 || o.Retention < 0:
		return errors.New("kit: the outbox's Timeout and Retention cannot be negative")
	case o.FetchInstructions && o.Dashboard == nil:
		return errors.New("kit: FetchInstructions needs a Dashboard")
	}
	return nil
}

func (e Event) check() error {
	if e.ID == "" {
		return errors.New("kit: the event has no ID")
	}
	if _, err := url.ParseRequestURI(e.target()); err != nil || !operationForm.MatchString(e.Operation) {
		return errors.New(`kit: the event's Operation must be a method and a path, such as "POST /v1/messages"`)
	}
	if !fitsHeader(e.Key) {
		return errors.New("kit: the event's Key must be printable ASCII, without spaces")
	}
	return errors.Join(
		keyhttp.CheckName("kit: the event's ID", e.ID), keyhttp.CheckName("kit: the event's Version", e.Version),
		keyhttp.CheckName("kit: the event's Subject", e.Subject), keyhttp.CheckName("kit: the event's Key", e.Key),
		keyhttp.CheckName("kit: the event's Operation", e.Operation))
}

func fitsHeader(key string) bool {
	return !strings.ContainsFunc(key, func(c rune) bool { return c <= ' ' || c > '~' })
}

func (e Event) method() string {
	method, _, _ := strings.Cut(e.Operation, " ")
	return method
}

func (e Event) target() string {
	_, target, _ := strings.Cut(e.Operation, " ")
	return target
}

func (o *Outbox) identify(e Event) []string {
	return []string{"event", o.Caller, o.receiver(), o.Account, e.Operation, e.ID, e.Version, e.Subject}
}

// receiver is the receiver's name as the dashboard spells it in instructions.
func (o *Outbox) receiver() string { return strings.ToLower(o.Receiver) }

func (o *Outbox) reporter() reporter {
	return reporter{name: string(reconcile.SideCaller) + " " + o.Caller + " to " + o.receiver(), db: o.DB, dashboard: o.Dashboard, log: o.Logger}
}
