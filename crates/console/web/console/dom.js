// Builds elements. Text only ever becomes text nodes, so nobody's input can become markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...nodes(children));
  return element;
}

/** @param {Child[]} children */
function nodes(children) {
  return children.flatMap((child) => (typeof child === "number" ? child.toLocaleString() : child || []));
}

/** Leaves alone what has not changed, so that focus and selection outlast a refresh. @param {Element} parent @param {Child[]} children */
export function show(parent, ...children) {
  const draft = el("div", {}, ...children);
  if (draft.innerHTML !== parent.innerHTML) parent.replaceChildren(...draft.childNodes);
}

/** @param {string} selector */
export function the(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** @param {string} title @param {Child[]} children */
export function section(title, ...children) {
  return el("section", {}, el("h2", {}, title), ...children);
}

/** @param {Child} main @param {Child} note */
export function noted(main, note) {
  return el("div", {}, main, el("small", {}, note));
}

/** @param {Child[]} children */
export function actions(...children) {
  return el("div", { className: "actions" }, ...children);
}

/** @param {string} word */
export function status(word) {
  return el("strong", { className: word }, word);
}

/** @param {string[]} titles @param {Child[][]} rows @param {string} whenEmpty */
export function table(titles, rows, whenEmpty) {
  if (rows.length === 0) return el("p", {}, whenEmpty);
  /** @param {Child} content @param {number} column */
  const cell = (content, column) => {
    const element = el("td", {}, content);
    element.dataset.title = titles[column];
    return element;
  };
  const head = el("thead", {}, el("tr", {}, ...titles.map((title) => el("th", {}, title))));
  return el("table", {}, head, el("tbody", {}, ...rows.map((row) => el("tr", {}, ...row.map(cell)))));
}

/** @param {string | null} instant */
export function time(instant) {
  return instant && new Date(instant).toLocaleString();
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

let noticeTimer = 0;

/** @param {string} text @param {boolean} [isBad] */
export function notify(text, isBad = false) {
  const notice = Object.assign(the("#notice"), { textContent: text, className: isBad ? "bad" : "", hidden: false });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.hidden = true), isBad ? 10_000 : 4000);
}

/** @param {string} label @param {() => unknown} act */
export function button(label, act) {
  const element = el("button", { type: "button" }, label);
  element.onclick = async () => {
    element.disabled = true;
    try {
      await act();
    } catch (error) {
      notify(messageOf(error), true);
    }
    element.disabled = false;
    dispatchEvent(new Event("acted"));
  };
  return element;
}

const REFRESH_MS = 2000;

/** Runs `refresh` now, at intervals while the tab is in sight, and after each action. @param {() => Promise<void>} refresh */
export async function keepFresh(refresh) {
  let wake = () => {};
  let isDue = false;
  addEventListener("acted", () => {
    isDue = true;
    wake();
  });
  for (;;) {
    isDue = false;
    if (!document.hidden) await refresh().catch((error) => notify(messageOf(error), true));
    if (isDue) continue;
    await new Promise((resolve) => {
      wake = () => resolve(null);
      setTimeout(wake, REFRESH_MS);
    });
  }
}
