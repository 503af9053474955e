// What the counter is told about an order.

import { now } from "../common/api.js";
import { day, time } from "../common/format.js";
import { leftToHandOver, linesKept } from "../common/lines.js";
import * as money from "../common/money.js";
import { localTime } from "../frame/filled.js";

/** @typedef {{title: string, text: Child}} Answer */

/** @type {Partial<Record<OrderStatus, Answer>>} */
const NOT_PAID = {
  PENDING: { title: "Not paid", text: "It has only just been placed." },
  APPROVED: { title: "Not paid", text: "The buyer has yet to pay." },
  PAYING: { title: "Not paid", text: "A payment is under way. Look again in a moment." },
  REJECTED: { title: "Not paid", text: "The shop could not take this order." },
};

/** Why there is nothing to hand over. @param {Order} order @param {Handover[]} handovers @returns {Answer | null} */
export function obstacleTo(order, handovers) {
  const { status, reason, exchanges = [] } = order;
  if (status === "CANCELED") {
    return {
      title: "Cancelled",
      text: reason === "EXPIRED" ? "It was not paid in time." : "This order no longer counts.",
    };
  }
  if (status !== "PAID") return NOT_PAID[status] ?? { title: "Not paid", text: "" };
  if (leftToHandOver(order).length > 0) return null;

  if (linesKept(order).length === 0) {
    return exchanges.length > 0
      ? { title: "Exchanged", text: "Nothing is left of it. Ask for the new order's code." }
      : { title: "Refunded", text: "Every unit has been returned." };
  }
  const latest = handovers.findLast(({ undoneAt }) => !undoneAt);
  const by = latest?.actor ? `, by ${latest.actor}` : "";
  return { title: "Already handed over", text: `On ${time(latest?.fulfilledAt ?? order.fulfilledAt)}${by}.` };
}

/** What a person must weigh, since the API would hand the order over. @param {Order} order @returns {Answer[]} */
export function doubtsAbout(order) {
  const { date, payment } = order;
  const doubts = [];
  const today = localTime(now()).slice(0, 10);
  if (date && date !== today)
    doubts.push({ title: "Wrong day", text: `It is for ${day(date)}, and today is ${day(today)}.` });
  if (payment?.disputed) doubts.push({ title: "Disputed", text: "The buyer's bank has taken money back." });
  // A refund of an amount returns no unit.
  if (money.isAllRefunded(order)) doubts.push({ title: "Refunded", text: "All its money has been paid back." });
  return doubts;
}
