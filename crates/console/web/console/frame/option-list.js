// The options of a sale, a coupon policy or a charge, by name.

import { count } from "../common/format.js";
import { useOptionNames } from "../common/names.js";

const MOST_NAMED = 5;

/** @param {{ids: string[]}} props */
export function OptionList({ ids }) {
  const named = ids.slice(0, MOST_NAMED);
  const names = named.map(useOptionNames(named)).join(", ");
  return ids.length > named.length ? `${names} and ${count(ids.length - named.length)} more` : names;
}
