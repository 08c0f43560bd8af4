package feeds_test

import (
	"testing"

	"github.com/samekey/samekey/ingest/feeds"
	"github.com/samekey/samekey/internal/testing/feedtest"
)

func TestGeneralFeeds(t *testing.T) {
	tables := map[string]map[string]feedtest.Reading{
		"otlp": {
			"a write at a known host": {
				Body: `{"resourceSpans":[{"scopeSpans":[{"spans":[{"kind":3,"attributes":[
					{"key":"http.method","value":{"stringValue":"POST"}},
					{"key":"url.full","value":{"stringValue":"https://api.stripe.com/v1/refunds?a=1"}}]}]}]}]}`,
				Want: `row: operation=POST /v1/refunds receiver=stripe side=caller`,
			},
			"no span": {
				Body: `{"a":1}`,
				Want: `rejected: cannot be read: it is not an OTLP export of traces`,
			},
		},
		"har": {
			"a write, a read and a beacon": {
				Body: `{"log":{"entries":[
					{"request":{"method":"post","url":"https://u:p@api-m.paypal.com:443/v2/x?a=1",
						"headers":[{"name":"PayPal-Request-Id","value":"k"}]},
						"response":{"status":502,"content":{"mimeType":"text/html","text":"<h1>Bad gateway</h1>"}}},
					{"request":{"method":"GET","url":"https://a.example/"}},
					{"_resourceType":"ping","request":{"method":"POST","url":"https://a.example/"}}]}}`,
				Want: `row: key=k operation=POST /v2/x receiver=paypal status=502 skipped: a read skipped: a beacon`,
			},
		},
		"nginx": {
			"a key in its receiver's header": {
				Body: `{"request":"POST /v2/x?a=1 HTTP/1.1","status":"444","host":"api-m.paypal.com",
					"msec":"10.5","request_time":"0.5","http_paypal_request_id":"k"}`,
				Want: `row: key=k operation=POST /v2/x receiver=paypal status=0 time=10000`,
			},
			"a read": {
				Body: `{"request_method":"GET"}`,
				Want: `skipped: a read`,
			},
			"a GET that sends": {
				Body: `{"request":"GET /sms/send?to=1 HTTP/1.1","status":"200","host":"sms"}`,
				Want: `row: material_hash=e51119fdf3a62cd82cbdbdafaadff497943a4c94fa22c96ad5b16cceaa8a24e4 operation=GET /sms/send receiver=sms status=200`,
			},
			"a script that is only called so": {
				Body: `{"request":"GET /js/send.js?v=1 HTTP/1.1","status":"200","host":"sms"}`,
				Want: `skipped: a read`,
			},
			"the default log": {
				Body: `127.0.0.1 - - "POST /"`,
				Want: `rejected: is not valid JSON; nginx needs a log_format in JSON, with escape=json`,
			},
		},
		"envoy": {
			"a write": {
				Body: `{"method":"PUT","path":"/a","authority":"Pay:80","response_code":0,"idempotency_key":"-"}`,
				Want: `row: operation=PUT /a receiver=pay status=0`,
			},
		},
		"debezium": {
			"changes": {
				Body: `[{"payload":{"op":"u","after":{"id":1,"b":"__debezium_unavailable_value"}}},{"op":"d"},null]`,
				Want: `row: id=1 skipped: a deletion skipped: a tombstone`,
			},
		},
		"dynamodb": {
			"a scan": {
				Body: `{"Items":[{"n":{"N":"9007199254740993"},"s":{"SS":["b","a"]}}]}`,
				Want: `row: n=9007199254740993 s=["a","b"]`,
			},
			"a stream": {
				Body: `{"Records":[{"dynamodb":{"Keys":{},"NewImage":{"id":{"S":"a"}}}}]}`,
				Want: `row: id=a`,
			},
		},
		"mongo": {
			"an export": {
				Body: `{"_id":{"$oid":"a1"},"at":{"$date":{"$numberLong":"7"}}}`,
				Want: `row: _id=a1 at=7`,
			},
		},
		"cloudevents": {
			"a batch": {
				Body: `[{"specversion":"1.0","time":"7","data_base64":"eyJpZCI6MX0="},{"specversion":"1.0"}]`,
				Want: `row: @timestamp=7 id=1 skipped: an event without data`,
			},
		},
	}
	for _, feed := range feeds.General {
		t.Run(feed.Format, func(t *testing.T) {
			if tables[feed.Format] == nil {
				t.Fatal("it has no table here")
			}
			feedtest.Reads(t, feed, tables[feed.Format])
		})
	}
}
