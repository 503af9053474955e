// Takes the steps of an import's plan, a batch at a time. It goes on while other pages are shown.

import { newKey } from "ordersaga-client";
import { INVENTORY, call } from "../common/api.js";
import { count, counted } from "../common/format.js";
import { refreshAll } from "../common/reading.js";
import { Store } from "../common/view.js";
import { tell, warn } from "../frame/notice.js";
import { inPlainWords } from "../frame/refusals.js";
import { route } from "../frame/route.js";

const MOST_STEPS = 200;
/** A request may have 256 KiB, and a character takes up to three bytes. */
const MOST_CHARACTERS = 80_000;

/**
 * @typedef {object} Run
 * @property {{key: string, steps: object[]}[]} batches Those that are left. Each keeps its key, so it is safe to send again.
 * @property {number} total Of steps.
 * @property {number} done Steps that have had their answer.
 * @property {string[]} leftOut The bad rows, and then the steps that were refused.
 * @property {number} refused
 * @property {string} [fault] Why it has stopped.
 */

/** This tab's latest import. */
export const importRun = new Store(/** @type {Run | null} */ (null));

/** @param {ImportPlan} plan */
export function changesIn({ steps }) {
  return steps.filter(({ option, adjustment }) => option || adjustment);
}

/** @param {ImportStep[]} steps */
function batchesOf(steps) {
  /** @type {Run["batches"]} */
  const batches = [];
  let characters = Infinity;
  for (const { optionId, option, expected, adjustment, expectedStock } of steps) {
    const step = { optionId, option, expected, adjustment, expectedStock };
    const { length } = JSON.stringify(step);
    if (characters + length > MOST_CHARACTERS || batches.at(-1)?.steps.length === MOST_STEPS) {
      batches.push({ key: newKey(), steps: [] });
      characters = 0;
    }
    batches.at(-1)?.steps.push(step);
    characters += length;
  }
  return batches;
}

/** @param {ImportPlan} plan */
export function start(plan) {
  const steps = changesIn(plan);
  return goOn({ batches: batchesOf(steps), total: steps.length, done: 0, leftOut: plan.faults, refused: 0 });
}

/** @param {Run} stopped */
export async function goOn(stopped) {
  /** @type {Run} */
  let run = { ...stopped, fault: undefined };
  try {
    while (run.batches.length > 0) {
      importRun.set(run);
      run = await afterNextBatch(run);
    }
  } catch (error) {
    run = { ...run, fault: inPlainWords(error) };
  }
  importRun.set(run);
  refreshAll();
  if (route.value.page !== "import") announce(run);
}

/** @param {Run} run @returns {Promise<Run>} */
async function afterNextBatch(run) {
  const [{ key, steps }, ...batches] = run.batches;
  const headers = { "Idempotency-Key": key };
  /** @type {{refused: {optionId: string, detail: string}[]}} */
  const { refused } = await call("POST", `${INVENTORY}/v1/import-batches`, { steps }, { headers });
  const leftOut = run.leftOut.concat(refused.map(({ optionId, detail }) => `${optionId}: ${detail}`));
  return { ...run, batches, leftOut, done: run.done + steps.length, refused: run.refused + refused.length };
}

/** @param {Run} run */
export function outcomeOf({ total, done, refused, fault }) {
  if (fault) return `The import has stopped after ${count(done)} of ${counted(total, "option")}. ${fault}`;
  const imported = `${counted(done - refused, "option")} imported.`;
  return refused > 0 ? `${imported} ${counted(refused, "option")} not imported.` : imported;
}

/** @param {Run} run */
function announce(run) {
  if (run.fault || run.refused > 0) warn(`${outcomeOf(run)} See “Import a file” under Stock.`);
  else tell(outcomeOf(run));
}
