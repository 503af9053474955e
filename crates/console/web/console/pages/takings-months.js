// Whole months, such as `2027-03`, as periods of the takings.

import { localTime } from "../frame/filled.js";

const MONTHS_OFFERED = 24;

/** The last day of the month that is so many later. @param {string} month @param {number} later */
function endOf(month, later = 0) {
  const [year, number] = month.split("-").map(Number);
  return new Date(Date.UTC(year, number + later, 0)).toISOString().slice(0, 10);
}

/** @param {string} month */
export function periodOf(month) {
  return { from: `${month}-01`, to: endOf(month) };
}

/** Empty unless the days are exactly one month. @param {string} from @param {string} to */
export function monthOf(from, to) {
  const month = /^(\d{4}-(?:0[1-9]|1[0-2]))-01$/.exec(from)?.[1];
  return month && to === endOf(month) ? month : "";
}

/** The recent months, and the one that is chosen. @param {string} chosen @returns {[string, string][]} */
export function monthChoices(chosen) {
  const current = localTime(Date.now()).slice(0, 7);
  const months = Array.from({ length: MONTHS_OFFERED }, (_, ago) => endOf(current, -ago).slice(0, 7));
  if (!months.includes(chosen)) months.unshift(chosen);
  /** @param {string} month */
  const nameOf = (month) =>
    new Date(month).toLocaleDateString([], { month: "short", year: "numeric", timeZone: "UTC" });
  return months.map((month) => [month, month ? nameOf(month) : "Choose…"]);
}
