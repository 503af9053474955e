// One order: its goods, its money and its story.

import { codeOf, count, day, time } from "../common/format.js";
import { leftToHandOver, linesInWords, linesKept } from "../common/lines.js";
import * as money from "../common/money.js";
import { useOptionNames } from "../common/names.js";
import { IncludedTax, Sums, TimeLeft } from "../common/parts.js";
import { useReading } from "../common/reading.js";
import { html } from "../common/view.js";
import { Card, Change, Heading, Loaded, Table, noted } from "../frame/layout.js";
import { link } from "../frame/route.js";
import { askToCancel } from "./cancel-form.js";
import { askForCharges } from "./charge-form.js";
import { DisputeWarnings } from "./disputes.js";
import { askForExchange } from "./exchange-form.js";
import { Handovers, askToHandOver } from "./handovers.js";
import * as changes from "./order-forms.js";
import { Payments, Refunds } from "./order-money.js";
import { askToErase } from "./orders.js";
import { amountDue, openExchangeOf, optionIdsIn, readPurchase } from "./purchase.js";
import { askForRefund } from "./refund-forms.js";
import { Timeline } from "./timeline.js";
import { orderBadge, orderLink, whyItEnded } from "./words.js";

/** @import {NameOf} from "../common/names.js" */
/** @import {Purchase} from "./purchase.js" */
/** @import {Column} from "../frame/layout.js" */

