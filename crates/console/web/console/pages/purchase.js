// An order together with its payments, its refunds, and the orders that replace its units.

import { path } from "../common/api.js";
import { leftToHandOver } from "../common/lines.js";
import * as money from "../common/money.js";
import { optionNames } from "../common/names.js";

/** @typedef {{order: Order, payments: PaymentRecord[], refunds: Refund[], exchanges: Order[]}} Purchase */

/** @param {import("../common/api.js").Reader} reader @param {Order} order @returns {Promise<Order[]>} */
function readExchanges(reader, { exchanges = [] }) {
  return Promise.all(exchanges.map((id) => reader.get(path`/v1/orders/${id}`)));
}

/** @param {import("../common/api.js").Reader} reader @param {string} id @returns {Promise<Purchase>} */
export async function readPurchase(reader, id) {
  // The order first: if the others are newer, a cancel that names its version is refused.
  const order = await reader.get(path`/v1/orders/${id}`);
  const payments = reader.all(path`/v1/payments?orderId=${id}`);
  const refunds = reader.all(path`/v1/refunds?orderId=${id}`);
  const lists = await Promise.all([payments, refunds, readExchanges(reader, order)]);
  return { order, payments: lists[0], refunds: lists[1], exchanges: lists[2] };
}

/** What was paid or is being paid, or else what is left to pay of the goods and their charges. @param {Order} order */
export function amountDue({ payment, total, charges = [], carriedDiscount, credit }) {
  if (payment && payment.status !== "FAILED") return payment.amount;
  const deductions = [carriedDiscount, credit].flatMap((each) => (each ? money.times(each, -1) : []));
  return total && money.sum([total, ...charges.map(({ amount }) => amount), ...deductions]);
}

/** @param {Purchase} purchase */
export function optionIdsIn({ order, exchanges }) {
  const lines = [order, ...exchanges].flatMap(({ items, removedItems = [] }) => [...items, ...removedItems]);
  return lines.map(({ optionId }) => optionId);
}

/** For a dialog. @param {Purchase} purchase */
export function namesIn(purchase) {
  return optionNames(optionIdsIn(purchase));
}

/** The new order of an exchange that is not yet paid. @param {Purchase} purchase */
export function openExchangeOf({ exchanges }) {
  return exchanges.find(({ status }) => ["PENDING", "APPROVED", "PAYING"].includes(status));
}

/** @param {Order} order */
export function isPartlyHandedOver(order) {
  return order.items.some(({ fulfilled }) => fulfilled > 0) && leftToHandOver(order).length > 0;
}
