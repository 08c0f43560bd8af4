// What any service needs in order to talk to a Samekey dashboard. Copy it; it has no dependencies.

import { createHmac, timingSafeEqual } from "node:crypto";

const SIGNATURE_LIFETIME_SECONDS = 5 * 60;
const REPORT_TIMEOUT_MS = 10_000;

/**
 * Reports one record. If this throws, report the same record again later: a repeat is harmless.
 * @param {{url: string, token: string}} source
 * @param {Record<string, unknown>} record
 */
export async function report(source, record) {
  const response = await fetch(source.url, {
    method: "POST",
    headers: { authorization: `Bearer ${source.token}`, "content-type": "application/json" },
    body: JSON.stringify(record),
    redirect: "error",
    signal: AbortSignal.timeout(REPORT_TIMEOUT_MS),
  });
  const receipt = await response.text();
  if (!response.ok) throw new Error(`the dashboard answered ${response.status}: ${receipt}`);
}

/**
 * Checks an instruction's Standard Webhooks signature.
 * @param {string} secret the caller's signing secret, which begins with whsec_
 * @param {import("node:http").IncomingHttpHeaders} headers
 * @param {Buffer} body the bytes as they came, before any parsing
 */
export function isSigned(secret, headers, body) {
  const timestamp = headers["webhook-timestamp"];
  const key = Buffer.from(secret.replace(/^whsec_/, ""), "base64");
  const recent = Math.abs(Date.now() / 1000 - Number(timestamp)) <= SIGNATURE_LIFETIME_SECONDS;
  if (!recent || key.length === 0) return false;

  const digest = createHmac("sha256", key).update(`${headers["webhook-id"]}.${timestamp}.`).update(body).digest("base64");
  const expected = Buffer.from(`v1,${digest}`);
  const given = String(headers["webhook-signature"]).split(" ").map((signature) => Buffer.from(signature));
  return given.some((signature) => signature.length === expected.length && timingSafeEqual(signature, expected));
}
