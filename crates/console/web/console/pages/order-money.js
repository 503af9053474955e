// The payments and the refunds of one order.

import { call, path } from "../common/api.js";
import { linesInWords } from "../common/lines.js";
import * as money from "../common/money.js";
import { Badge } from "../common/parts.js";
import { html } from "../common/view.js";
import { Card, Change, Table, noted } from "../frame/layout.js";
import { describeDispute } from "./disputes.js";
import { askToMarkPaid, askToRetry, askToSettle } from "./open-refunds.js";
import { inWords, meansOf, statusBadge } from "./words.js";

/** @import {NameOf} from "../common/names.js" */
/** @import {Column} from "../frame/layout.js" */
/** @import {Purchase} from "./purchase.js" */

/** @param {Payment} payment */
async function lookUp({ paymentId }) {
  await call("POST", path`/v1/payments/${paymentId}/look-up`);
  return "The provider is being asked.";
}

/** @type {Column<PaymentRecord>[]} */
const PAYMENT_COLUMNS = [
  {
    title: "Paid by",
    cell: (payment) =>
      noted(noted(meansOf(payment), payment.providerReference), payment.disputes.map(describeDispute).join(" · ")),
  },
  { title: "Amount", kind: "number", cell: ({ amount }) => money.format(amount) },
  {
    title: "Status",
    kind: "short",
    cell: (payment) =>
      noted(
        payment.disputed ? html`<${Badge} tone="bad">Disputed<//>` : statusBadge(payment.status),
        inWords(payment.failureCode),
      ),
  },
  {
    title: "",
    kind: "buttons",
    cell: (payment) =>
      ["stripe", "toss"].includes(payment.provider) && html`<${Change} act=${() => lookUp(payment)}>Look up<//>`,
  },
];

/** @param {{purchase: Purchase}} props */
export function Payments({ purchase: { payments } }) {
  if (payments.length === 0) return null;
  return html`<${Card} title="Payments"><${Table} columns=${PAYMENT_COLUMNS} rows=${payments} keyedBy="paymentId" /><//>`;
}

/** @param {Refund} refund */
function isOwedByHand({ provider, status }) {
  return provider === "manual" && status === "PENDING";
}

/** After an exchange its payment may be an earlier order's, of which this order's own tells. @param {Refund} refund @param {Purchase} purchase */
function isDisputed(refund, { order, payments }) {
  if (refund.provider === "manual") return false;
  const payment = payments.find(({ paymentId }) => paymentId === refund.paymentId) ?? order.payment;
  return Boolean(payment?.disputed);
}

/** @param {Refund} refund */
function noteOnRefund(refund) {
  if (isOwedByHand(refund)) return "For you to pay by hand";
  return refund.waived ? "Waived" : inWords(refund.failureCode);
}

/** @param {Refund} refund @param {Purchase} purchase */
function refundButtons(refund, purchase) {
  const { order } = purchase;
  const isStopped = isDisputed(refund, purchase);
  const settle = html`<${Change} act=${() => askToSettle(refund, order, isStopped)}>Settle or waive<//>`;
  if (isOwedByHand(refund)) return html`<${Change} act=${() => askToMarkPaid(refund, order)}>Mark as paid<//>${settle}`;
  if (refund.status !== "FAILED") return null;
  return html`${!isStopped && html`<${Change} act=${() => askToRetry(refund, order)}>Try again<//>`}${settle}`;
}

/** @param {{purchase: Purchase, nameOf: NameOf}} props */
export function Refunds({ purchase, nameOf }) {
  if (purchase.refunds.length === 0) return null;
  /** @param {Refund} refund */
  const about = (refund) => [linesInWords(refund.items, nameOf), meansOf(refund), refund.note];
  /** @type {Column<Refund>[]} */
  const columns = [
    { title: "Reason", cell: (refund) => noted(refund.reason, about(refund).filter(Boolean).join(" · ")) },
    { title: "Amount", kind: "number", cell: ({ amount }) => money.format(amount) },
    { title: "Status", kind: "short", cell: (refund) => noted(statusBadge(refund.status), noteOnRefund(refund)) },
    { title: "", kind: "buttons", cell: (refund) => refundButtons(refund, purchase) },
  ];
  return html`<${Card} title="Refunds"><${Table} columns=${columns} rows=${purchase.refunds} keyedBy="refundId" /><//>`;
}
