# One of Stripe's events gives the state of its object, and Stripe's notice of the request that made
# or changed it. A dispute gives a state of its payment.

def id: if type == "object" then .id end;

# A charge and a Checkout Session stand for their payment intent, where they have one.
def is_payment:
  .object == "payment_intent" or .object == "charge" or (.object == "checkout.session" and .payment_intent != null);
def moves_other_money: .object | . == "refund" or . == "transfer" or . == "payout";
def has_states: .object | . == "subscription" or . == "invoice" or . == "setup_intent" or . == "checkout.session";

def major($currency): major_units($currency; "stripe");

# The state of a payment is that of its payment intent, which can still be paid after a failure.
def state($type):
  # An authorisation that was released says that it was refunded, though it took nothing.
  if .refunded == true and .captured == false then "canceled"
  elif .refunded == true then "refunded"
  elif .reversed == true then "reversed"
  elif .object == "transfer" then "succeeded"
  elif .object == "charge" and .status == "succeeded" and .captured == false then "requires_capture"
  elif .object == "charge" and .status == "failed" and .payment_intent then "requires_payment_method"
  elif .object == "charge" and .status == "pending" and .payment_intent then "processing"
  elif .object == "checkout.session" and .payment_intent then
    if .payment_status == "paid" then "succeeded"
    elif .status == "complete" and ($type | endswith("failed") | not) then "processing"
    else "requires_payment_method" end
  else .status end;

def positive: if type == "number" and . > 0 then . else null end;

def of_dispute($about):
  (.status // "") as $status
  | $about + {
      type: "state", id, result_id: (.payment_intent // .charge | id), currency,
      state: ({lost: "charged_back", won: "dispute_won", warning_closed: "dispute_won", prevented: "dispute_won",
               charge_refunded: "dispute_won"}[$status] // "disputed"),
      # An inquiry has withdrawn nothing yet.
      amount: (.currency as $currency | if $status | startswith("warning") then 0 else .amount end | major($currency))
    };

def of_object($event; $about; $is_payment; $moves_money; $followed):
  (.amount // .amount_total) as $amount | .currency as $currency
  | (if $is_payment then (.payment_intent | id) // .id else .id end) as $result
  | ($about + {result_id: $result, result_alias: (if $result != .id then .id else .latest_charge | id end)}) as $about
  | ($event.request | if type == "object" then . else {id: .} end) as $request
  # The request behind a refund's or a reversal's event is not the one that made the object.
  | ($event.type | . != "charge.refunded" and . != "transfer.reversed") as $own
  | (if $own then $request.idempotency_key else null end) as $key
  | if $key or $moves_money then
      $about + {outcome: "accepted", subject: (.customer | id)}
      + if $key then {id: $event.id, key: $key, request_id: $request.id}
        else {time: (.created // $event.created), request_id: (if $own then $request.id else null end)} end
      + if $moves_money and $amount and $currency then {
          amount: ($amount | major($currency)), currency,
          # Tells a payment from its refund, and from another payment for the same order.
          material_hash: "\(if $is_payment then "payment_intent" else .object end) \($amount | floor) \($currency)"
        } else {} end
      + if $is_payment then
          (.receipt_email // .billing_details.email // .customer_details.email) as $email
          | {subject: ((.customer | id) // $email), subject_email: $email, result_description: described}
        elif .object == "refund" then {reverses_result_id: (.payment_intent // .charge | id)}
        elif $moves_money then {subject: (.destination | id), result_description: described}
        else {} end
    else empty end,
    ((if $followed then state($event.type) else null end) as $state
    | if $state then
      $about + {type: "state", id: $event.id, state: $state}
      + if $state == "succeeded" and .object != "refund" then {
          currency, amount: (.amount_received // .amount_captured | positive | major($currency)),
          amount_returned: (.amount_refunded // .amount_reversed | positive | major($currency))
        } else {} end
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
