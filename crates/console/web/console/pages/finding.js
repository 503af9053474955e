// What a typed text names: orders, or an option.

import { path } from "../common/api.js";
import { findOptions, nameAndId } from "../common/options.js";
import { sleep } from "../common/view.js";

/** @import {Reader} from "../common/api.js" */

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** As the API reads one. */
const CODE = /^[#\s]*([\da-tv-z][\s\u2010-\u2015-]*){8}$/i;
/** The API refuses longer ones. */
const LONGEST = { reference: 100, id: 255 };
const MOST_NAMED = 50;
const MOST_OPTIONS = 200;
const MOST_SUGGESTED = 3;
/** Orders can be searched while inventory hangs. */
const INVENTORY_TIMEOUT_MS = 2000;

/** Whether the API would take it for an id. @param {string} text @param {keyof LONGEST} kind */
export function couldBe(text, kind) {
  return text !== "" && [...text].length <= LONGEST[kind] && !/\p{Cc}/u.test(text);
}

/** @param {(Order | null)[]} orders */
export function eachOnce(orders) {
  const found = orders.filter((order) => order !== null);
  return [...new Map(found.map((order) => [order.orderId, order])).values()];
}

/** By code, order id, or the shop's own reference. @param {Reader} reader @param {string} text */
export async function ordersNamed(reader, text) {
  const bare = text.replace(/^#\s*/, "");
  const references = [...new Set([text, bare, `#${bare}`])].filter((each) => couldBe(each, "reference"));
  const urls = references.map((reference) => path`/v1/orders?reference=${reference}`);
  if (CODE.test(text.normalize("NFKC"))) urls.unshift(path`/v1/orders?code=${text}`);
  const [byId, ...pages] = await Promise.all([
    UUID.test(bare) ? reader.find(path`/v1/orders/${bare}`) : null,
    ...urls.map((url) => reader.first(url, MOST_NAMED)),
  ]);
  return eachOnce([byId, ...pages.flatMap((page) => page.items)]);
}

/** By the reference of a payment or a refund, or by a refund's id. @param {Reader} reader @param {string} text */
export async function ordersOfMoney(reader, text) {
  if (!couldBe(text, "id")) return [];
  const [payments, refunds, refund] = await Promise.all([
    reader.first(path`/v1/payments?providerReference=${text}`, MOST_NAMED),
    reader.first(path`/v1/refunds?providerReference=${text}`, MOST_NAMED),
    UUID.test(text) ? reader.find(path`/v1/refunds/${text}`) : null,
  ]);
  const ids = [...payments.items, ...refunds.items, refund].flatMap((record) => record?.orderId ?? []);
  return eachOnce(await Promise.all(ids.map((id) => reader.find(path`/v1/orders/${id}`))));
}

/** None while inventory does not answer. @param {Reader} reader @param {string} text */
async function optionsWith(reader, text) {
  const finding = findOptions(reader, text, MOST_OPTIONS).catch(() => null);
  const page = await Promise.race([finding, sleep(INVENTORY_TIMEOUT_MS).then(() => null)]);
  return page?.items ?? [];
}

/** @param {StockOption[]} options @param {string} text */
function namedAmong(options, text) {
  /** @param {string} other */
  const isSame = (other) => other.toLowerCase() === text.toLowerCase();
  const named =
    options.find(({ optionId }) => optionId === text) ??
    options.find(({ optionId }) => isSame(optionId)) ??
    options.find(({ name }) => isSame(name));
  return named?.optionId ?? null;
}

/** The id of the option that has this id or name, in any letter case. @param {Reader} reader @param {string} text */
export async function optionNamed(reader, text) {
  return namedAmong(await optionsWith(reader, text), text);
}

/** For a field that can only mean an option, where some words of its name are enough. @param {Reader} reader @param {string} text */
export async function optionMeant(reader, text) {
  const options = await optionsWith(reader, text);
  const named = namedAmong(options, text);
  if (named || options.length <= 1) return named ?? options[0]?.optionId ?? text;
  const some = options.slice(0, MOST_SUGGESTED).map(nameAndId).join(", ");
  throw new Error(`Several options have “${text}” in their names, such as ${some}. Type more of the name, or the id.`);
}
