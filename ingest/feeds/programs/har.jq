# One write in a HAR recording gives an attempt, with its body and its answer. Of the headers only the key is kept.

def header($name): first(.headers[]? | select(.name | ascii_downcase == $name) | .value) // null;

def body:
  if (.text // "") != "" then .text
  elif .params | length > 0 then .params | map("\(.name | @uri)=\(.value // "" | @uri)") | join("&")
  else null end;

def answer: (if .encoding == "base64" then .text | from_base64 else .text end) | strings | select(test("^\\s*[{\\[<]"));

(.request // error("it is not an entry of a HAR file")) as $request | .response as $response | . as $entry
| ($request.method | ascii_upcase) as $method
| ($request.url | after("://") // "" | before("?") | before("#")) as $address
| if $method | only_reads("/" + ($address | after("/")); $response.status) then skip("a read")
  elif ._resourceType == "ping" then skip("a beacon")
  else to_host($address | before("/") | after_last("@"); key_header as $key | {
    time: $entry.startedDateTime, operation: "\($method) /\($address | after("/") // "" | without_tokens($method))",
    material_hash: ($request.url | before("#") | query_hash($method)),
    key: ($request | header($key) | bare_key),
    material: ($request.postData | body), content_type: ($request.postData.mimeType | logged),
    # Recorders write 0 or -1 where no answer came.
    status: ($response.status | if . > 0 then . else null end),
    response: (($response.content | select(.mimeType // "" | test("html") | not) | answer) // null),
    request_id: ($response | header("request-id")), replayed: ($response | header("idempotent-replayed"))
  })
  end
