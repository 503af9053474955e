// The names of options, which orders, sales and coupons know only by id. Without inventory, the id stands alone.

import { withQuery } from "ordersaga-client";
import { useEffect } from "preact/hooks";
import { INVENTORY, read } from "./api.js";
import { idList, nameAndId } from "./options.js";
import { Store } from "./view.js";

const FRESH_MS = 60_000;
/** A dialog waits this long for its names. */
const TIMEOUT_MS = 3000;
const MOST_KEPT = 10_000;
/** The API takes 100 ids at once, but that many long ones would not fit in a request's headers. */
const MOST_IDS = 100;
const MOST_URL_CHARACTERS = 6000;

/** @typedef {(id: string) => string} NameOf */

const names = new Store(/** @type {Map<string, string>} */ (new Map()));
/** The latest request for each id, which may still be under way. @type {Map<string, {at: number, done: Promise<void>}>} */
const asked = new Map();

// The user has changed something, which may have been a name.
addEventListener("refresh", () => asked.clear());

/** As far as it is known now. @type {NameOf} */
export function nameOf(optionId) {
  return nameAndId({ optionId, name: names.value.get(optionId) ?? optionId });
}

/** @param {string[]} ids */
function urlOf(ids) {
  return withQuery(`${INVENTORY}/v1/options`, { ids: idList(ids), limit: MOST_IDS });
}

/** @param {string[]} ids @returns {string[][]} */
function batchesOf(ids) {
  if (ids.length <= 1 || (ids.length <= MOST_IDS && urlOf(ids).length <= MOST_URL_CHARACTERS)) return [ids];
  const half = Math.ceil(ids.length / 2);
  return [...batchesOf(ids.slice(0, half)), ...batchesOf(ids.slice(half))];
}

/** @param {string[]} ids */
async function readNames(ids) {
  try {
    /** @type {Page<StockOption>} */
    const { items } = await read.get(urlOf(ids), TIMEOUT_MS);
    for (const { optionId, name } of items) names.value.set(optionId, name);
    names.set(names.value);
  } catch {
    for (const id of ids) asked.delete(id);
  }
}

/** The ids that one drawing has asked for so far. @type {Set<string>} */
const gathered = new Set();
let reading = Promise.resolve();

/** Waits for the other components that are being drawn, so that a table's rows share a request. */
async function readGathered() {
  await Promise.resolve();
  const ids = [...gathered];
  gathered.clear();
  await Promise.all(batchesOf(ids).map(readNames));
}

/** For a dialog. It never fails. @param {string[]} ids @returns {Promise<NameOf>} */
export async function optionNames(ids) {
  if (asked.size > MOST_KEPT) asked.clear();
  if (names.value.size > MOST_KEPT) names.value.clear();
  const at = Date.now();
  const due = [...new Set(ids)].slice(0, MOST_KEPT).filter((id) => at - (asked.get(id)?.at ?? 0) > FRESH_MS);
  for (const id of due) {
    if (gathered.size === 0) reading = readGathered();
    gathered.add(id);
    asked.set(id, { at, done: reading });
  }
  await Promise.all(ids.filter((id) => !names.value.has(id)).map((id) => asked.get(id)?.done));
  return nameOf;
}

/** Of all the components that have just been drawn, so that a table's rows share their requests. @type {string[]} */
const wanted = [];

/** @param {string[]} ids */
function want(ids) {
  for (const id of ids) wanted.push(id);
  queueMicrotask(() => wanted.length > 0 && optionNames(wanted.splice(0)));
}

/** A hook. The component is drawn again when the names have come. @param {string[]} ids @returns {NameOf} */
export function useOptionNames(ids) {
  names.use();
  // After each drawing, so that a request that has failed is made again. With nothing due it does nothing.
  useEffect(() => want(ids));
  return nameOf;
}
