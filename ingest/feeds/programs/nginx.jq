# One write in nginx's access log gives an attempt. Each member is named after its variable.

def milliseconds: short | tonumber * 1000 | round;

. as $line
| (.request | logged) as $request
| (.request_method | logged // ($request | before(" "))) as $method
| (.request_uri // ($request | after(" ") | before(" ")) // .uri) as $target
| if has("request_method") or has("request") | not then error("it has neither request_method nor request")
  elif $method == null then skip("not an HTTP request")
  elif $method | only_reads($target; $line.status) then skip("a read")
  elif .status == null then error("it has no status")
  else to_host(.proxy_host | logged // ($line | .host // .http_host // .server_name | logged);
    ("http_" + (key_header | split("-") | join("_"))) as $key | $line | {
      # nginx writes its line when the request ends.
      time: (if .msec then (.msec | milliseconds) - (.request_time | logged // 0 | milliseconds) else .time_iso8601 // .time_local end),
      operation: ($target | if . then $method + " " + (before("?") | without_tokens($method)) end),
      material_hash: ($target | query_hash($method)),
      key: (.[$key] | logged | bare_key),
      # 444 and the numbers below 100 mean that no answer was sent.
      status: (.status | short | (tonumber? // error("its status is not a number"))
        | if . < 100 or . == 444 then 0 end),
      material: (.request_body | logged), content_type: (.content_type // .http_content_type | logged),
      request_id: (.upstream_http_request_id | logged),
      replayed: (.upstream_http_idempotent_replayed // .sent_http_idempotent_replayed | logged),
      id: (.request_id | logged), instance: (.hostname | logged)
    })
  end
