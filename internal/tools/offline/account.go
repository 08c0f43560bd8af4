package offline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/ingest/orders"
	"github.com/samekey/samekey/ingest/redaction"
	"github.com/samekey/samekey/internal/domain/connection"
	"github.com/samekey/samekey/internal/providers/provider"
	"github.com/samekey/samekey/reconcile"
)

const (
	// mostFailures in a row, with the waits between them, take a quarter of a minute.
	mostFailures = 5
	// longestWait is as much of a Retry-After as someone at a terminal is made to sit through.
	longestWait = 2 * time.Minute
	// shortestWait keeps the reading from spinning while a stretch waits.
	shortestWait = 250 * time.Millisecond
)

// An Account is read once, from its start to the present. Nothing is ever written to it.
type Account struct {
	connection.Connection
	Provider provider.Account
	Options  ingest.Options

	Now   func() time.Time
	Sleep func(time.Duration)
	// Advanced is called after each page, and Failed after each failure that will be tried again.
	Advanced func(*connection.Progress)
	Failed   func(*provider.Failure)

	// namesOrders is set once a record has had the order's field.
	namesOrders bool
}

// Check tries the key and its permissions.
func (a *Account) Check(ctx context.Context) error {
	return a.persist(func() error { return a.Provider.Check(ctx, a.Options.Config.Profile(a.Name)) })
}

// Fields says which fields of the latest payments may name their order.
func (a *Account) Fields(ctx context.Context) (proposal orders.Proposal, err error) {
	redactor := (&redaction.Rules{Config: a.Options.Config}).For(a.Name)
	err = a.persist(func() (err error) {
		proposal, err = a.Propose(ctx, a.Provider, redactor, a.Now())
		return err
	})
	return proposal, err
}

func (a *Account) persist(ask func() error) error {
	for failures := 1; ; failures++ {
		err := ask()
		failure, failed := errors.AsType[*provider.Failure](err)
		if !failed || isFinal(failure, failures) {
			return err
		}
		a.Failed(failure)
		a.Sleep(connection.Backoff(failures, failure))
	}
}

func isFinal(failure *provider.Failure, failures int) bool {
	return failure.Setting != "" || failures >= mostFailures || failure.RetryAfter > longestWait
}

// ReadInto adds the whole history to a ledger. After an error, such as a [GapsError], the ledger holds a
// part of it and must not be judged: a payment may be there without its refund.
func (a *Account) ReadInto(ctx context.Context, ledger *Ledger) error {
	a.Progress = connection.Begin(a.Connector(), a.Since, a.Now())
	progress := &a.Progress
	for len(progress.Left) > 0 && len(progress.Flaws) == 0 {
		position, due := progress.Next(a.Now())
		if position < 0 {
			a.Sleep(max(due.Sub(a.Now()), shortestWait))
			continue
		}
		err := a.readPage(ctx, position, ledger)
		failure, failed := errors.AsType[*provider.Failure](err)
		switch {
		case failed:
			progress.Failed(position, failure, a.Now())
			if isFinal(failure, progress.Left[position].Failures) {
				return GapsError(progress.Gaps())
			}
			a.Failed(failure)
		case err != nil:
			return err
		default:
			a.Advanced(progress)
		}
	}
	if len(progress.Flaws) > 0 {
		return GapsError(progress.Gaps())
	}
	// A mistyped field would hide duplicates.
	if field := a.OrderField(); field != "" && progress.Results > 0 && !a.namesOrders {
		return fmt.Errorf("no payment has the field %q, so no result is given", field)
	}
	return nil
}

func (a *Account) readPage(ctx context.Context, position int, ledger *Ledger) error {
	stretch, title := a.Progress.Left[position], a.Connector().Title
	page, err := a.Provider.Page(ctx, stretch.Stream, stretch.Span, stretch.Cursor)
	if err != nil {
		return err
	}
	if page.Cursor != "" && page.Cursor == stretch.Cursor {
		return &provider.Failure{Message: title + " gave the same page again.", Setting: "url"}
	}
	a.Options.Now = a.Now()
	records, unreadable, err := a.Records(page.Items, a.Options)
	if err != nil {
		// The error may quote an item.
		return &provider.Failure{Message: "What " + title + " gave could not be made into records."}
	}
	if err := ledger.Add(records); err != nil {
		return err
	}
	a.namesOrders = a.namesOrders || slices.ContainsFunc(records, func(r reconcile.Record) bool { return r.EventID != "" })
	a.Progress.Read(a.Connector(), position, page, unreadable)
	return nil
}

// A GapsError names the parts of a history at which its reading was given up.
type GapsError []connection.Gap

func (gaps GapsError) Error() string {
	lines := []string{"the history could not be read whole, so no result is given. The reading stopped at:"}
	for _, gap := range gaps {
		lines = append(lines, fmt.Sprintf("  %s from %s to %s UTC: %s",
			gap.Stream, gap.From.UTC().Format(time.DateTime), gap.To.UTC().Format(time.DateTime), gap.Reason))
	}
	return strings.Join(lines, "\n")
}
