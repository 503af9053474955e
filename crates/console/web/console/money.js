// Between the API's minor units and what people read and type.

/** @type {Record<string, number | undefined>} */
const DECIMALS = await (await fetch("/console/currencies.json")).json();

/** @param {Money | null | undefined} money */
export function format(money) {
  if (!money) return "";
  const places = DECIMALS[money.currency] ?? 0;
  const digits = String(money.amount).padStart(places + 1, "0");
  return `${places ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits} ${money.currency}`;
}

/** Takes either decimal mark, and so no grouping. @param {string} text @param {string} code @returns {Money | null} */
export function parse(text, code) {
  if (text === "") return null;
  const currency = code.toUpperCase();
  const places = DECIMALS[currency];
  if (places === undefined) throw new Error("Currency: write an ISO 4217 code, such as EUR.");
  const [, units, fraction = ""] = /^(\d+)(?:[.,](\d+))?$/.exec(text) ?? [];
  if (units === undefined || fraction.length > places) {
    throw new Error(
      `"${text}": write an amount with no thousands separators. ${currency} has ${places} decimal places.`,
    );
  }
  return { amount: Number(units + fraction.padEnd(places, "0")), currency };
}
