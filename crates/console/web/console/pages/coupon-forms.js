// Creating, changing and stopping a coupon policy.

import { isRefusal } from "ordersaga-client";
import { call, now, path, read } from "../common/api.js";
import * as money from "../common/money.js";
import { ask } from "../frame/dialog.js";
import { OWN_TIME_ZONE, hasPercentSign, localTime } from "../frame/filled.js";
import { change, creator, editsIn } from "../frame/saving.js";

/** @import {Fields, Filled} from "../frame/filled.js" */

/** @type {Record<string, string>} */
export const STRATEGIES = {
  ONCE_PER_USER: "Once for each customer",
  ONCE_PER_YEAR: "Once a year",
  ONCE_PER_EVENT: "Once for each occasion",
};

/** @param {string} id */
function urlOf(id) {
  return path`/v1/coupon-policies/${id}`;
}

/** @param {Policy} [policy] @returns {Fields} */
function fieldsOf(policy) {
  const width = "half";
  const { percent, off, maximum } = policy?.discount ?? {};
  return {
    discount: {
      label: "Discount",
      hint: "Such as 10%, or 5.00",
      value: percent ? `${percent}%` : money.plain(off),
      required: true,
      width,
    },
    currency: {
      label: "Currency",
      hint: "Of any amount here",
      value: (off ?? maximum ?? policy?.minimumOrder)?.currency,
      width,
    },
    minimumOrder: { label: "Least order total", value: money.plain(policy?.minimumOrder), width },
    maximum: {
      label: "Most off one order",
      value: money.plain(maximum),
      width,
      when: (values) => hasPercentSign(values.discount),
    },
    code: {
      label: "Code to type",
      hint: "With none, only staff give it out",
      value: policy?.code,
    },
    staffOnly: {
      label: "Only staff give it out",
      type: "checkbox",
      value: Boolean(policy?.code && policy.staffOnly),
      when: (values) => String(values.code).trim() !== "",
    },
    isOpen: {
      label: "Any customer can claim it, with no code",
      type: "checkbox",
      value: policy && !policy.code && !policy.staffOnly,
      when: (values) => String(values.code).trim() === "",
    },
    strategy: { label: "How often", type: "select", choices: STRATEGIES, value: policy?.strategy, width },
    totalQuantity: { label: "Coupons in all", hint: "Empty means no limit", value: policy?.totalQuantity, width },
    timeZone: {
      label: "Time zone of the year",
      value: policy?.timeZone ?? OWN_TIME_ZONE,
      required: true,
      when: (values) => values.strategy === "ONCE_PER_YEAR",
    },
    eventId: {
      label: "Occasion",
      hint: "Change it, and everyone may claim again",
      value: policy?.eventId,
      required: true,
      when: (values) => values.strategy === "ONCE_PER_EVENT",
    },
    validFrom: { label: "Valid from", type: "datetime-local", value: localTime(policy?.validFrom), width },
    validUntil: { label: "Valid until", type: "datetime-local", value: localTime(policy?.validUntil), width },
    optionIds: {
      label: "Only for these options",
      hint: "With none chosen, it is for all",
      type: "options",
      value: policy?.optionIds,
    },
    ...(policy?.revoked && { revoked: { label: "Its coupons are withdrawn", type: "checkbox", value: true } }),
  };
}

/** @param {Filled} form */
function discountOf(form) {
  const currency = () => form.currency("currency");
  if (!form.isPercent("discount")) return { type: "AMOUNT", off: form.money("discount", currency) };
  const percent = form.percent("discount") ?? 0;
  if (!Number.isInteger(percent) || percent < 1)
    throw form.fault("discount", "write a whole percentage from 1 to 100.");
  return { type: "PERCENT", percent, maximum: form.money("maximum", currency) };
}

/** Null leaves it to whether there is a code. @param {Filled} form */
function staffOnlyOf(form) {
  if (form.isOn("staffOnly")) return true;
  return form.isOn("isOpen") ? false : null;
}

/** @param {Filled} form */
function termsOf(form) {
  const optionIds = form.list("optionIds");
  return {
    discount: discountOf(form),
    minimumOrder: form.money("minimumOrder", () => form.currency("currency")),
    code: form.text("code"),
    staffOnly: staffOnlyOf(form),
    strategy: form.text("strategy"),
    totalQuantity: form.whole("totalQuantity"),
    timeZone: form.text("timeZone"),
    eventId: form.text("eventId"),
    validFrom: form.instant("validFrom"),
    validUntil: form.instant("validUntil"),
    optionIds: optionIds.length > 0 ? optionIds : null,
    revoked: form.isOn("revoked"),
  };
}

export function askForNewPolicy() {
  const create = creator();
  ask({
    title: "New coupon policy",
    verb: "Create",
    fields: { policyId: { label: "Id", required: true }, ...fieldsOf() },
    async submit(form) {
      const id = form.text("policyId") ?? "";
      const terms = termsOf(form);
      if (terms.validUntil && Date.parse(terms.validUntil) <= now())
        throw form.fault("validUntil", "that time has passed.");
      await create(urlOf(id), terms);
      return `${id} is created.`;
    },
  });
}

/** @param {string} id */
export async function askToEditPolicy(id) {
  const policy = await read.get(urlOf(id));
  ask({
    title: `Edit ${id}`,
    text: "Coupons that are already issued keep the terms that they had.",
    verb: "Save",
    fields: fieldsOf(policy),
    async submit(form) {
      await change(urlOf(id), (stored) => {
        const edits = editsIn(form, fieldsOf(stored), termsOf);
        return "code" in edits ? { ...edits, staffOnly: staffOnlyOf(form) } : edits;
      });
      return `${id} is saved.`;
    },
  });
}

/** @param {string} id */
export function askToStopPolicy(id) {
  ask({
    title: `Stop ${id}?`,
    text: "Nobody can claim a coupon from it any more.",
    verb: "Stop it",
    isGrave: true,
    fields: { revoked: { label: "Also withdraw the coupons that are issued and not yet used", type: "checkbox" } },
    async submit(form) {
      if (form.isOn("revoked")) {
        await call("PUT", urlOf(id), { revoked: true });
        return `${id} is stopped, and its coupons are withdrawn.`;
      }
      await change(urlOf(id), ({ validFrom }) => ({
        validFrom: validFrom && Date.parse(validFrom) < now() ? validFrom : null,
        validUntil: new Date(now()).toISOString(),
      }));
      return `${id} is stopped. The coupons that are issued still work.`;
    },
  });
}

/** @param {string} id */
export function askToGiveCoupon(id) {
  ask({
    title: `Give a coupon of ${id}`,
    verb: "Give it",
    fields: { customer: { label: "Customer id", required: true } },
    async submit(form) {
      const customer = form.text("customer") ?? "";
      try {
        await call("POST", `${urlOf(id)}/coupons`, undefined, { headers: { "On-Behalf-Of": customer } });
        return `${customer} has the coupon.`;
      } catch (error) {
        if (isRefusal(error, "already_issued")) return `${customer} already has this coupon.`;
        throw error;
      }
    },
  });
}
