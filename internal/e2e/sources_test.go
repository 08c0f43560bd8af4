package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/browsertest"
	"github.com/samekey/samekey/internal/testing/pgtest"
)

// ownShape is a try as a team logs it, with nothing under a field's name.
func ownShape(key, order string, code int) object {
	return object{"at": ago(time.Hour), "headers": object{"token": key, "once": key}, "order": order, "code": code}
}

func TestASourceKeepsItsSettingsAndItsRejectedRecordsAreReadAgain(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for field, settings := range map[string]object{
		"format": {"format": "apache"}, "jq": {"jq": "{"}, "map": {"map": object{"colour": "a"}}, "timezone": {"timezone": "Mars"},
		"provider_secret": {"format": "stripe-events", "provider_secret": "sk_live_1"}, "side": {"format": "stripe-events", "side": "caller"},
	} {
		equal(t, "the field at fault", decode[struct{ Field string }](s.admin(422, "POST /sources", with(settings, object{"name": "bad"}))).Field, field)
	}
	s.source = s.newSource(object{"name": "own", "receiver": "sms", "map": []string{"key=/headers/token", "status=code", "event_id=order"}})
	tries := []object{ownShape("k", "a", 201), ownShape("k", "b", 409), with(ownShape("k2", "c", 201), object{"at": "soon"})}
	equal(t, "rejected", len(decode[receipt](s.expect(422, s.ingest(tries))).Rejected), 3)

	s.admin(204, "PATCH /sources/own", object{"disabled": true})
	s.admin(204, "PATCH /sources/own", object{"jq": `.time = .at`})
	listed := string(s.admin(200, "GET /sources", nil).body)
	if !strings.Contains(listed, `"disabled":true`) || !strings.Contains(listed, `"key":"/headers/token"`) || !strings.Contains(listed, `"jq":".time = .at"`) {
		t.Errorf("a change must leave the rest as it is: %s", listed)
	}
	s.admin(204, "PATCH /sources/own", object{"disabled": false})
	for _, want := range []string{`{"accepted":2,"duplicates":0,"rejected":1,"skipped":0}`, `{"accepted":0,"duplicates":0,"rejected":1,"skipped":0}`} {
		equal(t, "read again", string(s.admin(200, "POST /sources/own/read-again", nil).body), want+"\n")
	}
	s.settle()
	equal(t, "cause", s.cases("key=k")[0].Cause, "key_reused")
	left := decode[struct{ Rejections []struct{ Message string } }](s.admin(200, "GET /rejections?source=own", nil)).Rejections
	equal(t, "what is left", len(left) == 1 && strings.Contains(left[0].Message, "must be a time"), true)
	eventually(t, "the sender's retry counts once", func() bool {
		a := s.ingest(tries)
		return a.status == 200 && decode[receipt](a).Duplicates == 2
	})
}

func TestAProgramThatLoopsHoldsUpOnlyItsOwnSource(t *testing.T) {
	t.Parallel()
	s := serve(t)
	looping := s.newSource(object{"name": "looping", "jq": `def f: f; f`})
	var stuck sync.WaitGroup
	answers := make(chan answer, 4)
	for range cap(answers) {
		stuck.Go(func() {
			answers <- send("POST", s.url+"/ingest/looping", looping.Token, []byte(strings.Repeat("{}", 5000)))
		})
	}
	s.post(conflict("a")...)
	equal(t, "the other source was answered first", len(answers), 0)
	stuck.Wait()
	for range cap(answers) {
		if a := <-answers; a.status != 503 && (a.status != 422 || !strings.Contains(string(a.body), "was stopped")) {
			t.Errorf("%d %.200s", a.status, a.body)
		}
	}
}

