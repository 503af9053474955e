// What a shop does most, each as one call that ends with its result.

import { NoResult, Refusal, repeatable } from "./errors.js";
import { follow } from "./paging.js";
import { takeTurn } from "./queue.js";
import { PATIENCE_MS, newKey } from "./retries.js";
import { Service } from "./service.js";
import { sleep } from "./sleep.js";

/** @import {InventoryPaths, Options, Order, OrderPaths, Place, Schemas, Settings} from "./types.js" */

const WAIT_FOR_INVENTORY = { Prefer: "wait=10" };
const FIRST_POLL_PAUSE_MS = 250;
const LONGEST_POLL_PAUSE_MS = 2000;
/** Well below the silence after which a turn lapses. */
const QUEUE_POLL_TIMEOUT_MS = 5000;

/** The result of an external payment is the caller's to report. @param {Order} order */
function awaitsProvider({ status, payment }) {
  return status === "PAYING" && payment?.status !== "ACTION_REQUIRED" && payment?.provider !== "external";
}

/** Once the service has answered 202, it tells of a failure only in the order. @param {string} failureCode */
function declined(failureCode) {
  const detail = `The payment failed (${failureCode}). Use a new key to try again.`;
  return new Refusal({
    type: "about:blank",
    title: "Payment Required",
    status: 402,
    code: "payment_declined",
    detail,
    failureCode,
  });
}

export class Client {
  #settings;

  /** @param {Settings} settings */
  constructor(settings) {
    if (!settings.token) throw new TypeError("The client needs a token.");
    this.#settings = settings;
    /** Every route of the order service. @type {Service<OrderPaths>} */
    this.orders = new Service(settings.orderUrl, settings);
  }

