// The sandbox's stand-ins for the Payment Element and for Toss's window. A real shop needs none of this.

import { useState } from "preact/hooks";
import { html } from "../../console/common/view.js";
import { settings } from "../settings.js";
import { Notice } from "../words.js";
import { RETURN_URL, sendPayment } from "./payment.js";
import { beginAttempt } from "./toss.js";

/** @import {FormProps, Way} from "./index.js" */

const TIMEOUT_MS = 10_000;
const CARDS = {
  pm_card_visa: "A card that works",
  pm_card_chargeDeclined: "A card that is declined",
  pm_card_authenticationRequired: "A card whose bank asks (3-D Secure)",
  pm_sandbox_lost_success: "Charged, but the answer is lost",
  pm_sandbox_lost_failure: "Declined, and the answer is lost",
};
const REDIRECTS = { ideal: "iDEAL, at the bank's site", klarna: "Klarna, at its site" };
const TOSS_BEHAVIOURS = {
  works: "Toss: a card that works",
  declined: "Toss: a card that is declined",
  lost_success: "Toss: charged, but the answer is lost",
};

/** @param {string} route @param {string | URLSearchParams} body */
async function post(route, body) {
  const sending = fetch(new URL(route, settings.sandboxUrl), {
    method: "POST",
    body,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const response = await sending.catch(() => null);
  if (!response?.ok) throw new Notice("The payment sandbox did not answer. Nothing was charged.");
  return response.json();
}

/** A hook. @param {[value: string, text: string][]} offered @returns {[chosen: string, input: Child]} */
function useTestCard(offered) {
  const [chosen, choose] = useState(offered[0][0]);
  const input = html`
    <select aria-label="Test card" value=${chosen} onChange=${(/** @type {any} */ event) => choose(event.target.value)}>
      ${offered.map(([value, text]) => html`<option value=${value}>${text}</option>`)}
    </select>
  `;
  return [chosen, input];
}

/** @param {FormProps} props */
function StripeForm({ order, due, accounts, submit }) {
  /** @param {string} method */
  const isTaken = (method) =>
    accounts.stripe?.methods.includes(method) && (method !== "ideal" || due.currency === "EUR");
  const redirects = Object.entries(REDIRECTS).filter(([method]) => isTaken(method));
  const [chosen, input] = useTestCard([...Object.entries(CARDS), ...redirects]);
  submit.current = async (terms) => {
    if (chosen in CARDS) return sendPayment(order, { ...terms, paymentMethod: chosen });
    const form = new URLSearchParams({ "payment_method_data[type]": chosen });
    const { id } = await post("v1/test_helpers/confirmation_tokens", form);
    sendPayment(order, { ...terms, confirmationToken: id, returnUrl: RETURN_URL });
  };
  return input;
}

/** @param {{order: Order}} props */
function ToBank({ order: { payment } }) {
  if (payment?.redirectUrl)
    return html`<a class="button primary" href=${payment.redirectUrl}>Confirm with your bank</a>`;
  const prompt = new URL("ordersaga-sandbox/prompt", settings.sandboxUrl);
  prompt.searchParams.set("client_secret", payment?.clientSecret ?? "");
  return html`<a class="button primary" href=${prompt.href} target="_blank">Confirm with your bank</a>`;
}

/** @param {Order} order */
function goToBank({ payment }) {
  if (payment?.redirectUrl) location.assign(payment.redirectUrl);
}

/** It comes back to the page as the real window does. @param {FormProps} props */
function TossForm({ order, submit }) {
  const [behaviour, input] = useTestCard(Object.entries(TOSS_BEHAVIOURS));
  submit.current = async (terms) => {
    const orderId = beginAttempt(order, terms);
    const agreed = { orderId, amount: terms.expectedAmount.amount, behaviour };
    const { paymentKey } = await post("ordersaga-sandbox/toss/window", JSON.stringify(agreed));
    location.assign(`${RETURN_URL}?${new URLSearchParams({ paymentKey, orderId })}`);
  };
  return input;
}

/** @type {Way} */
export const stripe = { Form: StripeForm, ToBank, goToBank };
/** @type {Way} */
export const toss = { Form: TossForm };