func TestRefusedRequestsShowWithTheirCauses(t *testing.T) {
	t.Parallel()
	s := serve(t)
	admin := s.visitor("admin")
	for range 3 {
		s.expect(401, send("POST", s.url+"/ingest/all", "wrong", conflict("a")))
	}
	s.expect(400, s.ingest([]byte(`[{`)))
	s.expect(415, s.ingest([]byte(`a=b`), "Content-Type", "text/plain"))
	for _, path := range []string{"/settings/rejections", "/settings/sources/100"} {
		var shown string
		eventually(t, path+" counts the repeats", func() bool {
			shown = string(s.visit(admin, "GET", path).body)
			return strings.Contains(shown, "3 requests got 401")
		})
		for _, cause := range []string{"The token is not", "The JSON ends", "Set Content-Type"} {
			equal(t, path+" shows "+cause, strings.Contains(shown, cause), true)
		}
		equal(t, "all is said to be well", strings.Contains(shown, "No record was rejected"), false)
	}
	equal(t, "the list's warning", strings.Contains(string(s.visit(admin, "GET", "/settings").body), "Requests refused"), true)
}

// runShown posts what the page's curl line would.
func runShown(s *server, b *browsertest.Browser) {
	line := regexp.MustCompile(`(?s)curl '(\S+)'.*Bearer (\S+)".*-d '(.*\})'`).FindStringSubmatch(b.Text())
	s.expect(200, send("POST", line[1], line[2], []byte(line[3])))
}

func TestEachSourcesExampleOpensACaseOfItsOwn(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	for i, name := range []string{"one", "two"} {
		b.Visit("/settings")
		b.Fill("Name", name)
		b.Follow("Add the source")
		runShown(s, b)
		s.settle()
		equal(t, "cases", len(s.cases("")), i+1)
	}
}

func paymentSucceeded(n int, age time.Duration) object {
	return object{
		"id": fmt.Sprint("evt_", n), "type": "payment_intent.succeeded", "created": time.Now().Add(-age).Unix(),
		"request": object{"id": fmt.Sprint("req_", n), "idempotency_key": fmt.Sprint("retry-", n)},
		"data": object{"object": object{
			"id": fmt.Sprint("pi_", n), "object": "payment_intent", "status": "succeeded", "amount": 12000, "currency": "eur", "metadata": object{"order_id": "1041"},
		}},
	}
}

func TestFromAnEmptyServerStripesEventsAloneGiveACase(t *testing.T) {
	t.Parallel()
	s := serveOn(t, pgtest.URL(t))
	b := s.firstAdmin()
	b.Follow("Connect a source")
	inspect(b, "sources-tiles")
	b.Follow("Stripe’s events")
	b.Fill("The metadata that names your order", "order_id")
	inspect(b, "source-new")
	b.Follow("Add the source")
	b.Shows("Needs its secret", s.url+"/ingest/stripe", "payment_intent.*")
	b.Fill("The provider’s signing secret", "sk_live_1")
	equal(t, "an API key in its place", b.Follow("Save it"), 422)
	b.Fill("The provider’s signing secret", " whsec_1 ")
	b.Follow("Save it")

	s.expect(401, postAsStripe(s, "whsec_2", paymentSucceeded(1, time.Minute)))
	for _, event := range []object{paymentSucceeded(1, time.Minute), paymentSucceeded(2, 0), {"type": "balance.available"}} {
		s.expect(200, postAsStripe(s, "whsec_1", event))
	}
	s.settle()
	b.Visit("/settings/sources/100")
	b.Shows("1 × balance.available", "The signature does not match")
	b.Lacks("whsec_1")
	inspect(b, "source-stripe")
	b.Follow("the queue")
	b.Shows("€120.00")
	equal(t, "kind", s.cases("")[0].Kind, "duplicate")
}

func TestFromAnEmptyServerAnUploadedLogGivesACase(t *testing.T) {
	t.Parallel()
	path, s := nginxLog(t), serveOn(t, pgtest.URL(t))
	b := s.firstAdmin()
	b.Follow("Connect a source")
	b.Follow("nginx’s access log")
	b.Fill("Receiver", "stripe")
	b.Follow("Add the source")
	inspect(b, "source-nginx")
	b.Follow("Upload a file of these")
	b.Attach("File", path)
	b.Follow("Preview")
	b.Shows("This gives 2 records, which by themselves would open 1 case.", "1 item skipped: a read")
	inspect(b, "upload-nginx")
	b.Follow("Import 2 records")
	s.settle()
	equal(t, "cases at stripe", len(s.cases("receiver=stripe")), 1)
}

