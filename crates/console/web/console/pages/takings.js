// The books, as `GET /v1/takings` sums them.

import { Refusal, withQuery } from "ordersaga-client";
import { useLayoutEffect, useState } from "preact/hooks";
import { addDays, day } from "../common/format.js";
import * as money from "../common/money.js";
import { useOptionNames } from "../common/names.js";
import { refreshAll, useReading } from "../common/reading.js";
import { html, sleep } from "../common/view.js";
import { BarChart } from "../frame/charts.js";
import { OWN_TIME_ZONE, localTime } from "../frame/filled.js";
import { Input } from "../frame/inputs.js";
import { Card, Heading, Loaded, Table, Tile } from "../frame/layout.js";
import { inPlainWords } from "../frame/refusals.js";
import { link } from "../frame/route.js";
import { toCsv } from "./takings-csv.js";
import { monthChoices, monthOf, periodOf } from "./takings-months.js";
import { inWords, meansOf } from "./words.js";

/** @typedef {{from: string, to: string, timeZone: string, by: string}} Query */
/** @typedef {Takings | {refusal: Error}} Answer */

/** The service sums for up to 40 s. */
const TIMEOUT_MS = 60_000;
/** A date that is being typed passes through others, which need not be summed. */
const TYPING_PAUSE_MS = 300;
const MOST_BARS = 366;
const MOST_NAMED = 2000;
const SUMS = /** @type {const} */ ([
  ["charged", "Charged"],
  ["refunded", "Refunded"],
  ["disputed", "Disputed"],
  ["net", "Net"],
  ["tax", "Tax"],
]);
/** @type {Record<string, {title: string, nameOf: (row: TakingsRow, nameOfOption: (id: string) => string) => string}>} */
const GROUPINGS = {
  day: { title: "Day", nameOf: ({ date }) => day(date ?? "") },
  method: { title: "Method", nameOf: meansOf },
  taxRate: { title: "Tax rate", nameOf: ({ taxRate }) => (taxRate === undefined ? "No rate" : `${taxRate}%`) },
  option: {
    title: "Option",
    nameOf: ({ optionId, charge }, nameOfOption) =>
      optionId ? nameOfOption(optionId) : inWords(charge) || "Beyond the bill",
  },
};

/**
 * A refusal is an answer and not a fault, so that a period that is too long is not summed again and again.
 * @param {import("../common/api.js").Reader} reader @param {Query} query @returns {Promise<Answer>}
 */
async function readTakings(reader, query) {
  // The service would fill in what is missing, and sum something that the controls do not say.
  if (!query.from || !query.to || !query.timeZone.trim())
    return { refusal: new Error("Fill in both days and the time zone.") };
  await sleep(TYPING_PAUSE_MS);
  try {
    return await reader.get(withQuery("/v1/takings", query), TIMEOUT_MS);
  } catch (error) {
    if (error instanceof Refusal && ["invalid_request", "period_too_long"].includes(error.code))
      return { refusal: error };
    throw error;
  }
}

/** @param {Takings} takings @param {Query} query */
function download({ rows }, { from, to, by }) {
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob([toCsv(rows, by)], { type: "text/csv" }));
  anchor.download = `takings-by-${by}-${from}-to-${to}.csv`;
  anchor.click();
  URL.revokeObjectURL(anchor.href);
}

/** @param {{days: TakingsRow[], query: Query, format: (amount: number) => string}} props */
function DayChart({ days, query: { from, to }, format }) {
  const length = (Date.parse(to) - Date.parse(from)) / 86_400_000 + 1;
  if (length > MOST_BARS) return null;
  const bars = Array.from({ length }, (_, index) => {
    const date = addDays(from, index);
    const { net = 0, charged = 0 } = days.find((row) => row.date === date) ?? {};
    return { value: net, whole: charged, title: `${day(date)}: ${format(net)} of ${format(charged)} charged` };
  });
  return html`
    <${BarChart} label="Net for each day" bars=${bars} />
    <div class="axis"><small>${day(from)}</small><small>Net. Faint: all that was charged</small><small>${day(to)}</small></div>
  `;
}

