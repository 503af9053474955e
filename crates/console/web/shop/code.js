// What a buyer shows at the counter.

import { encode } from "uqr";
import { codeOf } from "../console/common/format.js";
import { html } from "../console/common/view.js";

/** The blank margin that a scanner needs, in squares. */
const QUIET_ZONE = 4;

/** The QR code holds the order's code and nothing else. @param {{order: Order}} props */
export function CounterCode({ order }) {
  const { data, size } = encode(order.code, { ecc: "Q", border: QUIET_ZONE });
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")));
  return html`
    <figure class="counter-code">
      <svg role="img" aria-label="QR code" viewBox="0 0 ${size} ${size}"><path d=${squares.join("")} /></svg>
      <figcaption class="number">${codeOf(order)}</figcaption>
    </figure>
  `;
}
