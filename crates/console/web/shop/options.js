// The options that this page has seen, so that an order can name its goods also while the catalogue is away.

import { withQuery } from "ordersaga-client";
import { INVENTORY } from "../console/common/api.js";
import { linesInWords } from "../console/common/lines.js";
import { idList } from "../console/common/options.js";
import { useReading } from "../console/common/reading.js";
import { Remembered } from "./memory.js";

const known = new Remembered("options", /** @type {Record<string, StockOption>} */ ({}));

/** @param {StockOption[]} options */
export function remember(options) {
  if (options.length === 0) return;
  known.set({ ...known.value, ...Object.fromEntries(options.map((option) => [option.optionId, option])) });
}

/**
 * @param {import("../console/common/api.js").Reader} reader @param {string[]} ids Up to 100.
 * @param {string} [date] For daily stock. @returns {Promise<StockOption[]>}
 */
export async function readOptions(reader, ids, date) {
  if (ids.length === 0) return [];
  return reader.all(withQuery(`${INVENTORY}/v1/options`, { ids: idList(ids), date }));
}

/** A hook. The component is drawn again once those that were not known have been read. @param {Line[]} lines */
export function useOptions(lines) {
  known.use();
  const missing = lines.map(({ optionId }) => optionId).filter((id) => !knownOption(id));
  useReading(async (reader) => remember(await readOptions(reader, missing)), missing, null);
}

/** @param {string} id */
export function knownOption(id) {
  return Object.hasOwn(known.value, id) ? known.value[id] : undefined;
}

/** @param {Line} line */
export function isDaily({ optionId }) {
  return Boolean(knownOption(optionId)?.date);
}

/** @param {string} id */
export function nameOf(id) {
  return knownOption(id)?.name ?? id;
}

/** @param {Line[]} lines */
export function describeLines(lines) {
  return linesInWords(lines, nameOf);
}

/** @param {Line[]} lines @param {string} [id] Counts only this option. */
export function unitsIn(lines, id) {
  const counted = lines.filter(({ optionId }) => id === undefined || optionId === id);
  return counted.reduce((sum, { quantity }) => sum + quantity, 0);
}
