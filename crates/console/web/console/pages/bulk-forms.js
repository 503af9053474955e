// Asks for a bulk action, shows what it would do, and starts it.

import { isInDoubt, newKey } from "ordersaga-client";
import { call, now, path, read } from "../common/api.js";
import { counted, day, time } from "../common/format.js";
import * as money from "../common/money.js";
import { optionNames } from "../common/names.js";
import { Sums } from "../common/parts.js";
import { html, sleep } from "../common/view.js";
import { ask } from "../frame/dialog.js";
import { localTime } from "../frame/filled.js";
import { RESTOCK } from "./restock.js";
import { PROVIDERS } from "./words.js";

/** @import {NameOf} from "../common/names.js" */
/** @import {Question} from "../frame/dialog.js" */
/** @typedef {Pick<BulkAction, "action" | "optionIds" | "date" | "until"> & CancelTerms} Request */
/** @typedef {{restock: boolean | null, close?: boolean, includeFulfilled?: boolean}} CancelTerms */

/** @param {Pick<BulkAction, "optionIds" | "date">} action @param {NameOf} nameOf */
export function scopeOf({ optionIds, date }, nameOf) {
  const options = optionIds.length > 0 ? optionIds.map(nameOf).join(", ") : "every option";
  return `${options}, ${date ? `for ${day(date)}` : "whenever ordered"}`;
}

/** One for each currency. @param {Money[]} amounts */
export function amountsInWords(amounts) {
  return amounts.map(money.format).join(" and ");
}

/** Empty if there are none. @param {BulkRefunds[]} sums */
export function refundsInWords(sums) {
  return sums.map(({ amount, orders }) => `${money.format(amount)} for ${counted(orders, "order")}`).join(" and ");
}

/** @param {BulkAction} action */
export function manualRefundsOf({ refunds }) {
  return refundsInWords(refunds.filter(({ provider }) => provider === "manual"));
}

/** @param {Request} request @returns {Promise<BulkAction>} */
async function dryRun(request) {
  const headers = { "Idempotency-Key": newKey() };
  let run = await call("POST", "/v1/bulk-actions", { ...request, dryRun: true }, { headers });
  while (run.status !== "DONE") {
    await sleep(300);
    run = await read.get(path`/v1/bulk-actions/${run.bulkActionId}`);
  }
  return run;
}

/** @param {BulkAction} preview */
function moneyOf(preview) {
  const { refunds, refundTotals, disputedRefunds } = preview;
  if (refunds.length === 0) return html`<p><strong>There is nothing to refund.</strong></p>`;
  const rows = refunds.map(({ provider, orders, amount }) => [
    `${PROVIDERS[provider]}, ${counted(orders, "order")}`,
    money.format(amount),
  ]);
  const byHand = manualRefundsOf(preview);
  const disputed = refundsInWords(disputedRefunds);
  return html`
    <${Sums} rows=${[...rows, ["To refund", amountsInWords(refundTotals)]]} />
    ${byHand && html`<p class="note warn">Of that, you pay back by hand ${byHand}. The result will name who is owed.</p>`}
    ${disputed && html`<p class="note bad">Of that, ${disputed} cannot be paid now, as the payment is disputed. It becomes a failed refund.</p>`}
  `;
}

/** What is paid back, without what disputes stop. @param {BulkAction} preview */
function payableOf({ refundTotals, disputedRefunds }) {
  const payable = refundTotals.map((total) => {
    const stopped = disputedRefunds.map(({ amount }) => amount).filter(({ currency }) => currency === total.currency);
    return { ...total, amount: total.amount - (money.sum(stopped)?.amount ?? 0) };
  });
  return amountsInWords(payable.filter(({ amount }) => amount > 0));
}

/** @param {BulkAction} one @param {BulkAction} other */
function haveSameSums(one, other) {
  return JSON.stringify([one.refunds, one.disputedRefunds]) === JSON.stringify([other.refunds, other.disputedRefunds]);
}

