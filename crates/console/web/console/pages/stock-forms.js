// Creating, editing and adjusting an option.

import { newKey } from "ordersaga-client";
import { INVENTORY, call, path, read } from "../common/api.js";
import { count, day } from "../common/format.js";
import * as money from "../common/money.js";
import { nameAndId } from "../common/options.js";
import { whyUnread } from "../common/reading.js";
import { ask } from "../frame/dialog.js";
import { OWN_TIME_ZONE, localTime } from "../frame/filled.js";
import { change, creator, editsIn } from "../frame/saving.js";

/** @import {Fields, Filled} from "../frame/filled.js" */

const WEEKDAYS = { MON: "Mon", TUE: "Tue", WED: "Wed", THU: "Thu", FRI: "Fri", SAT: "Sat", SUN: "Sun" };
const KINDS = {
  plain: "One supply",
  daily: "A fresh supply each day",
  none: "None of its own: it only shares another's",
};

/** @param {string} id */
export function urlOf(id) {
  return INVENTORY + path`/v1/options/${id}`;
}

/** What a form needs before it can open. @param {string} url */
function readForForm(url) {
  return read.get(url).catch((error) => Promise.reject(new Error(whyUnread(error))));
}

/** @param {Daily | null | undefined} daily @param {(values: Record<string, unknown>) => boolean} when @returns {Fields} */
function dailyFields(daily, when) {
  const width = "half";
  return {
    quantity: { label: "Units a day", value: daily?.quantity, required: true, width, when },
    timeZone: { label: "Time zone", value: daily?.timeZone ?? OWN_TIME_ZONE, required: true, width, when },
    weekdays: {
      label: "Days with stock",
      type: "checks",
      choices: WEEKDAYS,
      value: daily?.weekdays ?? Object.keys(WEEKDAYS),
      when,
    },
    closedDates: { label: "Closed on", type: "dates", value: daily?.closedDates, when },
    daysAhead: {
      label: "Days ahead",
      hint: "How early it can be ordered",
      value: daily?.daysAhead ?? 0,
      range: [0, 366],
      width: "third",
      when,
    },
    cutoff: {
      label: "Orders end at",
      hint: "Empty means midnight",
      type: "time",
      value: daily?.cutoff,
      width: "third",
      when,
    },
    cutoffDaysBefore: {
      label: "Days before",
      hint: "1 is the eve",
      value: daily?.cutoffDaysBefore ?? 0,
      range: [0, 366],
      width: "third",
      when,
    },
  };
}

/** @param {StockOption} [option] @returns {Fields} */
function calendarFields(option) {
  // A sharer that has no daily stock of its own can still be closed on a date.
  if (option?.date && !option.daily)
    return { closedDates: { label: "Closed on", type: "dates", value: option.closedDates } };
  return dailyFields(option?.daily, (values) => (option ? option.daily !== null : values.kind === "daily"));
}

/** @param {StockOption} [option] @param {string} [currency] @returns {Fields} */
function fieldsOf(option, currency = option?.price.currency) {
  const width = "half";
  /** @type {Fields} */
  const kind = {
    kind: { label: "Its stock is", type: "select", choices: KINDS },
    initialStock: { label: "Units in stock", required: true, when: (values) => values.kind === "plain" },
  };
  return {
    name: { label: "Name", value: option?.name, required: true, ...(!option && { width }) },
    price: { label: "Price", value: money.plain(option?.price), required: true, width },
    currency: { label: "Currency", value: currency, required: true, width },
    taxRate: { label: "Tax rate", hint: "The percentage that the price includes, such as 19", value: option?.taxRate },
    ...(!option && kind),
    ...calendarFields(option),
    stockOf: {
      label: "Takes each unit also from",
      hint: "As adult and student tickets both take a seat from the hall",
      type: "option",
      none: "No other option",
      fits: ({ optionId, stockOf }) => !stockOf && optionId !== option?.optionId,
      value: option?.stockOf,
    },
    orderable: { label: "It can be ordered", type: "checkbox", value: option?.orderable ?? true },
    orderableFrom: { label: "On sale from", type: "datetime-local", value: localTime(option?.orderableFrom), width },
    orderableUntil: { label: "On sale until", type: "datetime-local", value: localTime(option?.orderableUntil), width },
  };
}

