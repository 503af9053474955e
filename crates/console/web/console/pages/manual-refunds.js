// The buyers whom staff have yet to pay back by hand.

import { path } from "../common/api.js";
import { codeOf, time } from "../common/format.js";
import * as money from "../common/money.js";
import { useReading } from "../common/reading.js";
import { html } from "../common/view.js";
import { Card, Change, Heading, Loaded, Table, noted } from "../frame/layout.js";
import { askToMarkPaid } from "./open-refunds.js";
import { inWords, orderLink } from "./words.js";

/** @typedef {Refund & {order: Order}} Owed */

const MOST_SHOWN = 50;
/** Each reading asks for every order that is shown. */
const PAUSE_MS = 15_000;

/** @param {import("../common/api.js").Reader} reader @returns {Promise<Page<Owed>>} */
async function readOwed(reader) {
  /** @type {Page<Refund>} */
  const { items, nextCursor } = await reader.first("/v1/refunds?provider=manual&status=PENDING", MOST_SHOWN);
  const owed = items.map(async (refund) => ({
    ...refund,
    order: await reader.get(path`/v1/orders/${refund.orderId}`),
  }));
  return { items: await Promise.all(owed), nextCursor };
}

/** @type {import("../frame/layout.js").Column<Owed>[]} */
const COLUMNS = [
  {
    title: "Order",
    kind: "short",
    cell: ({ order, createdAt }) =>
      noted(orderLink(order.orderId, html`<code>${codeOf(order)}</code>`), time(createdAt)),
  },
  { title: "Customer", cell: ({ order, reason }) => noted(order.customerId, reason) },
  { title: "Had paid by", cell: ({ order, method }) => noted(inWords(method), order.payment?.providerReference) },
  { title: "Amount", kind: "number", cell: ({ amount }) => money.format(amount) },
  {
    title: "",
    kind: "buttons",
    cell: (refund) => html`<${Change} act=${() => askToMarkPaid(refund, refund.order)}>Mark as paid<//>`,
  },
];

export function ManualRefunds() {
  const owed = useReading(readOwed, [], PAUSE_MS);
  /** @param {Page<Owed>} page */
  const table = ({ items, nextCursor }) => html`
    <${Table} columns=${COLUMNS} rows=${items} keyedBy="refundId" empty="Nobody is waiting to be paid by hand." />
    ${nextCursor && html`<small>More follow once these are paid.</small>`}
  `;
  return html`<${Heading} title="Refunds to pay by hand" /><${Card}><${Loaded} reading=${owed}>${table}<//><//>`;
}
