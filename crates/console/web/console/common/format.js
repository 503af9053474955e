// Numbers and times, as the reader's language has them.

/** @param {number} number */
export function count(number) {
  return number.toLocaleString();
}

/** @param {number} number @param {string} noun Its plural must end in s. */
export function counted(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {string | number | null | undefined} instant */
export function time(instant) {
  return instant ? new Date(instant).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }) : "";
}

/** @param {string} date Such as 2027-03-06. */
export function day(date) {
  const isFarOff = Math.abs(Date.parse(date) - Date.now()) > 180 * 86_400_000;
  const year = isFarOff ? "numeric" : undefined;
  return new Date(date).toLocaleDateString([], {
    weekday: "short",
    day: "numeric",
    month: "short",
    year,
    timeZone: "UTC",
  });
}

/** @param {string} date @param {number} days */
export function addDays(date, days) {
  return new Date(Date.parse(date) + days * 86_400_000).toISOString().slice(0, 10);
}

/** @param {number} seconds */
export function duration(seconds) {
  const whole = Math.max(0, Math.round(seconds));
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${count(Math.floor(whole / 3600))} h ${Math.floor((whole % 3600) / 60)} min`;
}

/** In two halves, to say at a counter. @param {Pick<Order, "code">} order */
export function codeOf({ code }) {
  return `${code.slice(0, 4)}-${code.slice(4)}`;
}
