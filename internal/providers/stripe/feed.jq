# One of Stripe's events gives the state of its object, and Stripe's notice of the request that made
# or changed it. A dispute gives a state of its payment.
# Rows are written out with nulls, since adding objects together is slow.

def id: if type == "object" then .id end;

# The state of a payment is that of its payment intent, which can still be paid after a failure.
def state(event_type):
  # An authorisation that was released says that it was refunded, though it took nothing.
  if .refunded == true then if .captured == false then "canceled" else "refunded" end
  elif .reversed == true then "reversed"
  elif .object == "transfer" then "succeeded"
  elif .object == "charge" then
    if .status == "succeeded" and .captured == false then "requires_capture"
    elif .status == "failed" and .payment_intent then "requires_payment_method"
    elif .status == "pending" and .payment_intent then "processing"
    else .status end
  elif .payment_intent and .object == "checkout.session" then
    if .payment_status == "paid" then "succeeded"
    elif .status == "complete" and (event_type | endswith("failed") | not) then "processing"
    else "requires_payment_method" end
  else .status end;

# The request behind a refund's or a reversal's event is not the one that made the object.
def own_request:
  if .type == "charge.refunded" or .type == "transfer.reversed" then null
  else .request | if type == "object" then . else {id: .} end end;

if (.type | type) != "string" then error("it is not one of Stripe's events") end
| . as $event | .account as $account | own_request as $request | $request.idempotency_key as $key
| (if .livemode == false then false else null end) as $livemode
| .data.object | .currency as $currency

# A charge and a Checkout Session stand for their payment intent, where they have one.
| (.object == "payment_intent" or .object == "charge" or (.object == "checkout.session" and .payment_intent != null))
  as $is_payment
| (.object == "refund") as $is_refund
| (.object == "transfer" or .object == "payout") as $pays_out
| ($is_payment or $is_refund or $pays_out) as $moves_money
| ($moves_money or (.object | . == "subscription" or . == "invoice" or . == "setup_intent" or . == "checkout.session"))
  as $has_states
| (if $is_payment and .payment_intent then (.payment_intent | id) // .id else .id end) as $result_id
| (if $result_id != .id then .id else .latest_charge | id end) as $result_alias |

def major: major_units($currency; "stripe");
def positive: if type == "number" and . > 0 then major else null end;

def dispute:
  (.status // "") as $status
  | {
      type: "state", time: $event.created, side: "receiver", $account, $livemode,
      id, result_id: (.payment_intent // .charge | id), $currency,
      state: ({lost: "charged_back", won: "dispute_won", warning_closed: "dispute_won", prevented: "dispute_won",
               charge_refunded: "dispute_won"}[$status] // "disputed"),
      # An inquiry has withdrawn nothing yet.
      amount: (if $status | startswith("warning") then 0 else .amount end | major)
    };

def notice:
  (if $moves_money and $currency then .amount // .amount_total else null end) as $amount
  | (if $is_payment then .receipt_email // .billing_details.email // .customer_details.email else null end) as $email
  | {
      time: (if $key then $event.created else .created // $event.created end), side: "receiver", $account, $livemode,
      $result_id, $result_alias, outcome: "accepted", request_id: $request.id,
      subject: ((if $pays_out then .destination else .customer end | id) // $email), subject_email: $email,
      result_description: (if $is_payment or $pays_out then described else null end),
      reverses_result_id: (if $is_refund then .payment_intent // .charge | id else null end),
      amount: ($amount | major), currency: (if $amount then $currency else null end),
      # Tells a payment from its refund, and from another payment for the same order.
      material_hash: (if $amount | not then null
        else "\(if $is_payment then "payment_intent" else .object end) \($amount | floor) \($currency)" end)
    }
    + if $key then {$key, id: $event.id} else {} end;

def news($state):
  ($state == "succeeded" and ($is_refund | not)) as $took
  | {
      type: "state", time: $event.created, side: "receiver", $account, $livemode, $result_id, $result_alias,
      id: $event.id, $state, currency: (if $took then $currency else null end),
      amount: (if $took then .amount_received // .amount_captured | positive else null end),
      amount_returned: (if $took then .amount_refunded // .amount_reversed | positive else null end)
    };

if .id == null then skip($event.type)
elif .object == "dispute" then dispute
elif $has_states or ($event.type | endswith(".created")) then
  (if $has_states then state($event.type) else null end) as $state
  | if $key or $moves_money then notice, (if $state then news($state) else empty end)
    elif $state then news($state)
    else skip($event.type + " without a key") end
else skip($event.type) end
