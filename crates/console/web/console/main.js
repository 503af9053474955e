// The console: signing in, and the way between its pages.

import { render } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { html } from "./common/view.js";
import { Dialogs, closeDialog } from "./frame/dialog.js";
import { Notice } from "./frame/notice.js";
import { link, route } from "./frame/route.js";
import { SignIn, signOut, useSession } from "./frame/session.js";
import { BulkActions } from "./pages/bulk-actions.js";
import { Counter } from "./pages/counter.js";
import { Coupons } from "./pages/coupons.js";
import { Days } from "./pages/days.js";
import { DeadLetters } from "./pages/dead-letters.js";
import { Import } from "./pages/import.js";
import { Live } from "./pages/live.js";
import { ManualRefunds } from "./pages/manual-refunds.js";
import { OrderPage } from "./pages/order.js";
import { Orders } from "./pages/orders.js";
import { Places } from "./pages/places.js";
import { Sales } from "./pages/sales.js";
import { StandingCharges } from "./pages/standing-charges.js";
import { Stock } from "./pages/stock.js";
import { Takings } from "./pages/takings.js";
import { Deliveries, Webhooks } from "./pages/webhooks.js";

/** A tab leads to the first of its pages. Each icon is a path in a box of 16 by 16. */
const COUNTER = { title: "Counter", icon: "M2 5V2h3M11 2h3v3M14 11v3h-3M5 14H2v-3M5 8h6", pages: { counter: Counter } };
const TABS = [
  { title: "Live", icon: "M1 8h3l2-5 4 10 2-5h3", pages: { live: Live } },
  {
    title: "Orders",
    icon: "M3 2h10v12l-2.5-1.5L8 14l-2.5-1.5L3 14zM6 6h4M6 9h4",
    pages: { orders: Orders, order: OrderPage, "manual-refunds": ManualRefunds },
  },
  COUNTER,
  {
    title: "Stock",
    icon: "M2 5l6-3 6 3v6l-6 3-6-3zM2 5l6 3 6-3M8 8v6",
    pages: { stock: Stock, days: Days, import: Import },
  },
  { title: "Sales", icon: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 5v3l2 2", pages: { sales: Sales, places: Places } },
  { title: "Coupons", icon: "M2 2h6l6 6-6 6-6-6zM5.5 5.5h.01", pages: { coupons: Coupons } },
  {
    title: "Charges",
    icon: "M13 3L3 13M4.5 3a1.5 1.5 0 1 0 .01 0M11.5 10a1.5 1.5 0 1 0 .01 0",
    pages: { charges: StandingCharges },
  },
  { title: "Takings", icon: "M3 14V9M8 14V2M13 14V6", pages: { takings: Takings } },
  { title: "Bulk actions", icon: "M2 5l6-3 6 3-6 3zM2 8l6 3 6-3M2 11l6 3 6-3", pages: { "bulk-actions": BulkActions } },
  { title: "Webhooks", icon: "M14 2L2 7l5 2 2 5zM14 2L7 9", pages: { webhooks: Webhooks, deliveries: Deliveries } },
  { title: "Dead letters", icon: "M2 3h12v10H2zM2 4l6 5 6-5", pages: { "dead-letters": DeadLetters } },
];

function Console() {
  const who = useSession();
  const current = route.use();
  useLayoutEffect(closeDialog, [who, current]);
  useLayoutEffect(() => {
    scrollTo(0, 0);
  }, [current]);
  if (!who) return html`<${SignIn} />`;

  const tabs = who.seesAll ? TABS : [COUNTER];
  const tab = tabs.find(({ pages }) => Object.hasOwn(pages, current.page)) ?? tabs[0];
  const page = new Map(Object.entries(tab.pages)).get(current.page) ?? Object.values(tab.pages)[0];
  return html`
    <aside class="side">
      <strong class="brand">ordersaga</strong>
      <nav aria-label="Tabs" class=${tabs.length > 1 ? "" : "lone"}>
        ${tabs.map(
          (each) => html`
          <a href=${link(Object.keys(each.pages)[0])} aria-current=${each === tab ? "page" : null}>
            <svg viewBox="0 0 16 16" aria-hidden="true"><path d=${each.icon} /></svg>${each.title}
          </a>
        `,
        )}
      </nav>
      <div class="who">
        <span>${who.name}${!who.mayHandOver && " (read only)"}</span>
        <button class="quiet" onClick=${() => signOut("")}>Sign out</button>
      </div>
    </aside>
    <main><${page} key=${JSON.stringify(current)} route=${current} /></main>
    <${Dialogs} />
    <${Notice} />
  `;
}

render(html`<${Console} />`, document.body);
