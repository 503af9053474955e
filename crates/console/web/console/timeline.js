// One order's whole saga, from what each service has stored about it.

import { INVENTORY, call, find, list, path } from "./api.js";
import { el, messageOf, noted, status, table } from "./dom.js";
import * as money from "./money.js";

/** @typedef {{at: string | null, kind: string, what: Child, note?: Child}} Entry */

/** @param {string | null} instant */
function preciseTime(instant) {
  if (!instant) return "Time no longer kept";
  const date = new Date(instant);
  return `${date.toLocaleDateString()} ${date.toLocaleTimeString([], { hourCycle: "h23", hour: "2-digit", minute: "2-digit", second: "2-digit", fractionalSecondDigits: 3 })}`;
}

/** @param {Movement} movement */
function describe({ optionId, availableDelta, heldDelta, soldDelta }) {
  const changes = Object.entries({ available: availableDelta, held: heldDelta, sold: soldDelta }).filter(
    ([, by]) => by !== 0,
  );
  return `${optionId}: ${changes.map(([count, by]) => `${count} ${by > 0 ? "+" : "−"}${Math.abs(by)}`).join(", ")}`;
}

/** @param {Order} order @param {PaymentRecord[]} payments */
export async function timeline(order, payments) {
  let gap = "";
  /** @type {[HistoryEntry[], Page<SentCommand>, Reservation | null]} */
  const [history, commands, reservation] = await Promise.all([
    list(path`/v1/orders/${order.orderId}/history`),
    call("GET", path`/v1/orders/${order.orderId}/commands`),
    find(INVENTORY + path`/v1/reservations/${order.reservationId}`).catch((error) => {
      gap = `Replies and stock movements are missing. ${messageOf(error)}`;
      return null;
    }),
  ]);
  // Entries of one instant keep this order.
  /** @type {Entry[]} */
  const entries = [
    ...payments.map(({ changedAt, status: word, amount, providerReference }) => ({
      at: changedAt,
      kind: "Payment",
      what: `${word}, ${money.format(amount)}`,
      note: providerReference,
    })),
    ...history.map(({ occurredAt, status: word, cause, reason, actor }) => ({
      at: occurredAt,
      kind: "State",
      what: status(word),
      note: [cause, reason, actor && `by ${actor}`].filter(Boolean).join(", "),
    })),
    ...commands.items.map(({ queuedAt, type, answered }) => ({
      at: queuedAt,
      kind: "Command",
      what: type,
      note: !answered && "no reply has come yet",
    })),
    ...(reservation?.movements ?? []).map((moved) => ({
      at: moved.occurredAt,
      kind: "Stock",
      what: describe(moved),
      note: moved.cause,
    })),
    ...(reservation?.replies ?? []).map(({ givenAt, type }) => ({ at: givenAt, kind: "Reply", what: type })),
  ];
  entries.sort((a, b) => Date.parse(a.at ?? "9999") - Date.parse(b.at ?? "9999"));
  const rows = entries.map(({ at, kind, what, note }) => [preciseTime(at), kind, noted(what, note)]);
  return el("div", {}, gap && el("p", { className: "bad" }, gap), table(["Time", "Kind", "What"], rows, ""));
}
