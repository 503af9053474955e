// The API's codes, as the console says them.

import { linesKept } from "../common/lines.js";
import * as money from "../common/money.js";
import { Badge } from "../common/parts.js";
import { html } from "../common/view.js";
import { link } from "../frame/route.js";

/** @import {NameOf} from "../common/names.js" */

/** @type {Record<OrderStatus, string>} */
export const ORDER_STATUSES = {
  PENDING: "Checking stock",
  APPROVED: "Awaiting payment",
  PAYING: "Paying",
  PAID: "Paid",
  REJECTED: "Rejected",
  CANCELED: "Cancelled",
};

/** @type {Record<Provider, string>} */
export const PROVIDERS = { stripe: "Stripe", toss: "Toss", external: "Your backend", manual: "By hand" };

/** The ways in which staff take money and pay it back. None is chosen at first, since the books keep the choice. */
export const MANUAL_METHODS = {
  "": "Choose…",
  cash: "Cash",
  bank_transfer: "Bank transfer",
  card: "Card",
  other: "Other",
};

/** What has made a version of an order. @type {Record<string, string>} */
export const CAUSES = {
  PLACED: "Placed",
  STOCK_RESERVED: "Approved, with its units held",
  STOCK_REFUSED: "Rejected",
  CHARGES_SET: "Shipping, tax and fees set",
  HOLD_EXTENDED: "The hold was extended",
  HOLD_EXPIRED: "Cancelled, as it was not paid in time",
  CANCEL_REQUESTED: "Cancelled",
  BULK_CANCEL: "Called off by a bulk action",
  LINES_REMOVED: "Items were taken out by a bulk action",
  PAYMENT_STARTED: "Payment started",
  PAYMENT_ACTION_REQUIRED: "The bank asked the buyer to confirm",
  PAYMENT_UNKNOWN: "The payment's result was unknown",
  PAYMENT_FAILED: "Payment failed",
  PAYMENT_SUCCEEDED: "Paid",
  CONFIRMED: "Marked as paid",
  CHARGED_LATE: "A payment that had failed was charged even so",
  FULFILLED: "Handed over",
  FULFILMENT_UNDONE: "A handover was undone",
  REFUND_REQUESTED: "A refund was asked for",
  REFUNDED: "Refunded",
  REFUND_FAILED: "Refund failed",
  REFUND_RETRIED: "A refund was tried again",
  REFUND_SETTLED_ELSEWHERE: "A refund was settled elsewhere or waived",
  DISPUTED: "Disputed",
  DISPUTE_WON: "The dispute was won",
  EXCHANGE_REQUESTED: "An exchange was asked for",
  EXCHANGE_DROPPED: "The exchange came to nothing",
  EXCHANGED: "Units were exchanged",
  METADATA_CHANGED: "Details changed",
  ERASED: "Customer erased",
};

/** @type {Record<string, string>} */
const OTHERS = {
  ACTION_REQUIRED: "Waiting for the buyer's bank",
  UNKNOWN: "Result unknown",
  REQUESTED: "On request",
  EXPIRED: "Not paid in time",
  MIXED_CURRENCY: "Two currencies",
  ideal: "iDEAL",
  charge_disputed: "Stopped by a dispute",
  charge_for_pending_refund_disputed: "Stopped by a dispute",
  dispute_won: "Owed again, as you have won the dispute",
};

/** @type {Record<string, string>} */
const TONES = {
  PAID: "good",
  SUCCEEDED: "good",
  DELIVERED: "good",
  PENDING: "warn",
  APPROVED: "warn",
  PAYING: "warn",
  ACTION_REQUIRED: "warn",
  REFUNDING: "warn",
  UNKNOWN: "bad",
  FAILED: "bad",
};

/** `card_declined` becomes `Card declined`. @param {string | null | undefined} code */
export function inWords(code) {
  if (!code) return "";
  return OTHERS[code] ?? code[0].toUpperCase() + code.slice(1).toLowerCase().replaceAll("_", " ");
}

/** Of a payment, a refund or a delivery. @param {string} status */
export function statusBadge(status) {
  return html`<${Badge} tone=${TONES[status]}>${inWords(status)}<//>`;
}

/** What has become of a PAID order since, if anything. @param {Order} order */
function stateOfPaid(order) {
  const { exchanges, fulfilledAt, refunded } = order;
  if (money.isAllRefunded(order)) return "Refunded";
  if (linesKept(order).length === 0) return exchanges ? "Exchanged" : "Returned";
  if (fulfilledAt) return "Handed over";
  return refunded ? "Partly refunded" : null;
}

/** Only an order that is simply paid is green. @param {Order} order */
export function orderBadge(order) {
  const { status, payment } = order;
  const since = status === "PAID" ? stateOfPaid(order) : null;
  const badge = html`<${Badge} tone=${since ? "info" : TONES[status]}>${since ?? ORDER_STATUSES[status]}<//>`;
  if (payment?.disputed) {
    const disputed = html`<${Badge} tone="bad">Disputed<//>`;
    return status === "PAID" && !since ? disputed : html`${badge} ${disputed}`;
  }
  const isOwed = status === "CANCELED" && payment?.status === "REFUNDING";
  return isOwed ? html`${badge} <${Badge} tone="warn">Refund owed<//>` : badge;
}

/** Empty if it has not. @param {Order} order @param {NameOf} nameOf */
export function whyItEnded({ reason, unavailable = [] }, nameOf) {
  return [inWords(reason), unavailable.map(nameOf).join(", ")].filter(Boolean).join(": ");
}

/** Such as `Cash · By hand`. @param {{provider?: Provider, method?: string | null}} payment */
export function meansOf({ provider, method }) {
  if (provider === "manual" && method === "exchange") return "Exchanged items";
  return [inWords(method), provider && PROVIDERS[provider]].filter(Boolean).join(" · ");
}

/** @param {string} orderId @param {Child} text */
export function orderLink(orderId, text) {
  return html`<a href=${link("order", { id: orderId })}>${text}</a>`;
}
