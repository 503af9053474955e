// Sales and their queues.

import { now } from "../common/api.js";
import { count, day, time } from "../common/format.js";
import { Badge } from "../common/parts.js";
import { useReading } from "../common/reading.js";
import { html } from "../common/view.js";
import { Card, Change, Heading, Loaded, Table, noted } from "../frame/layout.js";
import { OptionList } from "../frame/option-list.js";
import { link } from "../frame/route.js";
import { askForMessage, askForNewSale, askToCloseSale, askToEditSale, setPaused } from "./sale-forms.js";

/** @typedef {import("../frame/layout.js").Column<CountedSale>} Column */

/** @param {Sale} sale */
export function isClosed({ closesAt }) {
  return closesAt !== null && Date.parse(closesAt) <= now();
}

/** @typedef {[tone: string | null, state: string, note?: Child]} State */

/** Of a sale that is running. @param {CountedSale} sale @returns {State} */
function stateOfStock({ lines, queue, date }) {
  const daily = lines.find((line) => line.date);
  // Such a sale also sells later days, of which the lines say nothing.
  if (daily && !queue && !date) return ["good", "Open"];
  const when = daily?.date ? `For ${day(daily.date)}` : "";
  const left = lines.filter((line) => !line.soldOut);
  const onSale = left.filter((line) => line.onSale);
  if (left.length === 0) return ["info", "Sold out", when];
  if (onSale.length === 0)
    return ["warn", "Not on sale", html`<a href=${link("stock")}>Its stock</a> cannot be ordered now`];
  const hasFree = onSale.some((line) => (line.available ?? 0) > line.claimed);
  return ["good", "Open", hasFree ? "" : "The rest is held for buyers"];
}

/** @param {CountedSale} sale @returns {State} */
function stateOf(sale) {
  const unknown = sale.lines.find((line) => line.available === null);
  if (isClosed(sale)) return [null, "Closed", sale.afterClose === "OPEN" ? "It no longer limits orders" : ""];
  if (sale.paused) return ["warn", "Paused"];
  if (unknown) return ["bad", "No stock known", `Inventory has not reported ${unknown.optionId}`];
  if (sale.opensAt && Date.parse(sale.opensAt) > now()) return ["info", "Not open yet", `Opens ${time(sale.opensAt)}`];
  return stateOfStock(sale);
}

/** @param {CountedSale} sale */
function describe(sale) {
  const notes = [
    `${count(sale.maxPerCustomer)} for each customer`,
    !sale.queue && "no queue",
    sale.accessCodeNeeded && "needs a code",
    sale.date && `for ${day(sale.date)}`,
    sale.closesAt && !isClosed(sale) && `closes ${time(sale.closesAt)}`,
    sale.waitingList > 0 && `${count(sale.waitingList)} on the waiting list`,
    sale.shutOut > 0 && `${count(sale.shutOut)} not let in`,
  ];
  const name = html`<a href=${link("orders", { saleId: sale.saleId })}><strong>${sale.saleId}</strong></a>`;
  const buyers = sale.queue && html` · <a href=${link("places", { id: sale.saleId })}>Buyers</a>`;
  const terms = html`<${OptionList} ids=${sale.optionIds} /> · ${notes.filter(Boolean).join(" · ")}${buyers}`;
  return html`${noted(name, terms)}${sale.message && html`<small><q>${sale.message}</q></small>`}`;
}

/** @param {CountedSale} sale */
function badge(sale) {
  const [tone, state, note] = stateOf(sale);
  return noted(html`<${Badge} tone=${tone}>${state}<//>`, note);
}

/** @param {CountedSale} sale */
function pauseButton({ saleId, paused }) {
  return html`<${Change} look="steady" act=${() => setPaused(saleId, !paused)}>${paused ? "Resume" : "Pause"}<//>`;
}

/** @param {CountedSale} sale */
function buttons(sale) {
  const id = sale.saleId;
  const isOpen = !isClosed(sale);
  return html`
    ${isOpen && sale.queue && html`<${Change} act=${() => askForMessage(id)}>Message<//>`}
    ${isOpen && html`<${Change} act=${() => askToCloseSale(id)}>Close<//>`}
    <${Change} act=${() => askToEditSale(id)}>Edit<//>
    ${isOpen && pauseButton(sale)}
  `;
}

/** @type {Column[]} */
const COUNT_COLUMNS = [
  { title: "Sale", cell: describe },
  { title: "State", kind: "short", cell: badge },
  { title: "Waiting", kind: "number", cell: ({ waiting }) => count(waiting) },
  { title: "Let in", kind: "number", cell: ({ admitted }) => count(admitted) },
  { title: "Ordered", kind: "number", cell: ({ ordered }) => count(ordered) },
  { title: "Lapsed", kind: "number", cell: ({ lapsed }) => count(lapsed) },
];

/** @type {Column[]} */
export const LIVE_COLUMNS = [...COUNT_COLUMNS, { title: "", kind: "buttons", cell: pauseButton }];

export function Sales() {
  const sales = useReading((reader) => reader.all("/v1/sales"));
  const columns = [...COUNT_COLUMNS, { title: "", kind: "buttons", cell: buttons }];
  const empty = "There are no sales yet. A sale puts options behind a queue, a code or a limit for each customer.";

  /** @param {CountedSale[]} all */
  const openFirst = (all) => all.toSorted((one, other) => Number(isClosed(one)) - Number(isClosed(other)));
  return html`
    <${Heading} title="Sales"><${Change} look="primary" act=${askForNewSale}>New sale<//><//>
    <${Card}>
      <${Loaded} reading=${sales}>
        ${(/** @type {CountedSale[]} */ all) => html`
          <${Table} columns=${columns} rows=${openFirst(all)} keyedBy="saleId" empty=${empty} />
        `}
      <//>
    <//>
  `;
}
