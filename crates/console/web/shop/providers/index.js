// Which form takes an order's payment.

import { isRefusal, retry } from "ordersaga-client";
import { read } from "../../console/common/api.js";
import { Store } from "../../console/common/view.js";
import { settings } from "../settings.js";
import * as sandbox from "./sandbox.js";
import * as stripe from "./stripe.js";
import * as toss from "./toss.js";

/** @typedef {import("ordersaga-client").Schemas["Provider"]} Accounts */
/** @typedef {{couponId: string | null, expectedAmount: Money}} Terms What the buyer has agreed to. */
/**
 * @typedef {object} FormProps
 * @property {Order} order
 * @property {Money} due
 * @property {Accounts} accounts
 * @property {{current: (terms: Terms) => Promise<void>}} submit The form puts here what Pay does.
 */
/**
 * @typedef {object} Way
 * @property {(props: FormProps) => Child} Form
 * @property {(props: {order: Order, accounts: Accounts}) => Child} [ToBank] For a payment that is ACTION_REQUIRED.
 * @property {(order: Order, accounts: Accounts) => unknown} [goToBank] The same, with no click.
 */

/** Null until it has been read. */
export const accounts = new Store(/** @type {Accounts | null} */ (null));

export async function readAccounts() {
  try {
    accounts.set(await retry(() => read.get("/v1/payment-provider"), { patienceMs: Infinity }));
  } catch (error) {
    if (!isRefusal(error, "unauthorized")) accounts.set({ sandbox: false });
  }
}

/** Toss takes won, and Stripe all else. @param {Order} order @returns {Way | null} null if no provider can. */
export function wayToPay({ total, payment }) {
  const known = accounts.value;
  /** @param {string} name */
  const isReal = (name) => !known?.sandbox && settings.realKeys.includes(name);
  const isAtStripe = payment?.status === "ACTION_REQUIRED";
  if (known?.toss && total?.currency === "KRW" && !isAtStripe) return isReal("toss") ? toss : sandbox.toss;
  if (known?.stripe) return isReal("stripe") ? stripe : sandbox.stripe;
  return null;
}
