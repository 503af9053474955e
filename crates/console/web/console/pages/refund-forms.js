// Paying back part of an order.

import { newKey } from "ordersaga-client";
import { codeOf } from "../common/format.js";
import { linesInWords } from "../common/lines.js";
import * as money from "../common/money.js";
import { html } from "../common/view.js";
import { ask } from "../frame/dialog.js";
import { postAsShown } from "./as-shown.js";
import { namesIn } from "./purchase.js";
import { RefundPreview, payableOf, previewCancel } from "./refund-preview.js";
import { returningIn, returningFields, unitFields } from "./restock.js";
import { inWords } from "./words.js";

/** @import {NameOf} from "../common/names.js" */
/** @import {Purchase} from "./purchase.js" */

/** @param {NewRefund} preview @param {string} customer */
function wordsFor(preview, customer) {
  const total = money.format(preview.total);
  if (preview.total.amount === 0) return { title: "Take the units back with no refund?", verb: "Take them back" };
  const payable = payableOf(preview);
  if (payable.amount === 0) return { title: `Record ${total} as owed to ${customer}?`, verb: "Record it, unpaid" };
  const verb = `Refund ${money.format(payable)}`;
  return { title: `${verb} to ${customer}?`, verb };
}

/**
 * @param {Purchase} purchase @param {object} body @param {NewRefund} preview @param {NameOf} nameOf
 * @returns {import("../frame/dialog.js").Question}
 */
function confirmation(purchase, body, preview, nameOf) {
  // One key for the dialog, so that pressing again after a lost answer does not refund twice.
  const headers = { "Idempotency-Key": newKey() };
  return {
    ...wordsFor(preview, purchase.order.customerId),
    text: html`
      ${preview.items.length > 0 && html`<p>Returned: ${linesInWords(preview.items, nameOf)}.</p>`}
      <${RefundPreview} preview=${preview} nameOf=${nameOf} />
    `,
    isGrave: true,
    async submit() {
      /** @type {NewRefund} */
      const refund = await postAsShown(purchase, "refunds", body, headers);
      return `A refund of ${money.format(refund.total)} is recorded.`;
    },
  };
}

/** @param {Purchase} purchase */
export async function askForRefund(purchase) {
  const { order } = purchase;
  const [rest, nameOf] = await Promise.all([previewCancel(order), namesIn(purchase)]);
  const chargesLeft = [rest, ...rest.others].flatMap(({ parts }) => parts).filter(({ amount }) => amount.amount > 0);
  const kinds = chargesLeft.flatMap(({ charge }) => charge ?? []);
  const choices = Object.fromEntries(kinds.map((kind) => [kind, inWords(kind)]));
  ask({
    title: `Refund part of order ${codeOf(order)}`,
    text: html`
      <p>Of what ${order.customerId} has paid, ${money.format(rest.total)} is not yet refunded.</p>
      ${order.payment?.disputed && html`<p class="note bad">A payment is disputed, and pays no refund meanwhile.</p>`}
    `,
    verb: "Preview",
    fields: {
      ...unitFields(order, nameOf),
      ...(kinds.length > 0 && { charges: { label: "Also all that is left of", type: "checks", choices } }),
      amount: {
        label: "Amount",
        hint: "Empty means what was paid for those units, with their tax. Fixed shipping or fees count only if ticked.",
      },
      ...returningFields(order),
      reason: { label: "Reason", hint: "The buyer can read it", required: true },
    },
    async submit(form) {
      const { items, ...returning } = returningIn(order, form);
      const charges = form.list("charges");
      const amount = form.money("amount", () => rest.total.currency);
      if (items.length === 0 && charges.length === 0 && !amount?.amount)
        throw new Error("Give the units that come back, an amount, or both.");
      const body = { items, ...returning, charges, amount, reason: form.text("reason") };
      return confirmation(purchase, body, await postAsShown(purchase, "refunds", { ...body, dryRun: true }), nameOf);
    },
  });
}
