// Importing options from a file. Inventory reads it and works out the steps, and this page shows them.

import { isInDoubt, withQuery } from "ordersaga-client";
import { useState } from "preact/hooks";
import { INVENTORY, call } from "../common/api.js";
import { count, counted } from "../common/format.js";
import { Button } from "../common/parts.js";
import { html } from "../common/view.js";
import { Filled, initialValues } from "../frame/filled.js";
import { Input, targetOf } from "../frame/inputs.js";
import { Card, Change, Heading } from "../frame/layout.js";
import { inPlainWords } from "../frame/refusals.js";
import { link } from "../frame/route.js";
import { changesIn, goOn, importRun, outcomeOf, start } from "./import-run.js";

const MOST_BYTES = 32 << 20;
/** The service waits two minutes for a file, and works on it for one. */
const PLAN_TIMEOUT_MS = 190_000;
const MOST_LINES_SHOWN = 200;

/** A title may have a comma of its own. */
const BEFORE_A_PAIR = /[,;\t](?=[\w ]+=)/;

/** @type {import("../frame/filled.js").Fields} */
const FIELDS = {
  currency: { label: "Currency", hint: "For prices in rows that name none", width: "third" },
  sheet: { label: "Sheet", hint: "Of a workbook that has several", width: "third" },
  encoding: { label: "Encoding", hint: "If not UTF-8, such as windows-1252", width: "third" },
  columns: {
    label: "Other column titles",
    hint: "As in price=Net price, name=Title",
    type: "lines",
    separator: BEFORE_A_PAIR,
  },
  setStock: {
    label: "Also set the stock of existing options",
    hint: "A column such as “On hand” is a count of the shelf. “Stock” is the total of available, held and sold.",
    type: "checkbox",
  },
  skipBadRows: { label: "Skip bad rows", hint: "The good rows go in, and the others are listed.", type: "checkbox" },
};

/** Each of the command's flags, with the field that stands for it. @type {Record<string, string>} */
const FLAGS = {
  "--currency": "currency",
  "--sheet": "sheet",
  "--encoding": "encoding",
  "--column": "columns",
  "--set-stock": "setStock",
  "--skip-bad-rows": "skipBadRows",
};

/** The plan speaks of the command's flags. @param {string} text */
function withLabels(text) {
  return text
    .replace(/add a flag like --currency \w+/, "fill in --currency")
    .replace(/--[a-z-]+/g, (flag) => (flag in FLAGS ? `“${FIELDS[FLAGS[flag]].label}”` : flag));
}

/** Read first, since a request would fail on a changed file as it does on a lost connection. @param {File} file */
async function bytesOf(file) {
  if (file.size > MOST_BYTES) throw new Error("The file is over 32 MiB. Split it.");
  try {
    return new Blob([await file.arrayBuffer()]);
  } catch {
    throw new Error("The file cannot be read. If you have saved it again, choose it again.");
  }
}

/** @param {File | undefined} file @param {Filled} form @returns {Promise<ImportPlan>} */
async function planFor(file, form) {
  if (!file) throw new Error("Choose a file first.");
  const url = withQuery(`${INVENTORY}/v1/import-plans/from-file`, {
    currency: form.text("currency") && form.currency("currency"),
    sheet: form.text("sheet"),
    encoding: form.text("encoding"),
    columns: form.list("columns").join("\n"),
    setStock: form.isOn("setStock"),
    skipBadRows: form.isOn("skipBadRows"),
  });
  const headers = { "Content-Type": "application/octet-stream" };
  return call("POST", url, await bytesOf(file), { headers, timeoutMs: PLAN_TIMEOUT_MS });
}

/** @param {unknown} error */
function whyNoPlan(error) {
  if (isInDoubt(error)) return "No answer came. Nothing was changed, so try again.";
  return withLabels(inPlainWords(error, { ...FIELDS, file: { label: "File" } }));
}

/**
 * A browser tells of no change when a file of the same name is chosen again. So the input is emptied each time.
 * @param {{file: File | undefined, set: (file: File) => void}} props
 */
function FileChoice({ file, set }) {
  /** @param {Event} event */
  function choose(event) {
    const input = targetOf(event);
    const chosen = input.files?.[0];
    if (chosen) set(chosen);
    input.value = "";
  }
  return html`
    <div class="field">
      <div class="buttons file">
        <input id="file" type="file" accept=".csv,.tsv,.txt,.xlsx" onChange=${choose} />
        <label for="file" class="button">Choose a file</label><span>${file?.name}</span>
      </div>
      <small>CSV or .xlsx, with the columns id, name, price, currency and stock, or as Shopify, WooCommerce, Magento or Vendure write it</small>
    </div>
  `;
}

