// Creating, editing and deleting a webhook endpoint.

import { call, path } from "../common/api.js";
import { html } from "../common/view.js";
import { ask } from "../frame/dialog.js";
import { change, creator, editsIn } from "../frame/saving.js";
import { CAUSES, ORDER_STATUSES, inWords } from "./words.js";

/** @import {Fields, Filled} from "../frame/filled.js" */

const TYPES = { "order.changed": "Changes to orders", "place.admitted": "Offers to the waiting list" };

/** @param {string} id */
export function urlOf(id) {
  return path`/v1/webhook-endpoints/${id}`;
}

/** @param {Endpoint} [endpoint] @returns {Fields} */
function fieldsOf(endpoint) {
  return {
    url: { label: "URL", type: "url", value: endpoint?.url, required: true },
    types: { label: "It hears of", type: "checks", choices: TYPES, value: endpoint?.types ?? ["order.changed"] },
    statuses: {
      label: "Only for orders that are",
      hint: "None chosen means any",
      type: "checks",
      choices: ORDER_STATUSES,
      value: endpoint?.statuses,
    },
    causes: {
      label: "Only for these changes",
      hint: "None chosen means any",
      type: "checks",
      choices: Object.fromEntries(Object.keys(CAUSES).map((cause) => [cause, inWords(cause)])),
      value: endpoint?.causes,
    },
  };
}

/** @param {Filled} form */
function termsOf(form) {
  /** @param {string} name */
  const chosen = (name) => (form.list(name).length > 0 ? form.list(name) : null);
  if (!chosen("types")) throw form.fault("types", "choose at least one.");
  return { url: form.text("url"), types: chosen("types"), statuses: chosen("statuses"), causes: chosen("causes") };
}

/** @param {string} id @param {string} secret @returns {import("../frame/dialog.js").Question} */
function secretOf(id, secret) {
  const text = html`<p>Your server checks each webhook with it. It is not shown again.</p><pre>${secret}</pre>`;
  return { title: `The secret of ${id}`, text, verb: "I have copied it" };
}

export function askForNew() {
  const create = creator();
  ask({
    title: "New endpoint",
    verb: "Create",
    fields: { endpointId: { label: "Id", required: true }, ...fieldsOf() },
    async submit(form) {
      const id = form.text("endpointId") ?? "";
      const created = await create(urlOf(id), termsOf(form));
      // The secret was in an answer that got lost.
      const { secret } = created.secret ? created : await call("POST", `${urlOf(id)}/rotate-secret`);
      return secretOf(id, secret);
    },
  });
}

/** @param {Endpoint} endpoint */
export function askToEdit(endpoint) {
  const id = endpoint.endpointId;
  ask({
    title: `Edit ${id}`,
    text: endpoint.disabled && "Saving switches it on again, and sends it the orders that have changed meanwhile.",
    verb: "Save",
    fields: fieldsOf(endpoint),
    async submit(form) {
      await change(urlOf(id), (stored) => editsIn(form, fieldsOf(stored), termsOf));
      return `${id} is saved.`;
    },
  });
}

/** @param {string} id */
export function askToRotate(id) {
  ask({
    title: `Give ${id} a new secret?`,
    text: "For a day, each webhook is signed with the old one too.",
    verb: "Make a new secret",
    submit: async () => secretOf(id, (await call("POST", `${urlOf(id)}/rotate-secret`)).secret),
  });
}

/** @param {string} id */
export function askToDelete(id) {
  ask({
    title: `Delete ${id}?`,
    text: "Whatever it has not been sent yet is dropped.",
    verb: "Delete",
    isGrave: true,
    async submit() {
      await call("DELETE", urlOf(id));
      return `${id} is deleted.`;
    },
  });
}

/** @param {string} id */
export async function switchOn(id) {
  await call("PUT", urlOf(id), {});
  return `${id} is on again, and is sent what it has missed.`;
}
