# One write in Envoy's access log gives an attempt. The members have the usual names of its JSON format.

. as $line | (.method | logged) as $method
| if has("method") | not then error("it has no method")
  elif $method == null then skip("not an HTTP request")
  elif $method | only_reads($line.path; $line.response_code) then skip("a read")
  elif has("response_code") | not then error("it has no response_code")
  else to_host(.authority | logged; key_header as $key | $line | {
    time: .start_time,
    operation: (.path | logged | if . then $method + " " + (before("?") | without_tokens($method)) end),
    material_hash: (.path | query_hash($method)),
    key: (.[$key | split("-") | join("_")] // .[$key] | logged | bare_key),
    status: (.response_code | logged),
    replayed: (.idempotent_replayed | logged),
    id: (.request_id // .["x-request-id"] | logged), response_flags: (.response_flags | logged)
  })
  end