func TestAMappingIsTriedOnARejectedRecordAsItIsTyped(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	s.source = s.newSource(object{"name": "own", "receiver": "sms"})
	s.expect(422, s.ingest([]object{ownShape("k", "a", 201), ownShape("k", "b", 409)}))
	b.Visit("/settings/sources/101")
	inspect(b, "source-rejections")
	b.Follow("Try another mapping on it")
	b.Shows(`"time" is required`)
	previews := func(text string) {
		eventually(t, "the preview shows "+text, func() bool { return strings.Contains(b.Text(), text) })
	}
	b.Fill("Where the fields are", "time=at\nkey=/headers/onc3")
	previews("The column named for the key is not")
	b.Fill("Where the fields are", "time=at\nkey=/headers/once")
	previews("No column holds the answer")
	b.Fill("Where the fields are", "time=at\nkey=/headers/once\nstatus=code\nevent_id=order")
	eventually(t, "the warning goes", func() bool {
		return !strings.Contains(b.Text(), "No column holds") && strings.Contains(b.Text(), "/headers/once")
	})
	inspect(b, "source-reading")
	equal(t, "records before saving", s.settle().Records, 0)
	b.Follow("Save")
	b.Follow("Read them all again")
	b.Shows("2 records stored")
	s.settle()
	equal(t, "cases", len(s.cases("key=k")), 1)
}

func TestWhatASamplesPreviewShowsIsSavedEvenIfNothingWasTyped(t *testing.T) {
	t.Parallel()
	s := serve(t)
	admin, row := s.visitor("admin"), `{"created_at":"`+ago(time.Minute)+`","idempotency_key":"k","receiver":"sms"}`
	s.expect(422, s.ingest([]byte(row)))
	shown := string(s.expect(200, s.form(admin.cookie, "/settings/sources/100/reading/preview", url.Values{"sample": {row}})).body)
	equal(t, "the verdict", strings.Contains(shown, "would open no case. Some are so recent") && strings.Contains(shown, "that makes 1 case"), true)
	s.expect(303, s.form(admin.cookie, "/settings/sources/100/reading", url.Values{"sample": {row}}))
	eventually(t, "the row is taken", func() bool { return s.ingest([]byte(row)).status == 200 })
}

func TestAnImportTakesWhatItsFormShowsAndIsCountedUntilVoided(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin().WithoutScript()
	s.post(text("fine", "shipped", time.Hour, sent("m")))
	b.Visit("/upload")
	b.Attach("File", writeFile(t, "outbox.csv", "key,time,receiver,response_code,attempts\n"+
		"a,2026-01-05 10:00,sms,201,1\nb,2026-01-05 10:00,sms,,1\nc,2026-01-05 10:00,sms,,0\nd,soon,sms,201,1\n"))
	b.Follow("Preview")
	b.Shows("would open 1 case")
	b.Fill("Time zone", "Mars")
	equal(t, "importing with a wrong zone", b.Follow("Import 2 records"), 422)
	b.Fill("Time zone", "UTC")
	b.Follow("Preview again")
	b.Fill("Caller", "orders")
	b.Fill("Time zone", "Europe/Berlin")
	b.Follow("Import 2 records")
	s.settle()
	record := s.show(s.cases("key=b")[0].ID).Records[0]
	equal(t, "the record", fmt.Sprint(record["caller"], " ", record["time"]), "orders 2026-01-05T09:00:00Z")
	b.Visit("/settings/imports")
	b.Shows("2 records stored, 1 left out, 1 skipped")

	counted := func() int { return decode[status](s.admin(200, "GET /overview", nil)).Records }
	equal(t, "records in the overview", counted(), 3)
	s.admin(204, "POST /submissions/1/void", object{"reason": "The wrong table."})
	equal(t, "records after voiding", counted(), 1)
}

func postAsStripe(s *server, secret string, event object) answer {
	body, now := must(json.Marshal(event)), time.Now().Unix()
	mac := hmac.New(sha256.New, []byte(secret))
	fmt.Fprintf(mac, "%d.%s", now, body)
	// While a secret is being rolled, Stripe signs with both.
	return send("POST", s.url+"/ingest/stripe", "", body, "Stripe-Signature", fmt.Sprintf("t=%d,v1=00,v1=%x,v0=00", now, mac.Sum(nil)))
}
