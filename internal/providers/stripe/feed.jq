# One of Stripe's events gives the state of its object, and Stripe's notice of the request that made
# or changed it. A dispute gives a state of its payment.

def id: if type == "object" then .id end;

# A charge and a Checkout Session stand for their payment intent, where they have one.
def is_payment:
  .object == "payment_intent" or .object == "charge" or (.object == "checkout.session" and .payment_intent != null);
def moves_other_money: .object | . == "refund" or . == "transfer" or . == "payout";
def has_states: .object | . == "subscription" or . == "invoice" or . == "setup_intent" or . == "checkout.session";

def major(currency): major_units(currency; "stripe");
def positive(currency): if type == "number" and . > 0 then major(currency) else null end;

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

def of_dispute($about):
  (.status // "") as $status
  | $about + {
      type: "state", id, result_id: (.payment_intent // .charge | id), currency,
      state: ({lost: "charged_back", won: "dispute_won", warning_closed: "dispute_won", prevented: "dispute_won",
               charge_refunded: "dispute_won"}[$status] // "disputed"),
      # An inquiry has withdrawn nothing yet.
      amount: (.currency as $currency | if $status | startswith("warning") then 0 else .amount end | major($currency))
    };

def of_object($event; about; $is_payment; $moves_money; followed):
  .currency as $currency | ($event | own_request) as $request | $request.idempotency_key as $key
  | (if $is_payment and .payment_intent then (.payment_intent | id) // .id else .id end) as $result
  | (about + {result_id: $result, result_alias: (if $result != .id then .id else .latest_charge | id end)}) as $about
  | if $key or $moves_money then
      (.amount // .amount_total) as $amount
      | $about + (
        if $key then {outcome: "accepted", request_id: $request.id, id: $event.id, key: $key}
        else {outcome: "accepted", request_id: $request.id, time: (.created // $event.created)} end
        + if $moves_money and $amount and $currency then {
            amount: ($amount | major($currency)), currency,
            # Tells a payment from its refund, and from another payment for the same order.
            material_hash: "\(if $is_payment then "payment_intent" else .object end) \($amount | floor) \($currency)"
          } else {} end)
      + if $is_payment then
          (.receipt_email // .billing_details.email // .customer_details.email) as $email
          | {subject: ((.customer | id) // $email), subject_email: $email, result_description: described}
        elif .object == "refund" then {subject: (.customer | id), reverses_result_id: (.payment_intent // .charge | id)}
        elif $moves_money then {subject: (.destination | id), result_description: described}
        else {subject: (.customer | id)} end
    else empty end,
    ((if followed then state($event.type) else null end) as $state
    | if $state == "succeeded" and .object != "refund" then
      $about + {
        type: "state", id: $event.id, state: $state, currency,
        amount: (.amount_received // .amount_captured | positive($currency)),
        amount_returned: (.amount_refunded // .amount_reversed | positive($currency))
      }
    elif $state then $about + {type: "state", id: $event.id, state: $state}
    elif $key or $moves_money then empty
    else skip($event.type + " without a key") end);

if (.type | type) != "string" then error("it is not one of Stripe's events") end
| . as $event
| {time: .created, side: "receiver", account, livemode: (if .livemode == false then false else null end)} as $about
| .data.object
| if .id == null then skip($event.type)
  elif .object == "dispute" then of_dispute($about)
  else
    is_payment as $is_payment | ($is_payment or moves_other_money) as $moves_money | ($moves_money or has_states) as $followed
    | if $followed or ($event.type | endswith(".created"))
      then of_object($event; $about; $is_payment; $moves_money; $followed) else skip($event.type) end
  end
