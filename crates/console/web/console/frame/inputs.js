// One field of a form.

import { useId, useState } from "preact/hooks";
import { count } from "../common/format.js";
import { html } from "../common/view.js";
import { choicesOf, entriesOf } from "./filled.js";
import { OptionPicker } from "./option-picker.js";

/** @import {Field, Value} from "./filled.js" */
/** @template T @typedef {{field: Field, value: T, set: (value: Value) => void}} Props */

/** With more choices than this, there is a filter. */
const FEW = 8;
const MOST_SHOWN = 100;
const MOST_ENTRIES_SHOWN = 20;

/** The years that the API takes. The browser then refuses `27` for 2027. @type {Record<string, object>} */
const BOUNDS = {
  date: { min: "1970-01-01", max: "9998-12-31" },
  "datetime-local": { min: "1970-01-01T00:00", max: "9998-12-31T23:59" },
};

/** @param {Event} event */
export function targetOf(event) {
  return /** @type {HTMLInputElement} */ (event.target);
}

/** @param {Props<string[]>} props */
function Checks({ field, value, set }) {
  const [filter, setFilter] = useState("");
  const choices = choicesOf(field);
  const found = choices.filter(([, label]) => label.toLowerCase().includes(filter.trim().toLowerCase()));
  const shown = found.filter(([choice], index) => index < MOST_SHOWN || value.includes(choice));
  /** @param {string} choice */
  const toggle = (choice) =>
    set(value.includes(choice) ? value.filter((other) => other !== choice) : [...value, choice]);
  return html`
    ${
      choices.length > FEW &&
      html`
      <input type="search" aria-label="Filter" placeholder="Filter (${count(value.length)} chosen)" value=${filter}
        onInput=${(/** @type {Event} */ event) => setFilter(targetOf(event).value)} />
    `
    }
    <div class="checks">
      ${shown.map(
        ([choice, label]) => html`
        <label key=${choice}>
          <input type="checkbox" checked=${value.includes(choice)} onChange=${() => toggle(choice)} />${label}
        </label>
      `,
      )}
      ${found.length > shown.length && html`<small>${count(found.length - shown.length)} more. Filter to find them.</small>`}
      ${found.length === 0 && html`<small>There are none.</small>`}
    </div>
  `;
}

/** Each date has a box, and an empty one follows for the next. @param {Props<string[]>} props */
function Dates({ field, value, set }) {
  const boxes = value.at(-1) === "" ? value : [...value, ""];
  return html`
    <div class="dates">
      ${boxes.map(
        (date, index) => html`
        <input type="date" aria-label="${field.label} ${index + 1}" value=${date} ...${BOUNDS.date}
          onChange=${(/** @type {Event} */ event) => set(boxes.with(index, targetOf(event).value))} />
      `,
      )}
    </div>
  `;
}

/** Shows how a typed list is understood. @param {{entries: string[]}} props */
function Entries({ entries }) {
  if (entries.length === 0) return null;
  const unshown = entries.length - MOST_ENTRIES_SHOWN;
  return html`
    <small class="entries">
      Read as ${count(entries.length)}:${entries.slice(0, MOST_ENTRIES_SHOWN).map((entry) => html`<code>${entry}</code>`)}
      ${unshown > 0 && `and ${count(unshown)} more`}
    </small>
  `;
}

/** The types that have several controls. @type {Record<string, unknown>} */
const GROUPS = { checks: Checks, dates: Dates, option: OptionPicker, options: OptionPicker };

/** @param {Props<Value>} props */
export function Input({ field, value, set }) {
  const { label, hint, type = "text", required, width = "" } = field;
  const id = useId();
  const note = hint && html`<small id="${id}-hint">${hint}</small>`;
  if (type in GROUPS) {
    return html`
      <fieldset class="field">
        <legend>${label}</legend>
        <${GROUPS[type]} field=${field} value=${value} set=${set} />${note}
      </fieldset>
    `;
  }
  if (type === "checkbox") {
    return html`
      <div class="field">
        <label class="tick"><input type="checkbox" checked=${value} onChange=${() => set(!value)} />${label}</label>${note}
      </div>
    `;
  }

  const onInput = (/** @type {Event} */ event) => set(targetOf(event).value);
  const shared = { id, value, required, onInput, "aria-describedby": hint && `${id}-hint` };
  const options = choicesOf(field).map(([choice, text]) => html`<option value=${choice}>${text}</option>`);
  let control = html`<input type=${type} autocomplete="off" ...${BOUNDS[type]} ...${shared} />`;
  if (type === "select") control = html`<select ...${shared}>${options}</select>`;
  if (type === "lines") control = html`<textarea rows="2" ...${shared} />`;
  const entries = field.separator && html`<${Entries} entries=${entriesOf(field, String(value))} />`;
  return html`<div class="field ${width}"><label for=${id}>${label}</label>${control}${note}${entries}</div>`;
}
