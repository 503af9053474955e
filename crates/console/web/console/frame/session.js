// Who is signed in.

import { Refusal } from "ordersaga-client";
import { useEffect, useState } from "preact/hooks";
import { read } from "../common/api.js";
import { setToken, token } from "../common/token.js";
import { Store, html, sleep } from "../common/view.js";

/** @typedef {{name: string, seesAll: boolean, mayChange: boolean, mayHandOver: boolean}} Session Without `seesAll`, it is the counter's. */

export const session = new Store(/** @type {Session | null} */ (null));
const complaint = new Store("");

/** @param {string} reason */
export function signOut(reason) {
  complaint.set(reason);
  session.set(null);
  setToken("");
}

addEventListener("token-refused", () => signOut("The token has expired, or is not valid. Sign in again."));

/** Goes on asking while the service is away. @param {string} given */
async function signIn(given) {
  while (token.value === given) {
    try {
      const who = await read.get("/v1/console/session");
      if (token.value === given) session.set(who);
      return complaint.set("");
    } catch (error) {
      if (token.value !== given) return;
      if (error instanceof Refusal && error.status === 403)
        return signOut("This token is not an admin's, nor for support or the counter.");
      // The client refuses to send what cannot be in a header.
      if (error instanceof TypeError) return signOut("That is not a token. Paste it again.");
      complaint.set("The order service does not answer. Trying again…");
      await sleep(2000);
    }
  }
}

/** A hook for the root of the page. */
export function useSession() {
  const given = token.use();
  const who = session.use();
  useEffect(() => {
    session.set(null);
    if (given) signIn(given);
  }, [given]);
  return who;
}

export function SignIn() {
  const [text, setText] = useState("");
  const reason = complaint.use();
  if (token.use() && !reason) return null;

  /** @param {SubmitEvent} event */
  function submit(event) {
    event.preventDefault();
    setToken(text);
  }
  return html`
    <main class="sign-in">
      <form class="card" onSubmit=${submit}>
        <h1>Sign in to ordersaga</h1>
        <label class="field">
          <span>Token</span>
          <input type="password" required value=${text} onInput=${(/** @type {any} */ event) => setText(event.target.value)} />
        </label>
        <small>To make one: <code>ordersaga token --customer NAME --scope admin</code>, or <code>--scope counter</code></small>
        ${reason && html`<p class="note bad" role="alert">${reason}</p>`}
        <button class="primary">Sign in</button>
      </form>
    </main>
  `;
}
