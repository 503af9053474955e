// An order's lines, counted and said.

import { count } from "./format.js";

/** The lines with other quantities, less those that come to none. @param {Order} order @param {(item: Order["items"][number]) => number} unitsOf */
function linesBy({ items }, unitsOf) {
  const lines = items.map((item) => ({ optionId: item.optionId, quantity: unitsOf(item) }));
  return lines.filter(({ quantity }) => quantity > 0);
}

/** The units that no refund or exchange has taken back. @param {Order} order @returns {Line[]} */
export function linesKept(order) {
  return linesBy(order, ({ quantity, returned = 0 }) => quantity - returned);
}

/** @param {Order} order @returns {Line[]} */
export function linesReturned(order) {
  return linesBy(order, ({ returned = 0 }) => returned);
}

/** @param {Order} order @returns {Line[]} */
export function leftToHandOver(order) {
  return linesBy(order, ({ unfulfilled }) => unfulfilled);
}

/** @param {Line[]} lines @param {(id: string) => string} nameOf */
export function linesInWords(lines, nameOf) {
  return lines.map(({ quantity, optionId }) => `${count(quantity)} × ${nameOf(optionId)}`).join(", ");
}
