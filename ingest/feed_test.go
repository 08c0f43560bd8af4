package ingest_test

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/reconcile"
)

func mustRead(t testing.TB, content string, m ingest.Mapping) ingest.Batch {
	t.Helper()
	batch, err := readFile("", content, m)
	if err != nil || len(batch.Rejected) > 0 {
		t.Fatalf("%.300s: %v, rejected %+v", content, err, batch.Rejected)
	}
	return batch
}

func stripeEvent(kind, key, object string) string {
	return fmt.Sprintf(`{"id":"evt","created":1796119200,"type":%q,"request":{"id":null,"idempotency_key":%s},"data":{"object":%s}}`, kind, key, object)
}

func adyenItem(code, success, more string) string {
	return fmt.Sprintf(`{"notificationItems":[{"NotificationRequestItem":{"eventCode":%q,"success":%q,"eventDate":"2026-12-01T11:00:00+01:00",`+
		`"pspReference":"MOD","originalReference":"PAY"%s}}]}`, code, success, more)
}

func span(kind int, attributes ...string) string {
	var pairs []string
	for i := 0; i < len(attributes); i += 2 {
		pairs = append(pairs, fmt.Sprintf(`{"key":%q,"value":{"stringValue":%q}}`, attributes[i], attributes[i+1]))
	}
	return fmt.Sprintf(`{"resourceSpans":[{"resource":{"attributes":[{"key":"service.name","value":{"stringValue":"shop"}}]},`+
		`"scopeSpans":[{"spans":[{"spanId":"0a","kind":%d,"startTimeUnixNano":1796119200000000000,"attributes":[%s]}]}]}]}`, kind, strings.Join(pairs, ","))
}