/** @param {Request} request @param {BulkAction} preview @param {boolean} hasChanged @returns {Promise<Question>} */
async function confirmation(request, preview, hasChanged) {
  const { matched, spared, warnings } = preview;
  const scope = scopeOf(request, await optionNames(request.optionIds));
  const isCancel = request.action === "CANCEL";
  const notes = [
    request.close &&
      html`<p>${request.date ? "The day is closed" : "The options are taken off sale"} first. Orders that are placed or paid until then are cancelled too.</p>`,
    spared > 0 && html`<p>Left alone, as handed over or past: ${counted(spared, "order")}.</p>`,
    ...warnings.map((warning) => html`<p class="note warn">${warning}</p>`),
  ];
  if (matched === 0 && !request.close)
    return { title: "No order matches", text: html`<p>${scope}.</p>${notes}`, verb: "Close" };

  const deed = `${isCancel ? "Cancel" : "Extend"} ${counted(matched, "order")}`;
  const reach =
    request.optionIds.length > 0
      ? "An order that also has other options loses only these."
      : "Each order is cancelled with all its items.";
  const effect = isCancel
    ? html`<p>${reach} This cannot be undone.</p>${moneyOf(preview)}`
    : html`<p>Their buyers have until ${time(request.until)} to pay, or longer if they have that already.</p>`;
  const payable = payableOf(preview);
  const headers = { "Idempotency-Key": newKey() };
  // Once it may have begun, a dry run shows what is left, and only the key can tell.
  let mayHaveBegun = false;
  return {
    title: `${deed}?`,
    text: html`
      ${hasChanged && html`<p class="note warn" role="alert">The sums have changed meanwhile. Check them, and confirm again.</p>`}
      <p>Of ${scope}.</p>${effect}${notes}
    `,
    verb: payable ? `${deed} and refund ${payable}` : deed,
    isGrave: isCancel,
    fields: hasChanged ? { whateverItCosts: { label: "Go on even if they change again", type: "checkbox" } } : {},
    async submit(form) {
      if (isCancel && !mayHaveBegun && !form.isOn("whateverItCosts")) {
        const present = await dryRun(request);
        if (!haveSameSums(present, preview)) return confirmation(request, present, true);
      }
      try {
        await call("POST", "/v1/bulk-actions", request, { headers });
      } catch (error) {
        mayHaveBegun ||= isInDoubt(error);
        throw error;
      }
      return "It has begun, and goes on if you leave this page.";
    },
  };
}

/** @param {BulkAction["action"]} action */
export function askForAction(action) {
  const isCancel = action === "CANCEL";
  ask({
    title: isCancel ? "Cancel many orders" : "Extend many holds",
    verb: "Preview",
    fields: {
      optionIds: { label: "Options", type: "options" },
      date: {
        label: "Only for the day",
        hint: "Of daily stock. With no option chosen, it is all of that day's orders.",
        type: "date",
      },
      restock: { label: "Their sold units", type: "select", choices: RESTOCK, when: () => isCancel },
      close: { label: "Take them off sale first", type: "checkbox", value: true, when: () => isCancel },
      includeFulfilled: { label: "Also orders that are handed over or past", type: "checkbox", when: () => isCancel },
      until: {
        label: "New end of the holds",
        type: "datetime-local",
        value: localTime(now() + 7_200_000),
        required: true,
        when: () => !isCancel,
      },
    },
    async submit(form) {
      const restock = form.text("restock");
      const request = {
        action,
        optionIds: form.list("optionIds"),
        date: form.text("date"),
        until: form.instant("until"),
        restock: restock === null ? null : restock === "yes",
        ...(isCancel && { close: form.isOn("close"), includeFulfilled: form.isOn("includeFulfilled") }),
      };
      if (request.optionIds.length === 0 && !request.date) throw new Error("Choose options, a day, or both.");
      if (request.until && Date.parse(request.until) <= now()) throw form.fault("until", "that time has passed.");
      return confirmation(request, await dryRun(request), false);
    },
  });
}
