package kit_test

import (
	"database/sql"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/samekey/samekey/kit"
)

func serve(t testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func tenant(r *http.Request) string { return r.Header.Get("Tenant") }

func TestARepeatGetsTheFirstAnswer(t *testing.T) {
	t.Parallel()
	db := open(t)
	url := serve(t, (&kit.Receiver{DB: db, Name: "sms"}).Handler(tenant, func(w http.ResponseWriter, r *http.Request, tx *sql.Tx) {
		w.Header().Set("Location", "/messages/1")
		w.Header().Set("Set-Cookie", "session=1")
		createMessage(w, r, tx)
	}))

	first := post(t, url, "k", `{"to":"a"}`).expect(t, 201, "msg_1")
	again := post(t, url, `"k"`, `{"to":"a"}`).expect(t, 201, first.body)

	equal(t, "first marked", first.header.Get("Idempotent-Replayed"), "")
	equal(t, "first cookie", first.header.Get("Set-Cookie"), "session=1")
	equal(t, "repeat marked", again.header.Get("Idempotent-Replayed"), "true")
	equal(t, "repeat's location", again.header.Get("Location"), "/messages/1")
	equal(t, "repeat's cookie", again.header.Get("Set-Cookie"), "")
	equal(t, "same request id", again.header.Get("Request-Id") == first.header.Get("Request-Id"), false)
	equal(t, "messages", count(t, db, "messages"), 1)

	post(t, url, "k", `{"to":"a"}`, "Tenant", "other").expect(t, 201, "msg_2")
}

func TestWhatCountsAsTheSameRequest(t *testing.T) {
	t.Parallel()
	db := open(t)
	const form = "application/x-www-form-urlencoded"
	for _, c := range []struct {
		name, first, second string
		material            []string
		contentType, path   string
		same                bool
	}{
		{name: "order and spacing", first: `{"a":1,"b":2}`, second: `{ "b": 2.0, "a": 1 }`, same: true},
		{name: "trace id", first: `{"a":1,"trace_id":"x"}`, second: `{"a":1,"trace_id":"y"}`, same: true},
		{name: "credential", first: `{"a":1,"password":"x"}`, second: `{"a":1,"password":"y"}`, same: true},
		{name: "field not chosen", first: `{"a":1,"b":1}`, second: `{"a":1,"b":2}`, material: []string{"/a"}, same: true},
		{name: "form order", first: `a=1&b=2`, second: `b=2&a=1`, contentType: form, same: true},
		{name: "no body", same: true},
		{name: "value", first: `{"a":1}`, second: `{"a":2}`},
		{name: "last digit", first: `{"a":9007199254740992}`, second: `{"a":9007199254740993}`},
		{name: "chosen field", first: `{"a":1}`, second: `{"a":2}`, material: []string{"/a"}},
		{name: "chosen credential", first: `{"secret":"x"}`, second: `{"secret":"y"}`, material: []string{"/secret"}},
		{name: "misspelt choice", first: `{"a":1}`, second: `{"a":2}`, material: []string{"/A"}},
		{name: "text", first: `one`, second: `two`, material: []string{"/a"}},
		{name: "path", first: `{}`, second: `{}`, path: "/refunds"},
		{name: "query", first: `{}`, second: `{}`, path: "/?amount=2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			url := serve(t, (&kit.Receiver{DB: db, Name: "sms", Material: c.material}).Handler(nil, createMessage))
			first := post(t, url, c.name, c.first, "Content-Type", c.contentType).expect(t, 201, "msg_")
			second := post(t, url+c.path, c.name, c.second, "Content-Type", c.contentType)
			if c.same {
				second.expect(t, 201, first.body)
			} else {
				second.expect(t, 409, "idempotency_conflict")
			}
		})
	}
}

func TestARepeatDoesNotWaitForTheFirstRequest(t *testing.T) {
	t.Parallel()
	started, finish, done := make(chan bool), make(chan bool), make(chan reply)
	url := serve(t, (&kit.Receiver{DB: open(t), Name: "sms"}).Handler(nil, func(w http.ResponseWriter, r *http.Request, tx *sql.Tx) {
		started <- true
		<-finish
		createMessage(w, r, tx)
	}))
	go func() { r, _ := tryPost(url, "k", `{}`); done <- r }()
	<-started

	early := post(t, url, "k", `{}`)
	close(finish)

	early.expect(t, 409, "idempotency_in_progress")
	equal(t, "Retry-After", early.header.Get("Retry-After"), "1")
	(<-done).expect(t, 201, "msg_1")
}

func TestAHandlerThatFailsStoresNothing(t *testing.T) {
	t.Parallel()
	db := open(t)
	execute(t, db, `CREATE TABLE late (n int UNIQUE DEFERRABLE INITIALLY DEFERRED)`)
	url := serve(t, (&kit.Receiver{DB: db, Name: "sms", Logger: quiet}).Handler(nil, func(w http.ResponseWriter, r *http.Request, tx *sql.Tx) {
		switch r.Header.Get("Fail") {
		case "400":
			w.WriteHeader(http.StatusBadRequest)
		case "500":
			w.WriteHeader(http.StatusInternalServerError)
		case "at commit":
			_, _ = tx.Exec(`INSERT INTO late VALUES (1), (1)`)
		case "by panic":
			defer panic(http.ErrAbortHandler)
		}
		createMessage(w, r, tx)
	}))

	for how, status := range map[string]int{"400": 400, "500": 500, "at commit": 503, "by panic": 0} {
		got, _ := tryPost(url, "k", `{}`, "Fail", how)
		equal(t, "status after failing "+how, got.status, status)
		equal(t, "rows after failing "+how, count(t, db, "messages")+count(t, db, "samekey_keys"), 0)
	}
	post(t, url, "k", `{"corrected":true}`).expect(t, 201, "msg_")
}

func TestAHandlerThatCommitsByItselfNeverRunsAgain(t *testing.T) {
	t.Parallel()
	db := open(t)
	url := serve(t, (&kit.Receiver{DB: db, Name: "sms", Logger: quiet}).Handler(nil, func(w http.ResponseWriter, r *http.Request, tx *sql.Tx) {
		createMessage(w, r, tx)
		_ = tx.Commit()
	}))
	post(t, url, "k", `{}`).expect(t, 503, "same key")
	post(t, url, "k", `{}`).expect(t, 409, "idempotency_in_progress")
	equal(t, "messages", count(t, db, "messages"), 1)
}

func TestBadRequestsAreRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	db := open(t)
	url := serve(t, http.MaxBytesHandler((&kit.Receiver{DB: db, Name: "sms"}).Handler(nil, createMessage), 100))

	post(t, url, "", `{}`).expect(t, 400, "Send an Idempotency-Key header")
	post(t, url, `""`, `{}`).expect(t, 400, "idempotency_key_missing")
	post(t, url, "a", `{}`, "Idempotency-Key", "b").expect(t, 400, "more than one")
	post(t, url, "\xff", `{}`).expect(t, 400, "not UTF-8")
	post(t, url, strings.Repeat("k", 1025), `{}`).expect(t, 400, "the limit is 1024")
	post(t, url, "k", strings.Repeat(" ", 101)).expect(t, 413, "The limit is 100 bytes")
	equal(t, "messages", count(t, db, "messages"), 0)
}
