// Coupon policies.

import { create, list, path } from "./api.js";
import { button, el, noted, section, show, table, time } from "./dom.js";
import { OWN_TIME_ZONE, ask, instant, whole } from "./forms.js";
import * as money from "./money.js";

function askForNew() {
  const fields = {
    id: { label: "Id", required: true },
    strategy: { label: "A customer gets one", choices: ["ONCE_PER_USER", "ONCE_PER_YEAR", "ONCE_PER_EVENT"] },
    off: { label: "Discount", hint: "A percentage such as 10%, or an amount such as 5.00", required: true },
    minimum: { label: "Minimum order" },
    currency: { label: "Currency", hint: "Of an amount or a minimum" },
    total: { label: "Coupons in all", hint: "Empty means no limit" },
    until: { label: "Valid until", type: "datetime-local" },
    timeZone: { label: "Time zone", hint: "For ONCE_PER_YEAR", value: OWN_TIME_ZONE },
    eventId: { label: "Event", hint: "For ONCE_PER_EVENT" },
  };
  ask(
    "New coupon policy",
    "Create",
    fields,
    ({ id, strategy, off, minimum, currency, total, until, timeZone, eventId }) =>
      create(path`/v1/coupon-policies/${id}`, {
        strategy,
        discount: off.endsWith("%")
          ? { type: "PERCENT", percent: whole("Discount", off.slice(0, -1).trim()) }
          : { type: "AMOUNT", off: money.parse(off, currency) },
        minimumOrder: money.parse(minimum, currency),
        totalQuantity: whole("Coupons in all", total),
        validUntil: instant(until),
        timeZone: strategy === "ONCE_PER_YEAR" ? timeZone : null,
        eventId: eventId || null,
      }),
  );
}

/** @param {Policy} policy */
function row({ policyId, strategy, discount, issued, totalQuantity, validUntil }) {
  const off = discount.off ? money.format(discount.off) : `${discount.percent}%`;
  return [noted(policyId, strategy), off, issued, totalQuantity ?? "No limit", time(validUntil)];
}

/** @returns {View} */
export function coupons() {
  const body = el("div");
  const refresh = async () => {
    const rows = (await list("/v1/coupon-policies")).map(row);
    show(body, table(["Policy", "Discount", "Issued", "In all", "Valid until"], rows, "No coupon policies."));
  };
  return { content: [section("Coupon policies", button("New policy", askForNew), body)], refresh };
}
