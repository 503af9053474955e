// Changing an order.

import { isRefusal } from "ordersaga-client";
import { call, now, path, read } from "../common/api.js";
import { codeOf, time } from "../common/format.js";
import { linesInWords, linesKept } from "../common/lines.js";
import * as money from "../common/money.js";
import { IncludedTax, Sums } from "../common/parts.js";
import { html } from "../common/view.js";
import { ask } from "../frame/dialog.js";
import { localTime } from "../frame/filled.js";
import { namesIn, readPurchase } from "./purchase.js";
import { MANUAL_METHODS } from "./words.js";

/** @import {NameOf} from "../common/names.js" */
/** @import {Purchase} from "./purchase.js" */
/** @import {Filled} from "../frame/filled.js" */

/** @param {Order} order */
export function urlOf({ orderId }) {
  return path`/v1/orders/${orderId}`;
}

/** @param {Order} order @param {NameOf} nameOf */
export function summary(order, nameOf) {
  const kept = linesKept(order);
  return `${order.customerId}: ${kept.length > 0 ? linesInWords(kept, nameOf) : "every unit has come back"}.`;
}

/** @param {Quote} quote */
function sumsOf({ total, discount, charges, credit, due, tax }) {
  const rows = [
    ["Goods", money.format(total)],
    discount.amount > 0 && ["Discount", money.format(money.times(discount, -1))],
    charges.amount > 0 && ["Shipping, tax and fees", money.format(charges)],
    credit.amount > 0 && ["Paid by the returned items", money.format(money.times(credit, -1))],
    ["To pay", money.format(due)],
  ];
  return html`<${Sums} rows=${rows} /><${IncludedTax} tax=${tax} />`;
}

/**
 * @param {Purchase} purchase @param {Filled} [refused] The form that was sent for an amount that is no longer due.
 * @returns {Promise<import("../frame/dialog.js").Question>}
 */
async function confirmQuestion(purchase, refused) {
  const { order } = purchase;
  /** @type {[Quote, NameOf]} */
  const [quote, nameOf] = await Promise.all([read.get(`${urlOf(order)}/quote`), namesIn(purchase)]);
  const { due } = quote;
  return {
    title: `Mark order ${codeOf(order)} as paid?`,
    text: html`
      ${refused && html`<p class="note warn" role="alert">The amount has changed meanwhile. Check it, and confirm again.</p>`}
      <p>${summary(order, nameOf)}</p>${sumsOf(quote)}
      <p>Do this once you have had <strong>${money.format(due)}</strong>. No card is charged, and it goes into the takings.</p>
    `,
    verb: "Mark as paid",
    fields: {
      method: {
        label: "Paid by",
        type: "select",
        choices: MANUAL_METHODS,
        value: refused?.text("method"),
        required: true,
      },
      reference: {
        label: "Reference",
        hint: "Such as a receipt's number. The buyer can read it.",
        value: refused?.text("reference"),
      },
    },
    async submit(form) {
      const body = { method: form.text("method"), reference: form.text("reference"), expectedAmount: due };
      try {
        await call("POST", `${urlOf(order)}/confirm`, body);
        return `Order ${codeOf(order)} is paid.`;
      } catch (error) {
        if (!isRefusal(error, "amount_changed")) throw error;
        return confirmQuestion(await readPurchase(read, order.orderId), form);
      }
    },
  };
}

/** @param {Purchase} purchase */
export async function askToConfirm(purchase) {
  ask(await confirmQuestion(purchase));
}

/** @param {Purchase} purchase */
export function askToExtend({ order }) {
  const end = Math.max(now(), Date.parse(order.holdExpiresAt ?? "") || 0);
  ask({
    title: `Extend the hold of ${codeOf(order)}`,
    text: `The buyer has until ${time(order.holdExpiresAt)} to pay.`,
    verb: "Extend",
    fields: { until: { label: "New end", type: "datetime-local", value: localTime(end + 3_600_000), required: true } },
    async submit(form) {
      const until = form.instant("until") ?? "";
      if (Date.parse(until) <= end) throw form.fault("until", "a hold cannot be shortened.");
      const { holdExpiresAt } = await call("POST", `${urlOf(order)}/extend`, { until });
      return `The buyer has until ${time(holdExpiresAt)}.`;
    },
  });
}

/** @param {Order} order */
export function askForDetail(order) {
  ask({
    title: `A detail of order ${codeOf(order)}`,
    text: "A name that is there already gets the new text. The buyer can read it too, unless it is only for staff.",
    verb: "Save",
    fields: {
      name: { label: "Name", hint: "Such as address, or tracking", required: true },
      metadata: { label: "Text", hint: "Empty removes the detail", type: "lines" },
      isPrivate: { label: "Only for staff", type: "checkbox" },
    },
    async submit(form) {
      const text = form.text("metadata");
      const detail = { [form.text("name") ?? ""]: text };
      await call("PATCH", urlOf(order), form.isOn("isPrivate") ? { privateMetadata: detail } : { metadata: detail });
      return text ? "The detail is saved." : "The detail is removed.";
    },
  });
}
