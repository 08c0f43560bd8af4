package kit

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/samekey/samekey/reconcile"
)

// State is how far an outbox has got with a request.
type State string

// The states of a request. Only a pending one is sent, though an operator may make another pending again.
const (
	Pending   State = "pending"
	Succeeded State = "succeeded"
	// Conflict means that the receiver holds other content under the key.
	Conflict State = "conflict"
	// Rejected means that the receiver refused the request for good, or that its result failed.
	Rejected State = "rejected"
	// Expired means that no definite answer came while it was safe to retry. It may have taken effect.
	Expired State = "expired"
	// Stopped means that an operator cancelled or replaced the request.
	Stopped State = "stopped"
)

// A Delivery is what an outbox knows of a request.
type Delivery struct {
	State    State
	Attempts int
	// FirstAttempt and LastAttempt are zero until there has been one.
	FirstAttempt, LastAttempt time.Time
	// Status and RequestID are those of the latest answer. Status is zero if none came.
	Status    int
	RequestID string
	ResultID  string
	// ResultState is what [Outbox.SetState] was last told, or else what the answer said, in lower case.
	ResultState string
	// Decision is what an operator last decided: preserve, reissue, retry or cancel.
	Decision string
}

// Delivery says what became of an event. Its error wraps [sql.ErrNoRows] for one never enqueued.
func (o *Outbox) Delivery(ctx context.Context, event Event) (Delivery, error) {
	e, err := scanEntry(o.DB.QueryRowContext(ctx, selectEntry+`WHERE id = $1`, digestOf(o.identify(event)...)))
	if err != nil {
		return Delivery{}, fmt.Errorf("kit: look up event %q: %w", event.ID, err)
	}
	return e.Delivery, nil
}

// SetState stores and reports what became of a result, such as "delivered", if tx commits.
// Call it when the receiver's callback arrives.
func (o *Outbox) SetState(ctx context.Context, tx *sql.Tx, resultID, state string) error {
	return o.setState(ctx, tx, resultID, state)
}

func (o *Outbox) setState(ctx context.Context, tx execer, resultID, state string) error {
	if resultID == "" || state == "" {
		return errors.New("kit: a state needs a result id and a name")
	}
	_, err := tx.ExecContext(ctx, `
		UPDATE samekey_outbox SET result_state = $5
		WHERE (caller, receiver, account, result_id) = ($1, $2, $3, $4) AND result_id <> ''`,
		o.Caller, o.receiver(), o.Account, resultID, state)
	if err != nil {
		return fmt.Errorf("kit: store the state: %w", err)
	}
	return o.reporter().queue(ctx, tx, report{Record: reconcile.Record{
		Type: reconcile.TypeState, Time: time.Now().UTC(), Side: reconcile.SideCaller, Caller: o.Caller,
		Receiver: o.receiver(), Account: o.Account, ResultID: resultID, State: state,
	}})
}

// An entry is a row of samekey_outbox.
type entry struct {
	Event
	Delivery
	id                        []byte
	caller, receiver, account string
	sending                   bool
	// place is where the key goes. It is set once the entry is claimed.
	place reconcile.KeyPlace
}

func (e entry) reissueID(key string) []byte {
	return digestOf("reissue", e.caller, e.receiver, e.account, key)
}

const selectEntry = `
	SELECT id, caller, receiver, account, operation, event_id, event_version, subject, key, content_type, body,
	       state, sending, attempts, first_attempt_at, last_attempt_at, status, request_id, result_id, result_state, decision
	FROM samekey_outbox `

func scanEntry(row scanner) (entry, error) {
	var e entry
	var first, last sql.NullTime
	err := row.Scan(&e.id, &e.caller, &e.receiver, &e.account, &e.Operation, &e.ID, &e.Version, &e.Subject, &e.Key, &e.ContentType, &e.Body,
		&e.State, &e.sending, &e.Attempts, &first, &last, &e.Status, &e.RequestID, &e.ResultID, &e.ResultState, &e.Decision)
	e.FirstAttempt, e.LastAttempt = first.Time, last.Time
	return e, err
}

func (e entry) insert(ctx context.Context, tx execer) (added bool, err error) {
	rows, err := affect(ctx, tx, `
		INSERT INTO samekey_outbox (id, caller, receiver, account, operation, event_id, event_version, subject, key, content_type, body)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
		ON CONFLICT DO NOTHING`,
		e.id, e.caller, e.receiver, e.account, e.Operation, e.ID, e.Version, e.Subject, e.Key, e.ContentType, e.Body)
	return rows == 1, err
}
