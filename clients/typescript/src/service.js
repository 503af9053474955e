// Any route of one service, typed by its OpenAPI document.

import { repeatable } from "./errors.js";
import { sendOnce, withWholeQuery } from "./http.js";
import { pages } from "./paging.js";
import { newKey, retry } from "./retries.js";

/** @import {Answer, Input, ItemOf, Method, Options, PathWith, Settings} from "./types.js" */
/** @typedef {Options & {path?: Record<string, unknown>, query?: Record<string, unknown>, body?: unknown}} AnyInput */

/** @template Paths */
export class Service {
  #url;
  #settings;

  /** @param {string} url @param {Settings} settings */
  constructor(url, settings) {
    // fetch would fail on such a URL as it does in an outage, and be tried again.
    if (!/^https?:\/\/[^/]/.test(url)) throw new TypeError("A service's URL must begin with http:// or https://.");
    this.#url = new URL(url).href.replace(/\/$/, "");
    this.#settings = settings;
  }

  /**
   * Sends a request until an answer says what has happened, and gives its body. All attempts at a POST have one key.
   * @template {Method} M @template {PathWith<Paths, M>} P
   * @param {M} method @param {P} route @param {Input<Paths, M, P>} input
   * @returns {Promise<Answer<Paths, M, P>>}
   */
  async call(method, route, input) {
    return (await this.callWithHeaders(method, route, input)).body;
  }

  /**
   * The same, for a caller who needs a header of the answer, such as `ETag`.
   * @template {Method} M @template {PathWith<Paths, M>} P
   * @param {M} method @param {P} route @param {Input<Paths, M, P>} input
   * @returns {Promise<{body: Answer<Paths, M, P>, headers: Headers}>}
   */
  callWithHeaders(method, route, input) {
    return this.#send(method, route, /** @type {AnyInput} */ (input));
  }

  /**
   * Each item of a list. The next page is read when it is needed.
   * @template {PathWith<Paths, "GET">} P
   * @param {P} route @param {Input<Paths, "GET", P>} input
   * @returns {AsyncGenerator<ItemOf<Answer<Paths, "GET", P>>, void>}
   */
  async *list(route, input) {
    const { query, ...rest } = /** @type {AnyInput} */ (input);
    /** @param {string | undefined} cursor */
    const readPage = async (cursor) =>
      (await this.#send("GET", route, { ...rest, query: { ...query, cursor: cursor ?? query?.cursor } })).body;
    for await (const page of pages(readPage)) yield* page.items;
  }

  /** @param {Method} method @param {string} route @param {AnyInput} input */
  async #send(method, route, { path = {}, query = {}, body, ...options }) {
    const { token, onBehalfOf } = this.#settings;
    const { signal, timeoutMs = this.#settings.timeoutMs, patienceMs = this.#settings.patienceMs } = options;
    const url = withWholeQuery(this.#url + route.replace(/\{(\w+)\}/g, (_, name) => segment(name, path[name])), query);
    const headers = new Map(Object.entries(options.headers ?? {}).map(([name, text]) => [name.toLowerCase(), text]));
    const key = options.key ?? headers.get("idempotency-key") ?? (method === "POST" ? newKey() : undefined);
    if (key !== undefined) headers.set("idempotency-key", key);
    if (onBehalfOf !== undefined) headers.set("on-behalf-of", asHeader(onBehalfOf));
    // A copy, so that a retry sends the same even if the caller changes the object meanwhile.
    const request = { body: copyOf(body), headers: Object.fromEntries(headers), signal, timeoutMs };
    const attempt = async () =>
      sendOnce(method, url, { ...request, token: typeof token === "function" ? await token() : token });
    const onRetry = options.onRetry ?? this.#settings.onRetry;
    return repeatable(() => retry(attempt, { key, patienceMs, signal, onRetry }));
  }
}

/** A plain header would lose the spaces at an id's ends, and so name another customer. @param {string} customerId */
function asHeader(customerId) {
  return /^[\w.@|:-]+$/.test(customerId) ? customerId : `%"${encodeURIComponent(customerId)}"`;
}

/** @template T @param {T} body @returns {T} */
function copyOf(body) {
  return body === undefined ? body : JSON.parse(JSON.stringify(body));
}

/** With one of the values that are refused, the URL would name another route. @param {string} name @param {unknown} value */
function segment(name, value) {
  const text = String(value ?? "");
  if (["", ".", ".."].includes(text)) throw new TypeError(`The path's ${name} is missing, or is only dots.`);
  return encodeURIComponent(text);
}
