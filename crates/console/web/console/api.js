// The REST API, with the token of this browser tab.

/** Put before a path of the inventory service. */
export const INVENTORY = "/v1/console/inventory";

const TOKEN_KEY = `token ${location.pathname}`;

export class Problem extends Error {
  /** @param {number} status @param {{code?: string, detail?: string, saleId?: string}} body */
  constructor(status, body) {
    super(body.detail ?? `The service answered ${status}.`);
    this.status = status;
    this.body = body;
  }
}

/** @param {string} token */
export function setToken(token) {
  sessionStorage.setItem(TOKEN_KEY, token.trim().replace(/^Bearer\s+/i, ""));
}

/** A link brings its token in the fragment, which no server sees. It is then taken out of the address bar. */
export function hasToken() {
  if (location.hash.startsWith("#token=")) {
    setToken(location.hash.slice("#token=".length));
    history.replaceState(null, "", location.pathname);
  }
  return Boolean(sessionStorage.getItem(TOKEN_KEY));
}

/**
 * A template tag that keeps each value inside its segment or parameter.
 * @param {TemplateStringsArray} parts @param {(string | number)[]} values
 */
export function path(parts, ...values) {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/** `crypto.randomUUID` exists only on HTTPS and localhost. */
export function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * @param {string} method @param {string} url @param {unknown} [body] @param {Record<string, string>} [headers]
 * @returns {Promise<any>} Each caller says what it expects.
 */
export async function call(method, url, body, headers = {}) {
  const all = {
    Authorization: `Bearer ${sessionStorage.getItem(TOKEN_KEY)}`,
    "Content-Type": "application/json",
    ...headers,
  };
  // fetch sends each character of a header as one byte, and the service reads UTF-8.
  const asBytes = (/** @type {string} */ text) => String.fromCharCode(...new TextEncoder().encode(text));
  const response = await fetch(url, {
    method,
    headers: Object.fromEntries(Object.entries(all).map(([name, value]) => [name, asBytes(value)])),
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(40_000),
  }).catch(() => {
    throw new Error("The order service does not answer.");
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Problem(response.status, answer);
  return answer;
}

/** @param {string} url @returns {Promise<any>} null where there is no such thing. */
export async function find(url) {
  try {
    return await call("GET", url);
  } catch (error) {
    if (error instanceof Problem && error.status === 404) return null;
    throw error;
  }
}

/** @param {string} url @returns {Promise<any[]>} The items of every page. */
export async function list(url) {
  const items = [];
  for (let cursor = ""; ;) {
    /** @type {Page<unknown>} */
    const page = await call("GET", `${url}${url.includes("?") ? "&" : "?"}limit=1000${cursor}`);
    items.push(...page.items);
    if (page.nextCursor === null) return items;
    cursor = path`&cursor=${page.nextCursor}`;
  }
}

/** A PUT would replace what is there, which a form that says "new" must not. @param {string} url @param {unknown} body */
export async function create(url, body) {
  if (await find(url)) throw new Error("That id is taken.");
  await call("PUT", url, body);
}
