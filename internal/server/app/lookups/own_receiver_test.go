package lookups_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/domain/connection"
	. "github.com/samekey/samekey/internal/testing/servertest"
)

const token = "the-receivers-token"

// receiver answers a look-up by its path and query, with a status and a body. Any other key has nothing.
func receiver(t *testing.T, answers map[string]string, down *atomic.Bool) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := cmp.Or(answers[r.URL.RequestURI()], answers["*"], `200 {"data":[]}`)
		switch {
		case r.Method != http.MethodGet:
			t.Errorf("a look-up made a %s", r.Method)
		case r.Header.Get("Authorization") != "Bearer "+token:
			answer = "401 {}"
		case down != nil && down.Load():
			answer = "503 {}"
		}
		var status int
		_, _ = fmt.Sscan(answer, &status)
		w.WriteHeader(status)
		fmt.Fprint(w, answer[4:])
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func own(url string) Object { return Object{"provider": "generic", "url": url, "read_key": token} }

func order(key string, age time.Duration) Object {
	return timedOut(key, age, Object{"receiver": "orders", "operation": "POST /orders"})
}

func TestAnOwnReceiverIsBelievedOnlyByTheConvention(t *testing.T) {
	t.Parallel()
	s := StartWith(t, "{grace: 1ms, receivers: {orders: {lookup: '/lookup?key={key}', retention: 5d}}}")
	url := receiver(t, map[string]string{
		"/lookup?key=found":           `200 {"data":[{"id":"ord_1"}]}`,
		"/lookup?key=a%2Bb%20%26c%23": `200 {"data":[{"id":9007199254740993}]}`,
		"/lookup?key=running":         `409 {}`,
		"/lookup?key=lost":            `404 {"data":[]}`,
		"/lookup?key=accepted":        `202 {"data":[]}`,
		"/lookup?key=shapeless":       `200 {}`,
		"/lookup?key=nameless":        `200 {"data":[{"id":""}]}`,
		"/lookup?key=several":         `200 {"data":[{"id":"a"},{"id":"b"}]}`,
		"/lookup?key=other":           `200 {"data":[{"id":"a","idempotency_key":"b"}]}`,
	}, nil)
	type request struct {
		age           time.Duration
		result, doubt string
	}
	requests := map[string]request{
		"found": {time.Hour, "ord_1", ""}, "a+b &c#": {time.Minute, "9007199254740993", ""}, "absent": {time.Hour, "", ""},
		"young": {time.Minute, "", "on its way"}, "old": {6 * 24 * time.Hour, "", "forgotten"},
		"running": {time.Hour, "", "in flight"}, "lost": {time.Hour, "", "404"}, "accepted": {time.Hour, "", "202"},
		"shapeless": {time.Hour, "", "one result"}, "nameless": {time.Hour, "", "one result"},
		"several": {time.Hour, "", "one result"}, "other": {time.Hour, "", "one result"},
	}
	opened := map[string]Case{}
	for key, r := range requests {
		opened[key] = s.Open(order(key, r.age))
	}
	s.Admin(200, "PUT /connections/orders", own(url))
	s.WorkConnections()
	for key, r := range requests {
		c := s.Show(opened[key].ID)
		doubt := lookUpOf(s, c).Doubt
		Equal(t, key+"'s doubt, "+doubt, strings.Contains(doubt, r.doubt) && (doubt == "") == (r.doubt == ""), true)
		Equal(t, key+" has one finding", findings(c) == 1, r.doubt == "")
		Equal(t, key+" never arrived", c.Cause == "never_arrived", key == "absent")
		Equal(t, key+" has its result", strings.Contains(fmt.Sprint(c.Records), "result_id:"+r.result), r.result != "")
	}
	s.Skip(time.Hour)
	s.WorkConnections()
	Equal(t, "the young one, later", s.Show(opened["young"].ID).Cause, "never_arrived")
	s.Check()
}

