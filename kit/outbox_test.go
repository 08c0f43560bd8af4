package kit_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/samekey/samekey/kit"
)

// A shop is an outbox and the kit's receiver that it sends to, on one database.
type shop struct {
	*kit.Outbox
	receiver *kit.Receiver
	t        *testing.T
}

// newShop puts a network between them, or none if it is nil.
func newShop(t *testing.T, network func(w http.ResponseWriter, r *http.Request, receiver http.Handler)) shop {
	t.Helper()
	db := open(t)
	receiver := &kit.Receiver{DB: db, Name: "sms", Logger: quiet}
	handler := receiver.Handler(nil, createMessage)
	url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if network == nil {
			handler.ServeHTTP(w, r)
		} else {
			network(w, r, handler)
		}
	}))
	return shop{outboxTo(db, url), receiver, t}
}

func outboxTo(db *sql.DB, url string) *kit.Outbox {
	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	return &kit.Outbox{DB: db, Caller: "orders", Receiver: "sms", URL: url, Client: client, Logger: quiet}
}

func event(id string) kit.Event {
	return kit.Event{ID: id, Subject: "+15550100", Operation: "POST /messages", Body: fmt.Appendf(nil, `{"ref": %q, "cvc": "123"}`, id)}
}

func inTransaction(ctx context.Context, db *sql.DB, do func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	return errors.Join(do(tx), tx.Commit())
}

func (s shop) tryEnqueue(e kit.Event) (key string, err error) {
	err = inTransaction(s.t.Context(), s.DB, func(tx *sql.Tx) error {
		key, err = s.Enqueue(s.t.Context(), tx, e)
		return err
	})
	return key, err
}

func (s shop) enqueue(e kit.Event) string {
	s.t.Helper()
	key, err := s.tryEnqueue(e)
	must(s.t, err)
	return key
}

func (s shop) delivery(e kit.Event) kit.Delivery {
	s.t.Helper()
	d, err := s.Delivery(s.t.Context(), e)
	must(s.t, err)
	return d
}

// settle waits until nothing is left to send, skipping each back-off.
func (s shop) settle() {
	s.t.Helper()
	eventually(s.t, "the outbox is empty", func() bool {
		execute(s.t, s.DB, `UPDATE samekey_outbox SET next_attempt_at = now() WHERE NOT sending AND next_attempt_at > now()`)
		return count(s.t, s.DB, "samekey_outbox WHERE state = 'pending' OR sending") == 0
	})
}

func (s shop) awaitAnswer() {
	s.t.Helper()
	eventually(s.t, "an attempt is over", func() bool { return count(s.t, s.DB, "samekey_outbox WHERE attempts > 0 AND NOT sending") > 0 })
}

// busy is a network that asks for every request to be sent again in an hour.
func busy(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	w.Header().Set("Retry-After", "3600")
	w.WriteHeader(http.StatusServiceUnavailable)
}

