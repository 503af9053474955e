// The basket, and the way from it to an order or into a queue.

import { read } from "../console/common/api.js";
import { count } from "../console/common/format.js";
import * as money from "../console/common/money.js";
import { Button, Sums } from "../console/common/parts.js";
import { html } from "../console/common/view.js";
import { AccessCodeInput, addUnits, basket, placeOrder, places } from "./contents.js";
import { useDayInput } from "./days.js";
import { isDaily, knownOption, nameOf, unitsIn, useOptions } from "./options.js";
import { Sending, join } from "./queue.js";
import { Refused } from "./refusal.js";
import { dayOf, isShutOut, queueOf, saleOf } from "./sales.js";
import { CHECKOUT, attempt, intents } from "./sending.js";
import { Notice } from "./words.js";

/** The buyer's place in the sale of this line. @param {Line} line @param {Sale[]} sales */
function placeFor({ optionId }, sales) {
  const sale = sales.find(
    ({ saleId, optionIds }) => Object.hasOwn(places.value, saleId) && optionIds.includes(optionId),
  );
  return sale && places.value[sale.saleId];
}

/** Joins the queues that these lines need, or orders them if they need none. @param {Line[]} lines @param {string} [date] */
async function checkOut(lines, date) {
  const sales = await read.all("/v1/sales");
  const queues = new Set(lines.flatMap(({ optionId }) => queueOf(optionId, sales) ?? []));
  for (const { saleId, optionIds } of queues) {
    const items = lines.filter(({ optionId }) => optionIds.includes(optionId));
    await join(saleId, items);
  }
  if (queues.size > 0) return;
  if (lines.some(isDaily) && !date) throw new Notice("Choose a pickup day first.");
  placeOrder(CHECKOUT, lines, date ?? null);
}

/** Null unless all are known, and in one currency. @param {Line[]} lines */
function totalOf(lines) {
  const prices = lines.flatMap(({ optionId, quantity }) => {
    const price = knownOption(optionId)?.price;
    return price ? [money.times(price, quantity)] : [];
  });
  const isOneCurrency = prices.every(({ currency }) => currency === prices[0].currency);
  return prices.length === lines.length && isOneCurrency ? money.sum(prices) : null;
}

/** @param {Line} line @param {Place} place */
function describePlace({ optionId, quantity }, { askedFor }) {
  const asked = unitsIn(askedFor, optionId);
  if (asked === quantity) return "You are in the queue for this.";
  return `You are in the queue for ${asked ? count(asked) : "other items"}. To change that, leave it and join again.`;
}

/** What its sale has against this line, if anything. @param {Line} line @param {Sale[]} sales */
function warningOf({ optionId }, sales) {
  if (isShutOut(optionId, sales)) return "Its sale has closed. Take it out to order the rest.";
  const sale = saleOf(optionId, sales);
  if (!sale) return "";
  if (sale.paused && !sale.queue) return "Its sale is paused.";
  const units = unitsIn(basket.value.filter((line) => sale.optionIds.includes(line.optionId)));
  const most = sale.maxPerCustomer;
  return units > most ? `Its sale allows ${count(most)} in all for each customer.` : "";
}

/** @param {{line: Line, sales: Sale[]}} props */
function Row({ line, sales }) {
  const { optionId, quantity } = line;
  const name = nameOf(optionId);
  const queue = queueOf(optionId, sales);
  const place = placeFor(line, sales);
  const warning = !place && warningOf(line, sales);
  return html`
    <div class="line">
      <span>
        ${name}
        ${queue && isDaily(line) && html`<small>${dayOf(queue)}</small>`}
        ${place && html`<small>${describePlace(line, place)}</small>`}
        ${warning && html`<small class="warn">${warning}</small>`}
      </span>
      <button class="step" aria-label="One less of ${name}" onClick=${() => addUnits(optionId, -1)}>−</button>
      <span class="number">${count(quantity)}</span>
      <button class="step" aria-label="One more of ${name}" onClick=${() => addUnits(optionId, 1)}>+</button>
    </div>
  `;
}

/** @param {{sales: Sale[]}} props */
export function Basket({ sales }) {
  const lines = basket.use();
  const intent = intents.use()[CHECKOUT];
  places.use();
  useOptions(lines);
  const open = lines.filter((line) => !placeFor(line, sales));
  const touched = open.flatMap(({ optionId }) => saleOf(optionId, sales) ?? []);
  const dated = open.filter((line) => isDaily(line) && !queueOf(line.optionId, sales));
  const { date, input } = useDayInput(dated.map(({ optionId }) => optionId));
  const total = totalOf(lines);
  const verb = touched.some((sale) => sale.queue) ? "Join the queue" : "Place the order";
  const act = () => attempt(CHECKOUT, () => checkOut(open, date));
  return html`
    <section class="card" id="basket" aria-label="Basket">
      <h2>Basket</h2>
      ${lines.length === 0 && html`<p class="empty">It is empty.</p>`}
      ${lines.map((line) => html`<${Row} key=${line.optionId} line=${line} sales=${sales} />`)}
      ${total && html`<${Sums} rows=${[["Goods", money.format(total)]]} />`}
      ${dated.length > 0 && input}
      ${touched.some((sale) => sale.accessCodeNeeded) && html`<${AccessCodeInput} id="access-code" />`}
      <${Refused} about=${CHECKOUT} />
      ${intent && html`<${Sending} intent=${intent} />`}
      ${open.length > 0 && !intent && html`<${Button} look="primary" act=${act}>${verb}<//>`}
    </section>
  `;
}