func TestNothingIsAbsentWithinARetentionThatIsOnlyAssumed(t *testing.T) {
	t.Parallel()
	s := StartWith(t, "receivers: {orders: {lookup: '/keys/{key}'}}")
	c := s.Open(order("k", time.Hour))
	s.Admin(200, "PUT /connections/orders", own(receiver(t, nil, nil)))
	s.WorkConnections()
	Equal(t, "why", strings.Contains(lookUpOf(s, c).Doubt, "no retention"), true)
}

func TestAnOwnReceiverIsTriedBeforeItIsSaved(t *testing.T) {
	t.Parallel()
	s := StartWith(t, "receivers: {orders: {lookup: '/keys/{key}'}}")
	refused := func(name string, settings Object, words string) {
		said := string(s.Admin(422, "PUT /connections/"+name, settings).Body)
		Equal(t, said+" says "+words, strings.Contains(said, words), true)
	}
	refused("other", own(receiver(t, nil, nil)), "a “lookup”")
	refused("orders", With(own(receiver(t, nil, nil)), Object{"read_key": "mistyped"}), "does not accept")
	refused("orders", own(receiver(t, map[string]string{"*": "404 {}"}, nil)), "404")
	refused("orders", own(receiver(t, map[string]string{"*": `200 {"data":[{"id":"any"}]}`}, nil)), "never used")
}

func TestAnOutageShowsUntilTheReceiverAnswersAgain(t *testing.T) {
	t.Parallel()
	s, down := StartWith(t, "receivers: {orders: {lookup: '/keys/{key}', retention: 5d}}"), new(atomic.Bool)
	c := s.Open(order("k", time.Hour))
	s.Admin(200, "PUT /connections/orders", own(receiver(t, nil, down)))
	for _, failing := range []bool{true, false} {
		down.Store(failing)
		s.Skip(2 * time.Minute)
		s.WorkConnections()
		state := Decode[connection.State](s.Admin(200, "GET /connections/orders", nil))
		Equal(t, "a failure shows", state.Failure != "", failing)
		Equal(t, "times said to be read", len(state.Complete), 0)
		Equal(t, "never arrived", s.Show(c.ID).Cause == "never_arrived", !failing)
	}
}

func TestIncreaseIsAskedOnTheListOfTheOperation(t *testing.T) {
	t.Parallel()
	s := Start(t)
	url := receiver(t, map[string]string{
		"/wire_transfers?idempotency_key=wire": `200 {"data":[{"id":"wire_transfer_1","idempotency_key":"wire"}]}`,
	}, nil)
	open := func(key, operation string) Case {
		return s.Open(timedOut(key, 400*24*time.Hour, Object{"receiver": "increase", "operation": operation}))
	}
	wire, ach := open("wire", "POST /wire_transfers"), open("ach", "POST /ach_transfers")
	approval := open("approval", "POST /ach_transfers/ach_transfer_1/approve")
	s.Admin(200, "PUT /connections/increase", With(own(url), Object{"provider": "increase"}))
	s.WorkConnections()
	Equal(t, "the wire", s.Show(wire.ID).Cause, "lost_response")
	Equal(t, "the transfer", s.Show(ach.ID).Cause, "never_arrived")
	Equal(t, "the approval", lookUpOf(s, approval).Doubt, "The receiver has no lookup for requests of this kind.")
}

func TestARequestThatIsInFlightAgainIsNotReissuedUnwarned(t *testing.T) {
	t.Parallel()
	s, answers := StartWith(t, "receivers: {orders: {lookup: '/keys/{key}', retention: 5d}}"), map[string]string{}
	c := s.Open(order("k", time.Hour))
	s.Admin(200, "PUT /connections/orders", own(receiver(t, answers, nil)))
	s.WorkConnections()
	Equal(t, "the cause", s.Show(c.ID).Cause, "never_arrived")
	answers["/keys/k"] = "409 {}"
	refusal := s.Expect(422, s.Decide(AdminToken, s.Show(c.ID), "reissue"))
	Equal(t, "the risk", strings.Contains(string(refusal.Body), "not_checked"), true)
}