/** @param {Filled} form */
function dailyOf(form) {
  const quantity = form.whole("quantity");
  const closedDates = form.list("closedDates").filter(Boolean);
  if (quantity === null) return "quantity" in form.fields ? null : { closedDates };
  if (form.list("weekdays").length === 0) throw form.fault("weekdays", "choose at least one.");
  return {
    quantity,
    timeZone: form.text("timeZone"),
    weekdays: form.list("weekdays"),
    closedDates,
    daysAhead: form.whole("daysAhead"),
    cutoff: form.text("cutoff"),
    cutoffDaysBefore: form.whole("cutoffDaysBefore"),
  };
}

/** @param {Filled} form */
function termsOf(form) {
  return {
    name: form.text("name"),
    price: form.money("price", () => form.currency("currency")),
    taxRate: form.percent("taxRate"),
    daily: dailyOf(form),
    stockOf: form.text("stockOf"),
    orderable: form.isOn("orderable"),
    orderableFrom: form.instant("orderableFrom"),
    orderableUntil: form.instant("orderableUntil"),
  };
}

export async function askForNewOption() {
  const create = creator();
  /** @type {Page<StockOption>} */
  const { items } = await readForForm(`${INVENTORY}/v1/options?limit=1`);
  ask({
    title: "New option",
    verb: "Create",
    fields: {
      optionId: { label: "Id", required: true, width: "half" },
      ...fieldsOf(undefined, items[0]?.price.currency),
    },
    async submit(form) {
      const terms = { ...termsOf(form), initialStock: form.whole("initialStock") };
      if (form.text("kind") === "none" && !terms.stockOf)
        throw form.fault("stockOf", "choose the option that it shares.");
      await create(urlOf(form.text("optionId") ?? ""), terms);
      return `${terms.name} is created.`;
    },
  });
}

/** @param {string} id */
export async function askToEditOption(id) {
  /** @type {StockOption} */
  const option = await readForForm(urlOf(id));
  ask({
    title: `Edit ${nameAndId(option)}`,
    text: "A new price or tax rate counts for new orders only.",
    verb: "Save",
    fields: fieldsOf(option),
    async submit(form) {
      await change(urlOf(id), (stored) => {
        const edits = editsIn(form, fieldsOf(stored), termsOf);
        // A sharer that has no stock of its own gets one when it stops sharing.
        return edits.stockOf === null && stored.ownAvailable === null ? { ...edits, initialStock: 0 } : edits;
      });
      return `${form.text("name")} is saved.`;
    },
  });
}

/** Adjusting a sharer changes only its own stock, which may be more than can be had. @param {StockOption} option */
function unitsLeft({ available, ownAvailable, holderAvailable }) {
  if (holderAvailable === null) return `${count(available)} available`;
  return `${count(ownAvailable ?? 0)} of its own left and ${count(holderAvailable)} in the stock that it shares, so ${count(available)} available`;
}

/** @param {StockOption} option With daily stock, as it was read for the date to adjust. */
export function askForAdjustment(option) {
  const { optionId, name, date, onHand } = option;
  // One key for the dialog, so that pressing again after a lost answer does not add the units twice.
  const headers = { "Idempotency-Key": newKey() };
  const ways = { add: "Add units", remove: "Take units away", count: "Enter a count of the shelf" };
  ask({
    title: date ? `Adjust ${name} for ${day(date)}` : `Adjust ${name}`,
    text: `It has ${unitsLeft(option)}. A count of the shelf should find ${count(onHand ?? 0)}.`,
    verb: "Adjust",
    fields: {
      way: { label: "What to do", type: "select", choices: ways, width: "half" },
      units: { label: "Units", required: true, width: "half" },
      reason: { label: "Reason", required: true },
    },
    async submit(form) {
      const units = form.whole("units") ?? 0;
      const way = form.text("way");
      if (way !== "count" && units === 0) throw form.fault("units", "it must be more than 0.");
      const adjustment = way === "count" ? { onHand: units } : { delta: way === "add" ? units : -units };
      const body = { ...adjustment, date, reason: form.text("reason") };
      /** @type {StockOption} */
      const adjusted = await call("POST", `${urlOf(optionId)}/adjustments`, body, { headers });
      return `${name} has ${unitsLeft(adjusted)}.`;
    },
  });
}
