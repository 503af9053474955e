// The buyer's orders.

import { useEffect } from "preact/hooks";
import { codeOf, day, time } from "../console/common/format.js";
import { leftToHandOver, linesKept } from "../console/common/lines.js";
import * as money from "../console/common/money.js";
import { Badge, Button, IncludedTax, Sums } from "../console/common/parts.js";
import { html } from "../console/common/view.js";
import { CounterCode } from "./code.js";
import { addUnits, basket, choose } from "./contents.js";
import { describeLines, unitsIn, useOptions } from "./options.js";
import { useGrowingList } from "./paging.js";
import { AtTheBank, Paying } from "./paying.js";
import { backFromBank } from "./providers/payment.js";
import { answered } from "./sending.js";
import { inSight, useSight } from "./sight.js";
import { describeLosses, standingOf } from "./standing.js";

/** `total` is only the goods. What was paid is the payment's amount. @param {{order: Order}} props */
function Receipt({ order }) {
  const { total, charges = [], refunded } = order;
  const payment = money.paymentThatPaid(order);
  if (!payment) return null;
  const rows = [
    ["Goods", money.format(total)],
    payment.discount?.amount ? ["Coupon", money.format(money.times(payment.discount, -1))] : null,
    ...charges.map((charge) => [money.describeCharge(charge), money.format(charge.amount)]),
    ...money.exchangeRows(order),
    ["Paid", money.format(payment.amount)],
  ];
  return html`
    <div><${Sums} rows=${rows} /><${IncludedTax} tax=${money.taxIn(order)} /></div>
    ${Boolean(refunded?.amount) && html`<${Sums} rows=${[["Paid back", money.format(refunded)]]} />`}
  `;
}

/** @param {Order} order */
function isBackFromBank({ payment }) {
  return backFromBank.value !== null && payment?.providerReference === backFromBank.value;
}

/** It adds only what the basket lacks, so a second press doubles nothing. @param {Order} order */
function putBack({ items, date }) {
  for (const { optionId, quantity } of items)
    addUnits(optionId, Math.max(0, quantity - unitsIn(basket.value, optionId)));
  if (date) choose({ date });
  document.getElementById("basket")?.scrollIntoView({ block: "nearest" });
}

/** @param {{order: Order}} props */
function OrderCard({ order }) {
  const { orderId, status, reason, payment, items, removedItems = [], date, cancelNote } = order;
  useOptions([...items, ...removedItems]);
  backFromBank.use();
  const card = useSight(orderId);
  const [tone, state, advice] = standingOf(order, isBackFromBank(order));
  const kept = linesKept(order);
  const isVoid = kept.length === 0 || status === "CANCELED" || status === "REJECTED";
  return html`
    <article class="card order" ref=${card} aria-label="Order ${codeOf(order)}">
      <header>
        <h3 class=${isVoid ? "void" : ""}>${describeLines(isVoid ? items : kept)}</h3><${Badge} tone=${tone}>${state}<//>
      </header>
      <div>
        <p>${advice}</p>
        ${cancelNote && html`<p>“${cancelNote}”</p>`}
        <small>${time(order.placedAt)}${date && ` · for ${day(date)}`}</small>
      </div>
      ${describeLosses(order).map((loss) => html`<p class="note warn">${loss}</p>`)}
      ${leftToHandOver(order).length > 0 && html`<${CounterCode} order=${order} />`}
      ${status === "APPROVED" && html`<${Paying} order=${order} />`}
      ${payment?.status === "ACTION_REQUIRED" && html`<${AtTheBank} order=${order} />`}
      ${reason === "EXPIRED" && !order.exchangeOf && html`<${Button} act=${() => putBack(order)}>Put it back in the basket<//>`}
      <${Receipt} order=${order} />
    </article>
  `;
}

/** Of two copies of an order, the one with the higher version is right. @param {Order[]} listed @param {Record<string, Order>} others */
function newest(listed, others) {
  const byId = new Map(Object.entries(others));
  for (const order of listed)
    if (order.version >= (byId.get(order.orderId)?.version ?? 0)) byId.set(order.orderId, order);
  return [...byId.values()].sort((one, other) => Date.parse(other.placedAt) - Date.parse(one.placedAt));
}

export function Orders() {
  const { items, isOld, moreButton } = useGrowingList("/v1/orders", 10, "orders");
  const orders = newest(items ?? [], answered.use());
  useEffect(() => {
    const unfinished =
      orders.find(isBackFromBank) ?? orders.find(({ status }) => ["APPROVED", "PAYING"].includes(status));
    if (unfinished && !inSight.value) inSight.set(unfinished.orderId);
  }, [items === undefined]);
  return html`
    <section class="column" aria-label="Your orders">
      <h2>Your orders</h2>
      ${isOld && html`<p class="note warn">The shop does not answer, so this may be out of date.</p>`}
      ${orders.map((order) => html`<${OrderCard} key=${order.orderId} order=${order} />`)}
      ${items && orders.length === 0 && html`<p class="empty">You have none yet.</p>`}
      ${moreButton}
    </section>
  `;
}
