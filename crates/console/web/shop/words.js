// What a buyer is told. The API's `detail` is for programmers, so a shop goes by `code` and has words of its own.

import { Refusal, isInDoubt } from "ordersaga-client";

/** An error whose message is meant for the buyer. */
export class Notice extends Error {}

/** @type {Record<string, string>} */
const REFUSALS = {
  access_code_needed: "This needs an access code. Check yours, and try again.",
  already_in_queue:
    "You are already in this queue for something else. Order that or leave the queue, and then try again.",
  amount_changed: "The amount has changed, and nothing was charged. Check it, and pay again.",
  amount_not_chargeable: "This amount cannot be charged to a card. Try without the coupon.",
  charges_not_set: "We had yet to work out shipping and tax, and nothing was charged. Try again in a moment.",
  coupon_not_usable: "That coupon is used up, or not for this order. Choose another, or none.",
  coupons_exhausted: "All of those coupons have been given out.",
  date_not_in_sale: "This sale is for another day.",
  forbidden: "Only the shop can do that. Please get in touch.",
  halted: "The shop was closed for repairs, and nothing was done. Try again later.",
  not_admitted: "It is not your turn, or no longer. Join the queue.",
  not_found: "We do not know that. Check what you typed.",
  order_not_payable: "This order can no longer be paid, and nothing was charged.",
  payment_in_progress: "Another payment of this order was under way, so nothing was done.",
  payment_key_used: "That payment cannot be used any more. Pay again.",
  payments_not_configured: "This shop does not take cards.",
  policy_not_active: "That code is not valid at this time.",
  provider_refused_request: "We could not reach the payment provider. Nothing was charged. Try again shortly.",
  provider_unavailable: "We could not reach the payment provider. Nothing was charged. Try again shortly.",
  purchase_limit: "That is more than one customer may have, counting your earlier orders.",
  sale_not_open: "The sale was not open, so nothing was ordered.",
  too_many_attempts: "Too many payments of this order have failed. Cancel it, and order again.",
  too_many_guesses: "Too many wrong codes. Try again in a quarter of an hour.",
  waiting_list_full: "The waiting list is full. You keep your place while this page is open.",
  // The order itself says so, for as long as it is true.
  payment_declined: "",
};

/** @param {unknown} error */
export function explainRefusal(error) {
  if (error instanceof Notice) return error.message;
  if (isInDoubt(error)) return "The shop did not answer. Try again in a moment.";
  return (error instanceof Refusal ? REFUSALS[error.code] : undefined) ?? "That did not work. Check it, and try again.";
}

/** @type {Record<string, string>} */
const FAILURES = {
  card_declined: "Your card was declined.",
  reject_card_company: "Your card was declined.",
  method_not_supported: "We do not take that way of paying.",
  provider_refused_request: "We could not reach the payment provider.",
  provider_unavailable: "We could not reach the payment provider.",
  payment_intent_authentication_failure: "Your bank did not confirm the payment.",
};

export const CHARGED_LATE = "The payment failed, but your card was charged even so. You get all of that back.";

/** @param {Payment} payment One that has failed. */
export function explainFailure({ failureCode }) {
  if (failureCode === "charged_late") return `${CHARGED_LATE} You can pay again.`;
  return `${FAILURES[failureCode ?? ""] ?? "The payment did not go through."} Nothing was charged. You can pay again, also with another card.`;
}

/** @param {Order} order @param {(optionId: string) => string} nameOf */
export function explainRejection({ reason, unavailable = [] }, nameOf) {
  const names = unavailable.map(nameOf).join(", ");
  if (reason === "MIXED_CURRENCY") return `Priced in another currency: ${names}. Order that separately.`;
  if (reason === "OUT_OF_STOCK") return `Sorry, there is not enough left of: ${names}. Nothing was ordered or charged.`;
  return `Not on sale, or not for that day: ${names}. Nothing was ordered or charged.`;
}
