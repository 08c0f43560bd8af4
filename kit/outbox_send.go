package kit

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/samekey/samekey/internal/protocol"
	"github.com/samekey/samekey/reconcile"
)

const (
	defaultTimeout = 30 * time.Second
	sendPause      = 250 * time.Millisecond
	// maxSending is how many requests one process has under way for one outbox.
	maxSending   = 8
	firstBackOff = time.Second
	// maxBackOff is well within the dashboard's grace, so a request that is being retried is no case.
	maxBackOff = 5 * time.Minute
	// maxRetryAfter keeps one wrong header from parking a request for days.
	maxRetryAfter = time.Hour
)

func (o *Outbox) sendAll(ctx context.Context) {
	var sending sync.WaitGroup
	slots := make(chan struct{}, maxSending)
	repeat(ctx, o.Logger, "take a request from the outbox", sendPause, func(ctx context.Context) (bool, error) {
		slots <- struct{}{}
		e, err := o.claim(ctx)
		if err != nil || !e.sending {
			<-slots
			if errors.Is(err, sql.ErrNoRows) {
				return false, nil
			}
			return true, err
		}
		sending.Go(func() {
			defer func() { <-slots }()
			o.attempt(ctx, e)
		})
		return true, nil
	})
	sending.Wait()
}

// claim takes the entry that has been due longest. If it may be sent, the attempt is committed
// before any byte leaves, with a lease after which another process takes over.
func (o *Outbox) claim(ctx context.Context) (e entry, err error) {
	err = atomically(ctx, o.DB, func(tx *sql.Tx) error {
		e, err = scanEntry(tx.QueryRowContext(ctx, selectEntry+`
			WHERE (caller, receiver, account) = ($1, $2, $3) AND (state = 'pending' OR sending) AND next_attempt_at <= now()
			ORDER BY next_attempt_at LIMIT 1 FOR UPDATE SKIP LOCKED`, o.Caller, o.receiver(), o.Account))
		if err != nil {
			return err
		}
		if e.sending {
			// Whoever made the last attempt died. It may have taken effect, and the dashboard must know.
			if err := o.reporter().queue(ctx, tx, o.describe(e, e.LastAttempt)); err != nil {
				return err
			}
		}
		if e.sending, err = o.begin(ctx, tx, e); e.sending || err != nil {
			e.Attempts++
			return err
		}
		_, err = tx.ExecContext(ctx, `
			UPDATE samekey_outbox SET sending = false, state = CASE state WHEN 'pending' THEN 'expired' ELSE state END
			WHERE id = $1`, e.id)
		return err
	})
	if err == nil && !e.sending && e.State == Pending {
		logger(o.Logger).ErrorContext(ctx, "kit: stopped sending a request, since it is no longer safe to", "key", e.Key, "attempts", e.Attempts)
	}
	return e, err
}

// begin counts an attempt, provided that it would be over while the key is surely still honoured.
func (o *Outbox) begin(ctx context.Context, tx *sql.Tx, e entry) (begun bool, err error) {
	retention := cmp.Or(o.Retention, o.profile().Retention)
	safeFor := retention - retention/10 // a receiver's figure is seldom exact
	rows, err := affect(ctx, tx, `
		UPDATE samekey_outbox
		SET sending = true, ordered = false, attempts = attempts + 1, status = 0, request_id = '',
		    first_attempt_at = coalesce(first_attempt_at, now()), last_attempt_at = now(),
		    next_attempt_at = now() + make_interval(secs => $4)
		WHERE id = $1 AND state = 'pending'
		  AND now() + make_interval(secs => $2) < not_after
		  AND (attempts = 0 OR ordered OR now() + make_interval(secs => $2) < first_attempt_at + make_interval(secs => $3))`,
		e.id, o.timeout().Seconds(), safeFor.Seconds(), (o.timeout() + recordTimeout).Seconds())
	return rows == 1, err
}

