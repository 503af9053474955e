// Options and their stock.

import { useState } from "preact/hooks";
import { now } from "../common/api.js";
import { count, counted, day, time } from "../common/format.js";
import * as money from "../common/money.js";
import { useOptionNames } from "../common/names.js";
import { findOptions } from "../common/options.js";
import { useReading } from "../common/reading.js";
import { html } from "../common/view.js";
import { Card, Change, Heading, Loaded, Table, noted } from "../frame/layout.js";
import { OptionSearch } from "../frame/option-picker.js";
import { link } from "../frame/route.js";
import { askForAdjustment, askForNewOption, askToEditOption } from "./stock-forms.js";

/** @typedef {import("../frame/layout.js").Column<StockOption>} Column */

const MOST_SHOWN = 200;
const COUNTS = /** @type {const} */ (["available", "held", "sold"]);

/** A hall or an oven, of which buyers order only the sharers. @param {StockOption} option */
export function isOnlyAStock({ sharedWith, orderable, price }) {
  return sharedWith.length > 0 && (!orderable || price.amount === 0);
}

/** @param {StockOption} option */
function availability(option) {
  const { orderable, orderableFrom, orderableUntil, onSale, date, dateClosed } = option;
  if (dateClosed) return "closed today";
  if (isOnlyAStock(option)) return "not sold by itself";
  if (!orderable) return "not on sale";
  if (orderableFrom && Date.parse(orderableFrom) > now()) return `on sale from ${time(orderableFrom)}`;
  if (orderableUntil && Date.parse(orderableUntil) <= now()) return `off sale since ${time(orderableUntil)}`;
  if (!onSale) return date ? "takes no more orders for today" : "not on sale now";
  return orderableUntil ? `until ${time(orderableUntil)}` : "";
}

/** What is available of a sharer is the lesser of two counts. @param {{option: StockOption}} props */
export function SharedCounts({ option: { stockOf, ownAvailable, holderAvailable, dateClosed } }) {
  const nameOf = useOptionNames(stockOf ? [stockOf] : []);
  if (!stockOf) return null;
  if (ownAvailable === null || dateClosed) return html`<small>From the stock of ${nameOf(stockOf)}</small>`;
  return html`<small>${count(ownAvailable)} of its own left, and ${count(holderAvailable ?? 0)} in ${nameOf(stockOf)}</small>`;
}

/** @param {StockOption} option */
function describe(option) {
  const { optionId, daily, date, sharedWith } = option;
  const notes = [
    optionId,
    daily && `${count(daily.quantity)} a day`,
    date && `counts of ${day(date)}`,
    sharedWith.length > 0 && `shared by ${counted(sharedWith.length, "option")}`,
    availability(option),
  ];
  const name = noted(html`<strong>${option.name}</strong>`, notes.filter(Boolean).join(" · "));
  return html`${name}<${SharedCounts} option=${option} />`;
}

/** Units that were added to a closed date could not be ordered. @param {StockOption} option */
export function adjustButton(option) {
  const hasStock = option.ownAvailable !== null && !option.dateClosed;
  return hasStock && html`<${Change} act=${() => askForAdjustment(option)}>Adjust<//>`;
}

/** @param {StockOption} option */
function bar(option) {
  const shares = COUNTS.toReversed().map((name) => html`<span class=${name} style=${{ flexGrow: option[name] }} />`);
  return html`<div class="bar">${shares}</div>`;
}

/** @type {Column[]} */
export const UNIT_COLUMNS = [
  {
    title: "Available",
    kind: "number",
    cell: ({ available }) => html`<span class="available">${count(available)}</span>`,
  },
  { title: "Held", kind: "number", cell: ({ held }) => html`<span class="held">${count(held)}</span>` },
  { title: "Sold", kind: "number", cell: ({ sold }) => html`<span class="sold">${count(sold)}</span>` },
  { title: "", kind: "short", cell: bar },
];

/** @type {Column[]} */
export const COUNT_COLUMNS = [
  { title: "Option", cell: describe },
  { title: "Price", kind: "number", cell: ({ price }) => money.format(price) },
  ...UNIT_COLUMNS,
];

/** @param {StockOption} option */
function buttons(option) {
  return html`
    ${option.date && html`<a class="button" href=${link("days", { id: option.optionId })}>Days</a>`}
    ${adjustButton(option)}
    <${Change} act=${() => askToEditOption(option.optionId)}>Edit<//>
  `;
}

export function Stock() {
  const [typed, setTyped] = useState("");
  const options = useReading((reader) => findOptions(reader, typed, MOST_SHOWN), [typed]);
  const columns = [...COUNT_COLUMNS, { title: "", kind: "buttons", cell: buttons }];
  const empty = typed.trim()
    ? "No option matches."
    : "There are no options yet. An option is one thing that can be bought.";

  /** @param {Page<StockOption>} page */
  const table = ({ items, nextCursor }) => html`
    <${Table} columns=${columns} rows=${items} keyedBy="optionId" empty=${empty} />
    ${nextCursor && html`<p class="empty">These are the first ${count(MOST_SHOWN)}. Type to find others.</p>`}
  `;
  return html`
    <${Heading} title="Stock">
      <${Change} act=${() => void (location.hash = link("import"))}>Import a file<//>
      <${Change} look="primary" act=${askForNewOption}>New option<//>
    <//>
    <${Card}>
      <${OptionSearch} typed=${typed} set=${setTyped} />
      <${Loaded} reading=${options}>${table}<//>
    <//>
  `;
}
