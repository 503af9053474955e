// What a sale's terms mean for a buyer.

import { now } from "../console/common/api.js";
import { day } from "../console/common/format.js";

/** @param {string | null} instant */
export function isToCome(instant) {
  return instant !== null && Date.parse(instant) > now();
}

/** It may have yet to open. @param {Sale} sale */
export function isRunning({ closesAt }) {
  return closesAt === null || isToCome(closesAt);
}

/** An option is in one running sale at most. @param {string} optionId @param {Sale[]} sales */
export function saleOf(optionId, sales) {
  return sales.find((sale) => isRunning(sale) && sale.optionIds.includes(optionId));
}

/** @param {string} optionId @param {Sale[]} sales */
export function queueOf(optionId, sales) {
  const sale = saleOf(optionId, sales);
  return sale?.queue ? sale : undefined;
}

/** Whether a sale has closed, and has taken the option off sale with it. @param {string} optionId @param {Sale[]} sales */
export function isShutOut(optionId, sales) {
  if (saleOf(optionId, sales)) return false;
  const closed = sales.filter((sale) => sale.optionIds.includes(optionId));
  closed.sort((one, other) => Date.parse(one.closesAt ?? "") - Date.parse(other.closesAt ?? ""));
  return closed.at(-1)?.afterClose === "REFUSE";
}

/** A queue sells the daily stock of one day. @param {Sale} sale */
export function dayOf(sale) {
  return sale.date ? `For ${day(sale.date)}` : "For today";
}
