// Shows what an exchange comes to, and then makes it for exactly that.

import { newKey } from "ordersaga-client";
import { codeOf, day } from "../common/format.js";
import { linesInWords } from "../common/lines.js";
import * as money from "../common/money.js";
import { optionNames } from "../common/names.js";
import { Sums } from "../common/parts.js";
import { html } from "../common/view.js";
import { link, route } from "../frame/route.js";
import { postAsShown } from "./as-shown.js";
import { amountDue } from "./purchase.js";
import { PROVIDERS, whyItEnded } from "./words.js";

/** @import {NameOf} from "../common/names.js" */
/** @import {Question} from "../frame/dialog.js" */
/** @import {Purchase} from "./purchase.js" */
/** @typedef {{return: Line[], items: Line[], date: string | null, difference: Money | null} & Terms} Request */
/** @typedef {{restock: boolean | null, handedOver: boolean, override: boolean}} Terms */

const WAIT_SECONDS = 10;

/** @param {ExchangePreview} preview */
function sumsOf({ total, discount, charges, credit, due, refund }) {
  const rows = [
    ["New items", money.format(total)],
    discount.amount > 0 && ["Discount carried over", money.format(money.times(discount, -1))],
    charges.amount > 0 && ["Shipping, tax and fees", money.format(charges)],
    ["Paid for the returned items", money.format({ ...credit, amount: -(credit.amount + refund.amount) })],
    refund.amount > 0 ? ["To refund", money.format(refund)] : ["To pay", money.format(due)],
  ];
  return html`<${Sums} rows=${rows} />`;
}

/** @param {Order} order @param {ExchangePreview} preview */
function whatFollows({ payment, exchangeOf }, { due, refund }) {
  if (due.amount > 0)
    return html`<p>The new order is held until the buyer pays, or you mark it as paid. Until then they keep the old units.</p>`;
  if (refund.amount === 0) return html`<p>No money moves.</p>`;
  if (exchangeOf || !payment)
    return html`<p>It goes back to the payments that paid for this order. What you must pay by hand is listed under “Needs you”.</p>`;
  if (payment.provider !== "manual") return html`<p>${PROVIDERS[payment.provider]} pays it back to the buyer.</p>`;
  return html`<p class="note warn">You pay it back by hand, and then mark the refund as paid. Until then it is listed under “Needs you”.</p>`;
}

/** @param {ExchangePreview} preview */
function verbFor({ due, refund }) {
  if (due.amount > 0) return `Exchange, with ${money.format(due)} to pay`;
  return refund.amount > 0 ? `Exchange and refund ${money.format(refund)}` : "Exchange";
}

/** Leads on to the new order, unless the user has gone elsewhere. @param {Order} made @param {NameOf} nameOf @returns {string | Question} */
function outcomeOf(made, nameOf) {
  if (made.status === "REJECTED" || made.status === "CANCELED") {
    const text = html`<p class="note bad" role="alert">${whyItEnded(made, nameOf)}. The buyer keeps the old units, and no money has moved.</p>`;
    return { title: "The exchange was not made", text, verb: "Close" };
  }
  if (route.value.query.id === made.exchangeOf) location.hash = link("order", { id: made.orderId });
  const name = `The new order ${codeOf(made)}`;
  if (made.status === "PENDING") return `${name} waits for inventory.`;
  return made.status === "PAID" ? `${name} replaces those units.` : `${name} awaits ${money.format(amountDue(made))}.`;
}

/** @param {Purchase} purchase @param {Request} asked @returns {Promise<Question>} */
export async function previewExchange(purchase, asked) {
  const { order } = purchase;
  /** @param {Request} request @returns {Promise<ExchangePreview>} */
  const dryRun = (request) => postAsShown(purchase, "exchanges", { ...request, dryRun: true });
  // Inventory prices the new order only later. With the difference set, a new price cannot change what is shown here.
  const { due, refund } = await dryRun(asked);
  const request = { ...asked, difference: { ...due, amount: due.amount - refund.amount } };
  const ids = [...request.return, ...request.items].map(({ optionId }) => optionId);
  const [preview, nameOf] = await Promise.all([dryRun(request), optionNames(ids)]);

  const date = request.date ?? order.date;
  const headers = { "Idempotency-Key": newKey(), Prefer: `wait=${WAIT_SECONDS}` };
  return {
    title: `Exchange for ${order.customerId}?`,
    text: html`
      <dl class="facts">
        <dt>Gives up</dt><dd>${linesInWords(request.return, nameOf)}${order.date && `, for ${day(order.date)}`}</dd>
        <dt>Gets</dt><dd>${linesInWords(request.items, nameOf)}${date && `, for ${day(date)}`}</dd>
      </dl>
      ${sumsOf(preview)}${whatFollows(order, preview)}
      <small>If the new items cannot be had, nothing changes.</small>
    `,
    verb: verbFor(preview),
    isGrave: true,
    submit: async () => outcomeOf(await postAsShown(purchase, "exchanges", request, headers), nameOf),
  };
}
