// One option's daily stock on the coming days: what to bake.

import { withQuery } from "ordersaga-client";
import { addDays, day } from "../common/format.js";
import { Badge } from "../common/parts.js";
import { useReading } from "../common/reading.js";
import { html } from "../common/view.js";
import { Card, Change, Heading, Loaded, Table } from "../frame/layout.js";
import { link } from "../frame/route.js";
import { askToEditOption, urlOf } from "./stock-forms.js";
import { SharedCounts, UNIT_COLUMNS, adjustButton, isOnlyAStock } from "./stock.js";

const DAYS_SHOWN = 14;
const PAUSE_MS = 5000;

/** @param {import("../common/api.js").Reader} reader @param {string} id @param {string} [from] */
async function readDays(reader, id, from) {
  /** @type {StockOption} */
  const { date: today } = await reader.get(urlOf(id));
  if (!today) return [];
  const dates = Array.from({ length: DAYS_SHOWN }, (_, index) => addDays(from ?? today, index));
  return Promise.all(dates.map((date) => reader.get(withQuery(urlOf(id), { date }))));
}

/** @param {StockOption} option */
function buttons(option) {
  return html`
    <a class="button" href=${link("orders", { optionId: option.optionId, date: option.date })}>Orders</a>
    ${adjustButton(option)}
  `;
}

/** @param {StockOption} option */
function badge(option) {
  const { dateClosed, onSale, available } = option;
  if (dateClosed) return html`<${Badge}>Closed<//>`;
  if (isOnlyAStock(option)) return html`<${Badge}>Through its sharers<//>`;
  if (!onSale) return html`<${Badge}>Not taken now<//>`;
  return available > 0 ? html`<${Badge} tone="good">Taken now<//>` : html`<${Badge} tone="warn">None left<//>`;
}

/** @type {import("../frame/layout.js").Column<StockOption>[]} */
const COLUMNS = [
  {
    title: "Day",
    cell: (option) => html`<strong>${day(option.date ?? "")}</strong><${SharedCounts} option=${option} />`,
  },
  { title: "Orders", kind: "short", cell: badge },
  ...UNIT_COLUMNS,
  { title: "", kind: "buttons", cell: buttons },
];

/** @param {{route: import("../frame/route.js").Route}} props */
export function Days({ route }) {
  const { id, from } = route.query;
  const days = useReading((reader) => readDays(reader, id, from), [], PAUSE_MS);
  const lastDate = days.data?.at(-1)?.date;
  return html`
    <${Heading} title=${days.data?.[0]?.name ?? id}>
      ${lastDate && html`<a class="button" href=${link("days", { id, from: addDays(lastDate, 1) })}>Later days</a>`}
      <${Change} act=${() => askToEditOption(id)}>Edit the calendar<//>
    <//>
    <${Card}>
      <${Loaded} reading=${days}>
        ${(/** @type {StockOption[]} */ rows) => html`
          <${Table} columns=${COLUMNS} rows=${rows} keyedBy="date" empty="This option has no daily stock." />
        `}
      <//>
    <//>
  `;
}
