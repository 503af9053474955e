// Numbers, amounts and lists, as people type them. What could mean two things is refused, with the cause.

/** Commas, semicolons, tabs and line breaks, also as East Asian keyboards type them. */
export const SEPARATORS = /[\n\t,;，；、]/;

/** For currencies whose amounts are mostly written with a word. @type {Record<string, string[] | undefined>} */
const LOCAL_WORDS = { KRW: ["원"], JPY: ["円"], CNY: ["元"], TWD: ["元"] };

/** East Asian keyboards type `１２％`. @param {string} text */
export function narrowed(text) {
  return text.replace(/[\uff01-\uff5e\uffe0-\uffe6]/g, (wide) => wide.normalize("NFKC")).replace("−", "-");
}

/** @param {string} text */
export function wholeIn(text) {
  const digits = narrowed(text);
  if (!/^[-+]?(\d+|[1-9]\d{0,2}([.,\s'’])\d{3}(\2\d{3})*)$/.test(digits)) throw new Error("write a whole number.");
  return Number(digits.replace(/[^-\d]/g, ""));
}

/** With or without its sign. @param {string} text */
export function percentIn(text) {
  const digits = narrowed(text)
    .replace(/^%\s*|\s*%$/, "")
    .replace(",", ".");
  if (!/^(\d+|\d*\.\d{1,3})$/.test(digits) || Number(digits) > 100) {
    throw new Error("write a percentage from 0 to 100, such as 19 or 5.5.");
  }
  return Number(digits);
}

/** Such as `USD`, `$`, `US$` and `dollars`, in lower case. @param {string} currency */
function signsOf(currency) {
  const signs = [currency, ...(LOCAL_WORDS[currency] ?? [])];
  for (const locale of [undefined, "en-US", "en-001"]) {
    for (const currencyDisplay of /** @type {const} */ (["symbol", "narrowSymbol", "name"])) {
      const formatter = new Intl.NumberFormat(locale, {
        style: "currency",
        currency,
        currencyDisplay,
        minimumFractionDigits: 0,
      });
      const parts = [1, 2].flatMap((amount) => formatter.formatToParts(amount));
      for (const { type, value } of parts) if (type === "currency") signs.push(value, ...value.split(" ").slice(-1));
    }
  }
  return signs.map((sign) => narrowed(sign).toLowerCase());
}

/** What is left without the currency's sign. @param {string} text @param {string} currency */
function numberIn(text, currency) {
  const [, before, number, after] = /^(\D*?)([.,]?\d(?:.*\d)?)(\D*)$/.exec(narrowed(text)) ?? [];
  if (number === undefined) throw new Error(`"${text}" is not an amount.`);
  if (before.includes("-")) throw new Error("an amount cannot be below 0.");
  const own = signsOf(currency);
  const signs = [before, after].map((sign) => sign.trim()).filter(Boolean);
  const foreign = signs.find((sign) => !own.includes(sign.toLowerCase()));
  if (foreign) throw new Error(`this amount is in ${currency}, and "${foreign}" does not stand for that.`);
  return number;
}

/**
 * Takes either decimal mark, and grouping unless it could be a decimal mark.
 * @param {string} text @param {string} currency @param {number} places The currency's decimal places.
 */
export function minorUnitsIn(text, currency, places) {
  const number = numberIn(text, currency);
  const simple = /^(?<units>\d*)(?:[.,](?<fraction>\d+))?$/.exec(number)?.groups;
  const grouping = /^(?<units>[1-9]\d{0,2}([.,\s'’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](?<fraction>\d+))?$/;
  const grouped = grouping.exec(number)?.groups;
  // With three places, the form itself shows 1.250.
  if (simple && grouped && (places === 2 || (places > 2 && number.includes(",")))) {
    throw new Error(
      `"${text}" could mean two amounts. ${currency} has ${places} decimal places: leave out the separator.`,
    );
  }
  const { units, fraction = "" } = (places === 0 ? (grouped ?? simple) : (simple ?? grouped)) ?? {};
  if (units === undefined) throw new Error(`"${text}" is not an amount.`);
  if (/[1-9]/.test(fraction.slice(places))) throw new Error(`${currency} has ${places} decimal places.`);
  return Number(units.replace(/\D/g, "") + fraction.slice(0, places).padEnd(places, "0"));
}

/**
 * Each entry once. A line that is among `kept` stays whole, though it may hold a separator.
 * @param {string} text @param {RegExp | string} separator @param {string[]} kept
 */
export function entriesIn(text, separator, kept = []) {
  const pieces = text.split("\n").flatMap((line) => (kept.includes(line) ? line : line.split(separator)));
  return [...new Set(pieces.map((piece) => piece.trim()).filter(Boolean))];
}
