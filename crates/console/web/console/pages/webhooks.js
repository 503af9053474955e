// The servers that are told of each order, and what has been sent to them.

import { withQuery } from "ordersaga-client";
import { call, read } from "../common/api.js";
import { count, counted, time } from "../common/format.js";
import { Badge } from "../common/parts.js";
import { useReading } from "../common/reading.js";
import { html } from "../common/view.js";
import { Filters } from "../frame/filters.js";
import { Card, Change, Heading, Loaded, Pager, Table, noted } from "../frame/layout.js";
import { link } from "../frame/route.js";
import { askForNew, askToDelete, askToEdit, askToRotate, switchOn, urlOf } from "./webhook-forms.js";
import { ORDER_STATUSES, inWords, orderLink, statusBadge } from "./words.js";

/** @import {Column} from "../frame/layout.js" */

/** @param {Endpoint} endpoint */
function describeFilters({ statuses, causes, types }) {
  const filters = [statuses?.map((status) => ORDER_STATUSES[status]).join(", "), causes?.map(inWords).join(", ")];
  const orders = filters.filter(Boolean).join(" · ") || "Every change";
  return [types.includes("order.changed") && orders, types.includes("place.admitted") && "Offers to the waiting list"]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Endpoint} endpoint */
function stateOf({ disabled, failure }) {
  if (disabled) return noted(html`<${Badge} tone="bad">Switched off<//>`, "It answered 410");
  if (failure) return noted(html`<${Badge} tone="bad">Failing<//>`, `Since ${time(failure.since)}`);
  return html`<${Badge} tone="good">On<//>`;
}

/** @type {Column<Endpoint>[]} */
const ENDPOINT_COLUMNS = [
  { title: "Endpoint", cell: ({ endpointId, url }) => noted(html`<strong>${endpointId}</strong>`, url) },
  { title: "Hears of", cell: describeFilters },
  { title: "State", kind: "short", cell: stateOf },
  {
    title: "",
    kind: "buttons",
    cell: (endpoint) => html`
      <a class="button" href=${link("deliveries", { id: endpoint.endpointId })}>Deliveries</a>
      <${Change} act=${() => askToEdit(endpoint)}>Edit<//>
      <${Change} act=${() => askToRotate(endpoint.endpointId)}>New secret<//>
      <${Change} act=${() => askToDelete(endpoint.endpointId)}>Delete<//>
    `,
  },
];

export function Webhooks() {
  const endpoints = useReading((reader) => reader.get("/v1/webhook-endpoints"));
  const empty = "There are no endpoints yet. An endpoint is a server of yours that is told of each order.";
  return html`
    <${Heading} title="Webhooks"><${Change} look="primary" act=${askForNew}>New endpoint<//><//>
    <${Card}>
      <${Loaded} reading=${endpoints}>
        ${(/** @type {Page<Endpoint>} */ { items }) => html`
          <${Table} columns=${ENDPOINT_COLUMNS} rows=${items} keyedBy="endpointId" empty=${empty} />
        `}
      <//>
    <//>
  `;
}

/** @param {Endpoint} endpoint */
function warningOf({ disabled, failure }) {
  if (disabled)
    return html`<p class="note bad">This endpoint is switched off, because it answered 410. Nothing is sent to it until you switch it on.</p>`;
  return (
    failure &&
    html`<p class="note bad">A webhook of ${time(failure.since)} has not got through: ${failure.lastError}.</p>`
  );
}

/** The endpoint may have been switched off since the page last read it. @param {string} id @param {string} whileOn */
async function outcomeOfReplay(id, whileOn) {
  const { disabled } = await read.get(urlOf(id));
  return disabled ? "The endpoint is switched off, so nothing is sent until it is on again." : whileOn;
}

/** @param {string} id @param {Delivery} delivery */
async function replay(id, { deliveryId }) {
  await call("POST", `${urlOf(id)}/deliveries/${deliveryId}/replay`);
  return outcomeOfReplay(id, "It is being sent again.");
}

/** @param {string} id */
async function replayFailed(id) {
  const { replayed } = await call("POST", `${urlOf(id)}/replay`);
  if (replayed === 0) return "None has failed for good. Those that are pending are tried again by themselves.";
  return outcomeOfReplay(id, `Sending ${counted(replayed, "failed webhook")} again.`);
}

/** @param {Endpoint} endpoint @returns {Column<Delivery>[]} */
function deliveryColumns({ endpointId, disabled }) {
  return [
    {
      title: "Change",
      kind: "short",
      cell: ({ orderId, customerId, createdAt }) =>
        orderId ? orderLink(orderId, time(createdAt)) : noted(time(createdAt), `An offer to ${customerId}`),
    },
    { title: "Status", cell: (delivery) => noted(statusBadge(delivery.status), delivery.lastError) },
    { title: "Tries", kind: "number", cell: ({ attempts }) => count(attempts) },
    {
      title: "Next try",
      kind: "number",
      cell: ({ nextAttemptAt }) => nextAttemptAt && (disabled ? "Once it is on" : time(nextAttemptAt)),
    },
    {
      title: "",
      kind: "buttons",
      cell: (delivery) => !disabled && html`<${Change} act=${() => replay(endpointId, delivery)}>Send again<//>`,
    },
  ];
}

/** @param {{route: import("../frame/route.js").Route}} props */
export function Deliveries({ route }) {
  const { id, status = "", cursor = "" } = route.query;
  /** @type {import("../common/reading.js").Reading<[Endpoint, Page<Delivery>]>} */
  const reading = useReading((reader) =>
    Promise.all([reader.get(urlOf(id)), reader.get(withQuery(`${urlOf(id)}/deliveries`, { status, cursor }))]),
  );
  const endpoint = reading.data?.[0];
  const choices = { "": "Any", PENDING: "Pending", DELIVERED: "Delivered", FAILED: "Failed" };
  const button = endpoint?.disabled
    ? html`<${Change} look="primary" act=${() => switchOn(id)}>Switch on<//>`
    : html`<${Change} act=${() => replayFailed(id)}>Send all failed again<//>`;
  /** @param {[Endpoint, Page<Delivery>]} data */
  const table = ([endpoint, { items, nextCursor }]) => html`
    ${warningOf(endpoint)}
    <${Table} columns=${deliveryColumns(endpoint)} rows=${items} keyedBy="deliveryId" empty="There are none." />
    ${(nextCursor || cursor) && html`<${Pager} route=${route} nextCursor=${nextCursor} />`}
  `;
  return html`
    <${Heading} title="Deliveries to ${id}">${endpoint && button}<//>
    <${Card}>
      <${Filters} route=${route} fields=${{ status: { label: "Status", type: "select", choices } }} verb="Show" />
      <${Loaded} reading=${reading}>${table}<//>
    <//>
  `;
}
