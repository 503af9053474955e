// Finding orders.

import { withQuery } from "ordersaga-client";
import { call, path } from "../common/api.js";
import { addDays, codeOf, counted, time } from "../common/format.js";
import * as money from "../common/money.js";
import { useReading } from "../common/reading.js";
import { html } from "../common/view.js";
import { ask } from "../frame/dialog.js";
import { Filters } from "../frame/filters.js";
import { Card, Change, Heading, Loaded, Pager, Table, noted } from "../frame/layout.js";
import { couldBe, eachOnce, optionMeant, optionNamed, ordersNamed, ordersOfMoney } from "./finding.js";
import { NamedLines, noteOnItems } from "./handing-over.js";
import { ORDER_STATUSES, inWords, orderBadge, orderLink } from "./words.js";

/** @import {Reader} from "../common/api.js" */

const PAUSE_MS = 5000;

/** What is chosen like a status, and is another filter in the API. @type {Record<string, Record<string, string>>} */
const STATES = { unfulfilled: { fulfilled: "false" }, disputed: { disputed: "true" } };

/** @type {import("../frame/filled.js").Fields} */
const FILTERS = {
  text: { label: "Code, customer, or reference of an order, a payment or a refund", type: "search" },
  status: {
    label: "Status",
    type: "select",
    choices: { "": "Any", ...ORDER_STATUSES, unfulfilled: "To hand over", disputed: "Disputed" },
  },
  optionId: { label: "Option or hall" },
  saleId: { label: "Sale" },
  date: { label: "For the day", type: "date" },
  from: { label: "Placed from", type: "date" },
  to: { label: "Placed until", type: "date" },
};

/** In the reader's time zone. @param {string | undefined} date */
function startOf(date) {
  return date ? new Date(`${date}T00:00`).toISOString() : null;
}

/** All but the text, as the API has them. @param {Reader} reader @param {Record<string, string>} query */
async function filtersIn(reader, { status = "", optionId = "", saleId = "", date = "", from, to, cursor = "" }) {
  const stockOf = optionId && (await optionMeant(reader, optionId));
  const times = { placedFrom: startOf(from), placedTo: startOf(to && addDays(to, 1)) };
  return { ...(STATES[status] ?? { status }), stockOf, saleId, date, ...times, cursor };
}

/** @param {Reader} reader @param {Record<string, string>} query @returns {Promise<Page<Order>>} */
async function search(reader, query) {
  const { text, cursor } = query;
  const filters = await filtersIn(reader, query);
  /** @param {Record<string, string>} more @returns {Promise<Page<Order>>} */
  const list = (more) => reader.get(withQuery("/v1/orders", { ...filters, ...more }));
  if (!text) return list({});

  // The orders that the text names come first, whatever the other filters say.
  const [page, ...named] = await Promise.all([
    couldBe(text, "id") ? list({ customer: text }) : { items: [], nextCursor: null },
    cursor ? [] : ordersNamed(reader, text),
    cursor ? [] : ordersOfMoney(reader, text),
  ]);
  const items = eachOnce([...named.flat(), ...page.items]);
  if (items.length > 0 || page.nextCursor || filters.stockOf) return { ...page, items };
  const stockOf = await optionNamed(reader, text);
  return stockOf ? list({ stockOf }) : page;
}

/** @type {import("../frame/layout.js").Column<Order>[]} */
const COLUMNS = [
  {
    title: "Order",
    kind: "short",
    cell: (order) => noted(orderLink(order.orderId, html`<code>${codeOf(order)}</code>`), time(order.placedAt)),
  },
  { title: "Customer", cell: ({ customerId }) => customerId },
  { title: "Items", cell: (order) => noted(html`<${NamedLines} lines=${order.items} />`, noteOnItems(order)) },
  { title: "Goods", kind: "number", cell: ({ total }) => money.format(total) },
  { title: "Status", kind: "short", cell: (order) => noted(orderBadge(order), inWords(order.reason)) },
];

/** @param {string} [customer] */
export function askToErase(customer) {
  ask({
    title: "Erase a customer",
    text: "Their orders get a made-up name and lose their details, such as the address. The money and the stock stay. This cannot be undone.",
    verb: "Erase for good",
    isGrave: true,
    fields: {
      customerId: { label: "Customer id", value: customer, required: true },
      again: { label: "The same id again", required: true },
      resetLimits: { label: "Also if they could then buy a sale's limit again", type: "checkbox" },
      force: { label: "Also if an order is not handed over", type: "checkbox" },
    },
    async submit(form) {
      const id = form.text("customerId") ?? "";
      if (form.text("again") !== id) throw form.fault("again", "the two differ.");
      const allowed = { resetLimits: form.isOn("resetLimits"), force: form.isOn("force") };
      const { orders } = await call("POST", path`/v1/customers/${id}/erase`, allowed);
      return orders > 0
        ? `The customer is erased from ${counted(orders, "order")}.`
        : "No order has this customer, or none any more.";
    },
  });
}

/** @param {{route: import("../frame/route.js").Route}} props */
export function Orders({ route }) {
  const found = useReading((reader) => search(reader, route.query), [], PAUSE_MS);
  /** @param {Page<Order>} page */
  const table = ({ items, nextCursor }) => html`
    <${Table} columns=${COLUMNS} rows=${items} keyedBy="orderId"
      empty=${nextCursor ? "None of the orders looked at so far matches. Go on to older ones." : "No order was found."} />
    ${(items.length > 0 || nextCursor || route.query.cursor) && html`<${Pager} route=${route} nextCursor=${nextCursor} />`}
  `;
  return html`
    <${Heading} title="Orders"><${Change} act=${() => askToErase()}>Erase a customer<//><//>
    <${Card}>
      <div class="with-search"><${Filters} route=${route} fields=${FILTERS} verb="Find" /></div>
      <${Loaded} reading=${found}>${table}<//>
    <//>
  `;
}
