// Why the last thing that the buyer tried was not done.
//
// A refusal is about one state of one thing, and is shown only in that state. So it cannot hide what has happened since.
// It is gone with the buyer's next step, and after a reload.

import { Store, html } from "../console/common/view.js";
import { explainRefusal } from "./words.js";

const latest = new Store({ about: "", text: "" });

/** @param {string} about @param {unknown} error */
export function noteRefusal(about, error) {
  latest.set({ about, text: explainRefusal(error) });
}

export function forgetRefusal() {
  latest.set({ about: "", text: "" });
}

/** What a refusal of this order is about. @param {Order} order */
export function aboutOrder({ orderId, status, payment }) {
  return [orderId, status, payment?.paymentId, payment?.status].join(" ");
}

/** @param {{about: string, otherwise?: string | false}} props */
export function Refused({ about, otherwise }) {
  const refusal = latest.use();
  const text = (refusal.about === about && refusal.text) || otherwise;
  return text ? html`<p class="note bad" role="alert">${text}</p>` : null;
}
