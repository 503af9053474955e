// The buyer's places in queues. The service remembers them, so after a reload the page only has to ask.

import { isInQueue, watchPlace, withQuery } from "ordersaga-client";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { Reader, call, path } from "../console/common/api.js";
import { count, duration, time } from "../console/common/format.js";
import { Button, TimeLeft } from "../console/common/parts.js";
import { html } from "../console/common/view.js";
import { AccessCodeInput, accessCode, basket, placeOrder, places } from "./contents.js";
import { Remembered, without } from "./memory.js";
import { describeLines, isDaily, unitsIn, useOptions } from "./options.js";
import { Refused } from "./refusal.js";
import { dayOf, isRunning, isToCome, queueOf } from "./sales.js";
import { CHECKOUT, attempt, intents } from "./sending.js";

/** The sales in which this tab has had a place. A turn can outlast its sale's closing. */
const joined = new Remembered("joined", /** @type {Record<string, true>} */ ({}));

/** @param {string} saleId */
function urlOf(saleId) {
  return path`/v1/sales/${saleId}/queue`;
}

/**
 * Joining again for the same items keeps the place.
 * @param {string} saleId @param {Line[]} items @param {boolean} [notify] Puts the buyer on the waiting list.
 */
export function join(saleId, items, notify) {
  return call("POST", urlOf(saleId), { items, accessCode: accessCode(), notify });
}

/**
 * A hook that polls as often as the service asks. It goes on while the buyer is ADMITTED, while the order is on its way,
 * and while the tab is in the background, because a turn lapses when the polls stop.
 * @param {string} url
 */
function usePlace(url) {
  const [state, setState] = useState({ place: /** @type {Place | null} */ (null), isOffline: false });
  useEffect(() => {
    let polling = new AbortController();
    const onRetry = () => setState((old) => ({ ...old, isOffline: true }));

    /** It begins with no ticket, which might give an answer from before the buyer's last step. */
    async function pollAfresh() {
      polling.abort();
      polling = new AbortController();
      const { signal } = polling;
      const places = watchPlace((ticket) => new Reader(signal).get(withQuery(url, { ticket })), { signal, onRetry });
      try {
        for await (const place of places) setState({ place, isOffline: false });
      } catch {
        if (!signal.aborted) onRetry();
      }
    }
    addEventListener("refresh", pollAfresh);
    pollAfresh();
    return () => {
      removeEventListener("refresh", pollAfresh);
      polling.abort();
    };
  }, [url]);
  return state;
}

/** @param {Place} place @param {Sale} sale @returns {Child} */
function describe({ state, waitingFor, position, turnExpiresAt, notify }, sale) {
  if (state === "ADMITTED") return html`It is your turn. Order within <${TimeLeft} until=${turnExpiresAt} />.`;
  if (state === "SOLD_OUT") return "Sold out. You keep your place in case more comes.";
  if (state === "CLOSED") return "The sale has closed.";
  if (state === "LAPSED") return "Your turn ran out, and nothing was ordered.";
  const why = {
    OPENING: isToCome(sale.opensAt) ? `The sale opens ${time(sale.opensAt)}.` : "It is not on sale yet.",
    TURN: notify ? "" : "Keep this page open.",
    HELD_STOCK: "All are reserved, but some may come back.",
    RESUME: "The sale is paused, and you keep your place.",
    ACCESS_CODE: sale.codesNeededUntil
      ? `You keep your place. Until ${time(sale.codesNeededUntil)} it takes an access code.`
      : "You keep your place, but it now takes an access code.",
  };
  return `${position ? `You are number ${count(position)}. ` : ""}${why[waitingFor ?? "TURN"]}`;
}

/** Nothing, unless the turn is for less than the buyer joined for. @param {{place: Place}} props */
function Shortfall({ place: { items, askedFor } }) {
  const lacking = askedFor
    .map(({ optionId, quantity }) => ({ optionId, quantity: quantity - unitsIn(items, optionId) }))
    .filter(({ quantity }) => quantity > 0);
  if (lacking.length === 0) return null;
  const share = `${count(unitsIn(items))} of the ${count(unitsIn(askedFor))}`;
  return html`<p class="note warn" role="alert">You can have only ${share} that you asked for. Left out: ${describeLines(lacking)}.</p>`;
}

