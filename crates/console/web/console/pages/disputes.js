// Payments that the buyer's bank has taken back, or asks about.

import * as money from "../common/money.js";
import { html } from "../common/view.js";
import { PROVIDERS, orderLink } from "./words.js";

const STATUSES = {
  INQUIRY: "The buyer's bank asks about it",
  CLOSED: "An inquiry is closed",
  OPEN: "Disputed by the buyer",
  LOST: "Dispute lost",
  WON: "Dispute won",
};

/** @param {Dispute} dispute */
export function describeDispute({ status, amount, returned }) {
  const taken = amount.amount > 0 ? `: ${money.format(amount)}` : "";
  const givenBack = status === "LOST" && returned.amount > 0 ? `, of which ${money.format(returned)} came back` : "";
  return STATUSES[status] + taken + givenBack;
}

/** @param {Dispute} dispute @param {PaymentRecord} payment */
function warningOf({ status, amount, returned, reference }, { provider }) {
  const answerIt = `Answer ${reference} at ${provider === "external" ? "your provider" : PROVIDERS[provider]}`;
  if (status === "INQUIRY")
    return html`<p class="note warn">The buyer's bank asks about the payment. ${answerIt}, or it may become a dispute.</p>`;
  const held = money.format({ ...amount, amount: amount.amount - returned.amount });
  if (status === "OPEN")
    return html`<p class="note bad">The buyer's bank has taken ${held} back. ${answerIt}. Until you win, this payment pays no refund and no exchange.</p>`;
  return (
    status === "LOST" &&
    html`<p class="note bad">You have lost a dispute, and the buyer keeps ${held}. This payment pays no refund and no exchange.</p>`
  );
}

/** For the top of an order's page. @param {{purchase: import("./purchase.js").Purchase}} props */
export function DisputeWarnings({ purchase: { order, payments } }) {
  const own = payments.flatMap((payment) => payment.disputes.map((dispute) => warningOf(dispute, payment)));
  const isInherited = order.payment?.disputed && !payments.some(({ disputed }) => disputed);
  if (!isInherited || !order.exchangeOf) return own;
  return html`${own}<p class="note bad">This order was paid for by an exchange, with ${orderLink(order.exchangeOf, "money that is disputed")}.</p>`;
}
