// What is tried again and what is not, against a server that answers from a script.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, NoResult, isRefusal } from "ordersaga-client";
import { serve } from "./server.js";

/** @typedef {[status: number, body: object, headers?: Record<string, string>] | "lost" | "silent"} Step */

const ITEMS = { items: [{ optionId: "MUG", quantity: 1 }] };
/** @type {Step} */
const APPROVED = [201, { orderId: "1", status: "APPROVED" }];

/** The last step repeats. @param {import("node:test").TestContext} context @param {Step[]} steps */
async function scripted(context, steps) {
  /** @type {{url?: string, key: unknown, token?: string, at: number}[]} */
  const seen = [];
  const orderUrl = await serve(context, ({ url, headers }, _, response) => {
    const step = steps[Math.min(seen.length, steps.length - 1)];
    seen.push({ url, key: headers["idempotency-key"], token: headers.authorization, at: performance.now() });
    if (step === "lost") response.destroy();
    else if (step !== "silent")
      response.writeHead(step[0], { "Content-Type": "application/json", ...step[2] }).end(JSON.stringify(step[1]));
  });
  return { client: new Client({ orderUrl, token: () => `token-${seen.length}` }), seen };
}

/** @type {Step[]} */
const TEMPORARY = [
  "lost",
  "silent",
  [409, { code: "request_in_progress" }],
  [429, { code: "too_many_requests" }],
  [503, { code: "overloaded" }],
  [503, { code: "unavailable" }],
  [504, {}],
];
for (const step of TEMPORARY) {
  test(`${JSON.stringify(step)} is sent again under the same key, with the newest token`, async (context) => {
    const { client, seen } = await scripted(context, [step, APPROVED]);
    await client.placeOrder(ITEMS, { timeoutMs: step === "silent" ? 2000 : undefined });
    await client.placeOrder(ITEMS);
    assert.equal(seen[1].key, seen[0].key);
    assert.notEqual(seen[2].key, seen[0].key);
    assert.equal(seen[1].token, "Bearer token-1");
  });
}

for (const [status, code] of /** @type {const} */ ([
  [401, "unauthorized"],
  [409, "purchase_limit"],
  [429, "too_many_guesses"],
  [503, "halted"],
  [503, "provider_unavailable"],
])) {
  test(`${code} is a refusal`, async (context) => {
    const { client } = await scripted(context, [[status, { code }], APPROVED]);
    await assert.rejects(client.placeOrder(ITEMS), (error) => isRefusal(error, code));
  });
}

test("Retry-After is heeded", async (context) => {
  const { client, seen } = await scripted(context, [[503, { code: "overloaded" }, { "Retry-After": "1" }], APPROVED]);
  await client.placeOrder(ITEMS);
  assert.ok(seen[1].at - seen[0].at >= 1000);
});

/** @type {Step[][]} */
const UNDECIDED = [
  ["lost"],
  ["lost", [401, { code: "unauthorized" }]],
  ["lost", [503, { code: "halted" }]],
  [[201, { orderId: "1", status: "PENDING" }]],
  [
    [201, { orderId: "1", status: "PENDING" }],
    [401, { code: "unauthorized" }],
  ],
];
for (const steps of UNDECIDED) {
  test(`${JSON.stringify(steps)} is no result, and names the key`, async (context) => {
    const { client, seen } = await scripted(context, steps);
    const placing = client.placeOrder(ITEMS, { patienceMs: 600 });
    await assert.rejects(placing, (error) => error instanceof NoResult && error.key === seen[0].key);
  });
}

test("a signal ends the retries", async (context) => {
  const { client } = await scripted(context, ["lost"]);
  const stop = new AbortController();
  const placing = client.placeOrder(ITEMS, { signal: stop.signal, onRetry: () => stop.abort(new Error("enough")) });
  await assert.rejects(placing, /enough/);
});

test("a queue is polled with its ticket, through a failure, and during the turn", async (context) => {
  /** @param {string} state @returns {Step} */
  const place = (state) => [200, { state, ticket: state, pollAfterSeconds: 0.01 }];
  const { client, seen } = await scripted(context, [place("WAITING"), place("WAITING"), "lost", place("ADMITTED")]);
  await client.queue("gig", ITEMS, async () => {
    while (seen.length < 6) await new Promise(setImmediate);
  });
  const tickets = seen.slice(2, 6).map(({ url }) => url?.split("=")[1]);
  assert.deepEqual(tickets, ["WAITING", "WAITING", "ADMITTED", "ADMITTED"]);
});

test("an empty page does not end a list", async (context) => {
  const { client } = await scripted(context, [
    [200, { items: [], nextCursor: "next" }],
    [200, { items: [{ orderId: "1" }], nextCursor: null }],
  ]);
  assert.deepEqual((await client.orders.list("/v1/orders", {}).next()).value, { orderId: "1" });
});

test("a mistake of the caller fails at once, and sends nothing", async (context) => {
  const { client, seen } = await scripted(context, [APPROVED]);
  assert.throws(() => new Client({ orderUrl: "localhost:8080", token: "token" }), TypeError);
  assert.throws(() => client.onBehalfOf(""), TypeError);
  assert.throws(() => client.inventory, TypeError);
  await assert.rejects(client.cancel(".."), TypeError);
  await assert.rejects(client.placeOrder(ITEMS, { key: "two\nlines" }), TypeError);
  assert.deepEqual(seen, []);
});

test("an order from a queue that has had no result is made again under its key, without queueing again", async (context) => {
  /** @type {unknown[]} */
  const keys = [];
  let joins = 0;
  const orderUrl = await serve(context, ({ method, url, headers }, _, response) => {
    const isOrder = url === "/v1/orders";
    if (isOrder && keys.push(headers["idempotency-key"]) === 1) return response.destroy();
    if (!isOrder && method === "POST") joins++;
    const answer = isOrder ? APPROVED[1] : { state: "ADMITTED", pollAfterMs: 1000, ...ITEMS };
    return response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(answer));
  });
  const client = new Client({ orderUrl, token: "token" });
  const act = () => client.placeOrder(ITEMS, { patienceMs: 0 });
  const error = await client.queue("sale", ITEMS, act).catch((error) => error);
  assert.ok(error instanceof NoResult);
  await assert.rejects(client.queue("sale", ITEMS, act, { key: error.key }), TypeError);
  assert.equal((await error.again()).status, "APPROVED");
  assert.deepEqual({ keys, joins }, { keys: [error.key, error.key], joins: 1 });
});

test("an empty filter is sent, and an id keeps its spaces", async (context) => {
  /** @type {unknown[]} */
  const seen = [];
  const orderUrl = await serve(context, ({ url, headers }, _, response) => {
    seen.push(url, headers["on-behalf-of"]);
    response.end();
  });
  const client = new Client({ orderUrl, token: "token" }).onBehalfOf("zoë ");
  await client.orders.call("GET", "/v1/orders", { query: { customerId: "", code: undefined } });
  assert.deepEqual(seen, ["/v1/orders?customerId=", '%"zo%C3%AB%20"']);
});
