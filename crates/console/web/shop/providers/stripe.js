// Paying through Stripe's Payment Element. These calls are checked against Stripe's types, and have never met Stripe.js.

import { useEffect, useRef, useState } from "preact/hooks";
import { Button } from "../../console/common/parts.js";
import { html } from "../../console/common/view.js";
import { aboutOrder } from "../refusal.js";
import { attempt } from "../sending.js";
import { Notice, explainRefusal } from "../words.js";
import { RETURN_URL, backFromBank, sendPayment } from "./payment.js";
import { loadScript } from "./scripts.js";

/** @import {Stripe, StripeElements} from "@stripe/stripe-js" */
/** @import {Accounts, FormProps} from "./index.js" */

/** Of the same release as the API version that the order service uses. */
const SCRIPT = "https://js.stripe.com/dahlia/stripe.js";
/** Stripe's units in one minor unit of ISO 4217, where they differ. @type {Record<string, number | undefined>} */
const SCALES = { ISK: 100, UGX: 100, MGA: 0.01 };

/** @type {Stripe | undefined} */
let instance;

/** @param {Accounts} accounts */
async function loadStripe({ stripe }) {
  await loadScript(SCRIPT);
  instance ??= /** @type {NonNullable<Window["Stripe"]>} */ (window.Stripe)(stripe?.publishableKey ?? "");
  return instance;
}

/** @param {Money} money */
function inStripesUnits({ amount, currency }) {
  return { amount: Math.round(amount * (SCALES[currency] ?? 1)), currency: currency.toLowerCase() };
}

/** Stripe's messages are meant for buyers. @param {{message?: string}} error */
function noticeOf({ message }) {
  return new Notice(message ?? "That did not work. Try again.");
}

/** @param {FormProps} props */
export function Form({ order, due, accounts, submit }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const [mounted, setMounted] = useState(/** @type {{stripe: Stripe, elements: StripeElements} | null} */ (null));
  const [fault, setFault] = useState("");

  async function mount() {
    const stripe = await loadStripe(accounts);
    if (!box.current) return;
    const allowedPaymentMethodTypes = accounts.stripe?.methods;
    const elements = stripe.elements({ mode: "payment", ...inStripesUnits(due), allowedPaymentMethodTypes });
    const element = elements.create("payment");
    element.on("loaderror", () => setFault("The payment form could not be loaded. Reload this page."));
    element.mount(box.current);
    setFault("");
    setMounted({ stripe, elements });
  }
  useEffect(() => void mount().catch((error) => setFault(explainRefusal(error))), []);
  useEffect(() => () => mounted?.elements.getElement("payment")?.destroy(), [mounted]);
  useEffect(() => void mounted?.elements.update(inStripesUnits(due)), [mounted, due.amount]);

  submit.current = async (terms) => {
    if (!mounted && fault) return mount();
    if (!mounted) throw new Notice("The payment form had not loaded yet. Try again.");
    const { stripe, elements } = mounted;
    const checked = await elements.submit();
    if (checked.error) throw noticeOf(checked.error);
    // A token pays once. It is part of the intent, so a retry sends the same one.
    const made = await stripe.createConfirmationToken({ elements });
    if (made.error) throw noticeOf(made.error);
    sendPayment(order, { ...terms, confirmationToken: made.confirmationToken.id, returnUrl: RETURN_URL });
  };
  return html`<div ref=${box} />${fault && html`<p class="note bad" role="alert">${fault}</p>`}`;
}

/** Stripe.js shows 3-D Secure over this page, or leaves it for the bank's. @param {Order} order @param {Accounts} accounts */
export function goToBank(order, accounts) {
  const { clientSecret, providerReference = null } = order.payment ?? {};
  return attempt(aboutOrder(order), async () => {
    const stripe = await loadStripe(accounts);
    const { error } = await stripe.handleNextAction({ clientSecret: clientSecret ?? "" });
    if (error) throw noticeOf(error);
    backFromBank.set(providerReference);
  });
}

/** @param {{order: Order, accounts: Accounts}} props */
export function ToBank({ order, accounts }) {
  return html`<${Button} look="primary" act=${() => goToBank(order, accounts)}>Confirm with your bank<//>`;
}
