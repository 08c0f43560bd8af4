package ingest_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/reconcile"
)

const (
	asJSON  = "application/json"
	asLines = "application/x-ndjson"
	good    = `{"time":"2026-12-01T10:00:00Z","receiver":"messagehop","key":"k"}`
)

var (
	ten     = time.Date(2026, 12, 1, 10, 0, 0, 0, time.UTC)
	options = ingest.Options{Config: providers.Config(), Feeds: providers.Feeds, Now: ten.Add(time.Hour), RedactionKey: []byte("key")}
)

// with adds members to a good record.
func with(members string) string { return good[:len(good)-1] + "," + members + "}" }

func post(t testing.TB, contentType, body string, o ingest.Options) ingest.Batch {
	t.Helper()
	batch, err := ingest.Mapping{}.ReadRequest(strings.NewReader(body), contentType, "", o)
	if err != nil {
		t.Fatalf("%.200s: %v", body, err)
	}
	return batch
}

func readOne(t testing.TB, body string) reconcile.Record {
	t.Helper()
	batch := post(t, asJSON, body, options)
	if len(batch.Records) != 1 {
		t.Fatalf("%.200s: %+v", body, batch.Rejected)
	}
	return batch.Records[0]
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = w.Write([]byte(text))
	w.Close()
	return packed.String()
}

const everyField = `{"type":"Conflict","time":"2026-12-01 11:00:00+01","receiver":"MessageHop","side":"RECEIVER",
 "caller":"Orders","account":"live","operation":"POST /v1/messages","key":" K 1","event_id":90071992547409931,
 "event_version":2,"subject":"+15550100","material":{"b": 1.0, "a":"\u0000", "a":2},"content_type":"application/json",
 "material_hash":"h","status":"409","error_code":"Used","replayed":false,"outcome":"In_Flight","request_id":"req",
 "result_id":"res","state":"Delivered","last_time":1796119260000,"attempts":3,"decision":"Cancel",
 "stored_material":"{\"a\":\n1}","stored_hash":"sh","stored_result_id":"sr","stored_event_id":"se",
 "stored_event_version":1,"stored_time":1796119199.5,"stage":"s","effect_id":"e","id":7,"build":"v1",
 "region": {"name": "eu"},"nothing":null}`

func TestEveryFieldIsReadAndWrittenBack(t *testing.T) {
	t.Parallel()
	want := reconcile.Record{
		Type: reconcile.TypeConflict, Time: ten, Receiver: "messagehop", Side: reconcile.SideReceiver,
		Caller: "Orders", Account: "live", Operation: "POST /v1/messages", Key: " K 1", EventID: "90071992547409931",
		EventVersion: "2", Subject: "+15550100", Material: `{"b": 1.0, "a":"\u0000", "a":2}`, ContentType: asJSON,
		MaterialHash: "h", Status: 409, ErrorCode: "Used", Replayed: new(false), Outcome: reconcile.OutcomeInFlight,
		RequestID: "req", ResultID: "res", State: "delivered", LastTime: ten.Add(time.Minute), Attempts: 3, Decision: "cancel",
		Stored: &reconcile.Stored{
			Material: "{\"a\":\n1}", Hash: "sh", ResultID: "sr", EventID: "se", EventVersion: "1", Time: ten.Add(-time.Second / 2),
		},
		Stage: "s", EffectID: "e", ID: "7", Build: "v1", Extra: `{"region":{"name":"eu"}}`,
	}
	ingest.Seal(&want)
	for _, text := range []string{everyField, string(ingest.AppendJSON(nil, &want))} {
		if got := readOne(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s\ngot  %+v\nwant %+v", text, got, want)
		}
	}
}

func TestDigestFollowsContentNotSpelling(t *testing.T) {
	t.Parallel()
	first := readOne(t, with(`"material":{"a":1,"b":9007199254740993},"x":1,"y":2`)).Digest
	respelled := `{"y":2.0,"material":{"b":9007199254740993, "a":1.0},"key":"k","receiver":"MESSAGEHOP","x":1,
		"type":"attempt","side":"caller","status":0,"account":"","subject":null,"time":1796119200}`
	if readOne(t, respelled).Digest != first {
		t.Error("the same record, spelled otherwise, has another digest")
	}
	for _, other := range []string{
		`"material":{"a":1,"b":9007199254740992},"x":1,"y":2`,
		`"material":{"a":1,"b":9007199254740993},"x":1,"y":3`,
		`"material":{"a":1,"b":9007199254740993},"x":1,"y":2,"replayed":false`,
	} {
		if readOne(t, with(other)).Digest == first {
			t.Errorf("%s has the digest of another record", other)
		}
	}
}

