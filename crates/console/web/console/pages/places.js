// The buyers in one sale's queue, with its waiting list and its offers.

import { withQuery } from "ordersaga-client";
import { path } from "../common/api.js";
import { time } from "../common/format.js";
import { linesInWords } from "../common/lines.js";
import { useOptionNames } from "../common/names.js";
import { Badge } from "../common/parts.js";
import { useReading } from "../common/reading.js";
import { html } from "../common/view.js";
import { Card, Heading, Loaded, Table, noted } from "../frame/layout.js";
import { link } from "../frame/route.js";
import { isClosed } from "./sales.js";

/** @typedef {Page<ListedPlace> & {sale: CountedSale}} Places */

const PAUSE_MS = 5000;
/** @type {Record<string, {title: string, filter: Record<string, unknown>}>} */
const VIEWS = {
  all: { title: "Everyone", filter: {} },
  list: { title: "Waiting list", filter: { state: "WAITING", notify: true } },
  turns: { title: "Turns and offers", filter: { state: "ADMITTED" } },
};

/** A closed sale keeps its places as they were. @param {ListedPlace} place @param {Sale} sale @returns {[string | null, string, string?]} */
function stateOf({ state, notify, turnExpiresAt }, sale) {
  const isQueueing = sale.queue && !isClosed(sale);
  const honoursTurns = isQueueing || (sale.queue && sale.afterClose === "REFUSE");
  if (state === "ORDERED") return ["good", "Ordered"];
  if (state === "LAPSED") return [null, notify ? "Offer lapsed" : "Turn lapsed"];
  if (state === "ADMITTED" && !honoursTurns) return [null, "Needs no turn"];
  if (state === "ADMITTED") return ["info", notify ? "Has an offer" : "Has a turn", `Until ${time(turnExpiresAt)}`];
  if (!isQueueing) return [null, "Not let in"];
  if (state === "PASSED_OVER") return [null, "Away"];
  return ["warn", notify ? "On the waiting list" : "Waiting"];
}

/** @param {{places: Places}} props */
function PlaceTable({ places: { items, sale } }) {
  const nameOf = useOptionNames(sale.optionIds);
  /** @param {ListedPlace} place */
  function badge(place) {
    const [tone, state, note] = stateOf(place, sale);
    return noted(html`<${Badge} tone=${tone}>${state}<//>`, note);
  }
  /** @type {import("../frame/layout.js").Column<ListedPlace>[]} */
  const columns = [
    { title: "Customer", cell: ({ customerId }) => customerId },
    { title: "For", cell: (place) => linesInWords(place.items, nameOf) },
    { title: "State", kind: "short", cell: badge },
  ];
  return html`<${Table} columns=${columns} rows=${items} keyedBy="customerId" empty="There is nobody." />`;
}

/** @param {{route: import("../frame/route.js").Route}} props */
export function Places({ route }) {
  const { id, cursor } = route.query;
  const view = Object.hasOwn(VIEWS, route.query.view) ? route.query.view : "all";
  /** @param {import("../common/api.js").Reader} reader @returns {Promise<Places>} */
  async function readPlaces(reader) {
    const url = path`/v1/sales/${id}`;
    const page = await reader.get(withQuery(`${url}/places`, { ...VIEWS[view].filter, cursor }));
    return { ...page, sale: await reader.get(url) };
  }
  const places = useReading(readPlaces, [], PAUSE_MS);
  const nextCursor = places.data?.nextCursor;
  return html`
    <${Heading} title="Buyers of ${id}">
      ${Object.entries(VIEWS).map(
        ([name, { title }]) => html`
        <a class="button ${name === view ? "primary" : ""}" href=${link("places", { id, view: name })}>${title}</a>
      `,
      )}
    <//>
    <${Card}>
      <${Loaded} reading=${places}>${(/** @type {Places} */ data) => html`<${PlaceTable} places=${data} />`}<//>
      <nav class="pager" aria-label="Pages">
        <small>In the order of the queue.</small>
        ${cursor && html`<a class="button" href=${link("places", { id, view })}>The front</a>`}
        ${nextCursor && html`<a class="button" href=${link("places", { id, view, cursor: nextCursor })}>Further back</a>`}
      </nav>
    <//>
  `;
}
