// The days for which the basket's daily stock can be had.

import { useRef } from "preact/hooks";
import { addDays, count, day } from "../console/common/format.js";
import { refreshAll, useReading } from "../console/common/reading.js";
import { html } from "../console/common/view.js";
import { choices, choose } from "./contents.js";
import { readOptions } from "./options.js";

/** Each day is one request. */
const DAYS_AT_A_TIME = 8;
const PAUSE_MS = 15_000;
const WEEKDAYS = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"];

/** @typedef {{date: string, options: StockOption[]}} Day */

/** The dates that are worth asking about. Inventory has the last word. @param {StockOption[]} options With their holders. */
function datesOf(options) {
  const calendars = options.flatMap(({ daily }) => daily ?? []);
  const today = options[0]?.date;
  if (!today || calendars.length === 0) return [];
  const length = Math.min(...calendars.map(({ daysAhead }) => daysAhead)) + 1;
  /** @param {string} date @param {Daily} daily */
  const isOpen = (date, { weekdays, closedDates }) =>
    weekdays.includes(WEEKDAYS[new Date(date).getUTCDay()]) && !closedDates.includes(date);
  const dates = Array.from({ length }, (_, days) => addDays(today, days));
  return dates.filter((date) => calendars.every((daily) => isOpen(date, daily)));
}

/** @param {import("../console/common/api.js").Reader} reader @param {string[]} ids @param {number} most */
async function readDays(reader, ids, most) {
  const options = await readOptions(reader, ids);
  const holderIds = options.flatMap(({ stockOf }) => stockOf ?? []);
  const dates = datesOf([...options, ...(await readOptions(reader, holderIds))]);
  const reads = dates.slice(0, most).map(async (date) => ({ date, options: await readOptions(reader, ids, date) }));
  const days = (await Promise.all(reads)).filter(({ options }) => options.every(({ onSale }) => onSale));
  return { days, hasMore: dates.length > most };
}

/** @param {Day} day */
function hasStock({ options }) {
  return options.every(({ available }) => available > 0);
}

/** @param {Day} day */
function describeStock({ options }) {
  return options.map(({ name, available }) => {
    const stock = available > 0 ? `${count(available)} left` : "Sold out";
    return html`<small>${options.length > 1 && `${name}: `}${stock}</small>`;
  });
}

/**
 * A hook that gives the input, and the date that it shows as chosen. Only that date is ever ordered.
 * @param {string[]} ids Of options with daily stock.
 */
export function useDayInput(ids) {
  const wanted = useRef(DAYS_AT_A_TIME);
  const { data, fault } = useReading((reader) => readDays(reader, ids, wanted.current), ids, PAUSE_MS);
  const picked = choices.use().date;
  const { days = [], hasMore = false } = data ?? {};
  // If the only day is not the one that the buyer had picked, they must pick it themselves.
  const onlyDate = days.length === 1 && !hasMore ? days[0].date : "";
  const date = days.filter(hasStock).find((each) => each.date === (picked || onlyDate))?.date;

  function showMore() {
    wanted.current += DAYS_AT_A_TIME;
    refreshAll();
  }
  /** @param {Day} each */
  const offer = (each) => html`
    <label key=${each.date}>
      <input type="radio" name="day" value=${each.date} checked=${each.date === date} disabled=${!hasStock(each)}
        onChange=${() => choose({ date: each.date })} />
      <span>${day(each.date)}${describeStock(each)}</span>
    </label>
  `;
  const input = html`
    <fieldset class="field">
      <legend>Pickup day</legend>
      <div class="days">${days.map(offer)}</div>
      ${fault && html`<small class="warn">We cannot look up the days right now.</small>`}
      ${data && !hasMore && !days.some(hasStock) && html`<p class="note warn">There is no day on which all of this can be had.</p>`}
      ${hasMore && html`<button type="button" class="quiet" onClick=${showMore}>Show later days</button>`}
    </fieldset>
  `;
  return { date, input };
}
