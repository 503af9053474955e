// Records that a service could not apply, or that Kafka refused.

import { INVENTORY, call, path } from "./api.js";
import { actions, button, el, noted, notify, section, show, table, time } from "./dom.js";
import { ask } from "./forms.js";

/** @param {string} base @param {DeadLetter} letter */
function row(base, { id, topic, key, value, reason, createdAt }) {
  const url = base + path`/v1/dead-letters/${id}`;
  const replay = async () => {
    await call("POST", `${url}/replay`);
    notify(id.startsWith("parked") ? `${id} is in the outbox again.` : `${id} has been applied.`);
  };
  const discard = () => ask(`Discard ${id} for good?`, "Discard", {}, () => call("DELETE", url));
  return [
    noted(`${id}, ${topic}`, time(createdAt)),
    el(
      "div",
      {},
      el("span", { className: "bad" }, reason),
      el("small", {}, `Key: ${key ?? "none"}`),
      el("pre", {}, value),
    ),
    actions(button("Replay", replay), button("Discard", discard)),
  ];
}

/** @returns {View} */
export function deadLetters() {
  const services = [
    { title: "Order service", base: "", body: el("div") },
    { title: "Inventory service", base: INVENTORY, body: el("div") },
  ];
  const refresh = async () => {
    for (const { base, body } of services) {
      /** @type {Page<DeadLetter>} */
      const { items, nextCursor } = await call("GET", `${base}/v1/dead-letters`);
      const rows = items.map((letter) => row(base, letter));
      show(body, table(["Record", "Why", ""], rows, "No dead letters."), nextCursor && el("small", {}, "More follow."));
    }
  };
  return { content: services.map(({ title, body }) => section(title, body)), refresh };
}
