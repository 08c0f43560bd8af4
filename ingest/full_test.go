package ingest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/samekey/samekey/ingest"
)

type fullRequest struct{ format, item string }

// fullRequests have as many ordinary items as a request may, each of about the size that fills it.
var fullRequests = []fullRequest{
	{"stripe-events", stripeEvent("customer.created", `"k"`,
		`{"id":"cus","object":"customer"`+numbered(`,"member_%d":"value"`, 1400)+"}")},
	{"otlp", span(3, append(strings.Fields(numbered("attribute.%d value ", 380)),
		"http.method", "POST", "url.full", "https://sms/a")...)},
	{"nginx", `{"msec":"1796119200.812","request_time":"0.812","host":"sms",` +
		`"request":"POST /a HTTP/1.1","status":"202",` +
		`"request_body":"{` + numbered(`\"member_%d\":\"value\",`, 1400) + `\"a\":1}"}`},
	{"debezium", `{"op":"c","after":{"key":"k","time":1796119200` + numbered(`,"column_%d":"some value"`, 1500) + "}}"},
	{"dynamodb", `{"key":{"S":"k"},"time":{"N":"1796119200"}` + numbered(`,"member_%d":{"S":"some value"}`, 1500) + "}"},
	{"mongo", `{"key":"k","time":1796119200,"material":{"a":1` + numbered(`,"member_%d":"some value"`, 1500) + "}}"},
}

func readFullRequest(t testing.TB, format, item string) {
	bound := options
	bound.Binding.Receiver = "sms"
	body := strings.Repeat(item+"\n", ingest.MaxRecords)
	batch, err := ingest.Mapping{Format: format}.ReadRequest(strings.NewReader(body), asLines, "", bound)
	if err != nil || len(batch.Records) != ingest.MaxRecords {
		t.Errorf("%d bytes gave %d records: %v", len(body), len(batch.Records), err)
	}
}

// The costliest format shows that the limit on work leaves room for the limits on size.
func TestAFullRequestOfOrdinaryItemsIsRead(t *testing.T) {
	t.Parallel()
	i := slices.IndexFunc(fullRequests, func(c fullRequest) bool { return c.format == "debezium" })
	readFullRequest(t, fullRequests[i].format, fullRequests[i].item)
}

func BenchmarkFullRequests(b *testing.B) {
	for _, c := range fullRequests {
		b.Run(c.format, func(b *testing.B) { measure(b, func() { readFullRequest(b, c.format, c.item) }) })
	}
}

func BenchmarkFullUploads(b *testing.B) {
	const (
		row   = `order-%[1]d-shipped,2026-12-01 10:00:00+00,202,msg_%[1]d,"{""to"":""+1555%[1]d"",""template"":""a""}"`
		cells = `<row><c r="A2" s="1"><v>%d</v></c><c r="B2" s="1"><v>1796119200</v></c></row>`
	)
	line := strings.Replace(fmt.Sprintf(typical, ""), `"receiver":"messagehop"`, `"id":"%d"`, 1)
	for name, content := range map[string]string{
		"JSON Lines": numbered(line, nearMax),
		"CSV":        "key,time,status,message_id,payload\n" + numbered(row+"\n", nearMax),
		"xlsx":       packedBook("", "", numbered(cells, 5e6)),
	} {
		b.Run(name, func(b *testing.B) {
			measure(b, func() {
				if got := (hostileInput{}).read(content); !strings.HasSuffix(got, " records") {
					b.Error(got)
				}
			})
		})
	}
}
