// Signing in, and the tabs.

import { Problem, call, hasToken, setToken } from "./api.js";
import { coupons } from "./coupons.js";
import { deadLetters } from "./dead-letters.js";
import { actions, button, el, keepFresh, section, the } from "./dom.js";
import { live } from "./live.js";
import { orders } from "./orders.js";
import { sales } from "./sales.js";

/** @type {{id: string, title: string, make: (argument: string) => View}[]} */
const TABS = [
  { id: "live", title: "Live", make: live },
  { id: "orders", title: "Orders", make: orders },
  { id: "sales", title: "Sales", make: sales },
  { id: "coupons", title: "Coupons", make: coupons },
  { id: "dead-letters", title: "Dead letters", make: deadLetters },
];

/** @type {View | null} */
let view = null;

/** @param {string} reason */
function signOut(reason) {
  setToken("");
  view = null;
  const input = el("input", { type: "password", required: true, ariaLabel: "Admin token" });
  const form = el("form", {}, actions(input, el("button", { className: "primary" }, "Sign in")));
  form.onsubmit = (event) => {
    event.preventDefault();
    setToken(input.value);
    open();
  };
  const help = el("small", {}, "ordersaga token --customer NAME --scope admin");
  the("nav").replaceChildren();
  the("main").replaceChildren(section("Paste an admin token", form, help, el("p", { className: "bad" }, reason)));
}

/** @param {unknown} error */
function signOutIfRefused(error) {
  if (!(error instanceof Problem && [401, 403].includes(error.status))) return false;
  signOut(error.message);
  return true;
}

async function open() {
  if (!hasToken()) return signOut("");
  // Only an admin may ask this. Any other failure shows when the tab loads.
  if (!view && (await call("GET", "/v1/order-rate?seconds=1").then(() => false, signOutIfRefused))) return;
  const [name, argument = ""] = location.hash.slice(1).split("/");
  const tab = TABS.find(({ id }) => id === name) ?? TABS[0];
  const links = TABS.map(({ id, title }) =>
    el("a", { href: `#${id}`, ariaCurrent: id === tab.id ? "page" : null }, title),
  );
  view = tab.make(new URLSearchParams(`text=${argument}`).get("text") ?? "");
  the("nav").replaceChildren(
    ...links,
    button("Sign out", () => signOut("")),
  );
  the("main").replaceChildren(el("div", {}, ...view.content));
  dispatchEvent(new Event("acted"));
}

addEventListener("hashchange", open);
open();
keepFresh(async () => {
  await view?.refresh().catch((error) => {
    if (!signOutIfRefused(error)) throw error;
  });
});
