// Keeps what a page shows current, and says when it is not. Each reading has its own loop, so none can hold up another.

import { NoAnswer, Refusal, isRefusal } from "ordersaga-client";
import { useEffect, useState } from "preact/hooks";
import { Reader, serviceOf } from "./api.js";

const PAUSE_MS = 2000;
const LATE_AFTER_MS = 3000;
const LATE = "No answer has come.";
export const IN_BACKGROUND = "This tab was in the background.";

/**
 * @template T
 * @typedef {object} Reading
 * @property {T} [data] From the last read that worked.
 * @property {number} readAt
 * @property {string} fault Why `data` is old or missing. Empty if it is current, or if the first read is under way.
 */

const UNREAD = { data: undefined, readAt: 0, fault: "" };

/** Reads everything again now. A read that began earlier is dropped, since it may be from before a change. */
export function refreshAll() {
  dispatchEvent(new Event("refresh"));
}

/** @param {unknown} error Of a read, which has changed nothing. */
export function whyUnread(error) {
  const service = `The ${serviceOf(error)} service`;
  if (error instanceof NoAnswer || (error instanceof Refusal && error.code === "inventory_unreachable"))
    return `${service} does not answer.`;
  if (isRefusal(error, "unavailable")) return `${service} cannot reach its database.`;
  return error instanceof Error ? error.message : String(error);
}

/**
 * A hook. It starts afresh whenever `subject` changes.
 * @template T
 * @param {(reader: Reader) => Promise<T>} readData @param {unknown[]} subject
 * @param {number | null} pauseMs With null it reads once, however long that takes.
 * @returns {Reading<T>}
 */
export function useReading(readData, subject = [], pauseMs = PAUSE_MS) {
  const key = JSON.stringify(subject);
  const [state, setState] = useState(/** @type {Reading<T> & {key: string}} */ ({ ...UNREAD, key }));

  useEffect(() => {
    let attempt = new AbortController();
    let timer = 0;
    /** It says more than that the next read is late. */
    let lastFault = "";
    /** @param {Partial<Reading<T>>} changes */
    const update = (changes) => setState((old) => ({ ...(old.key === key ? old : UNREAD), ...changes, key }));
    const callOff = () => {
      attempt.abort();
      clearTimeout(timer);
    };

    async function refresh() {
      callOff();
      if (pauseMs !== null && document.hidden) return update({ fault: IN_BACKGROUND });
      attempt = new AbortController();
      const { signal } = attempt;
      if (pauseMs !== null) timer = setTimeout(() => update({ fault: lastFault || LATE }), LATE_AFTER_MS);
      const outcome = await readData(new Reader(signal)).then(
        (data) => ({ data, readAt: Date.now(), fault: "" }),
        (error) => ({ fault: whyUnread(error) }),
      );
      if (signal.aborted) return;
      clearTimeout(timer);
      lastFault = outcome.fault;
      update(outcome);
      if (pauseMs !== null || outcome.fault) timer = setTimeout(refresh, pauseMs ?? PAUSE_MS);
    }

    const listening = new AbortController();
    addEventListener("refresh", refresh, { signal: listening.signal });
    if (pauseMs !== null) document.addEventListener("visibilitychange", refresh, { signal: listening.signal });
    refresh();
    return () => {
      listening.abort();
      callOff();
    };
  }, [key]);

  return state.key === key ? state : UNREAD;
}
