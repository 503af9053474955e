// The bulk actions that have been run: how far each has come, and what it has left to the owner.

import { withQuery } from "ordersaga-client";
import { codeOf, count, counted, time } from "../common/format.js";
import * as money from "../common/money.js";
import { useOptionNames } from "../common/names.js";
import { Badge } from "../common/parts.js";
import { useReading } from "../common/reading.js";
import { html } from "../common/view.js";
import { Card, Change, Heading, Loaded, Pager, Table, noted } from "../frame/layout.js";
import { link } from "../frame/route.js";
import { amountsInWords, askForAction, manualRefundsOf, refundsInWords, scopeOf } from "./bulk-forms.js";
import { FailedRefunds } from "./needs-you.js";
import { orderLink } from "./words.js";

/** @import {NameOf} from "../common/names.js" */

const MOST_NAMED = 10;
const AWAITED = { INVENTORY: "inventory has yet to answer", PAYMENT: "a payment is under way" };

/** @param {[NamedOrder, string][]} orders Each with what there is to say of it. */
function namesOf(orders) {
  if (orders.length === 0) return null;
  const named = orders
    .slice(0, MOST_NAMED)
    .map(
      ([order, text]) => html`<li>${orderLink(order.orderId, `${order.customerId} (${codeOf(order)})`)}: ${text}</li>`,
    );
  return html`<ul class="names">${named}${orders.length > MOST_NAMED && html`<li>And more</li>`}</ul>`;
}

/** @param {BulkAction} action */
function moneyOf(action) {
  const { refundTotals, disputedRefunds, owed } = action;
  const byHand = manualRefundsOf(action);
  const disputed = refundsInWords(disputedRefunds);
  /** @param {boolean} isByHand @param {string} text */
  const whoIsOwed = (isByHand, text) =>
    namesOf(
      owed
        .filter((each) => each.byHand === isByHand)
        .map((each) => [each.order, `${money.format(each.amount)} ${text}`]),
    );
  return html`
    ${refundTotals.length > 0 && html`<small>Refunds: ${amountsInWords(refundTotals)}</small>`}
    ${byHand && html`<small>By hand: ${byHand}. <a href=${link("manual-refunds")}>Who is still owed</a></small>`}
    ${whoIsOwed(true, "for you to pay")}
    ${disputed && html`<small>Stopped by a dispute: ${disputed}.</small>`}
    ${whoIsOwed(false, "to waive, or to try again if you win")}
  `;
}

/** @param {BulkAction} action @param {NameOf} nameOf */
function describe(action, nameOf) {
  const { failures, failed, waitingFor } = action;
  const verb = action.action === "CANCEL" ? "Cancel" : `Extend until ${time(action.until)}`;
  return html`
    ${noted(html`<strong>${verb}</strong>`, `${scopeOf(action, nameOf)} · begun ${time(action.createdAt)}`)}
    ${moneyOf(action)}
    ${action.warnings.map((warning) => html`<small class="warn">${warning}</small>`)}
    ${namesOf(waitingFor.map(({ order, awaits }) => [order, AWAITED[awaits]]))}
    ${failures.map(({ orderId, detail }) => html`<small class="bad">${orderLink(orderId, "Left out")}: ${detail}</small>`)}
    ${failed > failures.length && html`<small class="bad">And ${count(failed - failures.length)} more were left out.</small>`}
  `;
}

/** @param {BulkAction} action */
function progressOf({ status, matched, done, failed }) {
  if (matched === 0) return status === "DONE" ? "No order matched" : "No order found yet";
  const text = `${count(done - failed)} of ${counted(matched, "order")}`;
  return noted(html`<progress max=${matched} value=${done - failed} />`, text);
}

/** @param {BulkAction} action */
function stateOf({ status, failed, owed, refunds, waitingFor }) {
  if (status === "RUNNING") return html`<${Badge} tone="warn">${waitingFor.length > 0 ? "Waiting" : "Running"}<//>`;
  if (failed > 0) return html`<${Badge} tone="bad">${count(failed)} left out<//>`;
  if (owed.length > 0) return html`<${Badge} tone="warn">Refunds need you<//>`;
  // The action does not learn what becomes of a provider's refund.
  const hasAsked = refunds.some(({ provider }) => provider !== "manual");
  return hasAsked ? html`<${Badge} tone="info">Refunds asked for<//>` : html`<${Badge} tone="good">Done<//>`;
}

/** @param {{route: import("../frame/route.js").Route}} props */
export function BulkActions({ route }) {
  const { cursor } = route.query;
  /** @type {import("../common/reading.js").Reading<Page<BulkAction>>} */
  const actions = useReading((reader) => reader.get(withQuery("/v1/bulk-actions", { dryRun: "false", cursor })));
  const nameOf = useOptionNames(actions.data?.items.flatMap(({ optionIds }) => optionIds) ?? []);
  /** @type {import("../frame/layout.js").Column<BulkAction>[]} */
  const columns = [
    { title: "Action", cell: (action) => describe(action, nameOf) },
    { title: "Progress", kind: "short", cell: progressOf },
    { title: "State", kind: "short", cell: stateOf },
  ];
  const empty = "None has been run. Use one when a show is called off, or while the payment provider is down.";
  /** @param {Page<BulkAction>} page */
  const table = ({ items, nextCursor }) => html`
    <${Table} columns=${columns} rows=${items} keyedBy="bulkActionId" empty=${empty} />
    ${(nextCursor || cursor) && html`<${Pager} route=${route} nextCursor=${nextCursor} />`}
  `;
  return html`
    <${Heading} title="Bulk actions">
      <${Change} act=${() => askForAction("EXTEND_HOLDS")}>Extend holds<//>
      <${Change} act=${() => askForAction("CANCEL")}>Cancel orders<//>
    <//>
    <${FailedRefunds} />
    <${Card}><${Loaded} reading=${actions}>${table}<//><//>
  `;
}
