package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/browsertest"
	. "github.com/samekey/samekey/internal/testing/servertest"
)

func TestAnAlertTargetAndACallerChangeOnlyAsAsked(t *testing.T) {
	t.Parallel()
	s, gone, desk := serve(t), NewEndpoint(t, 410), NewEndpoint(t, 204)
	b := s.firstAdmin()
	s.Admin(200, "PUT /alerts/desk", Object{"url": gone.URL, "cases": Object{
		"events": []string{"case.opened"}, "kinds": []string{"duplicate"},
		"least": []Object{{"amount": "10", "currency": "EUR"}}, "name_customers": true,
	}})
	settings := func() string {
		return fmt.Sprint(Decode[struct{ Alerts []struct{ Format, Cases any } }](s.Admin(200, "GET /alerts", nil)))
	}
	before := settings()
	s.Open(DoubleCharge("ana", "o1", 4900, "eur", time.Now().Add(-time.Hour))...)
	Eventually(t, "the problem's alert and the case's wait", func() bool {
		b.Visit("/settings/alerts")
		return strings.Contains(b.Text(), "410 Gone") && strings.Contains(b.Text(), "Waiting: 2 alerts")
	})
	b.Fill("Name", "desk")
	b.Fill("URL", desk.URL)
	Equal(t, "adding it again", b.Follow("Save"), 409)
	inspect(b, "alerts-gone")
	b.Follow("Edit desk")
	inspect(b, "alert-edit")
	b.Fill("URL", desk.URL)
	b.Follow("Save")
	Equal(t, "what waited", caseEvents(t, desk, 1), "A case opened: duplicate at stripe, €49.00, for ana")
	Equal(t, "posts to the endpoint that was gone", len(gone.Received()), 1)
	b.Follow("Edit desk")
	b.Follow("Save")
	Equal(t, "its other settings", settings(), before)
	b.Follow("Send a test")
	b.Shows("desk took the test message")

	shop := NewEndpoint(t, 500)
	s.Open(Conflict("a")...)
	addCaller := func(name, endpoint string) int {
		b.Visit("/settings/callers")
		b.Fill("Name, as in its records", name)
		b.Fill("Endpoint", endpoint)
		return b.Follow("Save the endpoint")
	}
	addCaller("shpo", shop.URL)
	Eventually(t, "the callers' names are known", func() bool {
		return b.Visit("/settings/callers") == 200 && strings.Contains(b.Text(), "shop.")
	})
	b.Shows("Named by no case")
	addCaller("shop", shop.URL)
	inspect(b, "caller-secret")
	b.Follow("Back to the caller")
	Equal(t, "a test that fails", b.Follow("Send a test"), 422)
	b.Shows("shop did not take the test message. It answered 500.", "Not known to work")
	Equal(t, "adding it again", addCaller("shop", gone.URL), 409)
	b.Shows("shop has an endpoint already")
	b.Follow("shop")
	shop.AnswerWith(204)
	b.Follow("Send a test")
	b.Shows("The test message reached shop.", "Working")
	b.Follow("Make a new secret")
	b.Visit("/settings/callers?name=shop")
	b.Shows("Old secrets work until")
	inspect(b, "caller")
	b.Fill("Endpoint", desk.URL)
	b.Follow("Save the endpoint")
	b.Visit("/settings/callers")
	b.Shows(desk.URL, "Not known to work")
}

func TestASourcesPageHidesNothing(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	s.Source = s.NewSource(Object{"name": "own", "receiver": "sms"})
	s.Expect(422, s.Ingest(slices.Repeat([]Object{{"at": Ago(time.Hour), "key": "odd", "status": 201}}, 2500)))
	b.Visit("/settings")
	b.Shows("All rejected 0 just now")
	b.Follow("own")
	b.Shows("1,000 kept to be read again", "no room to keep 1,500 rejected records")
	b.Lacks("No record yet", "never")

	s.Post(Text("a", "shipped", time.Hour, Sent("m1")), Text("b", "shipped", time.Hour, Sent("m2")))
	b.Follow("Try another mapping on it")
	b.Fill("Where the fields are", "time=at")
	awaitText(t, b, "Of 2 records that the present settings read, 2 would be lost or changed")
	b.Shows(`Rejected: "time" is missing or cannot be read.`, "This gives 1 record")
	Equal(t, "saving without the tick", b.Follow("Save"), 422)
	inspect(b, "reading-harm")
	b.Fill("Where the fields are", " ")
	b.Toggle("Advanced")
	b.Fill("A jq program of your own", ".time //= .at")
	awaitText(t, b, "Tried on 2 records that the present settings read: none would be lost or changed.")
	b.Follow("Save")
	b.Follow("Read them all again")
	b.Shows("and 0 still rejected. There was no room to keep 1,500")

	for _, overlap := range []string{"For a week", "For an hour"} {
		b.Visit("/settings/sources/101")
		b.Choose("The old ones keep working", overlap)
		b.Follow("Make new secrets")
	}
	b.Visit("/settings/sources/101")
	hours := browsertest.Evaluate[[]int](b, `[...document.querySelectorAll("#arrivals time[data-local]")]
		.map((time) => Math.round((new Date(time.dateTime) - Date.now()) / 3600e3))`)
	Equal(t, "the hours that are promised", fmt.Sprint(hours), "[1 168]")
	s.Post(Text("c", "shipped", time.Hour, Sent("m3")))
	inspect(b, "source-counts")

	s.restart()
	b.Visit("/settings/sources/101/reading")
	b.Fill("Where the fields are", "event_id=order")
	awaitText(t, b, "This was not tried on what the source gives now")
	b.Visit("/settings/sources/101")
	b.Toggle("Remove this source")
	b.Follow("Yes, remove it")
	b.Shows("The source own is removed.")
	Equal(t, "its page", b.Visit("/settings/sources/101"), 404)

	s.NewSource(Object{"name": "stripe", "format": "stripe-events", "provider_secret": "whsec_1"})
	b.WithoutScript().Visit("/settings/sources/102/reading")
	b.Choose("Format", "Rows or records")
	Equal(t, "another format", b.Follow("Save"), 422)
	b.Shows("what the provider signs is refused. Its signing secret is kept")
	b.Toggle("Save it all the same")
	b.Follow("Save")
	b.Follow("Change how it is read")
	b.Choose("Format", "Stripe’s events")
	b.Follow("Save")
	b.Shows("One is saved")
	s.Expect(200, postAsStripe(s, "whsec_1", paymentSucceeded(1, time.Minute)))
}