/** @param {Order["items"][number]} item */
function noteOnLine({ taxRate, returned, fulfilled, unfulfilled }) {
  return [
    taxRate !== undefined && `With ${taxRate}% tax`,
    fulfilled && `${count(fulfilled)} handed over`,
    returned && `${count(returned)} returned`,
    (fulfilled || returned) && unfulfilled && `${count(unfulfilled)} to hand over`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @type {(nameOf: NameOf) => Column<Order["items"][number]>[]} */
const lineColumns = (nameOf) => [
  { title: "Option", cell: (item) => noted(nameOf(item.optionId), noteOnLine(item)) },
  { title: "Units", kind: "number", cell: ({ quantity }) => count(quantity) },
  { title: "Each", kind: "number", cell: ({ unitPrice }) => money.format(unitPrice) },
  {
    title: "Sum",
    kind: "number",
    cell: ({ unitPrice, quantity }) => unitPrice && money.format(money.times(unitPrice, quantity)),
  },
];

/** @param {{purchase: Purchase}} props */
function Buttons({ purchase }) {
  const { order } = purchase;
  const openExchange = openExchangeOf(purchase);
  const mayExchange = !openExchange && !order.payment?.disputed && !order.erasedAt && linesKept(order).length > 0;
  /** @param {OrderStatus[]} statuses @param {string} text @param {(purchase: Purchase) => unknown} act @param {string} [look] */
  const button = (statuses, text, act, look) =>
    statuses.includes(order.status) && html`<${Change} key=${text} look=${look} act=${() => act(purchase)}>${text}<//>`;
  return [
    button(["APPROVED"], "Shipping and tax", askForCharges),
    button(["APPROVED", "PAYING"], "Extend the hold", changes.askToExtend),
    button(["APPROVED"], "Mark as paid", changes.askToConfirm),
    leftToHandOver(order).length > 0 && button(["PAID"], "Hand over", askToHandOver, "primary"),
    mayExchange && button(["PAID"], "Exchange", askForExchange),
    !openExchange && button(["PAID"], "Refund", askForRefund),
    openExchange?.status !== "PAYING" && button(["PENDING", "APPROVED", "PAID"], "Cancel order", askToCancel),
  ];
}

/** @param {{customerId: string, couponId: string}} props */
function CouponName({ customerId, couponId }) {
  const coupons = useReading((reader) => reader.onBehalfOf(customerId).all("/v1/coupons"), [customerId], null);
  /** @type {Coupon | undefined} */
  const coupon = coupons.data?.find((each) => each.couponId === couponId);
  return coupon ? `Coupon ${coupon.policyId} (${money.describeDiscount(coupon.discount)})` : "Coupon";
}

/** What has gone back since it was paid, or has yet to. @param {Purchase} purchase */
function sumsSincePaying({ order, payments, refunds }) {
  const open = refunds.filter(({ status }) => status === "PENDING" || status === "FAILED");
  const standing = payments
    .flatMap(({ disputes }) => disputes)
    .filter(({ status }) => ["OPEN", "LOST"].includes(status));
  const settled = refunds.filter(({ status, waived }) => status === "SETTLED_ELSEWHERE" && !waived);
  /** @type {[string, Money | null | undefined][]} */
  const sums = [
    ["Refunded", order.refunded],
    ["Paid back another way", money.sum(settled.map(({ amount }) => amount))],
    ["Refunds not yet paid", money.sum(open.map(({ amount }) => amount))],
    [
      "Taken back by the bank",
      money.sum(standing.flatMap(({ amount, returned }) => [amount, money.times(returned, -1)])),
    ],
  ];
  return sums.map(([name, sum]) => Boolean(sum?.amount) && html`<${Sums} rows=${[[name, money.format(sum)]]} />`);
}

/** @param {{purchase: Purchase, nameOf: NameOf}} props */
function Goods({ purchase, nameOf }) {
  const { order } = purchase;
  const { customerId, total, charges = [], removedItems = [] } = order;
  const payment = order.payment?.status === "FAILED" ? null : order.payment;
  const coupon = payment?.couponId && html`<${CouponName} customerId=${customerId} couponId=${payment.couponId} />`;
  const unpaid = order.payment?.succeededAt ? "Never paid" : "Never charged";
  const result = payment?.succeededAt ? "Paid" : order.status === "CANCELED" ? unpaid : "To pay";
  const rows = [
    ["Goods", money.format(total)],
    payment?.discount && [coupon || "Discount", money.format(money.times(payment.discount, -1))],
    ...charges.map((charge) => [money.describeCharge(charge), money.format(charge.amount)]),
    ...money.exchangeRows(order),
    [result, money.format(amountDue(order))],
  ];
  return html`
    <${Table} columns=${lineColumns(nameOf)} rows=${order.items} keyedBy="optionId" />
    ${removedItems.length > 0 && html`<p class="note">Taken out by a bulk action: ${linesInWords(removedItems, nameOf)}</p>`}
    ${total && html`<${Sums} rows=${rows} /><${IncludedTax} tax=${money.taxIn(order)} />`}
    ${sumsSincePaying(purchase)}
  `;
}

/** @param {Order} exchange @param {NameOf} nameOf */
function describeExchange(exchange, nameOf) {
  const credit = money.paymentThatPaid(exchange) && `, with ${money.format(exchange.credit)} of this order's money`;
  return html`${orderLink(exchange.orderId, linesInWords(exchange.items, nameOf))}${credit || ", not yet paid"}${exchange.status === "CANCELED" && ", and cancelled since"}`;
}

/** @param {{purchase: Purchase, nameOf: NameOf}} props */
function Details({ purchase: { order, exchanges }, nameOf }) {
  const { customerId, holdExpiresAt, exchangeOf, privateMetadata = {} } = order;
  /** @type {[string, Child][]} */
  const forStaff = Object.entries(privateMetadata).map(([name, text]) => [name, noted(text, "Only for staff")]);
  /** @type {[string, Child][]} */
  const facts = [
    ["Customer", html`<a href=${link("orders", { text: customerId })}>${customerId}</a>`],
    ["Reference", order.reference],
    ["Placed", noted(time(order.placedAt), order.override && "By staff, past any queue, limit or cutoff")],
    ["For the day", order.date && day(order.date)],
    ["Held for", order.status === "APPROVED" && holdExpiresAt && html`<${TimeLeft} until=${holdExpiresAt} />`],
    ["Why it ended", whyItEnded(order, nameOf)],
    ["Note on the cancel", order.cancelNote],
    ["Handed over", time(order.fulfilledAt)],
    ["Exchange of", exchangeOf && orderLink(exchangeOf, "The earlier order")],
    [
      "Exchanged for",
      exchanges.length > 0 && exchanges.map((exchange) => html`<div>${describeExchange(exchange, nameOf)}</div>`),
    ],
    ["Erased", time(order.erasedAt)],
    ...Object.entries(order.metadata ?? {}),
    ...forStaff,
    ["Order id", html`<code>${order.orderId}</code>`],
  ];
  return html`
    <dl class="facts">${facts.map(([name, value]) => value && html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>
    ${
      !order.erasedAt &&
      html`
      <div class="buttons">
        <${Change} act=${() => changes.askForDetail(order)}>Add a detail<//>
        <${Change} act=${() => askToErase(customerId)}>Erase the customer<//>
      </div>
    `
    }
  `;
}

/** @param {Order} exchange Its new order. */
function warningOfExchange(exchange) {
  const link = orderLink(exchange.orderId, `order ${codeOf(exchange)}`);
  return html`<p class="note warn">An exchange is open: ${link} is not yet paid. Until it is paid or cancelled, this order cannot be refunded or exchanged.</p>`;
}

/** @param {{purchase: Purchase}} props */
function Whole({ purchase }) {
  const { order } = purchase;
  const nameOf = useOptionNames(optionIdsIn(purchase));
  const openExchange = openExchangeOf(purchase);
  return html`
    <${Heading} title=${html`Order <code>${codeOf(order)}</code> ${orderBadge(order)}`}><${Buttons} purchase=${purchase} /><//>
    <${DisputeWarnings} purchase=${purchase} />
    ${openExchange && warningOfExchange(openExchange)}
    <div class="pair">
      <${Card} title="Goods"><${Goods} purchase=${purchase} nameOf=${nameOf} /><//>
      <${Card} title="Details"><${Details} purchase=${purchase} nameOf=${nameOf} /><//>
    </div>
    <${Handovers} order=${order} />
    <${Payments} purchase=${purchase} />
    <${Refunds} purchase=${purchase} nameOf=${nameOf} />
    <${Card} title="Timeline"><${Timeline} purchase=${purchase} nameOf=${nameOf} /><//>
  `;
}

/** @param {{route: import("../frame/route.js").Route}} props */
export function OrderPage({ route }) {
  const purchase = useReading((reader) => readPurchase(reader, route.query.id));
  return html`<${Loaded} reading=${purchase}>${(/** @type {Purchase} */ read) => html`<${Whole} purchase=${read} />`}<//>`;
}
