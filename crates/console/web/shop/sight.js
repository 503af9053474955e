// On a phone the orders are far below the goods, so the page goes to the one that the buyer is dealing with.

import { useEffect, useRef } from "preact/hooks";
import { Store } from "../console/common/view.js";

/** The order's id, until the buyer takes over. */
export const inSight = new Store("");

for (const type of ["pointerdown", "wheel", "keydown"]) {
  addEventListener(type, () => inSight.value && inSight.set(""), { passive: true });
}

/** A hook that gives the `ref` for an order's card. The card stays in sight while the page fills. @param {string} orderId */
export function useSight(orderId) {
  const card = useRef(/** @type {HTMLElement | null} */ (null));
  const isWanted = inSight.use() === orderId;
  useEffect(() => {
    if (!isWanted || !card.current) return;
    const observer = new ResizeObserver(() => card.current?.scrollIntoView({ block: "nearest" }));
    observer.observe(card.current);
    observer.observe(document.body);
    return () => observer.disconnect();
  }, [isWanted]);
  return card;
}