func (o *Outbox) attempt(ctx context.Context, e entry) {
	record := o.describe(e, time.Now())
	retryAfter, err := o.send(ctx, e, &record.Record)
	if err != nil && ctx.Err() == nil {
		logger(o.Logger).WarnContext(ctx, "kit: a request got no answer", "key", e.Key, "attempt", e.Attempts, "error", err)
	}
	state := o.stateAfter(&record.Record)
	if state == Conflict || state == Rejected {
		logger(o.Logger).ErrorContext(ctx, "kit: the receiver refused a request", "key", e.Key, "status", record.Status, "code", record.ErrorCode)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	if err := o.record(ctx, e, record, state, max(retryAfter, backOff(e.Attempts))); err != nil {
		logger(o.Logger).WarnContext(ctx, "kit: could not store an answer; the request will be repeated", "key", e.Key, "error", err)
	}
}

// send makes one request, and notes the answer in the record only if all of it came.
func (o *Outbox) send(ctx context.Context, e entry, record *reconcile.Record) (retryAfter time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, o.timeout())
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, e.method(), protocol.JoinURL(o.URL, e.target()), bytes.NewReader(e.Body))
	if err != nil {
		return 0, err
	}
	request.GetBody = nil // or net/http repeats a keyed request by itself, and nobody counts it
	request.Header.Set("Content-Type", e.ContentType)
	request.Header.Set(cmp.Or(o.KeyHeader, protocol.KeyHeader), e.Key)
	if o.Prepare != nil {
		if err := o.Prepare(request); err != nil {
			return 0, err
		}
	}
	response, err := protocol.WithoutRedirects(o.Client).Do(request)
	if err != nil {
		return 0, cmp.Or(errors.Unwrap(err), err) // without the URL, whose query may hold a credential
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBodyBytes))
	if err != nil {
		return 0, err
	}
	protocol.NoteAnswer(record, response.StatusCode, response.Header, body, o.ResultFrom)
	return min(waitAskedFor(response.Header.Get("Retry-After")), maxRetryAfter), nil
}

func (o *Outbox) stateAfter(record *reconcile.Record) State {
	switch outcome := o.profile().Outcome(record); {
	case outcome.Success():
		return Succeeded
	case outcome == reconcile.OutcomeConflict:
		return Conflict
	case outcome == reconcile.OutcomeRejected && !passes(record.Status):
		return Rejected
	}
	return Pending
}

// passes is true of the refusals that say nothing about the request. A 401 is one: a credential
// that is being rotated must not lose everything sent meanwhile.
func passes(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusTooEarly || status == http.StatusTooManyRequests
}

// record stores an answer, unless a later attempt has begun. A request that was stopped meanwhile
// stays stopped, if it did not succeed.
func (o *Outbox) record(ctx context.Context, e entry, answer report, state State, wait time.Duration) error {
	return atomically(ctx, o.DB, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `
			UPDATE samekey_outbox
			SET sending = false, status = $4, request_id = $5, result_id = $6, next_attempt_at = now() + make_interval(secs => $7),
			    state = CASE WHEN state = 'pending' OR $3 = 'succeeded' THEN $3 ELSE state END
			WHERE id = $1 AND attempts = $2`,
			e.id, e.Attempts, string(state), answer.Status, answer.RequestID, answer.ResultID, wait.Seconds())
		if err != nil {
			return err
		}
		return o.reporter().queue(ctx, tx, answer)
	})
}

// describe is the record of an attempt that has no answer yet.
func (o *Outbox) describe(e entry, began time.Time) report {
	record := reconcile.Record{
		Time: began.UTC(), Side: reconcile.SideCaller, Caller: e.caller, Receiver: e.receiver, Account: e.account, Build: o.Build,
		Operation: e.Operation, Key: e.Key, EventID: e.ID, EventVersion: e.Version, Subject: e.Subject,
	}
	// The whole path and no query, as the receiver reports it.
	if address, err := url.Parse(protocol.JoinURL(o.URL, e.target())); err == nil {
		record.Operation = e.method() + " " + address.EscapedPath()
	}
	if reportable(e.Body) {
		record.Material, record.ContentType = reconcile.Body(e.Body), e.ContentType
	} else {
		record.MaterialHash = reconcile.Digest(fingerprint(nil, e.Body, e.ContentType)).String()
	}
	return report{Record: record}
}

func (o *Outbox) timeout() time.Duration { return cmp.Or(o.Timeout, defaultTimeout) }

func (o *Outbox) profile() reconcile.Profile {
	return reconcile.Config{}.Profile(cmp.Or(o.Profile, o.receiver()))
}

// backOff doubles with each attempt. Half of it is random, so that one outage's retries spread out.
func backOff(attempts int) time.Duration {
	wait := min(firstBackOff<<min(attempts-1, 16), maxBackOff)
	return wait/2 + rand.N(wait/2)
}

func waitAskedFor(retryAfter string) time.Duration {
	if at, err := http.ParseTime(retryAfter); err == nil {
		return time.Until(at)
	}
	seconds, _ := strconv.ParseInt(retryAfter, 10, 32) // zero if unreadable
	return time.Duration(seconds) * time.Second
}