func TestABadRecordIsNamedAndItsBatchKept(t *testing.T) {
	t.Parallel()
	at := func(time string) string { return `{"receiver":"r","time":` + time + `}` }
	for _, c := range []struct{ record, field, message string }{
		{`{"receiver":"r"}`, "time", "is required"},
		{`{"time":1796119200,"receiver":" "}`, "receiver", "is required"},
		{at(`"1999-12-31T23:59:59Z"`), "time", "before the year 2000"},
		{at(`"0001-01-01 00:00:00"`), "time", "before the year 2000"},
		{at(`"2026-12-02T11:00:01Z"`), "time", "more than a day ahead"},
		{at(`"99999-01-01T00:00:00Z"`), "time", "must be a time"},
		{at(`9223372036854775807`), "time", "more than a day ahead"},
		{at(`"03/04/2026 10:00"`), "time", "day first or month first"},
		{at(`"2026-12-01"`), "time", "without a time of day"},
		{at(`"2026-12-01 10:00:00 CST"`), "time", "abbreviation"},
		{with(`"status":"hunter2"`), "status", "must be an HTTP status"},
		{with(`"status":42`), "status", "must be an HTTP status"},
		{with(`"attempts":-1`), "attempts", "whole number"},
		{with(`"outcome":"hunter2"`), "outcome", "one of accepted, replayed"},
		{with(`"replayed":"hunter2"`), "replayed", "true or false"},
		{with(`"subject":{"a":1}`), "subject", "string or a number"},
		{with(`"material":5`), "material", "must be an object"},
		{with(`"account":"a\u0000"`), "account", "NUL"},
		{with(`"note":{"a":"\u0000"}`), "note", "NUL"},
		{with(`"a\u0000":1`), "a\uFFFD", "NUL"},
		{with(`"account":"\ud800"`), "account", "not UTF-8"},
		{with("\"material\":{\"a\":\"\xff\"}"), "material", "not UTF-8"},
		{with("\"\xff\":1"), "\uFFFD", "not UTF-8"},
		{with(`"k\u0065y":"again"`), "key", "given twice"},
		{with(`"note":1,"note":2`), "note", "given twice"},
		{with(`"note":{"a":1,"a":2}`), "note", "repeats a member name"},
		{with(`"id":"` + strings.Repeat("x", 5000) + `"`), "id", "(MaxNameBytes) is 1024"},
		{with(`"material":"` + strings.Repeat("x", ingest.MaxRecordBytes) + `"`), "", "(MaxRecordBytes) of 1048576"},
		{with(`"material":` + nested(ingest.MaxDepth)), "", "(MaxDepth) of 64"},
		{with(`"material":` + nested(100_000)), "", "(MaxDepth) of 64"},
		{with(`"type":"state","state":"sent"`), "result_id", "required when the type is state"},
		{with(`"type":"state","result_id":"r"`), "state", "required"},
		{with(`"type":"effect","result_id":"r","effect_id":"e"`), "stage", "required"},
		{with(`"type":"effect","result_id":"r","stage":"s"`), "effect_id", "required"},
		{with(`"type":"verification"`), "outcome", "accepted (found)"},
		{with(`"type":"verification","outcome":"accepted","side":"caller"`), "side", "must be receiver"},
		{`"hunter2"`, "", "must be a JSON object"},
	} {
		for contentType, layout := range map[string]string{asJSON: "[%s, %s ,%s]", asLines: "%s\r\n\n%s\n%s"} {
			batch := post(t, contentType, fmt.Sprintf(layout, good, c.record, good), options)
			if len(batch.Records) != 2 || len(batch.Rejected) != 1 {
				t.Fatalf("%.120s: %d records, rejected %v", c.record, len(batch.Records), batch.Rejected)
			}
			got := batch.Rejected[0]
			if got.Index != 1 || got.Field != c.field || !strings.Contains(got.Message, c.message) || strings.Contains(got.Message, "hunter2") {
				t.Errorf("%.120s: index %d, field %q: %s", c.record, got.Index, got.Field, got.Message)
			}
		}
	}
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestWhatIsAtALimitIsKept(t *testing.T) {
	t.Parallel()
	readOne(t, with(`"material":`+nested(ingest.MaxDepth-1)))
	readOne(t, with(`"id":"`+strings.Repeat("f", ingest.MaxNameBytes)+`","note":"\\u0000"`))
	readOne(t, with(`"material":"`+strings.Repeat("x", ingest.MaxRecordBytes-len(with(`"material":""`)))+`"`))
	if r := readOne(t, with(`"material":"a\u0000b"`)); r.Material != "a\x00b" {
		t.Errorf("material %q", r.Material)
	}
	if batch := post(t, asLines, strings.Repeat(good+"\n", ingest.MaxRecords), options); len(batch.Records) != ingest.MaxRecords {
		t.Errorf("%d records", len(batch.Records))
	}
}

func TestWholeRequestsAreRefused(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		body, contentType, encoding string
		want                        fault.Code
	}{
		{good, "text/plain", "", fault.Unsupported},
		{good, "", "", fault.Unsupported},
		{good, asJSON, "br", fault.Unsupported},
		{good, asJSON, "gzip", fault.Unreadable},
		{gzipped(good)[:30], asJSON, "gzip", fault.Unreadable},
		{" \n", asLines, "", fault.Unreadable},
		{`{"password":hunter2}`, asJSON, "", fault.Unreadable},
		{good[:20], asJSON, "", fault.Unreadable},
		{good + " hunter2", asJSON, "", fault.Unreadable},
		{"[" + good + ",]", asJSON, "", fault.Unreadable},
		{"[" + good + good + "]", asJSON, "", fault.Unreadable},
		{strings.Repeat("[", 100_000), asJSON, "", fault.Unreadable},
		{gzipped(strings.Repeat("0", ingest.MaxBodyBytes+1)), asJSON, "gzip", fault.TooLarge},
		{strings.Repeat(good+"\n", ingest.MaxRecords+1), asLines, "", fault.TooLarge},
	} {
		_, err := ingest.Mapping{}.ReadRequest(strings.NewReader(c.body), c.contentType, c.encoding, options)
		if !c.want.Is(err) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.40q as %s %s: got %v, want %s", c.body, c.contentType, c.encoding, err, c.want.Name)
		}
	}
}

