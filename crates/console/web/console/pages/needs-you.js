// What will not end unless a person acts, as `GET /v1/attention` lists it.

import { path } from "../common/api.js";
import { codeOf, time } from "../common/format.js";
import * as money from "../common/money.js";
import { useReading } from "../common/reading.js";
import { html } from "../common/view.js";
import { Card, Loaded } from "../frame/layout.js";
import { link } from "../frame/route.js";
import { inWords } from "./words.js";

const MOST_OF_A_KIND = 10;
const PAUSE_MS = 4000;

/** @type {Record<string, string>} */
const TITLES = {
  REFUND_FAILED: "Failed refund",
  MANUAL_REFUND: "Refund to pay by hand",
  REFUND_OVERDUE: "Overdue refund",
  INQUIRY: "Inquiry from a bank",
  PROVIDER_POLL_FAILING: "A provider's news cannot be read",
  ENDPOINT_DISABLED: "Webhook endpoint switched off",
  ENDPOINT_FAILING: "Failing webhook endpoint",
  SET_ASIDE: "Failing job",
  BULK_ACTION_FAILED: "Order left out of a bulk action",
};

/** @param {string} kind */
function titleOf(kind) {
  return TITLES[kind] ?? inWords(kind);
}

/** The page on which it is dealt with, if there is one. @param {AttentionItem} item */
function pageOf({ kind, id, orderId }) {
  if (orderId) return link("order", { id: orderId });
  if (kind === "ENDPOINT_DISABLED" || kind === "ENDPOINT_FAILING") return link("deliveries", { id });
  return kind === "DEAD_LETTER" || kind === "PARKED_MESSAGE" ? link("dead-letters") : null;
}

/** @param {AttentionItem} item */
function task(item) {
  const { kind, amount, order, since, detail } = item;
  const about = order && `${order.customerId}, order ${codeOf(order)} · `;
  const title = amount ? `${titleOf(kind)}: ${money.format(amount)}` : titleOf(kind);
  const href = pageOf(item);
  return html`<li>${href ? html`<a href=${href}>${title}</a>` : title}<small>${about}Since ${time(since)} · ${detail}</small></li>`;
}

/** @param {Attention} attention */
function list({ items, truncated }) {
  if (items.length === 0) return html`<p class="empty">No refund, payment, dispute or webhook is waiting for you.</p>`;
  const more = truncated.map((kind) => html`<li>${titleOf(kind)}: more follow once these are dealt with.</li>`);
  return html`<ul class="tasks">${items.map(task)}${more}</ul>`;
}

/** A hook. @returns {import("../common/reading.js").Reading<Attention>} */
function useAttention() {
  return useReading((reader) => reader.get(path`/v1/attention?limit=${MOST_OF_A_KIND}`), [], PAUSE_MS);
}

/** Nothing, if there are none. */
export function FailedRefunds() {
  const attention = useAttention();
  const items = attention.data?.items.filter(({ kind }) => kind === "REFUND_FAILED") ?? [];
  if (items.length === 0) return null;
  /** @param {Attention} all */
  const failed = (all) => list({ ...all, items, truncated: all.truncated.filter((kind) => kind === "REFUND_FAILED") });
  return html`<${Card} title="The shop's failed refunds"><${Loaded} reading=${attention}>${failed}<//><//>`;
}

export function NeedsYou() {
  const attention = useAttention();
  const isOwing = attention.data?.items.some(({ kind }) => kind === "MANUAL_REFUND");
  const aside = isOwing && html`<a href=${link("manual-refunds")}>All to pay by hand</a>`;
  return html`<${Card} title="Needs you" aside=${aside}><${Loaded} reading=${attention}>${list}<//><//>`;
}
