package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// An endpoint takes webhooks, and answers with the status that it is set to.
type endpoint struct {
	url string

	mutex  sync.Mutex
	status int
	posts  []answer
}

func newEndpoint(t testing.TB, status int) *endpoint {
	e := &endpoint{status: status}
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		e.mutex.Lock()
		defer e.mutex.Unlock()
		if err == nil {
			e.posts = append(e.posts, answer{e.status, r.Header, body})
		}
		w.WriteHeader(e.status)
	}))
	t.Cleanup(listening.Close)
	e.url = listening.URL
	return e
}

func (e *endpoint) answerWith(status int) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.status = status
}

func (e *endpoint) received() []answer {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return slices.Clone(e.posts)
}

func (e *endpoint) await(t testing.TB, count int) []answer {
	t.Helper()
	eventually(t, fmt.Sprint(count, " webhooks arrive"), func() bool { return len(e.received()) >= count })
	return e.received()
}

func (s *server) tellShopAt(url string) (secret string) {
	return decode[source](s.admin(200, "PUT /callers/shop", object{"webhook_url": url})).SigningSecret
}

type instruction struct {
	Type string
	Data struct {
		DecisionID string `json:"decision_id"`
		EventID    string `json:"event_id"`
		Key        string
		Replaces   struct {
			EventID string `json:"event_id"`
		}
	}
}

func (s *server) awaitInstruction(caseID, status string) {
	s.t.Helper()
	eventually(s.t, "the instruction is "+status, func() bool { return s.show(caseID).Decisions[0].Instruction.Status == status })
}

func TestAReissueReachesAFailingCallerAcrossAKill(t *testing.T) {
	t.Parallel()
	s, shop := serve(t), newEndpoint(t, 503)
	verifier := must(standardwebhooks.NewWebhook(s.tellShopAt(shop.url)))
	c := s.open(conflict("a")...)
	d := s.decided(c, "reissue")
	shop.await(t, 1)
	s.kill()
	shop.answerWith(204)
	s.start()
	s.awaitInstruction(c.ID, "delivered")

	s.admin(204, "POST /decisions/"+d.ID+"/send", nil)
	posts := shop.await(t, 3)
	for _, post := range posts {
		equal(t, "signature", verifier.Verify(post.body, post.header), nil)
		equal(t, "id", post.header.Get("webhook-id"), d.ID)
		equal(t, "body", string(post.body), string(posts[0].body))
	}
	equal(t, "key", decode[instruction](posts[0]).Data.Key, d.Key)
	equal(t, "state", s.show(c.ID).State, "awaiting_caller")
	s.post(obeyed("a", d))
	s.awaitState(c.ID, "resolved")
	s.refused("case_closed", s.as(adminToken, "POST /decisions/"+d.ID+"/send", nil))
}

func TestAnUnderminedInstructionIsNeitherPostedNorFetched(t *testing.T) {
	t.Parallel()
	s, shop := serve(t), newEndpoint(t, 204)
	fetcher := s.fetchingShop()
	fetch := func() []instruction {
		return decode[struct{ Instructions []instruction }](s.expect(200, send("GET", s.url+"/ingest/shop/instructions", fetcher.Token, nil))).Instructions
	}
	fetched, posted, sound := s.open(conflict("a")...), s.open(conflict("b")...), s.open(conflict("c")...)
	s.restart("--judges=0")
	s.decided(fetched, "reissue")
	d := s.decided(sound, "reissue")
	s.post(text("a", "delayed", time.Minute, under("own-a"), sent("msg-own-a")))

	waiting := fetch()
	if len(waiting) != 1 || waiting[0].Data.DecisionID != d.ID {
		t.Fatalf("fetched %v", waiting)
	}
	s.refused("forbidden", send("POST", s.url+"/ingest/all/instructions/"+d.ID+"/ack", s.source.Token, nil))
	for range 2 {
		s.expect(204, send("POST", s.url+"/ingest/shop/instructions/"+d.ID+"/ack", fetcher.Token, nil))
	}
	equal(t, "waiting after the acknowledgement", len(fetch()), 0)

	s.decided(posted, "reissue")
	s.post(text("b", "delayed", time.Minute, under("own-b"), sent("msg-own-b")))
	s.tellShopAt(shop.url)
	s.restart()
	for _, c := range []kase{fetched, posted} {
		s.awaitInstruction(c.ID, "withdrawn")
		equal(t, "state", s.show(c.ID).State, "open")
	}
	equal(t, "posts", len(shop.received()), 0)
}

func TestAnEndpointThatHangsDelaysNoOtherCaller(t *testing.T) {
	t.Parallel()
	s, shop, entered, release := serve(t), newEndpoint(t, 204), make(chan struct{}, 9), make(chan struct{})
	hanging := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { entered <- struct{}{}; <-release }))
	defer hanging.Close()
	defer close(release)
	s.tellShopAt(shop.url)
	s.admin(200, "PUT /callers/billing%2Feu", object{"webhook_url": hanging.URL})

	pair, billing := conflict("a"), object{"caller": "billing/eu"}
	stuck, other := s.open(with(pair[0], billing), with(pair[1], billing)), s.open(conflict("b")...)
	s.decided(stuck, "reissue")
	<-entered
	s.decided(other, "reissue")
	shop.await(t, 1)
	equal(t, "tries of the hanging endpoint", len(s.show(stuck.ID).Decisions[0].Instruction.Tries), 1)
}

