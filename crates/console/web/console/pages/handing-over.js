// Choosing units and handing them over, for the counter and for an order's page.
//
// Each attempt names its units and the version that was shown, so a repeat or a second phone is refused. One whose answer
// was lost is kept and sent again under its key, so that its own work is not taken for such a repeat.

import { Refusal, isInDoubt, isRefusal, newKey } from "ordersaga-client";
import { call, path, read } from "../common/api.js";
import { count, day, time } from "../common/format.js";
import { leftToHandOver, linesInWords } from "../common/lines.js";
import { useOptionNames } from "../common/names.js";
import { Store, html } from "../common/view.js";
import { targetOf } from "../frame/inputs.js";
import { doubtsAbout } from "./counter-answers.js";

/** @typedef {{orderId: string, key: string, items: Line[], expectedVersion: number, sentAt: number}} Attempt */

const STORAGE_KEY = "handovers in doubt";
/** Whoever shows the code after this long may be somebody else, and gets the order as it stands. */
const KEPT_MS = 5 * 60_000;
const TIMEOUT_MS = 10_000;

/** They outlast a reload. @returns {Attempt[]} */
function keptAttempts() {
  /** @type {Attempt[]} */
  const stored = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]");
  return stored.filter(({ sentAt }) => Date.now() - sentAt < KEPT_MS);
}

/** @param {string} orderId @param {Attempt | null} attempt */
function keep(orderId, attempt) {
  const others = keptAttempts().filter((kept) => kept.orderId !== orderId);
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify(attempt ? [...others, attempt] : others));
}

/** All that a person has weighed. @param {Order} order */
function asWeighed(order) {
  return JSON.stringify([order.items, doubtsAbout(order)]);
}

/** @param {Attempt} attempt @returns {Promise<Order>} */
function post({ orderId, key, items, expectedVersion }) {
  const options = { headers: { "Idempotency-Key": key }, timeoutMs: TIMEOUT_MS };
  return call("POST", path`/v1/orders/${orderId}/fulfil`, { items, expectedVersion }, options);
}

/** A change that does not bear on it, such as a refund's arrival, is no reason to refuse. @param {Attempt} attempt @param {Order} shown */
async function postUnlessChanged(attempt, shown) {
  try {
    return await post(attempt);
  } catch (error) {
    // An attempt from before a reload may be of an older version than the one that is shown.
    if (!isRefusal(error, "order_changed") || attempt.expectedVersion !== shown.version) throw error;
    /** @type {Order} */
    const present = await read.get(path`/v1/orders/${shown.orderId}`);
    if (asWeighed(present) !== asWeighed(shown)) throw error;
    return post({ ...attempt, expectedVersion: present.version });
  }
}

/** Of one version of an order. It starts with all that is left. */
export class HandOver {
  /** @param {Order} order */
  constructor(order) {
    this.order = order;
    this.left = leftToHandOver(order);
    /** For each line of `left`. */
    this.typed = new Store(this.left.map(({ quantity }) => String(quantity)));
    this.inDoubt = new Store(keptAttempts().find(({ orderId }) => orderId === order.orderId) ?? null);
  }

  /** @returns {Line[] | null} null if a number is not one that can be handed over. */
  chosen() {
    const typed = this.typed.value.map((text) => (/^\s*\d*\s*$/.test(text) ? Number(text) : NaN));
    if (!typed.every((quantity, index) => quantity <= this.left[index].quantity)) return null;
    const lines = this.left.map(({ optionId }, index) => ({ optionId, quantity: typed[index] }));
    return lines.filter(({ quantity }) => quantity > 0);
  }

  /** @returns {Attempt} */
  #newAttempt() {
    const items = this.chosen();
    if (!items) throw new Error("Write whole numbers, and no more than is left.");
    if (items.length === 0) throw new Error("Choose at least one unit.");
    const { orderId, version } = this.order;
    return { orderId, key: newKey(), items, expectedVersion: version, sentAt: Date.now() };
  }

  /** @returns {Promise<{items: Line[], order: Order}>} What was handed over, and the order after it. */
  async send() {
    const attempt = this.inDoubt.value ?? this.#newAttempt();
    const { orderId, items } = attempt;
    keep(orderId, attempt);
    try {
      const order = await postUnlessChanged(attempt, this.order);
      this.inDoubt.set(null);
      return { items, order };
    } catch (error) {
      if (isInDoubt(error)) this.inDoubt.set(attempt);
      // Another refusal, such as of a busy service, says nothing of an earlier try.
      else if (error instanceof Refusal && error.status === 409) this.inDoubt.set(null);
      throw error;
    } finally {
      keep(orderId, this.inDoubt.value);
    }
  }
}

/** Such as `Of 3 bought: 1 handed over, 1 returned`. @param {Order["items"][number]} item */
function whereTheRestIs({ quantity, fulfilled, returned }) {
  const parts = [fulfilled && `${count(fulfilled)} handed over`, returned && `${count(returned)} returned`];
  return fulfilled || returned ? `Of ${count(quantity)} bought: ${parts.filter(Boolean).join(", ")}` : "";
}

/** For a list of orders, such as `For Sat 6 Mar · 1 returned`. @param {Order} order */
export function noteOnItems({ date, items }) {
  const returned = items.reduce((sum, item) => sum + (item.returned ?? 0), 0);
  return [date && `For ${day(date)}`, returned && `${count(returned)} returned`].filter(Boolean).join(" · ");
}

/** @param {{lines: Line[]}} props */
export function NamedLines({ lines }) {
  const nameOf = useOptionNames(lines.map(({ optionId }) => optionId));
  return linesInWords(lines, nameOf);
}

/** @param {{name: string, text: string, most: number, set: (text: string) => void}} props */
function Stepper({ name, text, most, set }) {
  /** @param {number} by */
  const step = (by) => set(String(Math.min(most, Math.max(0, (parseInt(text) || 0) + by))));
  return html`
    <div class="stepper">
      <button type="button" aria-label="One fewer of ${name}" onClick=${() => step(-1)}>−</button>
      <input inputmode="numeric" autocomplete="off" aria-label="Units of ${name}" value=${text}
        onInput=${(/** @type {Event} */ event) => set(targetOf(event).value)} />
      <button type="button" aria-label="One more of ${name}" onClick=${() => step(1)}>+</button>
    </div>
  `;
}

/** @param {{form: HandOver, readOnly?: boolean}} props */
export function Units({ form, readOnly }) {
  const typed = form.typed.use();
  const inDoubt = form.inDoubt.use();
  const { items } = form.order;
  const nameOf = useOptionNames(items.map(({ optionId }) => optionId));
  if (inDoubt) {
    return html`<p>Sent on ${time(inDoubt.sentAt)}, with no answer: <strong><${NamedLines} lines=${inDoubt.items} /></strong></p>`;
  }

  /** @param {Order["items"][number]} item */
  function line(item) {
    const name = nameOf(item.optionId);
    const index = form.left.findIndex(({ optionId }) => optionId === item.optionId);
    const set = (/** @type {string} */ text) => form.typed.set(typed.with(index, text));
    return html`
      <li key=${item.optionId} class=${index < 0 ? "faint" : ""}>
        <div><strong>${count(item.unfulfilled)} × ${name}</strong><small>${whereTheRestIs(item)}</small></div>
        ${index >= 0 && !readOnly && html`<${Stepper} name=${name} text=${typed[index]} most=${item.unfulfilled} set=${set} />`}
      </li>
    `;
  }
  return html`<ul class="units" aria-label="Left to hand over">${items.map(line)}</ul>`;
}
