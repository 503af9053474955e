// What a refund is made of, and how it reaches the buyer.

import { call, path } from "../common/api.js";
import * as money from "../common/money.js";
import { IncludedTax, Sums } from "../common/parts.js";
import { html } from "../common/view.js";
import { PROVIDERS, inWords } from "./words.js";

/** @import {NameOf} from "../common/names.js" */

/** All that is left to pay back. @param {Order} order @returns {Promise<NewRefund>} */
export function previewCancel({ orderId }) {
  return call("POST", path`/v1/orders/${orderId}/refunds`, { dryRun: true });
}

/** @param {NewRefund} refund @param {(refund: Refund) => boolean} isMeant @returns {Money} */
function sumWhere(refund, isMeant) {
  const amounts = [refund, ...refund.others].filter(isMeant).map(({ amount }) => amount);
  return money.sum(amounts) ?? money.times(refund.total, 0);
}

/** What is left of it without what a dispute stops. @param {NewRefund} preview */
export function payableOf(preview) {
  return sumWhere(preview, ({ status }) => status !== "FAILED");
}

/** @param {{refunds: Refund[], nameOf: NameOf}} props */
export function RefundParts({ refunds, nameOf }) {
  const parts = refunds.flatMap((refund) => refund.parts).filter(({ amount }) => amount.amount > 0);
  /** @param {Refund["parts"][number]} part */
  const labelOf = ({ optionId, charge }) => (optionId ? nameOf(optionId) : inWords(charge));
  const rows = [...new Set(parts.map(labelOf))].map((label) => {
    const amounts = parts.filter((part) => labelOf(part) === label).map(({ amount }) => amount);
    return [label, money.format(money.sum(amounts))];
  });
  const total = money.sum(refunds.map(({ amount }) => amount));
  const taxes = refunds.flatMap((refund) => refund.taxes);
  return html`
    <${Sums} rows=${[...rows, ["Refund", money.format(total)]]} />
    <${IncludedTax} tax=${money.sum(taxes.map(({ amount }) => amount))} />
  `;
}

/** @param {{preview: NewRefund, nameOf: NameOf}} props */
export function RefundPreview({ preview, nameOf }) {
  /** @param {Money} part */
  const share = (part) => (part.amount === preview.total.amount ? "it" : `${money.format(part)} of it`);
  /** @param {Provider} provider */
  function wayBy(provider) {
    const part = sumWhere(preview, (refund) => refund.provider === provider && refund.status !== "FAILED");
    if (part.amount === 0) return null;
    if (provider !== "manual") return html`<p>${PROVIDERS[provider]} pays ${share(part)} back to the buyer.</p>`;
    return html`<p class="note warn">You pay ${share(part)} back by hand, and then mark the refund as paid. Until then it is listed under “Needs you”.</p>`;
  }
  const stopped = sumWhere(preview, ({ status }) => status === "FAILED");
  return html`
    <${RefundParts} refunds=${[preview, ...preview.others]} nameOf=${nameOf} />
    ${/** @type {Provider[]} */ (Object.keys(PROVIDERS)).map(wayBy)}
    ${
      stopped.amount > 0 &&
      html`<p class="note bad">The payment is disputed, so ${money.format(stopped)} cannot be paid now, and becomes a failed refund. Waive that if the buyer keeps what their bank has taken, or try it again once you have won.</p>`
    }
  `;
}
