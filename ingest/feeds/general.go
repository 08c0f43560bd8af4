package feeds

import (
	"embed"
	"net/http"
	"net/url"
	"strings"
)

// The formats that are more than JSON with a program.
const (
	CloudEvents = "cloudevents"
	OTLP        = "otlp"
)

//go:embed programs/*.jq
var programs embed.FS

func program(format string) string {
	text, _ := programs.ReadFile("programs/" + format + ".jq") // every format has one
	return string(text)
}

const postLog = `gzip -c access.json | curl '{url}' --data-binary @- -H "Authorization: Bearer {token}" \
  -H 'Content-Type: application/x-ndjson' -H 'Content-Encoding: gzip'`

const postLines = `curl '{url}' --data-binary @items.jsonl \
  -H "Authorization: Bearer {token}" -H 'Content-Type: application/x-ndjson'`

// General has the feeds that are no provider's.
var General = Table{
	{
		Format: OTLP, Program: program(OTLP), NamesHosts: true, Title: "OpenTelemetry traces", Source: "traces",
		Marks: []string{"resourceSpans"},
		Gives: "An attempt for each HTTP write, from client and server spans.",
		Steps: []string{
			"Have your HTTP instrumentation capture the request header Idempotency-Key. It does not by default. In Node.js, set the attribute http.request.header.idempotency-key in a requestHook, or a request that times out will lack it.",
			"Send every trace, before any sampling: an attempt that is left out may be the one that went through.",
			"Point an OTLP/HTTP exporter here, in protobuf or JSON.",
		},
		Code: "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT='{url}/v1/traces'\nOTEL_EXPORTER_OTLP_TRACES_HEADERS=\"Authorization=Bearer%20{token}\"",
	},
	{
		Format: "nginx", Program: program("nginx"), NamesHosts: true,
		Marks: []string{
			"request_method status msec", "request_method status time_iso8601", "request_method status time_local",
			"request status msec", "request status time_iso8601", "request status time_local",
		},
		IfNotJSON: "nginx needs a log_format in JSON, with escape=json",
		Title:     "nginx’s access log", Source: "nginx",
		Gives: "An attempt for each write, and those on which the client hung up.",
		Steps: []string{
			"Log as JSON, with each member named after its variable. Leave out request_body if bodies must not be in a log.",
			"Post the lines here with your log shipper, or upload the file. A line that is sent twice counts once.",
		},
		Code: NginxLogFormat + "\naccess_log /var/log/nginx/access.json samekey;\n\n" + postLog,
	},
	{
		Format: "envoy", Program: program("envoy"), NamesHosts: true, Title: "Envoy’s access log", Source: "envoy",
		Marks: []string{"start_time method response_code"},
		Gives: "An attempt for each write, and those that got no answer.",
		Steps: []string{
			"Log as JSON, with these members.",
			"Post the lines here with your log shipper, or upload the file. A line that is sent twice counts once.",
		},
		Code: `json_format:
  start_time: "%START_TIME%"
  method: "%REQ(:METHOD)%"
  path: "%REQ(X-ENVOY-ORIGINAL-PATH?:PATH)%"
  authority: "%REQ(:AUTHORITY)%"
  response_code: "%RESPONSE_CODE%"
  response_flags: "%RESPONSE_FLAGS%"
  request_id: "%REQ(X-REQUEST-ID)%"
  idempotency_key: "%REQ(IDEMPOTENCY-KEY)%"

` + postLog,
	},
	{
		Format: "debezium", Program: program("debezium"),
		Marks: []string{"op source after", "payload/op payload/source"},
		Title: "Debezium’s changes", Source: "outbox", Gives: "An outbox table’s rows, as they change.",
		Steps: []string{
			"Point Debezium Server’s HTTP sink here. It sends no token, so give it this source’s signing secret.",
			"Raise its retries as below. By default it halts after five tries, a second apart.",
		},
		Code: `debezium.sink.type=http
debezium.sink.http.url={url}
debezium.sink.http.authentication.type=standard-webhooks
debezium.sink.http.authentication.webhook.secret=${SIGNING_SECRET}
debezium.sink.http.retries=3600
debezium.format.value=json`,
	},
	{
		Format: "dynamodb", Program: program("dynamodb"), Envelope: Envelope{Lists: []string{"Items", "Records"}},
		Marks: []string{"Item", "Items Count", "dynamodb/Keys", "Records/dynamodb"},
		Title: "A DynamoDB table", Source: "outbox", Gives: "The items of an export, a scan or a stream.",
		Steps: []string{"Upload an export in DynamoDB JSON, or post a stream’s records with their new images."}, Code: postLines,
	},
	{
		Format: "mongo", Program: program("mongo"), Marks: []string{"_id/$oid", "operationType clusterTime"},
		Title: "A MongoDB collection", Source: "outbox", Gives: "The documents of mongoexport or a change stream.",
		Steps: []string{
			"Upload what mongoexport wrote, or post a change stream’s events with their full documents.",
			"A key in the old binary subtype 3 is rejected, since drivers order its bytes in three ways.",
		},
		Code: postLines,
	},
	{
		Format: CloudEvents, Program: program(CloudEvents), Marks: []string{"specversion"},
		Title: "CloudEvents", Source: "events", Gives: "The row or record in each event’s data.",
		Steps: []string{"Deliver the events here over HTTP with the token: singly, in batches or in binary mode."}, Code: postLines,
	},
	{
		// It holds cookies and tokens under no name that redaction knows, so no source may keep its rejected items.
		Format: "har", Program: program("har"), NamesHosts: true, FileOnly: true,
		Envelope: Envelope{Within: "log", Lists: []string{"entries"}}, Marks: []string{"log/entries"},
		Title: "A recording in HAR",
		Gives: "An attempt for each write, from a file of up to 16 MiB. " +
			"Of the headers, only the key and the request’s id are kept.",
	},
}

// Own stands for a team's own JSON, which has no format.
var Own = Feed{
	Title: "JSON of your own", Gives: "Any other shape, by pointers or a jq program.",
	Steps: []string{"Paste a sample under “Change how it is read”, and say where each field is.", "Post the items here."}, Code: postLines,
}

// NginxLogFormat has the variables that the format nginx reads.
const NginxLogFormat = `log_format samekey escape=json '{"msec":"$msec","request_time":"$request_time",'
  '"request_id":"$request_id","host":"$host","request_method":"$request_method",'
  '"request_uri":"$request_uri","status":"$status","content_type":"$content_type",'
  '"http_idempotency_key":"$http_idempotency_key","request_body":"$request_body"}';`

// IsBinaryEvent knows a CloudEvent whose body is its data, and whose attributes are headers.
func IsBinaryEvent(header http.Header) bool {
	isStructured := strings.HasPrefix(strings.ToLower(header.Get("Content-Type")), "application/cloudevents")
	return !isStructured && header.Get("Ce-Specversion") != ""
}

// Complete adds to an item what its request's header says of it. That is part of the item, and not
// of the program's setting, so that a rejected item has it when it is read again.
func (f Feed) Complete(item any, header http.Header) {
	data, isObject := item.(map[string]any)
	if f.Format != CloudEvents || !isObject || !IsBinaryEvent(header) {
		return
	}
	_, hasTime := data["time"]
	_, hasTimestamp := data["@timestamp"]
	// A header's value may be quoted, and is percent-encoded.
	at, err := url.PathUnescape(strings.Trim(header.Get("Ce-Time"), `"`))
	if err == nil && at != "" && !hasTime && !hasTimestamp {
		data["@timestamp"] = strings.ToValidUTF8(at, "")
	}
}
