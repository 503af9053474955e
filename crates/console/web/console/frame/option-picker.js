// Choosing one option or several, from a catalogue of any size.

import { useId, useState } from "preact/hooks";
import { count } from "../common/format.js";
import { useOptionNames } from "../common/names.js";
import { MOST_SEARCH_CHARACTERS, findOptions, nameAndId } from "../common/options.js";
import { useReading } from "../common/reading.js";
import { html } from "../common/view.js";

const MOST_OFFERED = 100;

/** @param {{typed: string, set: (typed: string) => void}} props */
export function OptionSearch({ typed, set }) {
  /** Enter would send the form that the search is in. @param {KeyboardEvent} key */
  const ignoreEnter = (key) => key.key === "Enter" && key.preventDefault();
  return html`
    <input type="search" class="filter" aria-label="Find an option" placeholder="Find by name or id" value=${typed}
      maxlength=${MOST_SEARCH_CHARACTERS} onKeyDown=${ignoreEnter}
      onInput=${(/** @type {any} */ event) => set(event.target.value)} />
  `;
}

/** @param {import("../common/reading.js").Reading<Page<StockOption>>} found @param {number} offered */
function remarkOn({ data, fault }, offered) {
  if (fault) return html`<small class="bad">${fault}</small>`;
  if (!data) return html`<small>Loading…</small>`;
  if (data.nextCursor) return html`<small>There are more than ${count(MOST_OFFERED)}. Type to find the others.</small>`;
  return offered === 0 && html`<small>No option was found.</small>`;
}

/**
 * What is chosen stays in sight, whatever is typed and while inventory is away.
 * @param {import("./inputs.js").Props<string | string[]>} props
 */
export function OptionPicker({ field, value, set }) {
  const [typed, setTyped] = useState("");
  const found = useReading((reader) => findOptions(reader, typed, MOST_OFFERED), [typed], null);
  const isSingle = !Array.isArray(value);
  const chosen = [value].flat().filter(Boolean);
  const nameOf = useOptionNames(chosen);
  const group = useId();

  const offered = (found.data?.items ?? []).filter((option) => field.fits?.(option) ?? true);
  const others = chosen.filter((id) => !offered.some(({ optionId }) => optionId === id));
  const choices = [
    ...(isSingle && field.none ? [["", field.none]] : []),
    ...others.map((id) => [id, nameOf(id)]),
    ...offered.map((option) => [option.optionId, nameAndId(option)]),
  ];
  /** @param {string} id */
  function choose(id) {
    if (isSingle) set(id);
    else set(chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id]);
  }
  return html`
    <${OptionSearch} typed=${typed} set=${setTyped} />
    <div class="checks">
      ${choices.map(
        ([id, label]) => html`
        <label key=${id}>
          <input type=${isSingle ? "radio" : "checkbox"} name=${group} checked=${id === value || chosen.includes(id)}
            required=${isSingle && field.required} onChange=${() => choose(id)} />${label}
        </label>
      `,
      )}
      ${remarkOn(found, offered.length)}
    </div>
  `;
}
