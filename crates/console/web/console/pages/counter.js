// The counter: one order at a time, found by its code and handed over.

import { Refusal, isInDoubt } from "ordersaga-client";
import { useEffect, useRef, useState } from "preact/hooks";
import { path } from "../common/api.js";
import { codeOf, counted, day, time } from "../common/format.js";
import { leftToHandOver } from "../common/lines.js";
import { Button } from "../common/parts.js";
import { refreshAll, useReading } from "../common/reading.js";
import { html } from "../common/view.js";
import { Heading } from "../frame/layout.js";
import { tell, warn } from "../frame/notice.js";
import { inPlainWords } from "../frame/refusals.js";
import { session } from "../frame/session.js";
import { doubtsAbout, obstacleTo } from "./counter-answers.js";
import { couldBe, ordersNamed } from "./finding.js";
import { HandOver, NamedLines, Units, noteOnItems } from "./handing-over.js";
import { readHandovers } from "./handovers.js";
import { CodeEntry } from "./scanning.js";
import { orderBadge, orderLink } from "./words.js";

/** @import {Answer} from "./counter-answers.js" */
/** @typedef {{orders: Order[], handovers: Handover[]}} Found The handovers are read if there is just one order. */
/** @typedef {{items: Line[], order: Order}} Done */

const MOST_OF_A_CUSTOMER = 20;

/** @param {import("../common/api.js").Reader} reader @param {string} text @returns {Promise<Found>} */
async function find(reader, text) {
  let orders = await ordersNamed(reader, text);
  if (orders.length === 0 && couldBe(text, "id")) {
    orders = (await reader.first(path`/v1/orders?customer=${text}`, MOST_OF_A_CUSTOMER)).items;
  }
  const hasAny = orders.length === 1 && orders[0].items.some(({ fulfilled }) => fulfilled > 0);
  return { orders, handovers: hasAny ? await readHandovers(reader, orders[0].orderId) : [] };
}

/** @param {{tone: "good" | "warn" | "bad" | "info", answers: Answer[]}} props */
function Banner({ tone, answers }) {
  return html`
    <div class="answer ${tone}" role="alert">
      ${answers.map(({ title, text }) => html`<div><h2>${title}</h2><p>${text}</p></div>`)}
    </div>
  `;
}

/** @param {{order: Order, handovers: Handover[]}} props */
function Facts({ order, handovers }) {
  const code = html`<code>${codeOf(order)}</code>`;
  /** @param {Handover} handover */
  const describe = ({ items, fulfilledAt, actor }) =>
    html`<div><${NamedLines} lines=${items} /><small>${time(fulfilledAt)}${actor && `, by ${actor}`}</small></div>`;
  const made = handovers.filter(({ undoneAt }) => !undoneAt);
  /** @type {[string, Child][]} */
  const facts = [
    ["Order", session.value?.seesAll ? orderLink(order.orderId, code) : code],
    ["Customer", order.customerId],
    ["For the day", order.date && day(order.date)],
    ["Reference", order.reference],
    ["Handed over", made.length > 0 && made.map(describe)],
    ...Object.entries(order.privateMetadata ?? {}),
  ];
  // The buyer can write these, so none may pass for one of the facts above.
  const details = Object.entries(order.metadata ?? {});
  /** @param {[string, Child][]} rows */
  const list = (rows) =>
    html`<dl class="facts">${rows.map(([name, value]) => value && html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`;
  return html`
    <section class="card" aria-label="Order">
      ${list(facts)}${details.length > 0 && html`<small>Given with the order</small>${list(details)}`}
    </section>
  `;
}

