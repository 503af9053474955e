// Moves an order's money only while the order is as a form has shown it, so that two admins cannot both pay the same.

import { isRefusal } from "ordersaga-client";
import { call, read } from "../common/api.js";
import { urlOf } from "./order-forms.js";
import { readPurchase } from "./purchase.js";

/** @import {Purchase} from "./purchase.js" */

/** All that bears on its money. @param {Purchase} purchase */
function basisOf({ order, refunds }) {
  return JSON.stringify([refunds.map(({ amount }) => amount), order.items, order.exchanges, order.payment?.disputed]);
}

/** @param {Order} shown @param {Order} present */
function whatHasChanged(shown, present) {
  if (shown.payment?.disputed === present.payment?.disputed)
    return "Someone has refunded, exchanged or handed over this order meanwhile.";
  return present.payment?.disputed ? "Its payment is disputed by now." : "Its dispute has been won meanwhile.";
}

/**
 * A change that has nothing to do with the money is not in the way.
 * @param {Purchase} shown @param {"refunds" | "exchanges"} what @param {object} body @param {Record<string, string>} [headers]
 * @returns {Promise<any>}
 */
export async function postAsShown(shown, what, body, headers) {
  const { order } = shown;
  try {
    return await call("POST", `${urlOf(order)}/${what}`, { ...body, expectedVersion: order.version }, { headers });
  } catch (error) {
    if (!isRefusal(error, "order_changed")) throw error;
    const present = await readPurchase(read, order.orderId);
    if (basisOf(present) === basisOf(shown)) return postAsShown(present, what, body, headers);
    const advice = "Nothing was done. Go back, and look at it again.";
    throw new Error(`${whatHasChanged(order, present.order)} ${advice}`, { cause: error });
  }
}
