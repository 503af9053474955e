// A figure over the last two minutes.

import { el } from "./dom.js";

const WINDOW_MS = 120_000;

/** @param {string} tag @param {Record<string, string>} attributes @param {Element[]} children */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Drops from `series` what has grown too old. @param {string} title @param {Map<number, number>} series Values by time. */
export function chart(title, series) {
  const end = Math.max(...series.keys());
  for (const time of series.keys()) if (time < end - WINDOW_MS) series.delete(time);
  const peak = Math.max(0, ...series.values());
  const points = [...series]
    .sort(([a], [b]) => a - b)
    .map(([time, value]) => [100 - ((end - time) / WINDOW_MS) * 100, 98 - (value / (peak || 1)) * 94]);
  const line = points.join(" ");
  return el(
    "section",
    {},
    el("small", {}, title),
    el("div", { className: "figure" }, series.get(end) ?? 0),
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": title },
      svg("polygon", { points: `${points[0]?.[0] ?? 100},100 ${line} 100,100` }),
      svg("polyline", { points: line }),
    ),
    el("small", {}, "The last two minutes. Peak: ", peak),
  );
}
