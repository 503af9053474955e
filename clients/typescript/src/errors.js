// The ways in which a call ends without its result.

/** @import {Place, Problem, ProblemCode} from "./types.js" */

/** These 5xx say that nothing was done. */
const DID_NOTHING = ["halted", "provider_unavailable", "provider_refused_request", "payments_not_configured"];

/** The service has answered with an error. */
export class Refusal extends Error {
  name = "Refusal";

  /** @param {Problem} problem @param {number} [retryAfterMs] */
  constructor(problem, retryAfterMs = 0) {
    super(problem.detail);
    this.status = problem.status;
    /** A later release may add codes. @type {ProblemCode | (string & {})} */
    this.code = problem.code;
    /** The answer's body: a union, which its `code` tells apart. */
    this.problem = problem;
    this.retryAfterMs = retryAfterMs;
  }
}

/** One attempt has had no answer, or only a part of one. */
export class NoAnswer extends Error {
  name = "NoAnswer";

  /** @param {unknown} cause */
  constructor(cause) {
    super("The service does not answer.", { cause });
  }
}

/** The client has given up, and the request may have taken effect. `again` finds out. */
export class NoResult extends Error {
  name = "NoResult";

  /** @param {string | undefined} key @param {unknown} [cause] */
  constructor(key, cause) {
    super("No result has come. The request may have taken effect.", { cause });
    this.key = key;
    /** Makes the call that has ended so once more, under its key, and gives its result. @type {() => Promise<any>} */
    this.again = () => Promise.reject(this);
  }
}

/**
 * Makes `call`, and lets a `NoResult` of it make it again.
 * @template T @param {() => Promise<T>} call It must send the same each time. @returns {Promise<T>}
 */
export async function repeatable(call) {
  try {
    return await call();
  } catch (error) {
    if (error instanceof NoResult) error.again = () => repeatable(call);
    throw error;
  }
}

/** A queue has not admitted the buyer. */
export class NoTurn extends Error {
  name = "NoTurn";

  /** @param {Place | null} place null if the buyer has left the queue. */
  constructor(place) {
    super(place ? `The buyer's place is ${place.state}.` : "The buyer has left the queue.");
    this.place = place;
  }
}

/**
 * Whether this is a refusal with that code, whose own fields `problem` then has.
 * @template {ProblemCode} Code
 * @param {unknown} error @param {Code} code
 * @returns {error is Refusal & {problem: {code: Code}}}
 */
export function isRefusal(error, code) {
  return error instanceof Refusal && error.code === code;
}

/** Whether the request may have taken effect, so that only sending it again unchanged is safe. @param {unknown} error */
export function isInDoubt(error) {
  if (!(error instanceof Refusal)) return error instanceof NoAnswer || error instanceof NoResult;
  return error.code === "request_in_progress" || (error.status >= 500 && !DID_NOTHING.includes(error.code));
}
