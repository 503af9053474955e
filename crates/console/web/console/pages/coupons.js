// Coupon policies.

import { now } from "../common/api.js";
import { count, time } from "../common/format.js";
import * as money from "../common/money.js";
import { Badge } from "../common/parts.js";
import { useReading } from "../common/reading.js";
import { html } from "../common/view.js";
import { Card, Change, Heading, Loaded, Table, noted } from "../frame/layout.js";
import { OptionList } from "../frame/option-list.js";
import { STRATEGIES, askForNewPolicy, askToEditPolicy, askToGiveCoupon, askToStopPolicy } from "./coupon-forms.js";

/** @param {Policy} policy @returns {[tone: string | null, state: string, note?: string]} */
function stateOf({ revoked, validFrom, validUntil, issued, totalQuantity }) {
  if (revoked) return ["bad", "Withdrawn"];
  if (validUntil && Date.parse(validUntil) <= now()) return [null, "Ended", time(validUntil)];
  if (totalQuantity !== null && issued >= totalQuantity) return [null, "All given out"];
  if (validFrom && Date.parse(validFrom) > now()) return ["info", "Not yet", `From ${time(validFrom)}`];
  return ["good", "Active", validUntil ? `Until ${time(validUntil)}` : ""];
}

/** @param {Policy} policy */
function describe({ policyId, strategy, code, staffOnly }) {
  const notes = [STRATEGIES[strategy], code && `code ${code}`, staffOnly && "given out by staff"];
  return noted(html`<strong>${policyId}</strong>`, notes.filter(Boolean).join(" · "));
}

/** @param {Policy} policy */
function worth({ discount, minimumOrder, optionIds }) {
  return html`
    ${noted(money.describeDiscount(discount), minimumOrder && `From ${money.format(minimumOrder)}`)}
    ${optionIds && html`<small>Only for <${OptionList} ids=${optionIds} /></small>`}
  `;
}

/** @param {Policy} policy */
function badge(policy) {
  const [tone, state, note] = stateOf(policy);
  return noted(html`<${Badge} tone=${tone}>${state}<//>`, note);
}

/** @param {Policy} policy */
function buttons({ policyId, revoked }) {
  return html`
    ${!revoked && html`<${Change} act=${() => askToGiveCoupon(policyId)}>Give one<//>`}
    ${!revoked && html`<${Change} act=${() => askToStopPolicy(policyId)}>Stop<//>`}
    <${Change} act=${() => askToEditPolicy(policyId)}>Edit<//>
  `;
}

/** @type {import("../frame/layout.js").Column<Policy>[]} */
const COLUMNS = [
  { title: "Policy", cell: describe },
  { title: "Discount", cell: worth },
  { title: "State", kind: "short", cell: badge },
  {
    title: "Issued",
    kind: "number",
    cell: ({ issued, totalQuantity }) => count(issued) + (totalQuantity === null ? "" : ` of ${count(totalQuantity)}`),
  },
  { title: "", kind: "buttons", cell: buttons },
];

export function Coupons() {
  const policies = useReading((reader) => reader.all("/v1/coupon-policies"));
  const empty = "There are no policies yet. A policy says what a coupon is worth, and who may have one.";
  return html`
    <${Heading} title="Coupons"><${Change} look="primary" act=${askForNewPolicy}>New policy<//><//>
    <${Card}>
      <${Loaded} reading=${policies}>
        ${(/** @type {Policy[]} */ rows) => html`<${Table} columns=${COLUMNS} rows=${rows} keyedBy="policyId" empty=${empty} />`}
      <//>
    <//>
  `;
}
