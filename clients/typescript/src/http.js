// One attempt at a request.

import { NoAnswer, Refusal } from "./errors.js";

const TIMEOUT_MS = 30_000;

/**
 * @typedef {object} Attempt
 * @property {string} token
 * @property {unknown} [body] It is sent as JSON, unless it is a `Blob`.
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal]
 * @property {number} [timeoutMs]
 * @property {(response: Response) => void} [onResponse] It also sees refusals. The body has been read.
 */

/**
 * Throws a `Refusal`, `NoAnswer`, or the reason of the signal.
 * @param {string} method @param {string} url @param {Attempt} attempt
 * @returns {Promise<{body: any, headers: Headers}>}
 */
export async function sendOnce(method, url, { token, body, headers, signal, timeoutMs = TIMEOUT_MS, onResponse }) {
  signal?.throwIfAborted();
  const all = { Authorization: `Bearer ${token}`, "Content-Type": "application/json", ...headers };
  const request = { method, headers: asHeaders(all), body: body instanceof Blob ? body : JSON.stringify(body) };

  // Node 20 can collect an `AbortSignal.timeout` that only an `AbortSignal.any` refers to, and it then never fires.
  const attempt = new AbortController();
  const abort = () => attempt.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal?.addEventListener("abort", abort);
  let response;
  let answer;
  try {
    // Without `no-store`, a browser makes a request wait for an earlier one to the same URL.
    // A redirect that is followed can turn a POST into a GET.
    response = await fetch(url, { ...request, cache: "no-store", redirect: "manual", signal: attempt.signal });
    const text = await response.text();
    answer = response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : text || undefined;
  } catch (error) {
    signal?.throwIfAborted();
    throw new NoAnswer(error);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
  onResponse?.(response);
  if (!response.ok) throw refusalOf(response, answer);
  return { body: answer, headers: response.headers };
}

/** fetch sends each character of a header as one byte, and the service reads UTF-8. @param {Record<string, string>} texts */
function asHeaders(texts) {
  const headers = new Headers();
  for (const [name, text] of Object.entries(texts)) {
    try {
      headers.set(name, String.fromCharCode(...new TextEncoder().encode(text)));
    } catch {
      // The runtime's own error quotes the value, which may be a token.
      throw new TypeError(`The header ${name} is not valid.`);
    }
  }
  return headers;
}

/** An error of a proxy on the way has no `code`. @param {Response} response @param {any} body */
function refusalOf({ status, statusText, headers }, body) {
  const detail = `The service answered ${status}.`;
  const foreign = { type: "about:blank", title: statusText, code: "http_error", detail };
  const problem = typeof body?.code === "string" ? body : foreign;
  return new Refusal({ ...problem, status }, 1000 * Number(headers.get("Retry-After")) || 0);
}

/**
 * Leaves out the empty parameters, as for the fields of a form.
 * @param {string} url @param {Record<string, unknown>} parameters
 */
export function withQuery(url, parameters) {
  return withWholeQuery(url, Object.fromEntries(Object.entries(parameters).filter(([, value]) => value !== "")));
}

/**
 * Leaves out only `null` and `undefined`. Without a filter that happens to be empty, a list would have everybody's items.
 * @param {string} url @param {Record<string, unknown>} parameters
 */
export function withWholeQuery(url, parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined && value !== null);
  const query = given.map((pair) => pair.map((part) => encodeURIComponent(String(part))).join("=")).join("&");
  return query ? `${url}${url.includes("?") ? "&" : "?"}${query}` : url;
}