/** The first of what may be 100,000 lines, and a filter for the others. @param {{lines: string[], label: string}} props */
function Lines({ lines, label }) {
  const [filter, setFilter] = useState("");
  const wanted = filter.trim().toLowerCase();
  const found = wanted ? lines.filter((line) => line.toLowerCase().includes(wanted)) : lines;
  const more = found.length - MOST_LINES_SHOWN;
  if (lines.length === 0) return null;
  return html`
    ${
      lines.length > MOST_LINES_SHOWN &&
      html`
      <input type="search" aria-label="Filter the ${label}" placeholder="Filter the ${label}" value=${filter}
        onInput=${(/** @type {Event} */ event) => setFilter(targetOf(event).value)} />
    `
    }
    <ul class="report" aria-label=${label}>
      ${found.slice(0, MOST_LINES_SHOWN).map((line) => html`<li>${withLabels(line)}</li>`)}
    </ul>
    ${more > 0 && html`<small>${count(more)} more. Filter to find them.</small>`}
    ${found.length === 0 && html`<small>There are none.</small>`}
  `;
}

/** @param {{plan: ImportPlan, skipsBadRows: boolean, take: () => void}} props */
function Preview({ plan, skipsBadRows, take }) {
  const { badRows, faults, steps, remarks } = plan;
  const changes = changesIn(plan).length;
  const isRefused = badRows > 0 && !skipsBadRows;
  const ofBadRows = isRefused
    ? `Nothing can be imported with ${counted(badRows, "bad row")}. Mend the file, or tick “${FIELDS.skipBadRows.label}”.`
    : `${counted(badRows, "bad row")} would be left out.`;
  return html`
    <${Card} title="Dry run">
      ${badRows > 0 && html`<p class="note ${isRefused ? "bad" : "warn"}">${ofBadRows}</p>`}
      <${Lines} lines=${faults} label="faults" />
      ${!isRefused && html`<p>This would change ${changes > 0 ? counted(changes, "option") : "nothing"}.</p>`}
      <${Lines} lines=${steps.map(({ text }) => text)} label="steps" />
      ${remarks.map((remark) => html`<small>${withLabels(remark)}</small>`)}
      ${changes > 0 && html`<div class="buttons"><${Change} look="primary" act=${take}>Import<//></div>`}
    <//>
  `;
}

/** @param {{run: import("./import-run.js").Run}} props */
function Progress({ run }) {
  const { total, done, leftOut, refused, fault } = run;
  if (done < total && !fault) {
    return html`
      <${Card} title="Import">
        <div class="buttons"><progress max=${total} value=${done} /><span>${count(done)} of ${count(total)} done</span></div>
        <small>You can use the other screens meanwhile. Keep this tab open.</small>
      <//>
    `;
  }
  const tone = leftOut.length > 0 ? "warn" : "good";
  return html`
    <${Card} title="Import">
      <p class="note ${fault ? "bad" : tone}" role="status">${outcomeOf(run)}</p>
      ${leftOut.length > 0 && html`<p>Left out${refused > 0 && " (a new dry run shows what is still to change)"}:</p>`}
      <${Lines} lines=${leftOut} label="rows that were left out" />
      <div class="buttons">
        ${fault && html`<${Button} look="primary" act=${() => goOn(run)}>Go on<//>`}
        <a class="button" href=${link("stock")}>See the stock</a>
      </div>
    <//>
  `;
}

function FileForm() {
  const [inputs, setInputs] = useState({
    file: /** @type {File | undefined} */ (undefined),
    values: initialValues(FIELDS),
  });
  const [checked, setChecked] = useState(
    /** @type {{inputs: object, plan?: ImportPlan, fault?: string, isWaiting?: boolean} | null} */ (null),
  );
  // A plan holds only for the file and the choices that it was made for.
  const { plan, fault, isWaiting } = checked?.inputs === inputs ? checked : {};
  const form = new Filled(FIELDS, inputs.values);

  async function check() {
    importRun.set(null);
    setChecked({ inputs, isWaiting: true });
    try {
      setChecked({ inputs, plan: await planFor(inputs.file, form) });
    } catch (error) {
      setChecked({ inputs, fault: whyNoPlan(error) });
    }
  }
  return html`
    <${Card}>
      <div class="form">
        <${FileChoice} file=${inputs.file} set=${(/** @type {File} */ file) => setInputs({ ...inputs, file })} />
        ${Object.entries(FIELDS).map(
          ([name, field]) => html`
          <${Input} key=${name} field=${field} value=${inputs.values[name]}
            set=${(/** @type {string} */ value) => setInputs({ ...inputs, values: { ...inputs.values, [name]: value } })} />
        `,
        )}
      </div>
      ${fault && html`<p class="note bad" role="alert">${fault}</p>`}
      <div class="buttons">
        <${Change} look=${plan ? "" : "primary"} act=${check}>Show what would change<//>
        ${isWaiting && html`<progress aria-label="Reading the file" />`}
      </div>
    <//>
    ${plan && html`<${Preview} plan=${plan} skipsBadRows=${form.isOn("skipBadRows")} take=${() => void start(plan)} />`}
  `;
}

export function Import() {
  const run = importRun.use();
  const isRunning = run && run.done < run.total && !run.fault;
  return html`
    <${Heading} title="Import options" />
    ${run && html`<${Progress} run=${run} />`}
    ${!isRunning && html`<${FileForm} />`}
  `;
}
