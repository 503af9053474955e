// What to watch during a sale.

import { INVENTORY, call, list, path } from "./api.js";
import { chart } from "./chart.js";
import { el, show } from "./dom.js";
import { stock } from "./stock.js";

const STALLED_SECONDS = 12;

/** @type {Map<number, number>} */
const rates = new Map();
/** @type {Map<number, number>} */
const queueLengths = new Map();
let ratesReadAt = 0;

/** @param {string} title @param {Child} figure @param {Child} note @param {boolean} isBad */
function tile(title, figure, note, isBad) {
  const className = isBad ? "figure bad" : "figure";
  return el("section", {}, el("small", {}, title), el("div", { className }, figure), el("small", {}, note));
}

/** @param {number} seconds */
function age(seconds) {
  return seconds < 120 ? `${Math.max(0, Math.round(seconds))} s` : `${Math.round(seconds / 60)} min`;
}

async function tiles() {
  /** @type {[Health, Health | null, Page<PaymentRecord>]} */
  const [order, inventory, payments] = await Promise.all([
    call("GET", "/healthz"),
    call("GET", `${INVENTORY}/healthz`).catch(() => null),
    call("GET", "/v1/payments?status=UNKNOWN&limit=1"),
  ]);
  const [unknown] = payments.items;
  const both = inventory ? [order, inventory] : [order];
  const troubles = [
    order.status !== "ok" && "order is degraded",
    inventory?.status !== "ok" && `inventory is ${inventory?.status ?? "unreachable"}`,
  ].filter(Boolean);
  const outboxAge = Math.max(...both.map((health) => health.outboxAgeSeconds));
  const lag = both.reduce((sum, health) => sum + health.consumerLag, 0);
  const dead = both.reduce((sum, health) => sum + health.deadLetters + health.parked, 0);
  return [
    tile(
      "Services",
      troubles.length ? "Trouble" : "OK",
      troubles.join(", ") || "order and inventory",
      troubles.length > 0,
    ),
    tile(
      "Oldest UNKNOWN payment",
      unknown ? age((Date.now() - Date.parse(unknown.changedAt)) / 1000) : "None",
      unknown && el("a", { href: path`#orders/${unknown.orderId}` }, "Its order"),
      Boolean(unknown),
    ),
    tile("Outbox age", age(outboxAge), "the older of the two", outboxAge >= STALLED_SECONDS),
    tile("Consumer lag", lag, "records, on the replicas that answered", false),
    tile("Dead letters", dead, dead > 0 && el("a", { href: "#dead-letters" }, "See them"), dead > 0),
  ];
}

async function charts() {
  // The newest seconds are read twice, because an order is counted only once it has committed.
  const seconds = Math.min(120, Math.ceil((Date.now() - ratesReadAt) / 1000) + 2);
  /** @type {[Page<{from: string, placed: number}>, Sale[]]} */
  const [counts, sales] = await Promise.all([call("GET", path`/v1/order-rate?seconds=${seconds}`), list("/v1/sales")]);
  ratesReadAt = Date.now();
  for (const { from, placed } of counts.items) rates.set(Date.parse(from), placed);
  const open = sales.filter((sale) => !sale.closesAt || Date.parse(sale.closesAt) > Date.now());
  queueLengths.set(
    Date.now(),
    open.reduce((sum, sale) => sum + sale.waiting, 0),
  );
  return [chart("Orders per second", rates), chart("Queue length", queueLengths)];
}

/** @returns {View} */
export function live() {
  const [top, middle, shelves] = [el("div", { className: "tiles" }), el("div", { className: "pair" }), stock()];
  const refresh = async () => {
    await Promise.all([
      tiles().then((all) => show(top, ...all)),
      charts().then((all) => show(middle, ...all)),
      shelves.refresh(),
    ]);
  };
  return { content: [top, middle, ...shelves.content], refresh };
}
