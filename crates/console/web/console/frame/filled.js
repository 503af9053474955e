// Reads what was typed into a form. A fault names the field by its label.

import * as money from "../common/money.js";
import { entriesIn, narrowed, percentIn, wholeIn } from "../common/typed.js";

/** @typedef {string | boolean | string[]} Value */

/**
 * @typedef {object} Field
 * @property {string} label
 * @property {string} [hint]
 * @property {string} [type] That of an `input`, or `select`, `lines`, `checks`, `dates`, `option` or `options`.
 * @property {Value | number | null} [value]
 * @property {Record<string, string> | [string, string][]} [choices] Each value with its label.
 * @property {RegExp} [separator] Of `lines` that are a list: what ends an entry, besides a line break.
 * @property {(option: StockOption) => boolean} [fits] Which options are offered.
 * @property {string} [none] Of an `option`: the label for choosing none.
 * @property {boolean} [required]
 * @property {[number, number]} [range] Of a whole number.
 * @property {"half" | "third" | "quarter"} [width]
 * @property {(values: Record<string, Value>) => boolean} [when] While it is false, the field is hidden and empty.
 */

/** @typedef {Record<string, Field>} Fields Where it can be, each name is the API's, so that a refusal finds the label. */

export const OWN_TIME_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** @param {Field} field */
export function choicesOf({ choices = [] }) {
  return Array.isArray(choices) ? choices : Object.entries(choices);
}

/** @param {Field} field @returns {Value} */
function emptyValueOf({ type }) {
  if (type === "checks" || type === "dates" || type === "options") return [];
  return type === "checkbox" ? false : "";
}

/** @param {Fields} fields @returns {Record<string, Value>} */
export function initialValues(fields) {
  const entries = Object.entries(fields).map(([name, field]) => {
    const value = field.value ?? (field.type === "select" ? choicesOf(field)[0][0] : emptyValueOf(field));
    return [name, typeof value === "number" ? String(value) : value];
  });
  return Object.fromEntries(entries);
}

/** @param {string | number | null | undefined} instant @returns {string} The value of a `datetime-local` input. */
export function localTime(instant) {
  if (!instant) return "";
  const date = new Date(instant);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** The entries that were stored stay as they are. @param {Field} field @param {string} text */
export function entriesOf({ separator, value }, text) {
  return entriesIn(text, separator ?? "\n", String(value ?? "").split("\n"));
}

/** @param {Value} value */
export function hasPercentSign(value) {
  return narrowed(String(value)).includes("%");
}

export class Filled {
  /** @param {Fields} fields @param {Record<string, Value>} values */
  constructor(fields, values = initialValues(fields)) {
    this.fields = fields;
    this.values = values;
  }

  /** @param {string} name */
  #value(name) {
    const field = this.fields[name];
    if (!field) return "";
    return field.when?.(this.values) === false ? emptyValueOf(field) : this.values[name];
  }

  /** @param {string} name @param {string} why */
  fault(name, why) {
    return new Error(`${this.fields[name].label}: ${why}`);
  }

  /** The browser takes spaces for an answer. */
  checkRequired() {
    for (const [name, { required, when }] of Object.entries(this.fields)) {
      if (required && (when?.(this.values) ?? true) && !this.text(name)) throw this.fault(name, "fill this in.");
    }
  }

  /** @param {string} name */
  text(name) {
    return String(this.#value(name)).trim() || null;
  }

  /** @param {string} name */
  isOn(name) {
    return this.#value(name) === true;
  }

  /** What is ticked, or the entries of a text. @param {string} name */
  list(name) {
    const value = this.#value(name);
    return Array.isArray(value) ? value : entriesOf(this.fields[name] ?? { label: name }, String(value));
  }

  /** Null if the field is empty. @template T @param {string} name @param {(text: string) => T} parse */
  #parsed(name, parse) {
    const text = this.text(name);
    if (!text) return null;
    try {
      return parse(text);
    } catch (error) {
      throw this.fault(name, /** @type {Error} */ (error).message);
    }
  }

  /** @param {string} name */
  whole(name) {
    const number = this.#parsed(name, wholeIn);
    if (number === null) return null;
    const [least, most] = this.fields[name].range ?? [0, 10 ** 12];
    if (number < least || number > most) {
      throw this.fault(name, `it must be from ${least.toLocaleString()} to ${most.toLocaleString()}.`);
    }
    return number;
  }

  /** Of a field that takes an amount or a percentage. @param {string} name */
  isPercent(name) {
    return hasPercentSign(this.#value(name));
  }

  /** @param {string} name */
  percent(name) {
    return this.#parsed(name, percentIn);
  }

  /** @param {string} name */
  currency(name) {
    const code = narrowed(this.text(name) ?? "").toUpperCase();
    if (!money.isCurrency(code)) throw this.fault(name, "write its three letters, such as EUR.");
    return code;
  }

  /** @param {string} name @param {() => string} currency Asked only if there is an amount. */
  money(name, currency) {
    if (!this.text(name)) return null;
    const code = currency();
    return this.#parsed(name, (text) => money.parse(text, code));
  }

  /** @param {string} name */
  instant(name) {
    return this.#parsed(name, (text) => {
      const instant = new Date(text).toISOString();
      if (!text.startsWith(localTime(instant))) throw new Error("the clocks skip that time. Choose another.");
      return instant;
    });
  }
}
