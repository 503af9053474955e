// What all ways to pay have in common: sending the payment, and the buyer's return from another site.

import { path } from "../../console/common/api.js";
import { Store } from "../../console/common/view.js";
import { aboutOrder } from "../refusal.js";
import { intend } from "../sending.js";

/** Where a bank or a provider sends the buyer back to. It adds its own parameters. */
export const RETURN_URL = location.origin + location.pathname;

/** The parameters with which this page was opened. They are taken out of the address, since some are secret. */
export const returnedWith = new URLSearchParams(location.search);
history.replaceState(null, "", RETURN_URL);

/** The `providerReference` of the payment that the buyer has just dealt with at their bank. Only the order says how it went. */
export const backFromBank = new Store(returnedWith.get("payment_intent"));

/** @param {Order} order @param {import("ordersaga-client").Schemas["Pay"]} body */
export function sendPayment(order, body) {
  intend(order.orderId, { about: aboutOrder(order), url: path`/v1/orders/${order.orderId}/payments`, body });
}