  /** Every route of the inventory service. @returns {Service<InventoryPaths>} */
  get inventory() {
    const { inventoryUrl } = this.#settings;
    if (!inventoryUrl) throw new TypeError("The client has no inventoryUrl.");
    return new Service(inventoryUrl, this.#settings);
  }

  /** A client that acts for this customer. The token needs the role `backend`. @param {string} customerId */
  onBehalfOf(customerId) {
    // With none, the backend would act for itself, on anybody's orders.
    if (!customerId) throw new TypeError("onBehalfOf needs a customer's id.");
    return new Client({ ...this.#settings, onBehalfOf: customerId });
  }

  /**
   * Places one order, and waits for inventory. A new order is then APPROVED or REJECTED.
   * @param {Schemas["PlaceOrder"]} body @param {Options} [options] @returns {Promise<Order>}
   */
  async placeOrder(body, options = {}) {
    const headers = { ...WAIT_FOR_INVENTORY, ...options.headers };
    const intent = { ...options, headers, key: options.key ?? newKey() };
    return repeatable(async () => {
      const order = await this.orders.call("POST", "/v1/orders", { ...intent, body });
      return this.#pollWhile(order, ({ status }) => status === "PENDING", intent);
    });
  }

  /**
   * Pays once, and waits for the result. The order is then PAID, unless its payment is ACTION_REQUIRED or external.
   * A payment that fails throws the refusal `payment_declined`, even if its result was unknown at first.
   * @param {string} orderId @param {Schemas["Pay"]} body @param {Options} [options] @returns {Promise<Order>}
   */
  async pay(orderId, body, options = {}) {
    const intent = { ...options, key: options.key ?? newKey() };
    return repeatable(async () => {
      const answer = await this.orders.call("POST", "/v1/orders/{orderId}/payments", {
        ...intent,
        path: { orderId },
        body,
      });
      const order = await this.#pollWhile(answer, awaitsProvider, intent);
      if (order.payment?.status === "FAILED") throw declined(order.payment.failureCode ?? "unknown");
      return order;
    });
  }

  /**
   * Waits until the order is neither PENDING nor PAYING, as after the buyer was sent to their bank.
   * @param {string} orderId @param {Options} [options] @returns {Promise<Order>}
   */
  async waitFor(orderId, options = {}) {
    return repeatable(async () => {
      const order = await this.orders.call("GET", "/v1/orders/{orderId}", { ...options, path: { orderId } });
      return this.#pollWhile(order, ({ status }) => status === "PENDING" || status === "PAYING", options);
    });
  }

  /**
   * Cancels the whole order. Only a backend that acts for itself may cancel a paid one, which is then refunded.
   * @param {string} orderId @param {Schemas["CancelOrder"]} [body] @param {Options} [options] @returns {Promise<Order>}
   */
  cancel(orderId, body = {}, options = {}) {
    return this.orders.call("POST", "/v1/orders/{orderId}/cancel", { ...options, path: { orderId }, body });
  }

  /**
   * Joins a sale's queue, calls `act` once the buyer is admitted, and gives its result. It polls until `act` has ended, so
   * that the turn does not lapse. It throws `NoTurn` if the sale is sold out or has closed.
   * @template T
   * @param {string} saleId @param {Schemas["JoinQueue"]} body
   * @param {(place: Place) => Promise<T>} act The place's `items` may be fewer than were asked for.
   * @param {Options & {onPlace?: (place: Place) => void}} [options]
   * @returns {Promise<T>}
   */
  async queue(saleId, body, act, { onPlace, ...options } = {}) {
    // It would go to the joining, and `act` would order once more under a new one.
    if (options.key !== undefined) throw new TypeError("queue takes no key. Give it to the call inside, or use again.");
    const route = "/v1/sales/{saleId}/queue";
    const path = { saleId };
    await this.orders.call("POST", route, { ...options, path, body }).catch((error) => {
      if (error instanceof NoResult) error.again = () => this.queue(saleId, body, act, { onPlace, ...options });
      throw error;
    });
    const once = { headers: options.headers, path, patienceMs: 0, timeoutMs: QUEUE_POLL_TIMEOUT_MS };
    /** @type {import("./queue.js").Poll} */
    const poll = (ticket, signal) =>
      this.orders.call("GET", route, { ...once, query: { ticket }, signal }).catch((error) => {
        throw error instanceof NoResult ? error.cause : error;
      });
    return takeTurn(poll, act, { signal: options.signal, onRetry: options.onRetry ?? this.#settings.onRetry, onPlace });
  }

  /**
   * Follows the feed of changes without end, and through any outage. Store a page's orders, and then its cursor.
   * @param {string} [cursor] With none, it begins with every order that there is. @param {Options} [options]
   * @returns {AsyncGenerator<{items: Order[], nextCursor: string}, never>}
   */
  changes(cursor, options = {}) {
    /** @param {string | undefined} cursor */
    const readPage = (cursor) =>
      this.orders.call("GET", "/v1/order-changes", { patienceMs: Infinity, ...options, query: { cursor } });
    return follow(readPage, cursor, options.signal);
  }

  /**
   * The request that began this has taken effect. So if a read fails, that must not look like its refusal.
   * @param {Order} order @param {(order: Order) => boolean} isOpen @param {Options} options
   */
  async #pollWhile(order, isOpen, { key, ...options }) {
    const deadline = performance.now() + (options.patienceMs ?? this.#settings.patienceMs ?? PATIENCE_MS);
    const input = {
      ...options,
      headers: { ...WAIT_FOR_INVENTORY, ...options.headers },
      path: { orderId: order.orderId },
    };
    for (let pauseMs = FIRST_POLL_PAUSE_MS; isOpen(order); pauseMs = Math.min(2 * pauseMs, LONGEST_POLL_PAUSE_MS)) {
      const patienceMs = deadline - performance.now() - pauseMs;
      if (patienceMs < 0) throw new NoResult(key);
      await sleep(pauseMs, options.signal);
      try {
        order = await this.orders.call("GET", "/v1/orders/{orderId}", { ...input, patienceMs });
      } catch (error) {
        options.signal?.throwIfAborted();
        throw new NoResult(key, error instanceof NoResult ? error.cause : error);
      }
    }
    return order;
  }
}
