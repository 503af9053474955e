// One order's whole story, from what each service has stored about it.

import { useState } from "preact/hooks";
import { INVENTORY, path } from "../common/api.js";
import { linesInWords } from "../common/lines.js";
import * as money from "../common/money.js";
import { useReading } from "../common/reading.js";
import { html } from "../common/view.js";
import { Loaded } from "../frame/layout.js";
import { describeDispute } from "./disputes.js";
import { readHandovers } from "./handovers.js";
import { CAUSES, inWords, meansOf, whyItEnded } from "./words.js";

/** @import {NameOf} from "../common/names.js" */
/** @import {Purchase} from "./purchase.js" */
/** @typedef {{at: string | null, text: string, note?: string | null | false, isMessage?: boolean}} Entry */
/** @typedef {{history: HistoryEntry[], commands: SentCommand[], handovers: Handover[]}} Records */

/** @param {string | null} instant */
function preciseTime(instant) {
  return instant ? new Date(instant).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" }) : "Time not kept";
}

/** @param {(string | null | false | undefined)[]} notes */
function joined(notes) {
  return notes.filter(Boolean).join(" · ");
}

/** @param {Movement} movement @param {NameOf} nameOf */
function describe({ optionId, availableDelta, heldDelta, soldDelta }, nameOf) {
  const deltas = Object.entries({ available: availableDelta, held: heldDelta, sold: soldDelta });
  const changes = deltas
    .filter(([, by]) => by !== 0)
    .map(([name, by]) => `${name} ${by > 0 ? "+" : "−"}${Math.abs(by)}`);
  return `${nameOf(optionId)}: ${changes.join(", ") || "the count on the shelf changed"}`;
}

/** @param {HistoryEntry} entry @param {Order} order @param {Handover[]} handovers @param {NameOf} nameOf */
function noteOnVersion({ version, cause, status, actor, override }, order, handovers, nameOf) {
  const handover = handovers.find((each) => each.version === version);
  return joined([
    actor && `by ${actor}`,
    override && "past any queue, limit or cutoff",
    cause === "PLACED" && order.exchangeOf && "in an exchange",
    cause === "STOCK_REFUSED" && whyItEnded(order, nameOf),
    cause === "CANCEL_REQUESTED" && order.cancelNote,
    cause === "BULK_CANCEL" && status !== "CANCELED" && "only some of its units",
    handover && linesInWords(handover.items, nameOf),
    ...Object.entries(handover?.metadata ?? {}).map(([name, text]) => `${name}: ${text}`),
    handover?.undoneAt && "undone since",
  ]);
}

/** @param {Refund} refund */
function presentStateOf({ status, waived }) {
  if (status === "SETTLED_ELSEWHERE") return waived ? "waived since" : "settled elsewhere since";
  return status !== "SUCCEEDED" && "not yet paid";
}

/**
 * @param {Purchase} purchase @param {Records} records @param {Reservation | null | undefined} reservation
 * @param {NameOf} nameOf @returns {Entry[]}
 */
function entriesOf({ order, payments, refunds }, { history, commands, handovers }, reservation, nameOf) {
  const charges = payments.filter(({ succeededAt, method }) => succeededAt && method !== "exchange");
  // Entries of one instant keep this order.
  const entries = [
    ...charges.map((payment) => ({
      at: payment.succeededAt,
      text: `${payment.provider === "manual" ? "Received" : "Charged"} ${money.format(payment.amount)}`,
      note: joined([meansOf(payment), payment.providerReference]),
    })),
    ...payments
      .flatMap(({ disputes }) => disputes)
      .map((dispute) => ({
        at: dispute.openedAt,
        text: `The buyer's bank opened case ${dispute.reference}`,
        note: describeDispute(dispute),
      })),
    ...history.map((entry) => ({
      at: entry.occurredAt,
      text: CAUSES[entry.cause] ?? inWords(entry.cause),
      note: noteOnVersion(entry, order, handovers, nameOf),
    })),
    ...refunds.map((refund) => ({
      at: refund.createdAt,
      text: `Refund of ${money.format(refund.amount)} recorded`,
      note: joined([refund.reason, linesInWords(refund.items, nameOf), presentStateOf(refund)]),
    })),
    ...commands.map(({ queuedAt, type, answered }) => ({
      at: queuedAt,
      text: `To inventory: ${type}`,
      note: !answered && "no reply has come yet",
      isMessage: answered,
    })),
    ...(reservation?.movements ?? []).map((movement) => ({
      at: movement.occurredAt,
      text: describe(movement, nameOf),
    })),
    ...(reservation?.replies ?? []).map(({ givenAt, type }) => ({
      at: givenAt,
      text: `From inventory: ${type}`,
      isMessage: true,
    })),
  ];
  return entries.toSorted((one, other) => Date.parse(one.at ?? "9999") - Date.parse(other.at ?? "9999"));
}

/** @param {{purchase: Purchase, nameOf: NameOf}} props */
export function Timeline({ purchase, nameOf }) {
  const { orderId, reservationId } = purchase.order;
  const [showsMessages, setShowsMessages] = useState(false);
  const own = useReading(async (reader) => ({
    history: await reader.all(path`/v1/orders/${orderId}/history`),
    commands: (await reader.get(path`/v1/orders/${orderId}/commands`)).items,
    handovers: await readHandovers(reader, orderId),
  }));
  const reservation = useReading((reader) => reader.find(INVENTORY + path`/v1/reservations/${reservationId}`));

  /** @param {Records} data */
  function list(data) {
    const entries = entriesOf(purchase, data, reservation.data, nameOf).filter(
      ({ isMessage }) => showsMessages || !isMessage,
    );
    return html`
      <ol class="timeline">
        ${entries.map(
          ({ at, text, note }) => html`
          <li><time>${preciseTime(at)}</time><div>${text}${note && html`<small>${note}</small>`}</div></li>
        `,
        )}
      </ol>
    `;
  }
  return html`
    ${reservation.fault && html`<p class="note bad">The stock's movements are old or missing. ${reservation.fault}</p>`}
    <${Loaded} reading=${own}>${list}<//>
    <label class="tick">
      <input type="checkbox" checked=${showsMessages} onChange=${() => setShowsMessages(!showsMessages)} />
      Show the messages between the services
    </label>
  `;
}
