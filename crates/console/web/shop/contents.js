// What the buyer has chosen. A line stays in the basket until an order holds it, so no queue or refusal can lose it.

import { Store, html } from "../console/common/view.js";
import { Remembered } from "./memory.js";
import { nameOf } from "./options.js";
import { forgetRefusal, noteRefusal } from "./refusal.js";
import { CHECKOUT, intend, onAnswer } from "./sending.js";
import { Notice, explainRejection } from "./words.js";

export const basket = new Remembered("basket", /** @type {Line[]} */ ([]));
export const choices = new Remembered("choices", { date: "", accessCode: "" });
/** The places that the buyer has now, by sale. */
export const places = new Store(/** @type {Record<string, Place>} */ ({}));

/** @param {string} id @param {number} units Negative to take some out. */
export function addUnits(id, units) {
  const lines = basket.value.some(({ optionId }) => optionId === id)
    ? basket.value
    : [...basket.value, { optionId: id, quantity: 0 }];
  const changed = lines.map((line) => (line.optionId === id ? { ...line, quantity: line.quantity + units } : line));
  basket.set(changed.filter(({ quantity }) => quantity > 0));
  forgetRefusal();
}

/** @param {Partial<typeof choices.value>} changes */
export function choose(changes) {
  choices.set({ ...choices.value, ...changes });
  forgetRefusal();
}

export function accessCode() {
  return choices.value.accessCode.trim() || null;
}

/** @param {{id: string}} props */
export function AccessCodeInput({ id }) {
  return html`
    <div class="field">
      <label for=${id}>Access code</label>
      <input id=${id} value=${choices.use().accessCode}
        onInput=${(/** @type {any} */ event) => choose({ accessCode: event.target.value })} />
    </div>
  `;
}

/** @param {string} about @param {Line[]} items @param {string | null} date */
export function placeOrder(about, items, date) {
  intend(CHECKOUT, { about, url: "/v1/orders", body: { items, date, accessCode: accessCode() } });
}

onAnswer(({ subject, about, order }) => {
  if (subject !== CHECKOUT || order.status === "CANCELED") return;
  if (order.status === "REJECTED") return noteRefusal(about, new Notice(explainRejection(order, nameOf)));
  for (const { optionId, quantity } of order.items) addUnits(optionId, -quantity);
  if (basket.value.length === 0) choose({ date: "" });
});
