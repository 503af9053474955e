// Creating and changing a sale.

import { call, now, path, read } from "../common/api.js";
import { counted, duration } from "../common/format.js";
import { SEPARATORS } from "../common/typed.js";
import { ask } from "../frame/dialog.js";
import { localTime } from "../frame/filled.js";
import { change, creator, editsIn } from "../frame/saving.js";

/** @import {Field, Fields, Filled} from "../frame/filled.js" */

/** @param {string} id */
function urlOf(id) {
  return path`/v1/sales/${id}`;
}

/** @param {string} id @param {boolean} paused */
export async function setPaused(id, paused) {
  /** @type {Sale} */
  const { queue } = await call("PUT", urlOf(id), { paused });
  if (!paused) return `${id} is no longer paused.`;
  return queue ? `${id} is paused. Everyone keeps their place.` : `${id} is paused, so no buyer can order.`;
}

/** @param {Sale} [sale] @returns {Field} */
function afterCloseField(sale) {
  return {
    label: "Once it has closed",
    type: "select",
    choices: { REFUSE: "Nobody can order", OPEN: "Anyone can order the rest, with no queue and no limit" },
    value: sale?.closesAt ? sale.afterClose : "REFUSE",
  };
}

/** The API has seconds. @param {number | null | undefined} seconds @param {string} hint */
function inMinutes(seconds, hint) {
  const isRounded = seconds && seconds % 60 !== 0;
  return { value: seconds && Math.ceil(seconds / 60), hint: isRounded ? `Now exactly ${duration(seconds)}` : hint };
}

/** @param {CountedSale} [sale] @returns {Fields} */
function fieldsOf(sale) {
  const width = "half";
  const type = "datetime-local";
  /** @type {[number, number]} */
  const range = [1, 1_000_000];
  /** @type {Field["when"]} */
  const when = (values) => values.queue === true;
  return {
    optionIds: { label: "Options", type: "options", value: sale?.optionIds },
    queue: { label: "Buyers wait in a queue", type: "checkbox", value: sale?.queue ?? true },
    maxAdmitted: {
      label: "Buyers let in at once",
      value: sale && (sale.queue || sale.maxAdmitted < range[1]) ? sale.maxAdmitted : 50,
      required: true,
      range,
      width,
      when,
    },
    turnSeconds: {
      label: "Seconds to order",
      value: sale?.turnSeconds ?? 120,
      required: true,
      range: [1, 86_400],
      width,
      when,
    },
    offerSeconds: {
      label: "Minutes to take up an offer",
      ...inMinutes(sale?.offerSeconds ?? 3600, "How long units are kept for a buyer on the waiting list"),
      required: true,
      range: [1, 10_080],
      when,
    },
    maxPerCustomer: {
      label: "Units for each customer",
      value: sale?.maxPerCustomer ?? 1,
      required: true,
      range,
      width,
    },
    holdSeconds: {
      label: "Minutes to pay",
      ...inMinutes(sale?.holdSeconds, "Empty means the shop's usual time"),
      range: [1, 43_200],
      width,
    },
    opensAt: {
      label: "Opens",
      hint: "In your time zone. Empty means now.",
      type,
      value: localTime(sale?.opensAt),
      width,
    },
    closesAt: { label: "Closes", hint: "Empty means never", type, value: localTime(sale?.closesAt), width },
    afterClose: { ...afterCloseField(sale), when: (values) => values.closesAt !== "" },
    accessCodes: {
      label: "Access codes",
      hint: "For a presale. Put commas or line breaks between them.",
      type: "lines",
      separator: SEPARATORS,
      value: sale?.accessCodes?.join("\n"),
    },
    codesNeededUntil: {
      label: "A code is needed until",
      hint: "Empty means always",
      type,
      value: localTime(sale?.codesNeededUntil),
      when: (values) => values.accessCodes !== "",
    },
    date: { label: "Day of daily stock", hint: "Only to sell one day's supply", type: "date", value: sale?.date },
  };
}

/** @param {Filled} form */
function termsOf(form) {
  const optionIds = form.list("optionIds");
  if (optionIds.length === 0) throw form.fault("optionIds", "choose at least one.");
  const minutesOfOffer = form.whole("offerSeconds");
  const minutesToPay = form.whole("holdSeconds");
  return {
    optionIds,
    queue: form.isOn("queue"),
    // Without a queue these are kept as they are, for when it is switched on again.
    ...(form.isOn("queue") && {
      maxAdmitted: form.whole("maxAdmitted"),
      turnSeconds: form.whole("turnSeconds"),
      offerSeconds: minutesOfOffer && minutesOfOffer * 60,
    }),
    maxPerCustomer: form.whole("maxPerCustomer"),
    holdSeconds: minutesToPay && minutesToPay * 60,
    opensAt: form.instant("opensAt"),
    closesAt: form.instant("closesAt"),
    afterClose: form.text("afterClose"),
    accessCodes: form.list("accessCodes"),
    codesNeededUntil: form.instant("codesNeededUntil"),
    date: form.text("date"),
  };
}

/** @template {{closesAt?: string | null, date?: string | null}} Terms @param {Filled} form @param {Terms} terms */
function inFuture(form, terms) {
  if (terms.closesAt && Date.parse(terms.closesAt) <= now()) throw form.fault("closesAt", "that time has passed.");
  if (terms.date && terms.date < localTime(now()).slice(0, 10)) throw form.fault("date", "that day has passed.");
  return terms;
}

export function askForNewSale() {
  const create = creator();
  ask({
    title: "New sale",
    verb: "Create",
    fields: { saleId: { label: "Name", required: true }, ...fieldsOf() },
    async submit(form) {
      const id = form.text("saleId") ?? "";
      await create(urlOf(id), inFuture(form, termsOf(form)));
      return `${id} is created.`;
    },
  });
}

/** @param {string} id */
export async function askToEditSale(id) {
  /** @type {CountedSale} */
  const sale = await read.get(urlOf(id));
  ask({
    title: `Edit ${id}`,
    verb: "Save",
    fields: fieldsOf(sale),
    async submit(form) {
      await change(urlOf(id), (stored) => inFuture(form, editsIn(form, fieldsOf(stored), termsOf)));
      return `${id} is saved.`;
    },
  });
}

/** @param {string} id */
export async function askForMessage(id) {
  /** @param {Sale} sale @returns {Fields} */
  const fieldFor = (sale) => ({
    message: { label: "Message", hint: "Everyone in the queue sees it. Empty removes it.", value: sale.message },
  });
  ask({
    title: `Message for ${id}`,
    verb: "Post",
    fields: fieldFor(await read.get(urlOf(id))),
    async submit(form) {
      await change(urlOf(id), (stored) =>
        editsIn(form, fieldFor(stored), (filled) => ({ message: filled.text("message") })),
      );
      return form.text("message") ? "The message is posted." : "The message is removed.";
    },
  });
}

/** @param {string} id */
export async function askToCloseSale(id) {
  /** @type {CountedSale} */
  const sale = await read.get(urlOf(id));
  const ofQueue = `Nobody else is let in, so ${counted(sale.waiting, "waiting buyer")} will get no turn. Buyers who have their turn can still order. `;
  ask({
    title: `Close ${id} now?`,
    text: `${sale.queue ? ofQueue : ""}Orders can still be paid.`,
    verb: "Close the sale",
    isGrave: true,
    fields: { afterClose: afterCloseField(sale) },
    async submit(form) {
      await call("PUT", urlOf(id), { closesAt: new Date(now()).toISOString(), afterClose: form.text("afterClose") });
      return `${id} is closed.`;
    },
  });
}
