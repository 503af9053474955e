// A buyer's whole way through the API. The parts to copy are sending.js, queue.js, paying.js and providers/.

import { render } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useReading } from "../console/common/reading.js";
import { setToken, token } from "../console/common/token.js";
import { html } from "../console/common/view.js";
import { Basket } from "./basket.js";
import { Catalogue } from "./catalogue.js";
import { Orders } from "./orders.js";
import { accounts, readAccounts } from "./providers/index.js";
import { finishAttempt } from "./providers/toss.js";
import { Queues } from "./queue.js";
import { resumeSending } from "./sending.js";

const SALES_PAUSE_MS = 10_000;

function Shop() {
  const sales = useReading((reader) => reader.all("/v1/sales"), [], SALES_PAUSE_MS).data ?? [];
  useLayoutEffect(() => {
    readAccounts();
    resumeSending();
    finishAttempt();
  }, []);
  return html`
    <${Queues} sales=${sales} />
    <main>
      <${Catalogue} sales=${sales} />
      <div class="column"><${Basket} sales=${sales} /><${Orders} /></div>
    </main>
  `;
}

function Top() {
  const isSandbox = accounts.use()?.sandbox;
  return html`<header class="top"><h1>Sample shop</h1>${isSandbox && html`<small>Its test cards move no money.</small>`}</header>`;
}

const signedOut = html`
  <main><p class="card">You are not signed in, or no longer. Open the link that ordersaga printed when it started.</p></main>
`;
render([html`<${Top} />`, token.value ? html`<${Shop} />` : signedOut], document.body);

// What this page remembers belongs to one buyer, so another token starts it afresh.
const loadedWith = token.value;
addEventListener("hashchange", () => token.value !== loadedWith && location.reload());
addEventListener("token-refused", () => {
  setToken("");
  location.reload();
});
