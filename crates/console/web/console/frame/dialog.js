// A form over the page. It stays open, with the reason, until it succeeds or the user gives up.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { refreshAll } from "../common/reading.js";
import { Store, html } from "../common/view.js";
import { Filled, initialValues } from "./filled.js";
import { Input } from "./inputs.js";
import { tell, warn } from "./notice.js";
import { inPlainWords } from "./refusals.js";

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {Child} [text]
 * @property {import("./filled.js").Fields} [fields]
 * @property {string} verb
 * @property {boolean} [isGrave] It cannot be undone.
 * @property {(form: Filled) => Promise<string | Question>} [submit] It gives what to say, or what to ask next.
 *   Without it, there is only something to read.
 */

const asked = new Store(/** @type {Question | null} */ (null));

/** @param {Question} question */
export function ask(question) {
  asked.set(question);
}

/** It belongs to the page that it was asked on. */
export function closeDialog() {
  asked.set(null);
}

export function Dialogs() {
  const question = asked.use();
  return question && html`<${Dialog} key=${question} question=${question} />`;
}

/** @param {{question: Question}} props */
function Dialog({ question }) {
  const { title, text, fields = {}, verb, isGrave, submit } = question;
  const [values, setValues] = useState(() => initialValues(fields));
  const [fault, setFault] = useState("");
  const [isBusy, setBusy] = useState(false);
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const isOpen = () => asked.value === question;
  // Closing the element, and not only removing it, gives the focus back to the button that opened it.
  const close = () => element.current?.close();
  useLayoutEffect(() => element.current?.showModal(), []);

  /** @param {SubmitEvent} event */
  async function send(event) {
    event.preventDefault();
    if (!submit) return close();
    if (isBusy) return;
    setBusy(true);
    setFault("");
    try {
      const form = new Filled(fields, values);
      form.checkRequired();
      const outcome = await submit(form);
      if (typeof outcome === "string") {
        close();
        tell(outcome);
      } else if (isOpen()) {
        ask(outcome);
      } else {
        warn(`${title}: you closed it before “${outcome.title}” could be shown.`);
      }
    } catch (error) {
      if (isOpen()) setFault(inPlainWords(error, fields));
      else warn(`${title}: ${inPlainWords(error, fields)}`);
    }
    setBusy(false);
    refreshAll();
  }

  const shown = Object.entries(fields).filter(([, field]) => field.when?.(values) ?? true);
  /** The second half of a double click would answer a question that has only just appeared. @param {MouseEvent} click */
  const ignoreRepeat = (click) => click.detail > 1 && click.preventDefault();
  return html`
    <dialog ref=${element} aria-label=${title} onClose=${() => isOpen() && closeDialog()}>
      <form onSubmit=${send}>
        <h2>${title}</h2>
        <div class="body">
          ${text && html`<div class="text">${text}</div>`}
          ${shown.map(
            ([name, field]) => html`
            <${Input} key=${name} field=${field} value=${values[name]}
              set=${(/** @type {import("./filled.js").Value} */ value) => setValues((old) => ({ ...old, [name]: value }))} />
          `,
          )}
        </div>
        <footer>
          ${fault && html`<p class="note bad" role="alert">${fault}</p>`}
          ${submit && html`<button type="button" onClick=${close}>Back</button>`}
          <button class=${isGrave ? "grave" : "primary"} aria-busy=${isBusy} onClick=${ignoreRepeat}>${verb}</button>
        </footer>
      </form>
    </dialog>
  `;
}
