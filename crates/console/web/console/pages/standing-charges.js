// The shipping, tax and fees that each order gets if they fit it.

import { call, path, read } from "../common/api.js";
import * as money from "../common/money.js";
import { useReading } from "../common/reading.js";
import { html } from "../common/view.js";
import { ask } from "../frame/dialog.js";
import { Card, Change, Heading, Loaded, Table, noted } from "../frame/layout.js";
import { OptionList } from "../frame/option-list.js";
import { change, creator, editsIn } from "../frame/saving.js";
import { KINDS } from "./charge-form.js";

/** @import {Fields, Filled} from "../frame/filled.js" */

const ONLY_NEW_ORDERS = "Orders that have been placed keep the charges that they have.";

/** @param {string} id */
function urlOf(id) {
  return path`/v1/standing-charges/${id}`;
}

/** @param {StandingCharge} [charge] @returns {Fields} */
function fieldsOf(charge) {
  const width = "half";
  const { amount, percent = null, freeFrom } = charge ?? {};
  return {
    label: { label: "Shown as", value: charge?.label, required: true },
    kind: { label: "Kind", type: "select", choices: KINDS, value: charge?.kind },
    amount: {
      label: "Amount",
      hint: "Such as 4.90, or 10% of the goods",
      value: percent === null ? money.plain(amount) : `${percent}%`,
      required: true,
      width,
    },
    currency: { label: "Currency", hint: "Of any amount here", value: (amount ?? freeFrom)?.currency, width },
    freeFrom: { label: "Free from", hint: "Goods worth this much or more", value: money.plain(freeFrom), width },
    taxRate: {
      label: "Tax rate",
      hint: "What the amount includes",
      value: charge?.taxRate,
      width,
      when: (values) => values.kind !== "TAX",
    },
    optionIds: {
      label: "Only for orders with these options",
      hint: "With none chosen, it is for all",
      type: "options",
      value: charge?.optionIds,
    },
  };
}

/** @param {Filled} form */
function termsOf(form) {
  const currency = () => form.currency("currency");
  const isPercent = form.isPercent("amount");
  const optionIds = form.list("optionIds");
  return {
    label: form.text("label"),
    kind: form.text("kind"),
    amount: isPercent ? null : form.money("amount", currency),
    percent: isPercent ? form.percent("amount") : null,
    freeFrom: form.money("freeFrom", currency),
    taxRate: form.percent("taxRate"),
    optionIds: optionIds.length > 0 ? optionIds : null,
  };
}

function askForNewCharge() {
  const create = creator();
  ask({
    title: "New standing charge",
    verb: "Create",
    fields: { standingChargeId: { label: "Id", required: true }, ...fieldsOf() },
    async submit(form) {
      await create(urlOf(form.text("standingChargeId") ?? ""), termsOf(form));
      return `${form.text("label")} is created.`;
    },
  });
}

/** @param {StandingCharge} charge */
async function askToEdit({ standingChargeId, label }) {
  const url = urlOf(standingChargeId);
  ask({
    title: `Edit ${label}`,
    text: ONLY_NEW_ORDERS,
    verb: "Save",
    fields: fieldsOf(await read.get(url)),
    async submit(form) {
      await change(url, (stored) => editsIn(form, fieldsOf(stored), termsOf));
      return `${form.text("label")} is saved.`;
    },
  });
}

/** @param {StandingCharge} charge */
function askToDelete({ standingChargeId, label }) {
  ask({
    title: `Delete ${label}?`,
    text: ONLY_NEW_ORDERS,
    verb: "Delete",
    isGrave: true,
    async submit() {
      await call("DELETE", urlOf(standingChargeId));
      return `${label} is deleted.`;
    },
  });
}

/** @param {StandingCharge} charge */
function price({ amount, percent, taxRate }) {
  const main = amount ? money.format(amount) : `${percent}% of the goods`;
  return noted(main, taxRate !== null && `Includes ${taxRate}% of tax`);
}

/** @param {StandingCharge} charge */
function orders({ amount, optionIds, freeFrom }) {
  const currency = (amount ?? freeFrom)?.currency;
  const which = [currency ? `Orders in ${currency}` : "Orders", freeFrom && `below ${money.format(freeFrom)}`];
  return noted(which.filter(Boolean).join(" "), optionIds && html`Only with <${OptionList} ids=${optionIds} />`);
}

/** @type {import("../frame/layout.js").Column<StandingCharge>[]} */
const COLUMNS = [
  { title: "Charge", cell: ({ label, standingChargeId }) => noted(html`<strong>${label}</strong>`, standingChargeId) },
  { title: "Amount", cell: price },
  { title: "Added to", cell: orders },
  {
    title: "",
    kind: "buttons",
    cell: (charge) => html`
      <${Change} act=${() => askToEdit(charge)}>Edit<//><${Change} act=${() => askToDelete(charge)}>Delete<//>
    `,
  },
];

export function StandingCharges() {
  const charges = useReading((reader) => reader.get("/v1/standing-charges"));
  const empty = "There are no standing charges. One adds shipping, tax or a fee to each order that it fits.";
  return html`
    <${Heading} title="Charges"><${Change} look="primary" act=${askForNewCharge}>New charge<//><//>
    <${Card}>
      <${Loaded} reading=${charges}>
        ${(/** @type {Page<StandingCharge>} */ { items }) => html`
          <${Table} columns=${COLUMNS} rows=${items} keyedBy="standingChargeId" empty=${empty} />
        `}
      <//>
    <//>
  `;
}
