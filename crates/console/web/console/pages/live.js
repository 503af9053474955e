// What to watch during a sale.

import { INVENTORY, path } from "../common/api.js";
import { count, duration } from "../common/format.js";
import { findOptions } from "../common/options.js";
import { IN_BACKGROUND, useReading } from "../common/reading.js";
import { html } from "../common/view.js";
import { LineChart } from "../frame/charts.js";
import { Card, Heading, Loaded, Table, Tile } from "../frame/layout.js";
import { link } from "../frame/route.js";
import { NeedsYou } from "./needs-you.js";
import { LIVE_COLUMNS, isClosed } from "./sales.js";
import { COUNT_COLUMNS } from "./stock.js";

/** @import {Reader} from "../common/api.js" */
/** @import {Reading} from "../common/reading.js" */

const SPAN_MS = 120_000;
const STALLED_SECONDS = 12;
const OPTIONS_SHOWN = 12;
const OPTIONS_READ = 1000;

/** Values by time. They outlast a visit to another tab. @type {Map<number, number>[]} */
const [rates, queueLengths] = [new Map(), new Map()];
let ratesReadAt = 0;

/** Drops what has grown too old. @param {Map<number, number>} series */
function recent(series) {
  const end = Math.max(...series.keys());
  for (const time of series.keys()) if (time < end - SPAN_MS) series.delete(time);
  return [...series].sort(([one], [other]) => one - other);
}

/** @param {Reader} reader */
async function readRates(reader) {
  // The newest seconds are read twice, because an order is counted only once it has committed.
  const seconds = Math.min(SPAN_MS / 1000, Math.ceil((Date.now() - ratesReadAt) / 1000) + 2);
  /** @type {Page<{from: string, placed: number}>} */
  const { items } = await reader.get(path`/v1/order-rate?seconds=${seconds}`);
  ratesReadAt = Date.now();
  for (const { from, placed } of items) rates.set(Date.parse(from), placed);
  return recent(rates);
}

/** @param {Reader} reader */
async function readSales(reader) {
  /** @type {CountedSale[]} */
  const open = (await reader.all("/v1/sales")).filter((sale) => !isClosed(sale));
  const waiting = open.reduce((sum, sale) => sum + sale.waiting, 0);
  queueLengths.set(Date.now(), waiting);
  return { open, lengths: recent(queueLengths) };
}

/** @param {{label: string, reading: Reading<Health>, isHidden?: boolean}} props */
function Service({ label, reading: { data, fault }, isHidden }) {
  if (fault === IN_BACKGROUND || (!data && !fault)) return html`<${Tile} label=${label} figure="…" />`;
  if (fault && isHidden)
    return html`<${Tile} label=${label} figure="Unknown" tone="faint" note="It is reached through the order service." />`;
  if (fault || !data)
    return html`<${Tile} label=${label} figure="No answer" tone="bad" note="It is stopped, hung or out of reach." />`;
  if (data.status === "ok") return html`<${Tile} label=${label} figure="OK" tone="good" note="All its parts work." />`;
  return html`<${Tile} label=${label} figure="Trouble" tone="bad" note=${data.problems.join(" ")} />`;
}

/** These are true only if both services have just read them from their databases. @param {{both: Reading<Health>[]}} props */
function Backlogs({ both }) {
  const known = both.flatMap(({ data, fault }) => (data?.database === "ok" && !fault ? [data] : []));
  /** @param {string} label @param {string} figure @param {Child} note @param {boolean} isBad */
  const tile = (label, figure, note, isBad) =>
    known.length === both.length
      ? html`<${Tile} label=${label} figure=${figure} note=${note} tone=${isBad ? "bad" : ""} />`
      : html`<${Tile} label=${label} figure="Unknown" note="A service has not said." tone="faint" />`;
  const delay = Math.max(0, ...known.map((health) => health.outboxAgeSeconds));
  const lag = known.reduce((sum, health) => sum + health.consumerLag, 0);
  const dead = known.reduce((sum, health) => sum + health.deadLetters + health.parked, 0);
  return [
    tile("Message delay", duration(delay), "The oldest not yet sent", delay >= STALLED_SECONDS),
    tile("Messages waiting", count(lag), "Sent, and not yet handled", false),
    tile("Dead letters", count(dead), html`<a href=${link("dead-letters")}>Messages set aside</a>`, dead > 0),
  ];
}

/** @param {{label: string, points: [number, number][]}} props */
function Series({ label, points }) {
  const peak = Math.max(0, ...points.map(([, value]) => value));
  return html`
    <p class="figure">${count(points.at(-1)?.[1] ?? 0)}</p>
    <${LineChart} label=${label} points=${points} spanMs=${SPAN_MS} />
    <small>The last two minutes. Peak: ${count(peak)}</small>
  `;
}

export function Live() {
  const order = useReading((reader) => reader.get("/healthz"));
  const inventory = useReading((reader) => reader.get(`${INVENTORY}/healthz`));
  const rate = useReading(readRates);
  const sales = useReading(readSales);
  const options = useReading((reader) => findOptions(reader, "", OPTIONS_READ));

  /** @param {StockOption[]} all */
  const busiest = (all) => all.toSorted((one, other) => other.held - one.held).slice(0, OPTIONS_SHOWN);
  /** @typedef {NonNullable<typeof sales.data>} Sales */
  // The sales come before anything whose height changes, so that Pause stays under the pointer.
  return html`
    <${Heading} title="Live" />
    <${Card} title="Open sales">
      <${Loaded} reading=${sales}>
        ${(/** @type {Sales} */ { open }) => html`
          <${Table} columns=${LIVE_COLUMNS} rows=${open} keyedBy="saleId" empty="No sale is open." />
        `}
      <//>
    <//>
    <div class="tiles">
      <${Service} label="Order service" reading=${order} />
      <${Service} label="Inventory service" reading=${inventory} isHidden=${Boolean(order.fault)} />
      <${Backlogs} both=${[order, inventory]} />
    </div>
    <${NeedsYou} />
    <div class="pair">
      <${Card} title="Orders a second">
        <${Loaded} reading=${rate}>
          ${(/** @type {[number, number][]} */ points) => html`<${Series} label="Orders a second" points=${points} />`}
        <//>
      <//>
      <${Card} title="Buyers waiting">
        <${Loaded} reading=${sales}>
          ${(/** @type {Sales} */ { lengths }) => html`<${Series} label="Buyers waiting" points=${lengths} />`}
        <//>
      <//>
    </div>
    <${Card} title="Stock with the most units held" aside=${html`<a href=${link("stock")}>All stock</a>`}>
      <${Loaded} reading=${options}>
        ${(/** @type {Page<StockOption>} */ { items, nextCursor }) => html`
          <${Table} columns=${COUNT_COLUMNS} rows=${busiest(items)} keyedBy="optionId" empty="There are no options yet." />
          ${nextCursor && html`<small>Among the first ${count(OPTIONS_READ)} options, by id.</small>`}
        `}
      <//>
    <//>
  `;
}
