// Asking which units of a paid order are exchanged, and for what.

import { codeOf } from "../common/format.js";
import { ask } from "../frame/dialog.js";
import { previewExchange } from "./exchange-preview.js";
import { namesIn } from "./purchase.js";
import { returningFields, returningIn, unitFields } from "./restock.js";

/** @import {Fields, Filled, Value} from "../frame/filled.js" */

const ROWS = [0, 1, 2, 3, 4, 5, 6, 7];
const MOST_UNITS = 1_000_000;
const DIFFERENCES = {
  "": "What today's prices give",
  none: "None, whatever the prices are",
  pays: "The buyer pays an amount that I set",
  gets: "The buyer gets back an amount that I set",
};

/** Each row but the first appears once it is asked for. @param {string} currency @returns {Fields} */
function newItemFields(currency) {
  /** @type {Fields} */
  const fields = {};
  for (const row of ROWS) {
    /** @param {Record<string, Value>} values */
    const when = (values) => !values.sameItems && ROWS.slice(0, row).every((earlier) => values[`more${earlier}`]);
    const label = row === 0 ? "New item" : `New item ${row + 1}`;
    const fits = (/** @type {StockOption} */ { price }) => price.currency === currency;
    fields[`option${row}`] = { label, type: "option", fits, required: true, when };
    fields[`quantity${row}`] = { label: `${label}: how many`, value: 1, range: [1, MOST_UNITS], required: true, when };
    if (row < ROWS.length - 1) fields[`more${row}`] = { label: "And another item", type: "checkbox", when };
  }
  return fields;
}

/** @param {Filled} form @returns {Line[]} */
function newItemsIn(form) {
  return ROWS.flatMap((row) => {
    const optionId = form.text(`option${row}`);
    return optionId ? [{ optionId, quantity: form.whole(`quantity${row}`) ?? 1 }] : [];
  });
}

/** @param {Filled} form @param {string} currency @returns {Money | null} */
function differenceIn(form, currency) {
  const choice = form.text("differenceBy");
  if (!choice) return null;
  const amount = form.money("difference", () => currency)?.amount ?? 0;
  return { amount: choice === "gets" ? -amount : amount, currency };
}

/** @param {import("./purchase.js").Purchase} purchase */
export async function askForExchange(purchase) {
  const { order } = purchase;
  const currency = order.total?.currency ?? "";
  const nameOf = await namesIn(purchase);
  ask({
    title: `Exchange units of order ${codeOf(order)}`,
    text: `Enter the units that ${order.customerId} gives up, and what they get for them.`,
    verb: "Preview",
    fields: {
      ...unitFields(order, nameOf),
      ...returningFields(order),
      ...(order.date && { sameItems: { label: "The same items, for another day", type: "checkbox" } }),
      ...newItemFields(currency),
      date: { label: "For the day", hint: "Only for daily stock", type: "date", value: order.date },
      differenceBy: { label: "The difference", type: "select", choices: DIFFERENCES },
      difference: {
        label: "Amount",
        required: true,
        when: ({ differenceBy }) => differenceBy === "pays" || differenceBy === "gets",
      },
      override: { label: "Also past a cutoff, a limit, a pause or a closing time", type: "checkbox" },
    },
    async submit(form) {
      const { items: returned, ...returning } = returningIn(order, form);
      if (returned.length === 0) throw new Error("Give the units that come back.");
      const date = form.text("date");
      const isSame = form.isOn("sameItems");
      if (isSame && (!date || date === order.date)) throw form.fault("date", "choose another day.");
      return previewExchange(purchase, {
        return: returned,
        ...returning,
        items: isSame ? returned : newItemsIn(form),
        date,
        difference: differenceIn(form, currency),
        override: form.isOn("override"),
      });
    },
  });
}
