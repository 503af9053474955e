// An order's handovers, on its page: making one, listing them, and undoing a mistake.

import { call, path } from "../common/api.js";
import { codeOf, time } from "../common/format.js";
import { useReading } from "../common/reading.js";
import { html } from "../common/view.js";
import { ask } from "../frame/dialog.js";
import { Card, Change, Table, noted } from "../frame/layout.js";
import { doubtsAbout } from "./counter-answers.js";
import { HandOver, NamedLines, Units } from "./handing-over.js";

/** @param {import("../common/api.js").Reader} reader @param {string} orderId @returns {Promise<Handover[]>} */
export function readHandovers(reader, orderId) {
  return reader.all(path`/v1/orders/${orderId}/fulfilments`);
}

/** @param {{order: Order}} purchase */
export function askToHandOver({ order }) {
  const form = new HandOver(order);
  const doubts = doubtsAbout(order).map(({ title, text }) => html`<p class="note bad">${title}. ${text}</p>`);
  ask({
    title: `Hand over order ${codeOf(order)}?`,
    text: html`${doubts}<p>To ${order.customerId}. Do this once it is shipped or picked up.</p><${Units} form=${form} />`,
    verb: "Hand over",
    async submit() {
      const { order: after } = await form.send();
      return after.fulfilledAt
        ? `Order ${codeOf(order)} is handed over.`
        : `A part of order ${codeOf(order)} is handed over.`;
    },
  });
}

/** @param {Handover} handover */
function askToUndo({ orderId, fulfilmentId, items }) {
  ask({
    title: "Undo this handover?",
    text: html`<p><${NamedLines} lines=${items} /> can then be handed over again. No money moves.</p>`,
    verb: "Undo it",
    async submit() {
      await call("DELETE", path`/v1/orders/${orderId}/fulfilments/${fulfilmentId}`);
      return "The handover is undone.";
    },
  });
}

/** @param {Handover} handover */
function noteOn({ undoneAt, undoneBy, metadata }) {
  const details = Object.entries(metadata).map(([name, text]) => `${name}: ${text}`);
  return [...(undoneAt ? [`Undone on ${time(undoneAt)} by ${undoneBy}`] : []), ...details].join(" · ");
}

/** @param {Order} order @returns {import("../frame/layout.js").Column<Handover>[]} */
function columnsFor({ status }) {
  return [
    { title: "Units", cell: (handover) => noted(html`<${NamedLines} lines=${handover.items} />`, noteOn(handover)) },
    { title: "When", cell: ({ fulfilledAt }) => time(fulfilledAt) },
    { title: "By", cell: ({ actor }) => actor },
    {
      title: "",
      kind: "buttons",
      cell: (handover) =>
        status === "PAID" && !handover.undoneAt && html`<${Change} act=${() => askToUndo(handover)}>Undo<//>`,
    },
  ];
}

/** Nothing, if there are none. @param {{order: Order}} props */
export function Handovers({ order }) {
  const { data = [] } = useReading((reader) => readHandovers(reader, order.orderId), [order.version], null);
  const table = html`<${Table} columns=${columnsFor(order)} rows=${data} keyedBy="fulfilmentId" />`;
  return data.length > 0 && html`<${Card} title="Handovers">${table}<//>`;
}
