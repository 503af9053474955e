// Asking which units of a paid order come back, and whether they go on sale again.

import { count } from "../common/format.js";
import { linesKept } from "../common/lines.js";
import { isPartlyHandedOver } from "./purchase.js";

/** @import {Fields, Filled} from "../frame/filled.js" */

export const RESTOCK = { "": "Go back on sale, unless handed over", no: "Stay off sale", yes: "All go back on sale" };

/** @param {Order} order @param {string} label For an order whose units are all in one place. @returns {Fields} */
export function restockField(order, label) {
  if (isPartlyHandedOver(order)) return { restock: { label: "The units", type: "select", choices: RESTOCK } };
  return { restock: { label, type: "checkbox", value: !order.fulfilledAt } };
}

/** @param {Order} order @param {Filled} form */
export function restockOf(order, form) {
  if (!isPartlyHandedOver(order)) return form.isOn("restock");
  const choice = form.text("restock");
  return choice ? choice === "yes" : null;
}

/** One for each line that can still come back. @param {Order} order @param {import("../common/names.js").NameOf} nameOf @returns {Fields} */
export function unitFields(order, nameOf) {
  const fields = linesKept(order).map(({ optionId, quantity }, index) => [
    `units${index}`,
    { label: `Units of ${nameOf(optionId)}`, hint: `Up to ${count(quantity)}`, range: [0, quantity] },
  ]);
  return Object.fromEntries(fields);
}

/** What becomes of those units. @param {Order} order @returns {Fields} */
export function returningFields(order) {
  if (linesKept(order).length === 0) return {};
  return {
    ...(isPartlyHandedOver(order) && {
      handedOver: { label: "They are units that were handed over", type: "checkbox" },
    }),
    ...restockField(order, "Put the units back on sale"),
  };
}

/** @param {Order} order @param {Filled} form */
export function returningIn(order, form) {
  const asked = linesKept(order).map(({ optionId }, index) => ({
    optionId,
    quantity: form.whole(`units${index}`) ?? 0,
  }));
  const items = asked.filter(({ quantity }) => quantity > 0);
  return { items, restock: restockOf(order, form), handedOver: form.isOn("handedOver") };
}