// losesFirstAnswer is a network that hangs up once, after the receiver has committed.
func losesFirstAnswer() func(http.ResponseWriter, *http.Request, http.Handler) {
	var lost atomic.Bool
	return func(w http.ResponseWriter, r *http.Request, receiver http.Handler) {
		if !lost.Swap(true) {
			receiver.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		receiver.ServeHTTP(w, r)
	}
}

func TestAnEventIsEnqueuedOnce(t *testing.T) {
	t.Parallel()
	s := newShop(t, nil)
	key := s.enqueue(event("e"))
	equal(t, "the key, which no release may change", key, "ac876502-55b7-8ba0-b4a2-e218d9c9605f")

	reordered, changed, amended, forAnother := event("e"), event("e"), event("e"), event("e")
	reordered.Body, reordered.Key = []byte(`{"cvc":"123","ref":"e"}`), "a-later-key"
	changed.Body = []byte(`{"ref":"other"}`)
	amended.Body, amended.Version = changed.Body, "2"
	forAnother.Subject = "+15550101"

	equal(t, "a repeat's key", s.enqueue(reordered), key)
	_, err := s.tryEnqueue(changed)
	equal(t, "changed content conflicts", errors.Is(err, kit.ErrConflict), true)
	s.enqueue(amended)
	s.enqueue(forAnother)
	equal(t, "keys", count(t, s.DB, "(SELECT DISTINCT key FROM samekey_outbox) AS keys"), 3)
}

func TestAnEventThatRollsBackIsNotStored(t *testing.T) {
	t.Parallel()
	s := newShop(t, nil)
	tx, err := s.DB.Begin()
	must(t, err)
	_, err = s.Enqueue(t.Context(), tx, event("e"))
	must(t, errors.Join(err, tx.Rollback()))

	_, err = s.Delivery(t.Context(), event("e"))
	equal(t, "not found", errors.Is(err, sql.ErrNoRows), true)
}

func TestMistakesAreRefusedWhenEnqueuing(t *testing.T) {
	t.Parallel()
	good := newShop(t, nil)
	for want, spoil := range map[string]func(*kit.Outbox, *kit.Event){
		"no ID":             func(_ *kit.Outbox, e *kit.Event) { e.ID = "" },
		"method and a path": func(_ *kit.Outbox, e *kit.Event) { e.Operation = "POST messages" },
		"printable ASCII":   func(_ *kit.Outbox, e *kit.Event) { e.Key = "a\nb" },
		"the limit is 1024": func(_ *kit.Outbox, e *kit.Event) { e.Subject = strings.Repeat("s", 1025) },
		"http:// or":        func(o *kit.Outbox, _ *kit.Event) { o.URL = "localhost:8080" },
		"a Caller":          func(o *kit.Outbox, _ *kit.Event) { o.Caller = "" },
		`no profile "strip`: func(o *kit.Outbox, _ *kit.Event) { o.Profile = "strip" },
	} {
		outbox, e := *good.Outbox, event("e")
		spoil(&outbox, &e)
		if _, err := (shop{Outbox: &outbox, t: t}).tryEnqueue(e); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWhichAnswersAreRetried(t *testing.T) {
	t.Parallel()
	answers := []struct {
		status int
		body   string
		want   kit.State
	}{
		{500, "", kit.Succeeded},
		{408, "", kit.Succeeded},
		{429, "", kit.Succeeded},
		{401, "", kit.Succeeded},
		{302, "", kit.Succeeded},
		{409, `{"code":"idempotency_in_progress"}`, kit.Succeeded},
		{409, `{"error":{"code":"idempotency_conflict"}}`, kit.Conflict},
		{400, "", kit.Rejected},
		{402, "", kit.Rejected},
	}
	tried := make([]atomic.Bool, len(answers))
	s := newShop(t, func(w http.ResponseWriter, r *http.Request, receiver http.Handler) {
		i := r.Header.Get("Idempotency-Key")[0] - '0'
		if tried[i].Swap(true) {
			receiver.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Location", "/sign-in")
		w.WriteHeader(answers[i].status)
		_, _ = io.WriteString(w, answers[i].body)
	})
	for i := range answers {
		e := event(fmt.Sprint(i))
		e.Key = e.ID
		s.enqueue(e)
	}
	background(t, s.Run)
	s.settle()

	for i, answer := range answers {
		d, attempts := s.delivery(event(fmt.Sprint(i))), 1
		if answer.want == kit.Succeeded {
			attempts = 2
		}
		if d.State != answer.want || d.Attempts != attempts {
			t.Errorf("after %d %s: %s in %d attempts, want %s in %d", answer.status, answer.body, d.State, d.Attempts, answer.want, attempts)
		}
	}
}

func TestTheOutboxStopsBeforeTheKeyCanExpire(t *testing.T) {
	t.Parallel()
	s := newShop(t, busy)
	s.Retention = 10 * time.Hour
	s.enqueue(event("e"))
	background(t, s.Run)
	s.awaitAnswer()
	equal(t, "waiting as asked", count(t, s.DB, "samekey_outbox WHERE next_attempt_at > now() + '50 minutes'"), 1)

	execute(t, s.DB, `UPDATE samekey_outbox SET first_attempt_at = now() - interval '8 hours 50 minutes', next_attempt_at = now()`)
	eventually(t, "it is retried", func() bool { return count(t, s.DB, "samekey_outbox WHERE attempts = 2 AND NOT sending") == 1 })
	execute(t, s.DB, `UPDATE samekey_outbox SET first_attempt_at = now() - interval '9 hours'`)
	s.settle()

	d := s.delivery(event("e"))
	equal(t, "state", d.State, kit.Expired)
	equal(t, "attempts", d.Attempts, 2)
}

func TestTheOutboxKeepsWhatBecameOfARequest(t *testing.T) {
	t.Parallel()
	s := newShop(t, func(w http.ResponseWriter, r *http.Request, receiver http.Handler) {
		if r.Header.Get("Authorization") != "Bearer t" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		receiver.ServeHTTP(w, r)
	})
	s.Prepare = func(r *http.Request) error { r.Header.Set("Authorization", "Bearer t"); return nil }
	s.enqueue(event("e"))
	background(t, s.Run)
	s.settle()
	must(t, inTransaction(t.Context(), s.DB, func(tx *sql.Tx) error { return s.SetState(t.Context(), tx, "msg_1", "delivered") }))

	d := s.delivery(event("e"))
	equal(t, "has a request id and a time", d.RequestID != "" && !d.FirstAttempt.IsZero(), true)
	equal(t, "delivery", d, kit.Delivery{
		State: kit.Succeeded, Attempts: 1, FirstAttempt: d.FirstAttempt, LastAttempt: d.FirstAttempt,
		Status: 201, RequestID: d.RequestID, ResultID: "msg_1", ResultState: "delivered",
	})
}