func TestGzipAndABrokenLine(t *testing.T) {
	t.Parallel()
	body := gzipped("\uFEFF" + good + "\n" + `{"password":"hunter2` + "\n" + good)
	batch, err := ingest.Mapping{}.ReadRequest(strings.NewReader(body), "Application/X-NDJSON; charset=utf-8", "gzip", options)
	if err != nil || len(batch.Records) != 2 || len(batch.Rejected) != 1 || len(batch.Rejected[0].Record) != 0 {
		t.Errorf("%+v, %v", batch, err)
	}
}

func TestABoundSourceSpeaksOnlyForItself(t *testing.T) {
	t.Parallel()
	bound := options
	bound.Binding = ingest.Binding{Side: reconcile.SideCaller, Caller: "orders", Receiver: "MessageHop"}
	batch := post(t, asLines, `{"time":1796119200}
		{"time":1796119200,"receiver":"MESSAGEHOP","caller":"orders","side":"Caller"}
		{"time":1796119200,"side":"receiver"}
		{"time":1796119200,"caller":"billing"}
		{"time":1796119200,"receiver":"stripe"}
		{"time":1796119200,"type":"verification","outcome":"rejected"}`, bound)
	if r := batch.Records; len(r) != 2 || r[0] != r[1] || r[0].Caller != "orders" || r[0].Receiver != "messagehop" {
		t.Errorf("records: %+v", r)
	}
	var rejected []string
	for _, r := range batch.Rejected {
		rejected = append(rejected, r.Field)
	}
	if got := strings.Join(rejected, " "); got != "side caller receiver side" {
		t.Errorf("rejected for: %s", got)
	}
}

