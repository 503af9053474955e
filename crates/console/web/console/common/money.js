// Between the API's minor units and what people read and type.

import { minorUnitsIn } from "./typed.js";

/** @type {Record<string, number | undefined>} */
const DECIMALS = await (await fetch("/console/currencies.json")).json();

/** Such as `1234.50`, for a form or a file. @param {Money | null | undefined} money */
export function plain(money) {
  if (!money) return "";
  const places = DECIMALS[money.currency] ?? 0;
  const digits = String(Math.abs(money.amount)).padStart(places + 1, "0");
  const unsigned = places ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits;
  return money.amount < 0 ? `-${unsigned}` : unsigned;
}

/** Such as `€1,234.50`, as the reader's language has it. @param {Money | null | undefined} money */
export function format(money) {
  if (!money) return "";
  const places = DECIMALS[money.currency] ?? 0;
  const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
  const formatter = new Intl.NumberFormat(undefined, { style: "currency", currency: money.currency, ...digits });
  // As text, so that it is not rounded.
  return formatter.format(/** @type {`${number}`} */ (plain(money)));
}

/** @param {Money} money @param {number} factor @returns {Money} */
export function times(money, factor) {
  return { ...money, amount: money.amount * factor };
}

/** Null if there are none. @param {Money[]} amounts In one currency. @returns {Money | null} */
export function sum(amounts) {
  if (amounts.length === 0) return null;
  return { ...amounts[0], amount: amounts.reduce((total, { amount }) => total + amount, 0) };
}

/** The tax that the lines and the charges include. @param {Order} order */
export function taxIn({ items, charges = [] }) {
  return sum([...items, ...charges].flatMap(({ tax }) => tax ?? []));
}

/** @param {Charge} charge */
export function describeCharge({ label, percent }) {
  return percent === undefined ? label : `${label} (${percent}%)`;
}

/** What an exchange takes off its bill, as rows of sums. @param {Order} order */
export function exchangeRows({ carriedDiscount, credit }) {
  /** @param {string} label @param {Money | undefined} money */
  const less = (label, money) => (money?.amount ? [[label, format(times(money, -1))]] : []);
  return [...less("Discount carried over", carriedDiscount), ...less("Paid by the returned items", credit)];
}

/** @param {Discount} discount */
export function describeDiscount({ off, percent, maximum }) {
  if (off) return `${format(off)} off`;
  return maximum ? `${percent}% off, up to ${format(maximum)}` : `${percent}% off`;
}

/** @param {string} code */
export function isCurrency(code) {
  return DECIMALS[code] !== undefined;
}

/** It throws the cause if the text is no amount in that currency. @param {string} text @param {string} currency */
export function parse(text, currency) {
  const amount = minorUnitsIn(text, currency, DECIMALS[currency] ?? 0);
  const most = { amount: 10 ** 10, currency };
  if (amount > most.amount) throw new Error(`The most is ${format(most)}.`);
  return { amount, currency };
}

/** A payment that failed and was charged even so has a `succeededAt` too. @param {Order} order */
export function paymentThatPaid({ payment }) {
  return payment?.succeededAt && payment.status !== "FAILED" ? payment : null;
}

/** Whether all has been paid back, with what an exchange had brought to it. @param {Order} order */
export function isAllRefunded({ payment, credit, refunded }) {
  const paid = (payment?.amount.amount ?? 0) + (credit?.amount ?? 0);
  return refunded ? refunded.amount >= paid : false;
}