type bulk struct {
	ID, State      string
	Cases, Decided int
	Skipped        []struct{ Code string }
}

func TestOneBugIsOneProblemOneAlertAndOneBulkDecision(t *testing.T) {
	t.Parallel()
	customers := scaled(200, 4000)
	s, alerts, slack := serve(t), newEndpoint(t, 204), newEndpoint(t, 200)
	secret := decode[source](s.admin(200, "PUT /alerts/pager", object{"url": alerts.url})).SigningSecret
	s.admin(200, "PUT /alerts/chat", object{"url": slack.url, "format": "slack"})
	var records []object
	for n := range customers {
		records = append(records, conflict(fmt.Sprint("order-", n))...)
	}
	s.post(records...)
	s.settle()
	type problem struct {
		ID, Status string
		Cases      int
	}
	problems := decode[struct{ Problems []problem }](s.admin(200, "GET /problems", nil)).Problems
	equal(t, "problems", fmt.Sprint(len(problems), problems[0].Cases), fmt.Sprint(1, customers))
	alert := alerts.await(t, 1)[0]
	equal(t, "signature", must(standardwebhooks.NewWebhook(secret)).Verify(alert.body, alert.header), nil)

	run := decode[bulk](s.admin(201, "POST /bulk", object{"filter": object{"problem": problems[0].ID}}))
	s.decided(s.cases("key=order-1")[0], "dismiss")
	equal(t, "preview", fmt.Sprint(decode[bulk](s.admin(200, "GET /bulk/"+run.ID+"?action=reissue", nil)).Skipped), "[{already_decided}]")
	s.post(text("order-2", "delayed", time.Minute, under("its-own"), sent("msg-own")))
	s.admin(200, "POST /bulk/"+run.ID+"/start", object{"action": "reissue", "reason": "The key was reused.", "per_minute": 6000})
	s.restart()
	eventually(t, "the bulk decision is done", func() bool {
		run = decode[bulk](s.admin(200, "GET /bulk/"+run.ID, nil))
		return run.State == "done"
	})
	equal(t, "decided and skipped", fmt.Sprint(run.Decided, len(run.Skipped)), fmt.Sprint(customers-2, 2))
	equal(t, "awaiting the caller", len(s.cases("state=awaiting_caller")), customers-2)
	equal(t, "alerts", len(alerts.received()), 1)

	s.admin(200, "PATCH /problems/"+problems[0].ID, object{"repaired": true})
	s.open(conflict("late-report")...)
	equal(t, "after an old attempt", decode[problem](s.admin(200, "GET /problems/"+problems[0].ID, nil)).Status, "repaired")
	s.open(conflict("again")[0], refusedDelay("again", 0))
	equal(t, "second alert", decode[instruction](alerts.await(t, 2)[1]).Type, "problem.regressed")
	for _, post := range append(alerts.received(), slack.await(t, 2)...) {
		if !json.Valid(post.body) || strings.Contains(string(post.body), "order-") {
			t.Errorf("the alert is malformed or has a customer's content: %s", post.body)
		}
	}
}

func TestABulkDecisionKeepsItsPaceAndStops(t *testing.T) {
	t.Parallel()
	s := serve(t)
	ids := []string{s.open(conflict("a")...).ID, s.open(conflict("b")...).ID}
	s.refused("invalid", s.as(adminToken, "POST /bulk", object{"filter": object{"stat": "open"}}))
	run := decode[bulk](s.admin(201, "POST /bulk", object{"cases": ids}))
	s.admin(200, "POST /bulk/"+run.ID+"/start", object{"action": "dismiss", "reason": "Test traffic.", "per_minute": 1})
	eventually(t, "one is decided", func() bool { return decode[bulk](s.admin(200, "GET /bulk/"+run.ID, nil)).Decided > 0 })
	run = decode[bulk](s.admin(200, "POST /bulk/"+run.ID+"/stop", nil))
	equal(t, "run", fmt.Sprintln(run.State, run.Decided), "stopped 1\n")
}

func TestAnAlertNamesNoCustomerFromAPath(t *testing.T) {
	t.Parallel()
	s, alerts := serve(t), newEndpoint(t, 204)
	s.admin(200, "PUT /alerts/pager", object{"url": alerts.url, "cases": object{"events": []string{"case.opened"}}})
	pair, path := conflict("a"), object{"operation": "POST /users/quillfeather/messages"}
	s.open(with(pair[0], path), with(pair[1], path))
	for _, post := range alerts.await(t, 2) {
		if text := string(post.body); strings.Contains(text, "quillfeather") || !strings.Contains(text, "sms") {
			t.Errorf("the alert names the customer, or not the receiver: %s", text)
		}
	}
}
