// Dealing with a refund that no provider is paying: one that has failed, or that staff pay by hand.

import { call, path } from "../common/api.js";
import * as money from "../common/money.js";
import { optionNames } from "../common/names.js";
import { html } from "../common/view.js";
import { ask } from "../frame/dialog.js";
import { RefundParts } from "./refund-preview.js";
import { MANUAL_METHODS, PROVIDERS, inWords } from "./words.js";

/** Who is owed what, and for what. @param {Refund} refund @param {Order} order */
async function describe(refund, { customerId }) {
  const nameOf = await optionNames(refund.parts.flatMap(({ optionId }) => optionId ?? []));
  return html`<p>To ${customerId}: ${refund.reason}</p><${RefundParts} refunds=${[refund]} nameOf=${nameOf} />`;
}

/** @param {Refund} refund @param {Order} order */
export async function askToRetry(refund, order) {
  const { refundId, provider } = refund;
  const amount = money.format(refund.amount);
  const effect = provider === "manual" ? "You then pay it by hand." : `${PROVIDERS[provider]} is asked to pay it out.`;
  ask({
    title: `Try the refund of ${amount} again?`,
    text: html`${await describe(refund, order)}<p>${effect} If the buyer has had the money another way, settle the refund instead.</p>`,
    verb: "Try again",
    async submit() {
      /** @type {Refund} */
      const tried = await call("POST", path`/v1/refunds/${refundId}/retry`);
      if (tried.status === "SUCCEEDED") return "The refund has been paid.";
      if (tried.status === "FAILED") throw new Error("It has failed again.");
      return provider === "manual" ? "The refund waits for you to pay it." : "The refund is being tried again.";
    },
  });
}

/** @param {Refund} refund @param {Order} order */
export async function askToMarkPaid(refund, order) {
  const amount = money.format(refund.amount);
  ask({
    title: `Mark the refund of ${amount} as paid?`,
    text: html`
      ${await describe(refund, order)}
      <p>Do this once you have paid the buyer back in the way that they paid (${inWords(refund.method)}). It goes into the takings.</p>
    `,
    verb: "Mark as paid",
    fields: { providerReference: { label: "Reference", hint: "Such as a receipt's number. The buyer can read it." } },
    async submit(form) {
      const body = { status: "SUCCEEDED", providerReference: form.text("providerReference") };
      await call("POST", path`/v1/refunds/${refund.refundId}/result`, body);
      return `The refund of ${amount} is paid.`;
    },
  });
}

/** What to report for a choice. For `confirmed`, the service knows the method. @param {string | null} choice */
function settlementOf(choice) {
  if (choice === "waived") return { waived: true };
  return choice === "confirmed" ? {} : { method: choice };
}

/** @param {Refund} refund @param {Order} order @param {boolean} isDisputed Whether its payment is. */
export async function askToSettle(refund, order, isDisputed) {
  const choices = {
    ...MANUAL_METHODS,
    ...(refund.failureCode === "order_confirmed" && {
      confirmed: "Nothing is owed: this charge is what was marked as paid",
    }),
    waived: "You have paid nothing: waive it",
  };
  const hint = "It goes into the takings as a refund by that method, unless you waive it.";
  ask({
    title: `Close the refund of ${money.format(refund.amount)}?`,
    text: html`
      ${await describe(refund, order)}
      <p>Do this if the buyer has had the money another way, or does without it. No provider then pays it.</p>
      ${isDisputed && html`<p class="note warn">The buyer has money from their bank, so waive this and do not pay it twice. What the bank has not taken stays owed, and so does all of it if you win.</p>`}
    `,
    verb: "Close it",
    fields: {
      method: { label: "Paid by", hint, type: "select", choices, required: true },
      note: { label: "Note", hint: "The buyer is not shown this", required: true },
    },
    async submit(form) {
      const body = { status: "SETTLED_ELSEWHERE", note: form.text("note"), ...settlementOf(form.text("method")) };
      /** @type {Refund} */
      const closed = await call("POST", path`/v1/refunds/${refund.refundId}/result`, body);
      const outcome = `${money.format(closed.amount)} is ${closed.waived ? "waived" : "booked as paid back"}.`;
      const rest = { ...refund.amount, amount: refund.amount.amount - closed.amount.amount };
      return isDisputed && rest.amount > 0 ? `${outcome} The other ${money.format(rest)} is still owed.` : outcome;
    },
  });
}
