// From a reserved order to a paid one. What differs between the providers is in providers/.

import { Refusal, withQuery } from "ordersaga-client";
import { useRef } from "preact/hooks";
import { call, path } from "../console/common/api.js";
import * as money from "../console/common/money.js";
import { Button, IncludedTax, Sums } from "../console/common/parts.js";
import { useReading } from "../console/common/reading.js";
import { html } from "../console/common/view.js";
import { useCouponInput } from "./coupon.js";
import { accounts, wayToPay } from "./providers/index.js";
import { sendPayment } from "./providers/payment.js";
import { Refused, aboutOrder } from "./refusal.js";
import { attempt, intents, noteAnswer, onAnswer } from "./sending.js";
import { Notice, explainFailure, explainRefusal } from "./words.js";

/** @param {Order} order */
function urlOf({ orderId }) {
  return path`/v1/orders/${orderId}`;
}

/**
 * @param {import("../console/common/api.js").Reader} reader @param {Order} order @param {string} couponId
 * @returns {Promise<{quote?: Quote, refusal?: string}>}
 */
async function readQuote(reader, order, couponId) {
  try {
    return { quote: await reader.get(withQuery(`${urlOf(order)}/quote`, { couponId })) };
  } catch (error) {
    if (error instanceof Refusal && error.status === 409) return { refusal: explainRefusal(error) };
    throw error;
  }
}

/**
 * A coupon also lowers the charges that are a percentage. The order shows that only once it is being paid, and the quote
 * has only the sum of all charges, so until then they share one row.
 * @param {Order} order @param {Quote} quote
 */
function chargeRows({ charges = [] }, quote) {
  const lowered = charges.filter(({ percent }) => percent !== undefined && quote.discount.amount > 0);
  const others = charges.filter((charge) => !lowered.includes(charge));
  const rows = others.map((charge) => [money.describeCharge(charge), money.format(charge.amount)]);
  if (lowered.length === 0) return rows;
  const rest = money.sum([quote.charges, ...others.map(({ amount }) => money.times(amount, -1))]);
  return [...rows, [lowered.map(money.describeCharge).join(", "), money.format(rest)]];
}

/** @param {{order: Order, quote: Quote}} props */
function Bill({ order, quote }) {
  const rows = [
    ["Goods", money.format(quote.total)],
    !order.exchangeOf && quote.discount.amount > 0 && ["Coupon", money.format(money.times(quote.discount, -1))],
    ...chargeRows(order, quote),
    ...money.exchangeRows(order),
    ["To pay", money.format(quote.due)],
  ];
  return html`<div><${Sums} rows=${rows} /><${IncludedTax} tax=${quote.tax} /></div>`;
}

/**
 * Why there is no Pay button. Empty if there is one.
 * @param {Order} order @param {import("../console/common/reading.js").Reading<{quote?: Quote, refusal?: string}>} reading
 */
function obstacleTo(order, { data, fault }) {
  if (data?.refusal) return data.refusal;
  if (!data?.quote)
    return fault ? "We cannot work out the amount right now, and keep trying." : "Working out the amount…";
  if (data.quote.due.amount === 0) return "";
  if (!accounts.value) return "Looking up the ways to pay…";
  if (!wayToPay(order)) return "This order cannot be paid online. Please get in touch.";
  return data.quote.chargeable ? "" : "This amount is too small or too large to be paid online.";
}

/** @param {{order: Order}} props */
export function Paying({ order }) {
  const { orderId, version, payment, exchangeOf } = order;
  const about = aboutOrder(order);
  const intent = intents.use()[orderId];
  const known = accounts.use();
  const coupon = useCouponInput(order);
  const reading = useReading((reader) => readQuote(reader, order, coupon.couponId), [version, coupon.couponId], null);
  const quote = reading.data?.quote;
  const obstacle = obstacleTo(order, reading);
  const submit = useRef(/** @type {import("./providers/index.js").FormProps["submit"]["current"]} */ (async () => {}));
  // The form stays while a new quote is read, or the buyer would have to type the card again.
  const lastDue = useRef(quote?.due);
  lastDue.current = quote?.due ?? lastDue.current;
  const Form = lastDue.current?.amount ? wayToPay(order)?.Form : null;

  /** With `expectedAmount`, the buyer is charged what the button says, or nothing. @param {Money} expectedAmount */
  async function pay(expectedAmount) {
    if (coupon.typed) {
      await coupon.apply();
      throw new Notice("We have added the code that you typed. Nothing was charged yet: check the amount, and pay.");
    }
    const terms = { couponId: coupon.couponId || null, expectedAmount };
    if (expectedAmount.amount === 0) sendPayment(order, terms);
    else await submit.current(terms);
  }
  const cancel = () => attempt(about, async () => noteAnswer(await call("POST", `${urlOf(order)}/cancel`)));
  const actions = html`
    <${Refused} about=${about} otherwise=${payment?.status === "FAILED" && explainFailure(payment)} />
    ${obstacle && html`<p class="note warn" role="status">${obstacle}</p>`}
    <div class="buttons">
      <${Button} act=${cancel}>Cancel the order<//>
      ${quote && !obstacle && html`<${Button} look="primary" act=${() => attempt(about, () => pay(quote.due))}>Pay ${money.format(quote.due)}<//>`}
    </div>
  `;
  const progress = intent?.isLate
    ? "No answer has come yet. We keep asking, and you cannot be charged twice."
    : "Paying…";
  return html`
    <div class="column" inert=${Boolean(intent)}>
      ${!exchangeOf && coupon.input}
      ${quote && html`<${Bill} order=${order} quote=${quote} />`}
      ${Form && html`<${Form} order=${order} due=${lastDue.current} accounts=${known} submit=${submit} />`}
    </div>
    <div class="column actions">${intent ? html`<p class="note info" role="status">${progress}</p>` : actions}</div>
  `;
}

/** Until the bank's step is completed or given up, the order can neither be paid otherwise nor cancelled. @param {{order: Order}} props */
export function AtTheBank({ order }) {
  const about = aboutOrder(order);
  const known = accounts.use();
  const ToBank = wayToPay(order)?.ToBank;
  async function giveUp() {
    const answer = await call("DELETE", `${urlOf(order)}/payment`).catch(() => {
      throw new Notice("We could not call this payment off. Try again in a moment.");
    });
    noteAnswer(answer);
  }
  return html`
    <${Refused} about=${about} />
    <div class="buttons">
      <${Button} act=${() => attempt(about, giveUp)}>Use another card<//>
      ${ToBank && html`<${ToBank} order=${order} accounts=${known} />`}
    </div>
  `;
}

onAnswer(({ order }) => {
  if (order.payment?.status === "ACTION_REQUIRED" && accounts.value) wayToPay(order)?.goToBank?.(order, accounts.value);
});