func TestNoSecretGetsPastReading(t *testing.T) {
	t.Parallel()
	o := options
	o.Config.Receivers = map[string]reconcile.Profile{"messagehop": {Redact: []string{"/**/cvc", "/card/number"}}}
	for _, members := range []string{
		`"material":{"card":{"number":"hunter2"}}`,
		`"stored_material":"{\"CVC\":\"hunter2\"}"`,
		`"material":"card[number]=hunter2","content_type":"application/x-www-form-urlencoded"`,
		`"cvc":"hunter2"`,
		`"request":{"card":{"number":"hunter2"}}`,
		`"response":"{\"cvc\":\"hunter2\"}"`,
	} {
		batch := post(t, asLines, with(members)+"\n"+with(members+`,"status":1`)+"\n{"+members+"}", o)
		kept := string(ingest.AppendJSON(nil, &batch.Records[0]))
		for _, text := range []string{kept, string(batch.Rejected[0].Record), string(batch.Rejected[1].Record)} {
			if strings.Contains(text, "hunter2") || !strings.Contains(text, "redacted-") {
				t.Errorf("not redacted: %s", text)
			}
		}
		if again := post(t, asJSON, kept, o); again.Records[0].Digest != batch.Records[0].Digest {
			t.Errorf("%s is another record when read again", kept)
		}
	}
}

func TestOneBodyIsRedactedByTheRulesOfEachRecordThatHasIt(t *testing.T) {
	t.Parallel()
	strict := options
	strict.Config.Receivers = map[string]reconcile.Profile{"bank": {Redact: []string{"/memo"}}}
	for _, test := range []struct {
		o               ingest.Options
		receivers, want string
	}{
		{options, "bank", "[true]"},
		{strict, "bank", "[false]"},
		{strict, "sms bank bank sms", "[true false false true]"},
	} {
		var body string
		for receiver := range strings.FieldsSeq(test.receivers) {
			body += `{"time":"2026-12-01T10:00:00Z","receiver":"` + receiver + `","material":{"memo":"hunter2"}}` + "\n"
		}
		var shown []bool
		for _, r := range post(t, asLines, body, test.o).Records {
			shown = append(shown, strings.Contains(string(r.Material), "hunter2"))
		}
		if fmt.Sprint(shown) != test.want {
			t.Errorf("%s: shown %v, want %s", test.receivers, shown, test.want)
		}
	}
}

func TestALoggedGETKeepsNothingOfItsTokensButWhichAreEqual(t *testing.T) {
	t.Parallel()
	for format, line := range map[string]string{
		"nginx": `{"msec":"1764583200","request":"GET %s HTTP/1.1","status":"200","host":"shop"}`,
		"envoy": `{"start_time":"2025-12-01T10:00:00Z","method":"GET","path":"%s","response_code":200,"authority":"shop"}`,
	} {
		read := func(target, key string) reconcile.Record {
			o := options
			o.RedactionKey = []byte(key)
			batch, err := ingest.Mapping{Format: format}.ReadRequest(strings.NewReader(fmt.Sprintf(line, target)), asLines, "", o)
			if err != nil || len(batch.Records) != 1 {
				t.Fatalf("%s gives %+v, %v", format, batch, err)
			}
			return batch.Records[0]
		}
		const link = "/users/41/confirm/hunter2hunter2?pin=1234"
		r, elsewhere := read(link, "a"), read(link, "b")
		if route := new(reconcile.Profile).Route(r.Operation); route != "GET /users/{id}/confirm/{id}" ||
			!strings.Contains(r.Operation, "/41/") || strings.Contains(string(ingest.AppendJSON(nil, &r)), "hunter2") {
			t.Errorf("%s keeps %+v, of the route %s", format, r, route)
		}
		if read(link, "a").Digest != r.Digest || read(strings.Replace(link, "2?", "3?", 1), "a").Operation == r.Operation {
			t.Errorf("%s does not tell equal links from others", format)
		}
		if elsewhere.Operation == r.Operation || elsewhere.MaterialHash == r.MaterialHash {
			t.Errorf("%s hashes alike under another key", format)
		}
	}
}

func TestAnObjectIsJSONWhateverTheContentTypeSays(t *testing.T) {
	t.Parallel()
	if r := readOne(t, with(`"material":{"a":1},"content_type":"application/x-www-form-urlencoded"`)); r.ContentType != "" {
		t.Errorf("content type %q", r.ContentType)
	}
}
