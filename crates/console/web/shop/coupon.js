// The coupon with which an order is to be paid.

import { isRefusal } from "ordersaga-client";
import { useState } from "preact/hooks";
import { call } from "../console/common/api.js";
import * as money from "../console/common/money.js";
import { useReading } from "../console/common/reading.js";
import { html } from "../console/common/view.js";
import { Remembered } from "./memory.js";
import { aboutOrder, forgetRefusal } from "./refusal.js";
import { attempt } from "./sending.js";

/** By order. */
const chosen = new Remembered("coupons", /** @type {Record<string, string>} */ ({}));

/** @param {string} code @returns {Promise<string>} The coupon's id. */
async function claim(code) {
  try {
    return (await call("POST", "/v1/coupons", { code })).couponId;
  } catch (error) {
    if (isRefusal(error, "already_issued")) return error.problem.couponId;
    throw error;
  }
}

/** A hook. `typed` is a code that has yet to be applied. @param {Order} order */
export function useCouponInput(order) {
  const couponId = chosen.use()[order.orderId] ?? "";
  const [code, setCode] = useState("");
  const typed = code.trim();
  /** @type {Coupon[]} */
  const coupons = useReading((reader) => reader.all("/v1/coupons"), [order.version], null).data ?? [];
  const usable = coupons.filter((coupon) => coupon.status === "AVAILABLE" || coupon.couponId === couponId);

  /** @param {string} id Empty for none. */
  function choose(id) {
    chosen.set({ ...chosen.value, [order.orderId]: id });
    forgetRefusal();
  }
  async function apply() {
    choose(await claim(typed));
    setCode("");
  }
  /** @param {SubmitEvent} event */
  function submit(event) {
    event.preventDefault();
    if (typed) attempt(aboutOrder(order), apply);
  }
  const select = html`
    <select aria-label="Your coupons" value=${couponId} onChange=${(/** @type {any} */ event) => choose(event.target.value)}>
      <option value="">No coupon</option>
      ${usable.map((coupon) => html`<option value=${coupon.couponId}>${money.describeDiscount(coupon.discount)}</option>`)}
    </select>
  `;
  const input = html`
    <form class="line" onSubmit=${submit}>
      <input aria-label="Coupon code" placeholder="Coupon code" required value=${code}
        onInput=${(/** @type {any} */ event) => setCode(event.target.value)} />
      <button>Apply</button>
    </form>
    ${(usable.length > 0 || couponId) && select}
  `;
  return { couponId, typed, apply, input };
}
