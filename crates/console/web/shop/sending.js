// Ordering and paying, each exactly once.
//
// What the buyer means to do is an intent. It gets one key, and is written down before it is sent. It is sent again,
// unchanged, until an answer says what happened. So neither a double click, a lost answer nor a reload can do it twice.

import { NoResult, isRefusal, newKey, retry } from "ordersaga-client";
import { call, path } from "../console/common/api.js";
import { refreshAll } from "../console/common/reading.js";
import { Store, sleep } from "../console/common/view.js";
import { Remembered, without } from "./memory.js";
import { forgetRefusal, noteRefusal } from "./refusal.js";
import { inSight } from "./sight.js";

/** @typedef {{url: string, body: object, about: string}} Wish `about` is where a refusal is shown: see refusal.js. */
/** @typedef {Wish & {key: string, isLate?: boolean}} Intent */

/** The subject of the one order that is being placed. A payment's subject is its order's id. */
export const CHECKOUT = "checkout";
const WAIT = { Prefer: "wait=5" };
const PENDING_PAUSE_MS = 500;

/** By subject. */
export const intents = new Remembered("intents", /** @type {Record<string, Intent>} */ ({}));
/** The orders as answers have shown them, by id. A list that was read a moment earlier may be older. */
export const answered = new Store(/** @type {Record<string, Order>} */ ({}));

/** @param {Order} order */
export function noteAnswer(order) {
  if (order.version === answered.value[order.orderId]?.version) return;
  answered.set({ ...answered.value, [order.orderId]: order });
  inSight.set(order.orderId);
}

/** @param {string} subject @param {Wish} wish */
export function intend(subject, wish) {
  if (subject in intents.value) return;
  forgetRefusal();
  intents.set({ ...intents.value, [subject]: { ...wish, key: newKey() } });
  keepSending(subject);
}

/** Goes on with what a reload has cut short. */
export function resumeSending() {
  for (const subject of Object.keys(intents.value)) keepSending(subject);
}

/** @param {string} subject */
async function keepSending(subject) {
  const intent = intents.value[subject];
  const { url, body, key, about } = intent;
  const onRetry = () => intents.set({ ...intents.value, [subject]: { ...intent, isLate: true } });
  const retrying = { patienceMs: Infinity, onRetry };
  try {
    let order = await retry(() => call("POST", url, body, { headers: { ...WAIT, "Idempotency-Key": key } }), retrying);
    const orderUrl = path`/v1/orders/${order.orderId}`;
    noteAnswer(order);
    while (order.status === "PENDING") {
      await sleep(PENDING_PAUSE_MS);
      order = await retry(() => call("GET", orderUrl, undefined, { headers: WAIT }), retrying);
      noteAnswer(order);
    }
    dispatchEvent(new CustomEvent("answered", { detail: { subject, about, order } }));
  } catch (error) {
    // It stays written down, for when the buyer has signed in again.
    if (error instanceof NoResult || isRefusal(error, "unauthorized")) return;
    noteRefusal(about, error);
  }
  intents.set(without(intents.value, subject));
  refreshAll();
}

/** @typedef {{subject: string, about: string, order: Order}} Answer */

/** Hears how each intent has ended, also one from before a reload. @param {(answer: Answer) => void} listener */
export function onAnswer(listener) {
  addEventListener("answered", (event) => listener(/** @type {CustomEvent} */ (event).detail));
}

/** For what needs no key, because a repeat does no harm. @param {string} about @param {() => Promise<unknown>} request */
export async function attempt(about, request) {
  forgetRefusal();
  try {
    await request();
  } catch (error) {
    noteRefusal(about, error);
  }
  refreshAll();
}
