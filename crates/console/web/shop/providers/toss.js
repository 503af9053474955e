// Paying in Toss's window. These calls are checked against Toss's types, and have never met its script.
//
// The window sends the buyer back to this page with a `paymentKey`. No money moves until the order service is given that.

import { html } from "../../console/common/view.js";
import { Remembered } from "../memory.js";
import { describeLines } from "../options.js";
import { aboutOrder, noteRefusal } from "../refusal.js";
import { inSight } from "../sight.js";
import { Notice } from "../words.js";
import { RETURN_URL, returnedWith, sendPayment } from "./payment.js";
import { loadScript } from "./scripts.js";

/** @import {ANONYMOUS, TossPaymentsSDK} from "@tosspayments/tosspayments-sdk" */
/** @import {FormProps, Terms} from "./index.js" */

const SCRIPT = "https://js.tosspayments.com/v2/standard";
/** @type {{customerKey: typeof ANONYMOUS}} */
const GUEST = { customerKey: "@@ANONYMOUS" };
const LONGEST_ORDER_NAME = 100;

/** What the buyer agreed to before the window opened. The address that they come back with is not believed about that. */
const opened = new Remembered("toss", /** @type {{order: Order, tossOrderId: string, terms: Terms} | null} */ (null));

/** @param {Order} order @param {Terms} terms @returns {string} Toss's `orderId`, which is new for each attempt. */
export function beginAttempt(order, terms) {
  const tossOrderId = `${order.orderId}-${Date.now().toString(36)}`;
  opened.set({ order, tossOrderId, terms });
  return tossOrderId;
}

/** @param {unknown} code Toss's. */
function noticeOf(code) {
  const wasClosed = code === "USER_CANCEL" || code === "PAY_PROCESS_CANCELED";
  return new Notice(
    `${wasClosed ? "You closed the payment window" : "The payment did not go through"}. Nothing was charged.`,
  );
}

/** Pays, if the buyer has just come back from the window. */
export function finishAttempt() {
  const paymentKey = returnedWith.get("paymentKey");
  if (!opened.value || !(paymentKey || returnedWith.has("code"))) return;
  const { order, tossOrderId, terms } = opened.value;
  if (paymentKey && returnedWith.get("orderId") === tossOrderId) {
    sendPayment(order, { ...terms, provider: "toss", paymentKey, tossOrderId });
  } else {
    noteRefusal(aboutOrder(order), noticeOf(returnedWith.get("code")));
  }
  inSight.set(order.orderId);
  opened.set(null);
}

/** @typedef {{orderId: string, orderName: string, successUrl: string, failUrl: string}} Request */

/** With the widget's keys, the buyer first chooses a method. @param {TossPaymentsSDK} toss @param {{currency: string, value: number}} amount @param {Request} request */
async function openWidget(toss, amount, request) {
  const widgets = toss.widgets(GUEST);
  await widgets.setAmount(amount);
  const methods = await widgets.renderPaymentWindow();
  await new Promise((resolve, reject) => {
    methods.on("cancel", async () => reject({ code: "USER_CANCEL" }));
    methods.on("paymentRequest", () =>
      widgets.requestPayment(request).then(resolve, (error) => {
        reject(error);
        return methods.destroy();
      }),
    );
  });
}

/** @param {FormProps} props */
export function Form({ order, accounts, submit }) {
  submit.current = async (terms) => {
    await loadScript(SCRIPT);
    const clientKey = accounts.toss?.clientKey ?? "";
    const amount = { currency: "KRW", value: terms.expectedAmount.amount };
    const orderName = [...describeLines(order.items)].slice(0, LONGEST_ORDER_NAME).join("");
    const request = { orderId: beginAttempt(order, terms), orderName, successUrl: RETURN_URL, failUrl: RETURN_URL };
    try {
      /** @type {TossPaymentsSDK} */
      const toss = /** @type {any} */ (window).TossPayments(clientKey);
      if (clientKey.includes("_gck_")) await openWidget(toss, amount, request);
      else await toss.payment(GUEST).requestPayment({ method: "CARD", amount, ...request });
    } catch (error) {
      throw noticeOf(/** @type {{code?: string}} */ (error).code);
    }
  };
  return html`<small>You pay in the window of Toss Payments.</small>`;
}
