// Charges a $49 order twice at the mock, refunds $20 of the first charge, and posts the events that Stripe
// would, signed by its own library. It prints the two charges' ids.
// Usage: stripe-double-charge.mjs MOCK-URL WEBHOOK-URL SECRET ORDER
import { argv, stdout } from "node:process";
import { URL } from "node:url";
import Stripe from "stripe";

const [address, webhook, secret, order] = argv.slice(2);
const { hostname, port } = new URL(address);
const stripe = new Stripe("sk_test_mock", { host: hostname, port, protocol: "http" });
const began = Math.floor(Date.now() / 1000) - 3600;

// The mock has no events, and no live mode.
async function announce(type, object, key, seconds) {
  const created = began + seconds;
  const payload = JSON.stringify({
    id: `evt_${type}_${object.id}`, object: "event", type, created, livemode: true,
    data: { object: { ...object, customer: customer.id, created: type === "charge.refunded" ? began : created, livemode: true } },
    request: { id: `req_${key}`, idempotency_key: key },
  });
  const headers = { "Content-Type": "application/json", "Stripe-Signature": Stripe.webhooks.generateTestHeaderString({ payload, secret }) };
  const answer = await fetch(webhook, { method: "POST", headers, body: payload });
  if (!answer.ok) throw new Error(await answer.text());
}

const customer = await stripe.customers.create({ source: "tok_visa" });
const charges = [];
for (const seconds of [0, 11]) {
  const idempotencyKey = `${order}-try-${seconds}`;
  const charge = await stripe.charges.create({ amount: 4900, currency: "usd", customer: customer.id, metadata: { order_id: order } }, { idempotencyKey });
  await announce("charge.succeeded", charge, idempotencyKey, seconds);
  charges.push(charge.id);
}
const refund = await stripe.refunds.create({ charge: charges[0], amount: 2000 });
await announce("refund.created", refund, `${order}-refund`, 900);
await announce("charge.refunded", await stripe.charges.retrieve(charges[0]), `${order}-refund`, 900);
stdout.write(charges.join(" "));