/** @param {{totals: TakingsSums, rows: TakingsRow[], query: Query}} props */
function InCurrency({ totals, rows, query }) {
  const { currency } = totals;
  const grouping = GROUPINGS[query.by];
  const nameOfOption = useOptionNames(rows.slice(0, MOST_NAMED).flatMap(({ optionId }) => optionId ?? []));
  /** @param {number} amount */
  const format = (amount) => money.format({ amount, currency });
  /** @type {import("../frame/layout.js").Column<TakingsRow>[]} */
  const columns = [
    { title: grouping.title, cell: (row) => (row.unsplit ? "Not split" : grouping.nameOf(row, nameOfOption)) },
  ];
  for (const [name, title] of SUMS) columns.push({ title, kind: "number", cell: (row) => format(row[name]) });
  return html`
    <div class="tiles">${SUMS.map(([name, label]) => html`<${Tile} label=${label} figure=${format(totals[name])} />`)}</div>
    <${Card} title="By ${grouping.title.toLowerCase()}, in ${currency}">
      ${query.by === "day" && html`<${DayChart} days=${rows} query=${query} format=${format} />`}
      <${Table} columns=${columns} rows=${rows.map((row, place) => ({ ...row, place }))} keyedBy="place" />
    <//>
  `;
}

/** @param {import("../frame/route.js").Route} route @returns {Query} */
function queryIn(route) {
  const today = localTime(Date.now()).slice(0, 10);
  const { from = addDays(today, -29), to = today, timeZone = OWN_TIME_ZONE, by } = route.query;
  return { from, to, timeZone, by: Object.hasOwn(GROUPINGS, by) ? by : "day" };
}

/** @param {Query} query @returns {import("../frame/filled.js").Fields} */
function fieldsOf({ from, to, timeZone, by }) {
  const month = monthOf(from, to);
  const groupings = Object.fromEntries(Object.entries(GROUPINGS).map(([name, { title }]) => [name, title]));
  return {
    month: { label: "Month", type: "select", choices: monthChoices(month), value: month },
    from: { label: "From", type: "date", value: from },
    to: { label: "To", type: "date", value: to },
    timeZone: { label: "Time zone", value: timeZone },
    by: { label: "By", type: "select", choices: groupings, value: by },
  };
}

/**
 * The controls act at once, so that what is shown and downloaded is always what they say.
 * @param {{route: import("../frame/route.js").Route}} props
 */
export function Takings({ route }) {
  const [query, setQuery] = useState(() => queryIn(route));
  useLayoutEffect(() => setQuery(queryIn(route)), [route]);
  const takings = useReading((reader) => readTakings(reader, query), [query], null);
  const fields = fieldsOf(query);

  /** @param {Partial<Query>} changes */
  function change(changes) {
    const changed = { ...query, ...changes };
    setQuery(changed);
    // Going to the address would draw the page afresh, and take the focus from the control.
    history.replaceState(null, "", link("takings", changed));
  }

  /** @param {Answer} answer */
  function byCurrency(answer) {
    if ("refusal" in answer) return html`<p class="note bad" role="alert">${inPlainWords(answer.refusal, fields)}</p>`;
    if (answer.totals.length === 0) return html`<${Card}><p class="empty">No money moved on these days.</p><//>`;
    return answer.totals.map((totals) => {
      const rows = answer.rows.filter(({ currency }) => currency === totals.currency);
      return html`<${InCurrency} key=${totals.currency} totals=${totals} rows=${rows} query=${query} />`;
    });
  }
  const { data, readAt } = takings;
  return html`
    <${Heading} title="Takings">
      ${
        data &&
        "rows" in data &&
        html`
        <small>As of ${new Date(readAt).toLocaleTimeString()}</small>
        <button onClick=${refreshAll}>Read again</button>
        <button onClick=${() => download(data, query)}>Download CSV</button>
      `
      }
    <//>
    <${Card}>
      <div class="filters">
        ${Object.entries(fields).map(
          ([name, field]) => html`
          <${Input} key=${name} field=${field} value=${field.value}
            set=${(/** @type {string} */ value) => change(name === "month" ? periodOf(value) : { [name]: value })} />
        `,
        )}
      </div>
    <//>
    <${Loaded} reading=${takings}>${byCurrency}<//>
    <small>Tax is what the charges included, less that in the refunds. Refunds that are still owed, and the providers' fees, are not in these. What old units pay of an exchange counts as both refunded and charged.</small>
  `;
}
