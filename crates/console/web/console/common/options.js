// Finding options by what people type. The inventory service compares the words.

import { withQuery } from "ordersaga-client";
import { INVENTORY } from "./api.js";

export const MOST_SEARCH_CHARACTERS = 200;

/**
 * The first options that have each typed word in their name or id.
 * @param {import("./api.js").Reader} reader @param {string} typed @param {number} most
 * @returns {Promise<Page<StockOption>>}
 */
export function findOptions(reader, typed, most) {
  const words = typed.replace(/[,;]/g, " ").trim();
  return reader.first(withQuery(`${INVENTORY}/v1/options`, { q: words }), most);
}

/** The value of the query's `ids`. @param {string[]} ids */
export function idList(ids) {
  return ids.map((id) => id.replace(/[\\,]/g, "\\$&")).join(",");
}

/** Such as `Mug (MUG)`. @param {Pick<StockOption, "optionId" | "name">} option */
export function nameAndId({ optionId, name }) {
  return name === optionId ? name : `${name} (${optionId})`;
}
