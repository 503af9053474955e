// Records that a service could not apply, or that Kafka refused.

import { INVENTORY, call, path } from "../common/api.js";
import { time } from "../common/format.js";
import { useReading } from "../common/reading.js";
import { html } from "../common/view.js";
import { ask } from "../frame/dialog.js";
import { Card, Change, Heading, Loaded, Table, noted } from "../frame/layout.js";

/** @param {string} base @param {DeadLetter} letter */
function buttons(base, { id, topic }) {
  const url = base + path`/v1/dead-letters/${id}`;
  async function replay() {
    await call("POST", `${url}/replay`);
    return id.startsWith("parked") ? `${id} is up for sending again.` : `${id} has been applied.`;
  }
  async function submit() {
    await call("DELETE", url);
    return `${id} is discarded.`;
  }
  const text = `This message for ${topic} will never be sent or applied.`;
  const discard = () => ask({ title: `Discard ${id}?`, text, verb: "Discard", isGrave: true, submit });
  return html`<${Change} act=${replay}>Replay<//><${Change} act=${discard}>Discard<//>`;
}

/** A parser's words are for whoever has sent the record. @param {string} reason */
function whyIn(reason) {
  if (!/ at line \d+ column \d+/.test(reason)) return reason;
  return html`It is not in a form that the service can read.<details><summary>For its sender</summary><small>${reason}</small></details>`;
}

/** @param {{title: string, base: string}} props */
function OfService({ title, base }) {
  const letters = useReading((reader) => reader.get(`${base}/v1/dead-letters`));
  /** @type {import("../frame/layout.js").Column<DeadLetter>[]} */
  const columns = [
    {
      title: "Record",
      kind: "short",
      cell: ({ id, topic, createdAt }) => noted(html`<strong>${id}</strong><small>${topic}</small>`, time(createdAt)),
    },
    {
      title: "Why",
      cell: ({ reason, key, value }) => html`${noted(whyIn(reason), `Key: ${key ?? "none"}`)}<pre>${value}</pre>`,
    },
    { title: "", kind: "buttons", cell: (letter) => buttons(base, letter) },
  ];
  return html`
    <${Card} title=${title}>
      <${Loaded} reading=${letters}>
        ${(/** @type {Page<DeadLetter>} */ { items, nextCursor }) => html`
          <${Table} columns=${columns} rows=${items} keyedBy="id" empty="No dead letters." />
          ${nextCursor && html`<p class="empty">More follow once these are dealt with.</p>`}
        `}
      <//>
    <//>
  `;
}

export function DeadLetters() {
  return html`
    <${Heading} title="Dead letters" />
    <p class="lead">Messages that a service has set aside, so that they hold up no others. Put the cause right and replay them.</p>
    <${OfService} title="Order service" base="" />
    <${OfService} title="Inventory service" base=${INVENTORY} />
  `;
}