func TestAMistakeIsShownWhereItIsMended(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	const header = "key,receiver,status,time,amount,currency\n"
	for content, want := range map[string]string{
		header + "a,sms,201,03/04/2026 10:00,1,EUR\n":     "use “03/04/2026 means” under Advanced.",
		header + "a,sms,201,2026-01-05 10:00,1.250,EUR\n": "use “1.250 means” under Advanced.",
		header + "\xe9,sms,201,2026-01-05 10:00,1,EUR\n":  "use “Encoding” under Advanced.",
		"k\x00e\x00y\x00\n\x00":                           "use “Encoding” under Advanced.",
		"key,receiver,status\na,sms,201\n":                "use “Column of time”.",
	} {
		previewFile(t, b, "outbox.csv", content)
		b.Shows(want)
		b.Lacks("--")
		Equal(t, "Advanced is open for "+want, strings.Contains(b.Text(), "Time zone"), strings.Contains(want, "Advanced"))
	}
	previewFile(t, b, "outbox.csv", header+"a,sms,201,2026-01-05 10:00,1,EUR\n")
	b.Lacks("Time zone", "Sheet", "Whose ledger", "jq")
	inspect(b, "upload-plain")
	b.Toggle("Advanced")
	b.Fill("Time zone", "Mars")
	awaitText(t, b, "To mend that, use “Time zone” under Advanced.")
	inspect(b, "upload-advanced")

	text := "receivers:\n"
	for i := range 40 {
		text += fmt.Sprintf("  r%d:\n    retention: 1h\n", i)
	}
	b.Visit("/settings/configuration")
	b.Fill("Settings, in YAML", text+"    profile:stripe\ngrace: 1m")
	const numbers = `document.querySelector(".line-numbers")`
	Equal(t, "the last number", browsertest.Evaluate[string](b, numbers+".lastChild.textContent"), "83")
	Equal(t, "a slip", b.Follow("Preview"), 422)
	b.Shows("line 82: a setting is written")
	Eventually(t, "the marked number is in view, beside its line", func() bool {
		return browsertest.Evaluate[bool](b, `((margin, area, marked) => marked.textContent === "82" && area.scrollTop > 0 &&
			margin.scrollTop === area.scrollTop && marked.offsetTop - margin.scrollTop < area.clientHeight
		)(`+numbers+`, document.querySelector("textarea"), document.querySelector(".line-numbers .danger"))`)
	})
	inspect(b, "configuration-slip")
}

func TestEachKindOfAccountIsConnectedByItsOwnForm(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	account := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`{"data":[],"messages":[],"next_page_uri":null}`))
	}))
	defer account.Close()
	connect := func(key string) int {
		b.Fill("The API’s address", account.URL)
		b.Fill("Read key", key)
		return b.Follow("Connect")
	}
	for provider, key := range map[string]string{"twilio": "AC" + strings.Repeat("0", 32) + ":token", "increase": "key"} {
		b.Visit("/settings/connect/" + provider)
		inspect(b, "connect-"+provider)
		b.Toggle("Advanced")
		connect(key)
		b.Shows("Connected.")
		inspect(b, "connection-"+provider)
	}
	b.Visit("/settings/connect/generic")
	b.Shows("lookup: /lookup?key={key}")
	inspect(b, "connect-own")
	b.Fill("Receiver’s name", "billing")
	Equal(t, "without a lookup", connect("token"), 422)
	b.Shows("First give the receiver billing a “lookup”")
	s.Configure("receivers: {billing: {lookup: '/lookup?key={key}'}}")
	connect("token")
	b.Toggle("Remove this connection")
	b.Shows("Connected.", "A receiver of your own. Samekey asks it")
	b.Lacks("refund")
	inspect(b, "connection-own")
}

func TestTheLogTheImportsAndTheAlertsShowWordsAndNoCodes(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	s.Decided(s.Open(Conflict("a")...), "preserve", Acknowledging("nothing_sent"))
	c := s.Open(Unanswered("b"))
	s.Admin(200, "POST /cases/"+c.ID+"/verifications", Object{"found": false, "note": "Not in the console."})
	events := Object{"events": []string{"case.opened"}}
	s.Admin(200, "PUT /alerts/desk", Object{"url": NewEndpoint(t, 204).URL, "cases": events})

	b.Visit("/settings/imports")
	b.Shows("for customer-of-b")
	b.Lacks(c.ID)
	inspect(b, "imports-verified")
	s.Admin(204, "POST /submissions/1/void", Object{"reason": "The wrong account."})
	b.Visit("/audit")
	b.Shows("Verification: ", "Decided “")
	b.Lacks(c.ID, "preserve")
	inspect(b, "audit-voided")
	b.Visit("/settings/alerts")
	b.Lacks("case.opened")
	inspect(b, "alerts-subscribed")
}