// gist is what a batch says, in few enough words for a table.
func gist(batch ingest.Batch) string {
	var parts []string
	for _, r := range batch.Records {
		words := []string{string(r.Type), string(r.Side), r.Caller, r.Receiver, r.Operation, r.Key, r.ResultID, r.State, r.Amount, string(r.Material)}
		if r.Status != 0 {
			words = append(words, fmt.Sprint(r.Status))
		}
		if !r.Time.Equal(ten) {
			words = append(words, r.Time.Format(time.RFC3339Nano))
		}
		parts = append(parts, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	for _, rejection := range batch.Rejected {
		parts = append(parts, rejection.Message)
	}
	for reason := range maps.Keys(batch.Skipped) {
		parts = append(parts, "skipped "+reason)
	}
	return strings.Join(parts, "; ")
}

func TestWhatEachItemGives(t *testing.T) {
	t.Parallel()
	const row = `"key":"k","receiver":"sms","time":1796119200`
	for _, c := range []struct{ format, bound, item, want string }{
		{
			"stripe-events", "", stripeEvent("payment_intent.payment_failed", `"k"`, `{"id":"pi","object":"payment_intent","amount":500,"currency":"jpy","status":"requires_payment_method"}`),
			"attempt receiver stripe k pi 500; state receiver stripe pi requires_payment_method",
		},
		{"stripe-events", "", stripeEvent("charge.succeeded", "null", `{"id":"ch","object":"charge","payment_intent":null,"status":"succeeded"}`), "attempt receiver stripe ch; state receiver stripe ch succeeded"},
		{"stripe-events", "eu", stripeEvent("charge.updated", "null", `{"id":"ch","object":"charge","payment_intent":"pi","refunded":true,"status":"succeeded"}`), "attempt receiver eu pi; state receiver eu pi refunded"},
		{
			"stripe-events", "", stripeEvent("charge.refunded", "null", `{"id":"ch","object":"charge","refunded":true,"captured":false}`),
			"attempt receiver stripe ch; state receiver stripe ch canceled",
		},
		{
			"stripe-events", "", stripeEvent("refund.failed", "null", `{"id":"re","object":"refund","payment_intent":"pi","status":"failed"}`),
			"attempt receiver stripe re; state receiver stripe re failed",
		},
		{"stripe-events", "", stripeEvent("customer.created", `"k"`, `{"id":"cus","object":"customer"}`), "attempt receiver stripe k cus"},
		{"stripe-events", "", stripeEvent("customer.updated", `"k"`, `{"id":"cus","object":"customer"}`), "skipped customer.updated"},
		{"stripe-events", "", `{"object":"list","data":[` + stripeEvent("balance.available", "null", `{}`) + `]}`, "skipped balance.available"},
		{"stripe-events", "", `{"hello":1}`, "The record cannot be read: it is not one of Stripe's events."},
		{"adyen-notifications", "", adyenItem("REFUND", "true", `,"amount":{"value":1500,"currency":"KWD"}`), "state receiver adyen MOD succeeded; state receiver adyen PAY refunded 1.500"},
		{"adyen-notifications", "", adyenItem("REFUND", "true", ""), "The record cannot be read: its amount is in no known currency."},
		{"adyen-notifications", "", adyenItem("CANCELLATION", "false", ""), "state receiver adyen MOD failed"},
		{"adyen-notifications", "", adyenItem("REFUND_FAILED", "true", ""), "state receiver adyen MOD failed; state receiver adyen PAY refund_failed"},
		{"adyen-notifications", "", adyenItem("AUTHORISATION", "false", ""), "state receiver adyen MOD refused"},
		{"adyen-notifications", "", adyenItem("REPORT_AVAILABLE", "true", ""), "skipped REPORT_AVAILABLE"},
		{"twilio-status", "", "MessageSid=SM&MessageStatus=sent", "state receiver twilio SM sent 2026-12-01T11:00:00Z"},
		{"twilio-status", "", "AccountSid=AC&CallSid=CA", "skipped not the status of a sent message"},
		{"sendgrid-events", "", `[{"event":"spamreport","sg_message_id":"a.b","timestamp":1796119200}]`, "skipped spamreport"},
		{"resend-events", "", `{"type":"email.complained"}`, "skipped email.complained"},
		{"resend-events", "", `{"type":"email.sent","created_at":"2026-12-01T10:00:00Z"}`, `"result_id" is required when the type is state.`},
		{
			"otlp", "", span(3, "http.method", "POST", "http.url", "https://u:p@api-m.paypal.com:443/v2/x?token=t", "http.request.header.paypal_request_id", `"k"`, "http.status_code", "201"),
			"attempt caller shop paypal POST /v2/x k 201",
		},
		{"otlp", "", span(2, "http.request.method", "PUT", "url.path", "/a"), "attempt receiver shop PUT /a"},
		{"otlp", "sms", span(3, "http.request.method", "POST", "url.full", "http://10.0.0.1"), "attempt caller shop sms POST /"},
		{"otlp", "sms", span(3, "http.request.method", "POST", "server.address", "api.stripe.com"), "skipped a request to stripe"},
		{"otlp", "", span(3, "db.system", "postgresql"), "skipped not an HTTP request"},
		{"otlp", "", `{"resourceLogs":[]}`, "The record cannot be read: it is not an OTLP export of traces."},
		{
			"nginx", "", `{"msec":1796119230.001,"request_time":30.001,"host":"api.example","request_method":"POST","uri":"/a","status":444,"http_idempotency_key":"-"}`,
			"attempt caller api.example POST /a",
		},
		{"nginx", "sms", `{"time_iso8601":"2026-12-01T10:00:00+00:00","request_method":"POST"}`, "The record cannot be read: it has no status."},
		{"debezium", "", `{"schema":{},"payload":{"op":"r","after":{` + row + `,"material":"eyJhIjoxfQ=="}}}`, `attempt caller sms k {"a":1}`},
		{"debezium", "", `{"op":"u","after":{` + row + `,"material":"__debezium_unavailable_value"}}`, "attempt caller sms k"},
		{"debezium", "", `{"op":"c","after":{` + row + `,"attempts":0}}`, "skipped a row that has not been sent yet"},
		{
			"dynamodb", "sms", `{"Items":[{"key":{"N":"9007199254740993"},"time":{"N":"1796119200"},"material":{"M":{"a":{"BOOL":false},"b":{"SS":["y","x"]},"c":{"N":"1.10"}}}}]}`,
			`attempt caller sms 9007199254740993 {"a":false,"b":["x","y"],"c":1.10}`,
		},
		{"dynamodb", "sms", `{"key":"k"}`, "The record cannot be read: it is not in DynamoDB's typed JSON."},
		{
			"mongo", "sms", `{"key":{"$oid":"6b"},"time":{"$date":{"$numberLong":"1796119200000"}},"status":{"$numberInt":"201"},"material":{"a":{"b":false}}}`,
			`attempt caller sms 6b {"a":{"b":false}} 201`,
		},
		{"cloudevents", "sms", `{"specversion":"1.0","time":"2026-12-01T10:00:00Z","data":{"key":"k"}}`, "attempt caller sms k"},
		{"cloudevents", "sms", `{"specversion":"1.0","time":"2026-12-01T10:30:00Z","data":"{\"key\":\"k\",\"created_at\":1796119200}"}`, "attempt caller sms k"},
	} {
		bound := options
		bound.Binding.Receiver = c.bound
		batch, err := ingest.Mapping{Format: c.format}.ReadRequest(strings.NewReader(c.item), asLines, "", bound)
		if got := gist(batch); err != nil || got != c.want {
			t.Errorf("%s %s\ngot  %s %v\nwant %s", c.format, c.item, got, err, c.want)
		}
	}
}

func TestAnItemWithoutATimeIsTheSameRecordWhenItComesAgain(t *testing.T) {
	t.Parallel()
	read := func(body string, now time.Time) reconcile.Record {
		batch, err := ingest.Mapping{Format: "twilio-status"}.ReadRequest(strings.NewReader(body), "application/x-www-form-urlencoded", "", ingest.Options{Config: providers.Config(), Feeds: providers.Feeds, Now: now})
		if err != nil || len(batch.Records) != 1 || batch.Records[0].Time != now {
			t.Fatalf("%+v, %v", batch, err)
		}
		return batch.Records[0]
	}
	first := read("MessageSid=SM&MessageStatus=sent", ten)
	if read("MessageStatus=sent&MessageSid=SM", ten.Add(time.Hour)).Digest != first.Digest {
		t.Error("a repeat is another record")
	}
	if read("MessageSid=SM&MessageStatus=failed", ten).Digest == first.Digest {
		t.Error("another state is the same record")
	}
}

func TestAProgramGivesNoneOneOrSeveral(t *testing.T) {
	t.Parallel()
	m := toMessageHop
	m.JQ = `.at as $time | .tries | if type == "string" then fromjson end | .[] | {key: .k, $time, status: .code}`
	for content, want := range map[string]string{
		`{"at":1796119200,"tries":[{"k":9007199254740993,"code":500},{"k":"b"}]}` + "\n" + `{"tries":[]}`: "attempt caller messagehop 9007199254740993 500; attempt caller messagehop b; skipped the program gave no record",
		"at,tries\n1796119200,\"[{\"\"k\"\":\"\"a\"\"}]\"":                                                "attempt caller messagehop a",
		`{"at":1796119200,"tries":[{"k":"a","code":"soon"},{"k":"b"}]}`:                                   `attempt caller messagehop b; "status" must be an HTTP status from 100 to 599, or 0 when no answer came.`,
		`{"tries":["hunter2"]}`: "The record does not have the shape that the program expects (expected an object but got: string).",
	} {
		if batch, err := readFile("", content, m); err != nil || gist(batch) != want {
			t.Errorf("%s\ngot  %s %v\nwant %s", content, gist(batch), err, want)
		}
	}
}

func TestAProgramIsStoppedAndTheOtherItemsAreKept(t *testing.T) {
	t.Parallel()
	for runaway, want := range map[string]string{
		`def f: f; f`:                         "loop or run too long",
		`try (def f: f; f) catch {}`:          "loop or run too long",
		`[range(1e9)]`:                        "loop or run too long",
		`repeat(.)`:                           "write too much",
		`{material: ("x" * 5e6)}`:             "write too much",
		`reduce range(60) as $i (.; [., .])`:  "write too much",
		`reduce range(200) as $i (.; {a: .})`: "write too much",
		// Which limit this meets first depends on the machine.
		`reduce range(60) as $i ("x"; . + .)`: "the program was stopped",
	} {
		m := ingest.Mapping{JQ: `if .bad then ` + runaway + ` end`}
		batch, err := m.ReadRequest(strings.NewReader(good+"\n"+with(`"bad":true`)+"\n"+good), asLines, "", options)
		if err != nil || len(batch.Records) != 2 || len(batch.Rejected) != 1 || batch.Rejected[0].Index != 1 || !strings.Contains(batch.Rejected[0].Message, want) {
			t.Errorf("%s: %v %s", runaway, err, gist(batch))
		}
	}
}

func TestAProgramThatFloodsOverManyItemsRefusesTheRequest(t *testing.T) {
	t.Parallel()
	_, err := ingest.Mapping{JQ: `"x" * 1e6 | skip(.)`}.ReadRequest(strings.NewReader(strings.Repeat(good+"\n", 100)), asLines, "", options)
	if !fault.Invalid.Is(err) || !strings.Contains(err.Error(), "for one request") {
		t.Error(err)
	}
}

func TestAProgramReachesNothingOutside(t *testing.T) {
	t.Setenv("SECRET", "hunter2")
	if got := mustRead(t, good, ingest.Mapping{JQ: `. + {material: [env, $ENV]}`}).Records[0].Material; got != "[{},{}]" {
		t.Errorf("the environment is %s", got)
	}
	for _, program := range []string{`import "a" as a; .`, `include "a"; .`, `input`, `{`} {
		if refusal, ok := errors.AsType[*ingest.MappingError](ingest.Mapping{JQ: program}.Check(providers.Feeds)); !ok || refusal.Field != "jq" {
			t.Errorf("%s: %v", program, refusal)
		}
	}
}

func TestARejectedItemIsKeptRedactedAndCanBeReadAgain(t *testing.T) {
	t.Parallel()
	const secret = `{"password":"hunter2"}`
	for _, c := range []struct {
		contentType, body string
		before, after     ingest.Mapping
	}{
		{
			asJSON, `{"at":1796119200,"request":"POST /a","host":"h","status":200,"http_authorization":"hunter2","request_body":"password=hunter2"}`,
			ingest.Mapping{Format: "nginx"},
			ingest.Mapping{Format: "nginx", Columns: map[string]string{"time": "at"}},
		},
		{
			asJSON, `{"op":"c","after":{"at":1796119200,"receiver":"sms","payload":"` + base64.StdEncoding.EncodeToString([]byte(secret)) + `"}}`,
			ingest.Mapping{Format: "debezium"},
			ingest.Mapping{Format: "debezium", Columns: map[string]string{"time": "at"}},
		},
		{
			asJSON, `{"at":1796119200,"payload":"\\x` + hex.EncodeToString([]byte(secret)) + `"}`,
			toMessageHop, mapped(func(m *ingest.Mapping) { m.Columns = map[string]string{"time": "at"} }),
		},
		{
			"text/csv", "Key,Time,Receiver,Outcome,HTTP Status,API Key\nk,1796119200,sms,sent,201,hunter2",
			ingest.Mapping{},
			ingest.Mapping{Words: map[string]map[string]string{"outcome": {"sent": "accepted"}}},
		},
	} {
		first, err := c.before.ReadRequest(strings.NewReader(c.body), c.contentType, "", options)
		if err != nil || len(first.Rejected) != 1 || !strings.Contains(string(first.Rejected[0].Record), "redacted-") ||
			strings.Contains(string(first.Rejected[0].Record), "hunter2") {
			t.Fatalf("%v %s", err, first.Rejected[0].Record)
		}
		direct, _ := c.after.ReadRequest(strings.NewReader(c.body), c.contentType, "", options)
		again := mustRead(t, string(first.Rejected[0].Record), c.after)
		if len(again.Records) != 1 || wire(again.Records) != wire(direct.Records) {
			t.Errorf("read again: %s\nread at once: %s", wire(again.Records), wire(direct.Records))
		}
	}
}

func TestStripesMetadataDescribesAPaymentOnlyByItsShortValues(t *testing.T) {
	event := stripeEvent("payment_intent.created", `"k"`, `{"id":"pi_1","object":"payment_intent","amount":100,"currency":"usd",`+
		`"description":"Sofa","metadata":{"part":"2 of 3","attempt":"2","password":"hunter2","ssn":"078051120","kind":"deposit"}}`)
	const want = "Sofa, kind: deposit, part: 2 of 3"
	if got := mustRead(t, event, ingest.Mapping{Format: "stripe-events"}).Records[0].Description; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAMappingReachesTheIDOfAStripeEventThatHasNoKey(t *testing.T) {
	event := `{"id":"evt_1","type":"refund.created","created":1767607200,"data":{"object":{"id":"re_1","object":"refund"}}}`
	m := ingest.Mapping{Format: "stripe-events", Columns: map[string]string{"id": "id"}}
	if got := mustRead(t, event, m).Records[0].ID; got != "evt_1" {
		t.Errorf("got %q", got)
	}
}