/** Your own shop would send a mail when the webhook `place.admitted` comes. @param {Sale} sale */
function describeWaitingList({ offerSeconds }) {
  const kept = `When your turn comes, it lasts up to ${duration(offerSeconds)}`;
  return `You are on the waiting list, and may close this page. ${kept}. This shop sends no mail, so look in again.`;
}

/** @param {{intent: import("./sending.js").Intent}} props */
export function Sending({ intent }) {
  const text = intent.isLate
    ? "The shop has not answered yet. We keep trying, and your order cannot be placed twice."
    : "Placing your order…";
  return html`<p class="note info" role="status">${text}</p>`;
}

/** @param {{sale: Sale, sales: Sale[]}} props */
function Queue({ sale, sales }) {
  const { saleId, optionIds } = sale;
  const { place, isOffline } = usePlace(urlOf(saleId));
  const intent = intents.use()[CHECKOUT];
  // An order has one date, so daily stock stays in the basket, where the buyer chooses its own.
  const extras = basket
    .use()
    .filter((line) => !optionIds.includes(line.optionId) && !queueOf(line.optionId, sales) && !isDaily(line));
  useOptions(place?.askedFor ?? []);
  useLayoutEffect(() => {
    if (place) joined.set({ ...joined.value, [saleId]: true });
    places.set(place && isInQueue(place) ? { ...places.value, [saleId]: place } : without(places.value, saleId));
  }, [place]);
  if (!place || place.state === "ORDERED") return null;

  const { state, waitingFor, items, askedFor, notify, message } = place;
  const isAdmitted = state === "ADMITTED";
  const isWaiting = isInQueue(place) && !isAdmitted;
  const mayJoinList = !notify && (state === "SOLD_OUT" || waitingFor === "HELD_STOCK");
  const about = `${saleId} ${state}`;
  async function leave() {
    await call("DELETE", urlOf(saleId));
    joined.set(without(joined.value, saleId));
    places.set(without(places.value, saleId));
  }
  /** @param {string} verb @param {boolean} [notify] */
  const joinButton = (verb, notify) =>
    html`<${Button} look="primary" act=${() => attempt(about, () => join(saleId, askedFor, notify))}>${verb}<//>`;
  const order = () => placeOrder(about, [...items, ...extras], items.some(isDaily) ? sale.date : null);
  const buttons = html`
    <div class="buttons">
      <${Button} act=${() => attempt(about, leave)}>${isInQueue(place) ? "Leave the queue" : "Dismiss"}<//>
      ${waitingFor === "ACCESS_CODE" && joinButton("Use the code")}
      ${mayJoinList && joinButton("Join the waiting list", true)}
      ${state === "LAPSED" && isRunning(sale) && joinButton("Join again")}
      ${isAdmitted && html`<${Button} look="primary" act=${order}>Order now<//>`}
    </div>
  `;
  const mayNeedCode = waitingFor === "ACCESS_CODE" || (state === "LAPSED" && sale.accessCodeNeeded);
  return html`
    <section class="card ${isAdmitted ? "admitted" : ""}" aria-label="Queue of ${saleId}">
      <div>
        <h2>${describe(place, sale)}</h2>
        <p>${describeLines(isAdmitted ? items : askedFor)}</p>
        ${items.some(isDaily) && html`<small>${dayOf(sale)}</small>`}
        ${isAdmitted && extras.length > 0 && html`<small>With your basket: ${describeLines(extras)}</small>`}
        ${isAdmitted && html`<${Shortfall} place=${place} />`}
        ${isWaiting && notify && html`<p class="note info">${describeWaitingList(sale)}</p>`}
        ${mayNeedCode && html`<${AccessCodeInput} id="code-for-${saleId}" />`}
        ${message && html`<p class="info">${message}</p>`}
        ${isOffline && html`<small class="warn">The shop does not answer. We keep trying.</small>`}
        <${Refused} about=${about} />
      </div>
      ${isAdmitted && intent ? html`<${Sending} intent=${intent} />` : buttons}
    </section>
  `;
}

/** A buyer can wait in several sales at once. @param {{sales: Sale[]}} props */
export function Queues({ sales }) {
  const watched = sales.filter((sale) => (sale.queue && isRunning(sale)) || Object.hasOwn(joined.value, sale.saleId));
  return html`<div class="queues">${watched.map((sale) => html`<${Queue} key=${sale.saleId} sale=${sale} sales=${sales} />`)}</div>`;
}