/** @param {{form: HandOver, isDoubtful: boolean, send: (form: HandOver) => Promise<void>}} props */
function Choice({ form, isDoubtful, send }) {
  form.typed.use();
  const units = form.chosen()?.reduce((sum, { quantity }) => sum + quantity, 0);
  const verb = `Hand over${units ? ` ${counted(units, "unit")}` : ""}${isDoubtful ? " anyway" : ""}`;
  const mayHandOver = session.value?.mayHandOver;
  return html`
    <section class="card">
      <${Units} form=${form} readOnly=${!mayHandOver} />
      ${
        mayHandOver &&
        html`<${Button} look=${isDoubtful ? "grave" : "primary"} act=${() => send(form)}>${form.inDoubt.value ? "Try again" : verb}<//>`
      }
    </section>
  `;
}

/**
 * One version of an order.
 * @param {{order: Order, handovers: Handover[], refusal: string, send: (form: HandOver) => Promise<void>}} props
 */
function Ticket({ order, handovers, refusal, send }) {
  const [form] = useState(() => new HandOver(order));
  const inDoubt = form.inDoubt.use();
  const facts = html`<${Facts} order=${order} handovers=${handovers} />`;
  const obstacle = obstacleTo(order, handovers);
  if (obstacle && !inDoubt) return html`<${Banner} tone="bad" answers=${[obstacle]} />${facts}`;

  const doubts = inDoubt ? [] : doubtsAbout(order);
  const faults = [...(refusal ? [{ title: "Not handed over", text: refusal }] : []), ...doubts];
  const latest = handovers.findLast(({ undoneAt }) => !undoneAt);
  let banner = html`<${Banner} tone="info" answers=${[{ title: "Paid", text: order.customerId }]} />`;
  if (inDoubt) {
    const text = "It may or may not be recorded. Trying again finds out, and hands nothing over twice.";
    banner = html`<${Banner} tone="warn" answers=${[{ title: "No answer came", text }]} />`;
  } else if (faults.length > 0) {
    banner = html`<${Banner} tone="bad" answers=${faults} />`;
  } else if (latest) {
    const text = `Last on ${time(latest.fulfilledAt)}${latest.actor ? `, by ${latest.actor}` : ""}. This is left:`;
    banner = html`<${Banner} tone="warn" answers=${[{ title: "Partly handed over", text }]} />`;
  }
  return html`${banner}<${Choice} form=${form} isDoubtful=${doubts.length > 0} send=${send} />${facts}`;
}

/** It has no button, so a second tap cannot hand over the rest. @param {Done} props */
function Receipt({ items, order }) {
  const left = leftToHandOver(order);
  const text = html`<${NamedLines} lines=${items} />`;
  return html`
    <${Banner} tone="good" answers=${[{ title: "Handed over", text }]} />
    ${left.length > 0 && html`<p class="card"><span>Left for later: <strong><${NamedLines} lines=${left} /></strong></span></p>`}
    <${Facts} order=${order} handovers=${[]} />
  `;
}

/** @param {{orders: Order[], take: (text: string) => void}} props */
function Several({ orders, take }) {
  /** @param {Order} order */
  const choice = (order) => html`
    <button type="button" class="one-of-several" key=${order.orderId} onClick=${() => take(order.orderId)}>
      <span><code>${codeOf(order)}</code> ${order.customerId} ${orderBadge(order)}</span>
      <small><${NamedLines} lines=${order.items} /></small><small>${noteOnItems(order)}</small>
    </button>
  `;
  const heading = orders.length < MOST_OF_A_CUSTOMER ? "Which order?" : "Which order? These are only the newest.";
  return html`<h2>${heading}</h2>${orders.map(choice)}`;
}

/** All that comes of one code. @param {{text: string, take: (text: string) => void}} props */
function Scan({ text, take }) {
  const { data: found, fault } = useReading((reader) => find(reader, text), [], null);
  const [done, setDone] = useState(/** @type {Done | null} */ (null));
  const [refusal, setRefusal] = useState("");
  const isShown = useRef(true);
  useEffect(() => () => void (isShown.current = false), []);

  /** The next code may be on the screen by the time that the answer comes. @param {HandOver} form */
  async function send(form) {
    const order = `Order ${codeOf(form.order)}`;
    try {
      setDone(await form.send());
      if (!isShown.current) tell(`${order} is handed over.`);
    } catch (error) {
      if (!isShown.current) return warn(`${order}: ${inPlainWords(error)}`);
      setRefusal(isInDoubt(error) ? "" : inPlainWords(error));
      if (error instanceof Refusal && error.status === 409) refreshAll();
    }
  }

  if (done) return html`<${Receipt} ...${done} />`;
  if (!found && !fault) return html`<p class="empty">Looking for ${text}…</p>`;
  if (!found)
    return html`<${Banner} tone="warn" answers=${[{ title: "Cannot check", text: `${fault} Trying again…` }]} />`;
  const { orders, handovers } = found;
  if (orders.length === 0) {
    return html`<${Banner} tone="bad" answers=${[{ title: "No such order", text: `Nothing was found for “${text}”.` }]} />`;
  }
  if (orders.length > 1) return html`<${Several} orders=${orders} take=${take} />`;
  return html`<${Ticket} key=${orders[0].version} order=${orders[0]} handovers=${handovers} refusal=${refusal} send=${send} />`;
}

export function Counter() {
  const [scan, setScan] = useState({ text: "", number: 0 });
  /** @param {string} text */
  const take = (text) => setScan(({ number }) => ({ text: text.trim(), number: number + 1 }));
  return html`
    <div class="counter">
      <${Heading} title="Counter" />
      <${CodeEntry} take=${take} />
      ${scan.text && html`<${Scan} key=${scan.number} text=${scan.text} take=${take} />`}
    </div>
  `;
}
