// What is for sale. Your own shop would call the inventory service itself, which CORS_ORIGINS allows.

import { useLayoutEffect } from "preact/hooks";
import { INVENTORY } from "../console/common/api.js";
import { count, time } from "../console/common/format.js";
import * as money from "../console/common/money.js";
import { html } from "../console/common/view.js";
import { addUnits, basket } from "./contents.js";
import { remember, unitsIn } from "./options.js";
import { useGrowingList } from "./paging.js";
import { dayOf, isShutOut, isToCome, saleOf } from "./sales.js";

/** With daily stock, `onSale` is about today, and a later day may still be had. @param {StockOption} option */
function isOffered({ onSale, orderable, orderableFrom, orderableUntil, date, sharedWith, price }) {
  const isOnlyAHolder = sharedWith.length > 0 && price.amount === 0;
  const isOver = orderableUntil !== null && !isToCome(orderableUntil);
  return onSale || (orderable && !isOnlyAHolder && !isOver && (date !== null || isToCome(orderableFrom)));
}

/** When the later of the option and its sale opens, if that is to come. @param {StockOption} option @param {Sale} [sale] */
function openingOf({ orderableFrom }, sale) {
  const times = [orderableFrom, sale?.opensAt ?? null].filter(isToCome);
  return times.length > 0 ? Math.max(...times.map((instant) => Date.parse(instant ?? ""))) : null;
}

/** @param {StockOption} option @param {Sale[]} sales @returns {[text: string, canBeAdded: boolean]} */
function outlookOf(option, sales) {
  const { optionId, available, held, date, onSale } = option;
  const sale = saleOf(optionId, sales);
  const hasQueue = Boolean(sale?.queue);
  const opening = openingOf(option, sale);
  if (isShutOut(optionId, sales)) return ["The sale has closed", false];
  if (opening) return [`Opens ${time(opening)}${hasQueue ? ". You can queue now." : ""}`, hasQueue];
  if (sale?.paused) return ["The sale is paused", hasQueue];
  if (date && sale?.queue && sale.date) return [dayOf(sale), true];
  if (date) return [onSale && available > 0 ? `${count(available)} left for today` : "None for today", true];
  if (available > 0) return [`${count(available)} left`, true];
  if (held > 0) return ["All reserved, but some may come back", hasQueue];
  return [hasQueue ? "Sold out. The queue has a waiting list." : "Sold out", hasQueue];
}

/** On a phone the basket is below the goods. @param {{units: number}} props */
function ToBasket({ units }) {
  const scroll = () => document.getElementById("basket")?.scrollIntoView({ behavior: "smooth", block: "center" });
  return units > 0 && html`<button class="to-basket primary" onClick=${scroll}>Basket (${count(units)})</button>`;
}

/** @param {{sales: Sale[]}} props */
export function Catalogue({ sales }) {
  const { items, isOld, moreButton } = useGrowingList(`${INVENTORY}/v1/options`, 48, "goods");
  /** @type {StockOption[]} */
  const options = items ?? [];
  const chosen = basket.use();
  useLayoutEffect(() => remember(options), [items]);

  /** @param {StockOption} option */
  function offer(option) {
    const { optionId, name, price } = option;
    const units = unitsIn(chosen, optionId);
    const [outlook, canBeAdded] = outlookOf(option, sales);
    // It is no `Button`, which would take a second quick tap for a double click.
    const add = html`<button onClick=${() => addUnits(optionId, 1)}>${units ? `${count(units)} in basket` : "Add to basket"}</button>`;
    return html`
      <article class="card" key=${optionId} aria-label=${name}>
        <h3>${name}</h3>
        <p class="price number">${money.format(price)}</p>
        ${!isOld && html`<small>${outlook}</small>`}
        ${(canBeAdded || isOld) && add}
      </article>
    `;
  }
  const offered = options.filter(isOffered);
  return html`
    <section class="column" aria-label="For sale">
      ${isOld && html`<p class="note warn">We cannot show what is in stock right now. Your orders are not affected.</p>`}
      <div class="offers">${offered.map(offer)}</div>
      ${items && offered.length === 0 && !moreButton && html`<p class="empty">Nothing is for sale.</p>`}
      ${moreButton}
      <${ToBasket} units=${unitsIn(chosen)} />
    </section>
  `;
}
