package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/browsertest"
	"github.com/samekey/samekey/internal/testing/pgtest"
	. "github.com/samekey/samekey/internal/testing/servertest"
)

// runShown posts what the page's curl line would.
func runShown(s *server, b *browsertest.Browser) {
	line := regexp.MustCompile(`(?s)curl '(\S+)'.*Bearer (\S+)".*-d '(.*\})'`).FindStringSubmatch(b.Text())
	s.Expect(200, Send("POST", line[1], line[2], []byte(line[3])))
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
		s.Settle()
		Equal(t, "cases", len(s.Cases("")), i+1)
	}
}

func paymentSucceeded(n int, age time.Duration) Object {
	return Object{
		"id": fmt.Sprint("evt_", n), "type": "payment_intent.succeeded", "created": time.Now().Add(-age).Unix(),
		"request": Object{"id": fmt.Sprint("req_", n), "idempotency_key": fmt.Sprint("retry-", n)},
		"data": Object{"object": Object{
			"id": fmt.Sprint("pi_", n), "object": "payment_intent", "status": "succeeded", "amount": 12000, "currency": "eur", "metadata": Object{"order_id": "1041"},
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
	b.Shows("Needs its secret", s.URL+"/ingest/stripe", "payment_intent.*")
	b.Fill("The provider’s signing secret", "sk_live_1")
	Equal(t, "an API key in its place", b.Follow("Save it"), 422)
	b.Fill("The provider’s signing secret", " whsec_1 ")
	b.Follow("Save it")

	s.Expect(401, postAsStripe(s, "whsec_2", paymentSucceeded(1, time.Minute)))
	for _, event := range []Object{paymentSucceeded(1, time.Minute), paymentSucceeded(2, 0), {"type": "balance.available"}} {
		s.Expect(200, postAsStripe(s, "whsec_1", event))
	}
	s.Settle()
	b.Visit("/settings/sources/100")
	b.Shows("1 × balance.available", "The signature does not match")
	b.Lacks("whsec_1")
	inspect(b, "source-stripe")
	b.Follow("the queue")
	b.Shows("€120.00")
	Equal(t, "kind", s.Cases("")[0].Kind, "duplicate")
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
	s.Settle()
	Equal(t, "cases at stripe", len(s.Cases("receiver=stripe")), 1)
}

func TestAMappingIsTriedOnARejectedRecordAsItIsTyped(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	s.Source = s.NewSource(Object{"name": "own", "receiver": "sms"})
	s.Expect(422, s.Ingest([]Object{OwnShape("k", "a", 201), OwnShape("k", "b", 409)}))
	b.Visit("/settings/sources/101")
	inspect(b, "source-rejections")
	b.Follow("Try another mapping on it")
	b.Shows(`"time" is required`)
	previews := func(text string) {
		Eventually(t, "the preview shows "+text, func() bool { return strings.Contains(b.Text(), text) })
	}
	b.Fill("Where the fields are", "time=at\nkey=/headers/onc3")
	previews("The column named for the key is not")
	b.Fill("Where the fields are", "time=at\nkey=/headers/once")
	previews("No column holds the answer")
	b.Fill("Where the fields are", "time=at\nkey=/headers/once\nstatus=code\nevent_id=order")
	Eventually(t, "the warning goes", func() bool {
		return !strings.Contains(b.Text(), "No column holds") && strings.Contains(b.Text(), "/headers/once")
	})
	inspect(b, "source-reading")
	Equal(t, "records before saving", s.Settle().Records, 0)
	b.Follow("Save")
	b.Follow("Read them all again")
	b.Shows("2 records stored")
	s.Settle()
	Equal(t, "cases", len(s.Cases("key=k")), 1)
}

func TestAnImportTakesWhatItsFormShowsAndIsCountedUntilVoided(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin().WithoutScript()
	s.Post(Text("fine", "shipped", time.Hour, Sent("m")))
	b.Visit("/upload")
	b.Attach("File", writeFile(t, "outbox.csv", "key,time,receiver,response_code,attempts\n"+
		"a,2026-01-05 10:00,sms,201,1\nb,2026-01-05 10:00,sms,,1\nc,2026-01-05 10:00,sms,,0\nd,soon,sms,201,1\n"))
	b.Follow("Preview")
	b.Shows("would open 1 case")
	b.Toggle("Advanced")
	b.Fill("Time zone", "Mars")
	Equal(t, "importing with a wrong zone", b.Follow("Import 2 records"), 422)
	b.Fill("Time zone", "UTC")
	b.Follow("Preview again")
	b.Fill("Caller", "orders")
	b.Fill("Time zone", "Europe/Berlin")
	b.Follow("Import 2 records")
	s.Settle()
	record := s.Show(s.Cases("key=b")[0].ID).Records[0]
	Equal(t, "the record", fmt.Sprint(record["caller"], " ", record["time"]), "orders 2026-01-05T09:00:00Z")
	b.Visit("/settings/imports")
	b.Shows("2 records stored, 1 left out, 1 skipped")

	counted := func() int { return Decode[Status](s.Admin(200, "GET /overview", nil)).Records }
	Equal(t, "records in the overview", counted(), 3)
	s.Admin(204, "POST /submissions/1/void", Object{"reason": "The wrong table."})
	Equal(t, "records after voiding", counted(), 1)
}

func postAsStripe(s *server, secret string, event Object) Answer {
	body, now := Must(json.Marshal(event)), time.Now().Unix()
	mac := hmac.New(sha256.New, []byte(secret))
	fmt.Fprintf(mac, "%d.%s", now, body)
	// While a secret is being rolled, Stripe signs with both.
	return Send("POST", s.URL+"/ingest/stripe", "", body, "Stripe-Signature", fmt.Sprintf("t=%d,v1=00,v1=%x,v0=00", now, mac.Sum(nil)))
}
