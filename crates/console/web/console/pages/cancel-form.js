// Cancelling one order.

import { isRefusal } from "ordersaga-client";
import { call, read } from "../common/api.js";
import { codeOf } from "../common/format.js";
import { linesKept } from "../common/lines.js";
import * as money from "../common/money.js";
import { html } from "../common/view.js";
import { ask } from "../frame/dialog.js";
import { summary, urlOf } from "./order-forms.js";
import { amountDue, namesIn, openExchangeOf, readPurchase } from "./purchase.js";
import { RefundPreview, payableOf, previewCancel } from "./refund-preview.js";
import { restockField, restockOf } from "./restock.js";
import { ORDER_STATUSES } from "./words.js";

/** @import {NameOf} from "../common/names.js" */
/** @import {Purchase} from "./purchase.js" */

/** @param {Order} order @param {NewRefund | null} preview @param {NameOf} nameOf */
function whatIsPaidBack(order, preview, nameOf) {
  if (preview?.total.amount) return html`<${RefundPreview} preview=${preview} nameOf=${nameOf} />`;
  const due = money.format(amountDue(order));
  const text = preview ? "Nothing is left to refund." : `It is not paid${due && ` (${due})`}, so nothing is refunded.`;
  return html`<p><strong>${text}</strong></p>`;
}

/** @param {Purchase} purchase */
function whatBecomesOfExchanges(purchase) {
  const { order, exchanges } = purchase;
  const open = openExchangeOf(purchase);
  const notes = [
    order.exchangeOf && order.status !== "PAID" && "The buyer keeps the items of the earlier order.",
    open && `Its unpaid exchange, order ${codeOf(open)}, is cancelled with it.`,
    ...exchanges
      .filter(({ status }) => status === "PAID")
      .map((exchange) => `Order ${codeOf(exchange)}, for which units were exchanged, stays as it is.`),
  ];
  return notes.map((note) => note && html`<p>${note}</p>`);
}

/** @param {NewRefund | null} preview */
function verbFor(preview) {
  if (!preview?.total.amount) return "Cancel it";
  const payable = payableOf(preview);
  return payable.amount > 0 ? `Cancel and refund ${money.format(payable)}` : "Cancel, and pay nothing now";
}

/** @param {Purchase} purchase @param {boolean} hasChanged @returns {Promise<import("../frame/dialog.js").Question>} */
async function cancelQuestion(purchase, hasChanged) {
  const { order } = purchase;
  const title = `Cancel order ${codeOf(order)}?`;
  const advice = order.status === "PAYING" ? "Wait for the result." : "Check this, and confirm again.";
  const change =
    hasChanged &&
    html`<p class="note warn" role="alert">The order has changed meanwhile, and is now: ${ORDER_STATUSES[order.status]}. ${advice}</p>`;
  if (order.status === "PAYING") return { title, text: change, verb: "Close" };
  const isPaid = order.status === "PAID";
  const [preview, nameOf] = await Promise.all([isPaid ? previewCancel(order) : null, namesIn(purchase)]);
  const hasSoldUnits = isPaid && linesKept(order).length > 0;
  return {
    title,
    text: html`
      ${change}<p>${summary(order, nameOf)}</p>${whatIsPaidBack(order, preview, nameOf)}${whatBecomesOfExchanges(purchase)}
    `,
    verb: verbFor(preview),
    isGrave: true,
    fields: {
      ...(hasSoldUnits && restockField(order, "Put its units back on sale")),
      ...(!order.erasedAt && { note: { label: "Note", hint: "Why it is cancelled. The buyer can read it." } }),
    },
    async submit(form) {
      const restock = hasSoldUnits ? restockOf(order, form) : null;
      const body = { expectedVersion: order.version, restock, note: form.text("note") };
      try {
        await call("POST", `${urlOf(order)}/cancel`, body);
        return `Order ${codeOf(order)} is cancelled.`;
      } catch (error) {
        if (!isRefusal(error, "order_changed")) throw error;
        return cancelQuestion(await readPurchase(read, order.orderId), true);
      }
    },
  };
}

/** @param {Purchase} purchase */
export async function askToCancel(purchase) {
  ask(await cancelQuestion(purchase, false));
}
