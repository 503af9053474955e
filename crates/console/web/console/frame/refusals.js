// The API's refusals are for programmers. These are the same for a shop's owner.

import { Refusal, isInDoubt } from "ordersaga-client";
import { count, day, time } from "../common/format.js";
import * as money from "../common/money.js";
import { nameOf } from "../common/names.js";

/** @type {Record<string, (body: Record<string, any>) => string>} */
const BY_CODE = {
  already_fulfilled: ({ optionId, left, fulfilledAt, actor }) => {
    const last = fulfilledAt ? ` The last handover was on ${time(fulfilledAt)}${actor ? `, by ${actor}` : ""}.` : "";
    return `${left ? `Only ${count(left)}` : "None"} of ${nameOf(optionId)} is left to hand over.${last}`;
  },
  already_issued: () => "That customer already has this coupon.",
  amount_changed: ({ due }) => `The amount has changed meanwhile, and is now ${money.format(due)}. Nothing was done.`,
  amount_not_chargeable: () => "The payment provider cannot move this amount in this currency.",
  body_too_large: () => "That is more than the 256 KiB that one request may have.",
  charges_not_set: () => "Set the order's shipping, tax and fees first, if only to none.",
  code_in_use: () => "Another coupon has this code, in this or another spelling.",
  coupons_exhausted: () => "All of these coupons have been given out.",
  customer_erased: () => "This order's customer has been erased, so that can no longer be done.",
  customer_has_open_orders: () =>
    "This customer has an order that is not yet paid, or not yet handed over. Finish or cancel it first.",
  customer_in_open_sale: ({ saleId }) => `This customer has bought in ${saleId}, and could buy its limit again.`,
  date_not_in_sale: ({ date }) => `These items are in a sale that sells only ${day(date)}.`,
  exchange_in_progress: () => "An exchange of this order is not yet paid. Finish or cancel that first.",
  forbidden: () => "Your token does not allow that.",
  fulfilment_returned: () => "Units of this handover have been refunded or exchanged since, so it cannot be undone.",
  halted: () => "The shop is halted until its databases have been repaired, and nothing was done.",
  idempotency_key_erased: () => "An earlier attempt went through. Look at the order.",
  idempotency_key_reused: () =>
    "An earlier attempt, with other values, went through. Close this and look at the result.",
  insufficient_stock: ({ available }) => `That is more than the ${count(available)} available.`,
  lost_in_restore: () => "An earlier attempt went through before the database was restored. Look at the order.",
  more_than_bought: ({ optionId, left }) => `The order has only ${count(left)} of ${nameOf(optionId)} left.`,
  more_than_paid: ({ left }) => `Only ${money.format(left)} is left to refund.`,
  no_own_stock: () => "This option has no stock of its own. Change the one whose stock it shares.",
  not_admitted: () => "These items are sold through a queue, and this customer has no turn.",
  not_external: () => "Only the payment provider can say what has come of this.",
  not_found: () => "That does not exist, or no longer.",
  nothing_to_fulfil: () => "Every unit has been returned, so there is nothing to hand over.",
  order_changed: () => "The order has changed meanwhile, so nothing was done. Look at it again.",
  order_not_paid: () => "The order is not paid, or no longer.",
  order_not_payable: () => "The order is no longer awaiting payment.",
  overloaded: () => "The service is too busy, and nothing was done. Try again.",
  payment_disputed: () =>
    "The buyer's bank has taken back money that paid for this order, so it cannot pay for another.",
  payment_in_progress: () => "The buyer is paying right now. Wait for the result.",
  payments_not_configured: () => "The payment provider that this needs is not set up.",
  period_too_long: () => "That is too much to sum at once. Choose fewer days.",
  policy_not_active: () => "This coupon cannot be given out at this time.",
  precondition_failed: () => "Someone else keeps changing this, so nothing was saved. Try again.",
  provider_unavailable: () => "The payment provider does not answer, and nothing was done. Try again.",
  purchase_limit: ({ most }) => `The sale lets this customer have at most ${count(most)} more.`,
  refund_not_failed: () => "This refund is no longer waiting for you. Look at the order again.",
  request_timeout: () => "The connection was too slow, and nothing was done. Try again.",
  result_conflict: () => "Someone has recorded something else for this meanwhile. Go back, and look at it again.",
  sale_not_open: () => "These items are in a sale that is not open.",
  still_refused: () => "It still cannot be applied, so it stays in the list.",
  stock_changed: ({ available }) =>
    `The stock has changed meanwhile: ${count(available)} are available now. Nothing was done.`,
  stock_kind_changed: () => "An option cannot change between plain and daily stock. Make one with a new id.",
  stock_too_large: () => "That is more units than an option can have.",
  strategy_fixed: () => "Coupons have been issued, so how often a customer gets one can no longer change.",
  too_many_fulfilments: () => "This order has had as many handovers as one can have.",
  too_many_requests: () => "That was too many requests at once, and nothing was done. Try again shortly.",
  total_below_issued: ({ issued }) =>
    `${count(issued)} coupons have been given out already, so the total cannot be lower.`,
  unauthorized: () => "The token has expired, or is not valid. Sign in again.",
  units_in_orders: () =>
    "Orders have units of this option, so whose stock it takes from can no longer change. Make one with a new id.",
  unknown_option: ({ optionId }) => `There is no option ${optionId}, or it has no price yet.`,
};

/** The API's own words for these are plain, and name a cause or a limit that no other field has. */
const AS_SAID = [
  "coupon_not_usable",
  "date_closed",
  "holder_not_usable",
  "invalid_request",
  "option_in_another_sale",
  "option_in_use",
  "too_many_bulk_actions",
  "too_many_endpoints",
  "too_many_exchanges",
  "too_many_orders",
  "too_many_refunds",
  "too_many_standing_charges",
];

/** A test holds each code of the routes that the console calls to this. @param {string} code */
export function hasWordsFor(code) {
  return code in BY_CODE || AS_SAID.includes(code);
}

/** @param {unknown} error @param {Record<string, {label: string}>} fields By their names in the API. */
export function inPlainWords(error, fields = {}) {
  if (error instanceof Refusal && error.code in BY_CODE) return BY_CODE[error.code](error.problem);
  if (isInDoubt(error)) return "No answer came, so this may or may not have been done. It is safe to try again.";
  // Such as the browser's "Invalid time value".
  if (error instanceof RangeError) return "A date, a time zone or a number is not valid.";
  if (!(error instanceof Refusal)) return error instanceof Error ? error.message : String(error);

  // A name has a dot or a capital in it, or stands where no ordinary word would.
  const names = /\b(?:[a-z]+(?:\[\d+\])?\.)+[a-zA-Z]+|\b[a-z]+(?:[A-Z][a-z]+)+|^[a-z]+(?= must | is | has |: )/g;
  return error.message.replace(/^The (body|query|path) is not valid: /, "").replace(names, (name) => {
    const field = name.split(".").findLast((part) => Object.hasOwn(fields, part));
    return field ? `“${fields[field].label}”` : name;
  });
}
