// Where an order stands, in a buyer's words. It follows from the order's state alone, so it is right after a reload.

import { time } from "../console/common/format.js";
import { leftToHandOver, linesKept, linesReturned } from "../console/common/lines.js";
import * as money from "../console/common/money.js";
import { TimeLeft } from "../console/common/parts.js";
import { html } from "../console/common/view.js";
import { describeLines, nameOf } from "./options.js";
import { CHARGED_LATE, explainRejection } from "./words.js";

/** @typedef {[tone: string | null, state: string, advice: Child]} Standing */

const DISPUTED = "Your bank has taken money for it back from the shop.";

/** What was ordered and is no longer part of an order that goes on. @param {Order} order @returns {string[]} */
export function describeLosses(order) {
  const { status, removedItems = [], exchanges } = order;
  const returned = linesReturned(order);
  const losses = [];
  if (removedItems.length > 0) losses.push(`Called off by the shop, and not charged: ${describeLines(removedItems)}.`);
  if (status === "PAID" && returned.length > 0 && linesKept(order).length > 0) {
    const how = exchanges ? "Exchanged or taken back" : "Taken back or called off";
    losses.push(`${how}, and no longer valid: ${describeLines(returned)}.`);
  }
  return losses;
}

/** @param {Order} order */
function describeCancelled(order) {
  const { reason, payment, refunded, exchangeOf, exchanges } = order;
  if (payment?.disputed) return `The shop has cancelled it. ${DISPUTED}`;
  if (payment?.status === "REFUNDING") {
    if (exchangeOf || exchanges)
      return "The shop has cancelled it, and has yet to pay you back. If that takes more than a few days, get in touch.";
    const owed = money.format({ ...payment.amount, amount: payment.amount.amount - (refunded?.amount ?? 0) });
    return `The shop has cancelled it, and has yet to pay you back ${owed}. If that takes more than a few days, get in touch.`;
  }
  if (payment?.status === "REFUNDED") {
    if (money.isAllRefunded(order)) return "The shop has cancelled it, and paid you back.";
    // A refund that was settled elsewhere, or waived, is not in `refunded`.
    return "The shop has cancelled it, and has closed its refund. If you still miss money, get in touch.";
  }
  if (payment?.failureCode === "charged_late") return CHARGED_LATE;
  if (exchangeOf && !money.paymentThatPaid(order))
    return "This exchange did not take place, so it has taken nothing from your earlier order.";
  if (reason === "EXPIRED") return "It was not paid in time, so the goods went back on sale. Nothing was charged.";
  return "Nothing was charged to your card. If you had paid another way, the shop pays you back itself.";
}

/** @param {Order} order @returns {Standing} */
function standingOfPaid(order) {
  const { items, exchanges, fulfilledAt, payment, refunded } = order;
  if (linesKept(order).length === 0) {
    if (exchanges) return [null, "Exchanged", "It is no longer valid. A newer order has taken its place."];
    if (refunded?.amount) return [null, "Refunded", "The shop has taken it back, and it is no longer valid."];
    return [
      null,
      "Taken back",
      "It is no longer valid. Any money that is due to you will show here once it is paid back.",
    ];
  }
  if (payment?.disputed) return ["warn", "Disputed", DISPUTED];
  if (money.isAllRefunded(order)) return [null, "Refunded", "The shop has paid all of it back."];
  if (fulfilledAt) return ["good", "Handed over", `Shipped or picked up ${time(fulfilledAt)}.`];
  if (items.some(({ fulfilled }) => fulfilled > 0))
    return ["good", "Partly handed over", `Still to come: ${describeLines(leftToHandOver(order))}.`];
  if (items.some(({ returned }) => returned)) return ["good", "Partly taken back", "Show this code for the rest."];
  return ["good", "Paid", "Thank you. Show this code at the counter."];
}

/** @param {Order} order @param {boolean} isBackFromBank @returns {Standing} */
export function standingOf(order, isBackFromBank) {
  const { status, payment, holdExpiresAt } = order;
  switch (status) {
    case "PENDING":
      return ["info", "Not confirmed yet", "We are checking the stock. You need not order again."];
    case "APPROVED": {
      const left = html`<${TimeLeft} until=${holdExpiresAt} />`;
      // The time ends its line. In running text it would change the wrapping as it ticks, and move Pay under a finger.
      if (order.exchangeOf)
        return ["warn", "Exchange", html`Pay the difference within ${left}. <br />Until then you keep what you had.`];
      return ["warn", "Reserved", html`Pay within ${left}, <br />or it goes back on sale.`];
    }
    case "PAYING":
      if (payment?.status === "ACTION_REQUIRED" && !isBackFromBank)
        return ["warn", "Confirm it", "Your bank wants you to confirm the payment."];
      return [
        "info",
        "Checking the payment",
        "We are finding out whether your card was charged. The goods stay reserved, and the result will show here.",
      ];
    case "PAID":
      return standingOfPaid(order);
    case "REJECTED":
      return ["bad", "Not available", explainRejection(order, nameOf)];
    case "CANCELED":
      return [null, "Cancelled", describeCancelled(order)];
  }
}
