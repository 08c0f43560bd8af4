#!/bin/sh
# A caller for "dashboard drill": it sends a message for each of three orders, and retries until it has an answer.
# To see the drill fail, add $try to the key.

send() {
  for try in 1 2 3 4 5; do
    curl --silent --fail --output /dev/null --max-time 1 "$SAMEKEY_DRILL_URL/v1/messages" \
      -H "Idempotency-Key: order-$1-shipped" -H 'Content-Type: application/json' \
      -d "{\"recipient\": \"$2\", \"text\": \"Order $1 has shipped\"}" && return
    echo "Order $1: try $try failed."
  done
  return 1
}

send 1041 +15550100 && send 1042 +15550117 && send 1043 +15550164
