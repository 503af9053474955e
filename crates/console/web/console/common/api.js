// The REST API, with this tab's token. Each call is one attempt, since a page shows a failure at once.

import { NoAnswer, Refusal, pages, sendOnce, withQuery } from "ordersaga-client";
import { token } from "./token.js";

/** Put before a path of the inventory service. The order service passes the request on. */
export const INVENTORY = "/v1/console/inventory";

const READ_TIMEOUT_MS = 8000;
const WRITE_TIMEOUT_MS = 20_000;
const PROBE_TIMEOUT_MS = 3000;
/** The `Date` header has whole seconds, so a smaller difference means nothing. */
const LEAST_CLOCK_ERROR_MS = 3000;

let clockError = 0;
/** @type {WeakSet<Error>} */
const failuresOfInventory = new WeakSet();

/** By the service's clock, which is the one that ends holds and turns. */
export function now() {
  return Date.now() + clockError;
}

/**
 * A template tag that keeps each value inside its segment or parameter.
 * @param {TemplateStringsArray} parts @param {(string | number)[]} values
 */
export function path(parts, ...values) {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/** @typedef {{headers?: Record<string, string>, signal?: AbortSignal, timeoutMs?: number}} Options */

/**
 * @param {string} method @param {string} url @param {unknown} [body] @param {Options} [options]
 * @returns {Promise<any>} Each caller says what it expects.
 */
export async function call(method, url, body, options) {
  return (await exchange(method, url, body, options)).answer;
}

/**
 * The same, with the answer's `ETag`.
 * @param {string} method @param {string} url @param {unknown} [body] @param {Options} [options]
 * @returns {Promise<{answer: any, etag: string | null}>}
 */
export async function exchange(method, url, body, { headers, signal, timeoutMs } = {}) {
  const sentToken = token.value;
  /** @param {Response} response */
  function onResponse(response) {
    const difference = Date.parse(response.headers.get("Date") ?? "") - Date.now();
    clockError = Math.abs(difference) > LEAST_CLOCK_ERROR_MS ? difference : 0;
    if (response.status === 401 && sentToken === token.value) dispatchEvent(new Event("token-refused"));
  }
  timeoutMs ??= method === "GET" ? READ_TIMEOUT_MS : WRITE_TIMEOUT_MS;
  try {
    const got = await sendOnce(method, url, { token: sentToken, body, headers, signal, timeoutMs, onResponse });
    return { answer: got.body, etag: got.headers.get("ETag") };
  } catch (error) {
    if (url.startsWith(INVENTORY) && (await isDueToInventory(error)))
      failuresOfInventory.add(/** @type {Error} */ (error));
    throw error;
  }
}

/** Silence may be that of the order service, which passes the request on. So that is asked too. @param {unknown} error */
async function isDueToInventory(error) {
  if (error instanceof Refusal) return error.code !== "http_error";
  if (!(error instanceof NoAnswer)) return false;
  const probe = sendOnce("GET", "/console/currencies.json", { token: "", timeoutMs: PROBE_TIMEOUT_MS });
  return probe.then(
    () => true,
    () => false,
  );
}

/** Which service a call has failed at. @param {unknown} error */
export function serviceOf(error) {
  return error instanceof Error && failuresOfInventory.has(error) ? "inventory" : "order";
}

/** GET requests that can be called off together. */
export class Reader {
  /** @param {AbortSignal} [signal] @param {Record<string, string>} [headers] */
  constructor(signal, headers) {
    this.options = { signal, headers };
  }

  /** @param {string} customer */
  onBehalfOf(customer) {
    return new Reader(this.options.signal, { "On-Behalf-Of": customer });
  }

  /** @param {string} url @param {number} [timeoutMs] */
  get(url, timeoutMs) {
    return call("GET", url, undefined, { ...this.options, timeoutMs });
  }

  /** @param {string} url @returns {Promise<any>} null where there is no such thing. */
  async find(url) {
    try {
      return await this.get(url);
    } catch (error) {
      if (error instanceof Refusal && error.status === 404) return null;
      throw error;
    }
  }

  /** The first items of a list. @param {string} url @param {number} count @returns {Promise<Page<any>>} */
  async first(url, count) {
    /** @type {unknown[]} */
    const items = [];
    /** @param {string | undefined} cursor */
    const readPage = (cursor) => this.get(withQuery(url, { limit: Math.min(count - items.length, 1000), cursor }));
    for await (const page of pages(readPage)) {
      items.push(...page.items);
      if (items.length >= count) return { items, nextCursor: page.nextCursor ?? null };
    }
    return { items, nextCursor: null };
  }

  /** @param {string} url */
  async all(url) {
    return (await this.first(url, Infinity)).items;
  }
}

export const read = new Reader();
