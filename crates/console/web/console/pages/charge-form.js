// Setting an order's shipping, tax and fees. Its standing charges are not in the form, and the service keeps them.

import { call, read } from "../common/api.js";
import { codeOf } from "../common/format.js";
import * as money from "../common/money.js";
import { html } from "../common/view.js";
import { ask } from "../frame/dialog.js";
import { Filled } from "../frame/filled.js";
import { editsIn } from "../frame/saving.js";
import { urlOf } from "./order-forms.js";
import { amountDue } from "./purchase.js";

/** @import {Fields} from "../frame/filled.js" */

export const KINDS = { SHIPPING: "Shipping", TAX: "Tax", FEE: "Fee" };

/** A row for each of its own charges, and an empty one for each kind that they lack. @param {Order} order @returns {Fields} */
function fieldsOf({ charges = [] }) {
  const own = charges.filter(({ standingChargeId }) => !standingChargeId);
  const lacking = Object.entries(KINDS).filter(([kind]) => !own.some((charge) => charge.kind === kind));
  /** @type {Partial<Charge>[]} */
  const rows = [...own, ...lacking.map(([kind, label]) => ({ kind, label }))];
  const width = "quarter";
  return Object.fromEntries(
    rows.flatMap(({ kind, label, amount, percent, taxRate }, index) => [
      [`kind${index}`, { label: "Kind", type: "select", choices: KINDS, value: kind, width }],
      [`label${index}`, { label: "Shown as", value: label, required: true, width }],
      [
        `amount${index}`,
        { label: `Amount ${index + 1}`, value: percent === undefined ? money.plain(amount) : `${percent}%`, width },
      ],
      [`taxRate${index}`, { label: `Tax rate ${index + 1}`, value: taxRate, width }],
    ]),
  );
}

/** @param {Filled} form @param {string} currency */
function chargesIn(form, currency) {
  const charges = [];
  for (let index = 0; `kind${index}` in form.fields; index++) {
    const name = `amount${index}`;
    if (!form.text(name)) continue;
    const kind = form.text(`kind${index}`);
    const price = form.isPercent(name) ? { percent: form.percent(name) } : { amount: form.money(name, () => currency) };
    const taxRate = form.percent(`taxRate${index}`);
    if (kind === "TAX" && taxRate !== null) {
      throw form.fault(`taxRate${index}`, "leave it empty for a tax, and write the percentage as its amount.");
    }
    charges.push({ kind, label: form.text(`label${index}`), ...price, taxRate });
  }
  return charges;
}

/** @param {import("./purchase.js").Purchase} purchase */
export function askForCharges({ order }) {
  const currency = order.total?.currency ?? "";
  const standing = (order.charges ?? []).filter(({ standingChargeId }) => standingChargeId);
  const kept = standing.map((charge) => `${money.describeCharge(charge)} ${money.format(charge.amount)}`).join(", ");
  /** @param {Filled} form */
  const termsOf = (form) => ({ charges: chargesIn(form, currency) });
  ask({
    title: `Shipping, tax and fees of ${codeOf(order)}`,
    text: html`
      <p>In ${currency}, on top of ${money.format(order.total)} for the goods. An amount such as 10% is of the goods after any coupon. A tax rate is what the amount includes. A row with no amount is left out.</p>
      ${kept && html`<p>These standing charges stay: ${kept}.</p>`}
    `,
    verb: "Save",
    fields: fieldsOf(order),
    async submit(form) {
      const fieldsNow = fieldsOf(await read.get(urlOf(order)));
      const terms = { ...termsOf(new Filled(fieldsNow)), ...editsIn(form, fieldsNow, termsOf) };
      const saved = await call("PUT", `${urlOf(order)}/charges`, terms);
      return `Before any coupon, ${money.format(amountDue(saved))} is due.`;
    },
  });
}
