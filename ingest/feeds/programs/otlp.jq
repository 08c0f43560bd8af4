# One span of an HTTP write gives an attempt: a client's as the caller, a server's as the receiver.
# The item is the span, with .attributes and .resource as plain objects. Older names are read too.

def header: if type == "array" then .[0] end;

# after_scheme splits a URL into its host and its path.
def after_scheme: (after("://") // .) | before("?") | before("#")
  | {host: (before("/") | after_last("@")), path: ("/" + after("/"))};

if (.attributes | type) != "object" then error("it is not an OTLP export of traces") end
| .attributes as $a | . as $span
| ($a["http.request.method"] // $a["http.method"]) as $method
| (if .kind == 3 or .kind == "SPAN_KIND_CLIENT" then "caller" elif .kind == 2 or .kind == "SPAN_KIND_SERVER" then "receiver" else null end) as $side
| if $method == null or $side == null then skip("not an HTTP request")
  else
    ($a["url.full"] // $a["http.url"] | if . then after_scheme end) as $url
    | ($a["url.path"] // $url.path // ($a["http.target"] | if . then before("?") end)) as $path
    | ($a["http.response.status_code"] // $a["http.status_code"]) as $status | .resource["service.name"] as $service
    | if $method | only_reads($path; $status) then skip("a read") else to_host($a["server.address"] // $url.host // $a["net.peer.name"] // $a["net.host.name"] // $a["http.host"]
        // (if $side == "receiver" then $service else null end); {
        time: $span.startTimeUnixNano, side: $side, id: $span.spanId, trace_id: $span.traceId,
        operation: (if $path then $method + " " + ($path | without_tokens($method)) else null end),
        key: ("http.request.header." + key_header | $a[.] // $a[split("-") | join("_")] | header | bare_key),
        $status,
        material_hash: ($a["url.full"] // $a["http.url"] // $a["http.target"] // ($a["url.query"] | if . then "?" + . end)
          | query_hash($method)),
        request_id: ($a["http.response.header.request-id"] | header),
        replayed: ($a["http.response.header.idempotent-replayed"] | header),
        # How it failed is shown, but is not the receiver's error code.
        span_error: $a["error.type"]
      } + if $side == "caller" then $span.resource | {
        caller: $service, build: .["service.version"], instance: (.["service.instance.id"] // .["host.name"])
      } else {} end) end
  end
