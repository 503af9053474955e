/**
 * Makes `call`, and lets a `NoResult` of it make it again.
 * @template T @param {() => Promise<T>} call It must send the same each time. @returns {Promise<T>}
 */
export function repeatable<T>(call: () => Promise<T>): Promise<T>;
/**
 * Whether this is a refusal with that code, whose own fields `problem` then has.
 * @template {ProblemCode} Code
 * @param {unknown} error @param {Code} code
 * @returns {error is Refusal & {problem: {code: Code}}}
 */
export function isRefusal<Code extends ProblemCode>(error: unknown, code: Code): error is Refusal & {
    problem: {
        code: Code;
    };
};
/** Whether the request may have taken effect, so that only sending it again unchanged is safe. @param {unknown} error */
export function isInDoubt(error: unknown): boolean;
/** The service has answered with an error. */
export class Refusal extends Error {
    /** @param {Problem} problem @param {number} [retryAfterMs] */
    constructor(problem: Problem, retryAfterMs?: number);
    status: number;
    /** A later release may add codes. @type {ProblemCode | (string & {})} */
    code: ProblemCode | (string & {});
    /** The answer's body: a union, which its `code` tells apart. */
    problem: Problem;
    retryAfterMs: number;
}
/** One attempt has had no answer, or only a part of one. */
export class NoAnswer extends Error {
    /** @param {unknown} cause */
    constructor(cause: unknown);
}
/** The client has given up, and the request may have taken effect. `again` finds out. */
export class NoResult extends Error {
    /** @param {string | undefined} key @param {unknown} [cause] */
    constructor(key: string | undefined, cause?: unknown);
    key: string | undefined;
    /** Makes the call that has ended so once more, under its key, and gives its result. @type {() => Promise<any>} */
    again: () => Promise<any>;
}
/** A queue has not admitted the buyer. */
export class NoTurn extends Error {
    /** @param {Place | null} place null if the buyer has left the queue. */
    constructor(place: Place | null);
    place: {
        askedFor: import("../generated/order.js").components["schemas"]["PlaceItem"][];
        items: import("../generated/order.js").components["schemas"]["PlaceItem"][];
        message?: string | null;
        notify: boolean;
        optionId: import("../generated/order.js").components["schemas"]["OptionId"];
        pollAfterSeconds: number;
        position?: number | null;
        quantity: number;
        state: import("../generated/order.js").components["schemas"]["PlaceState"];
        ticket?: string | null;
        turnExpiresAt?: string | null;
        waitingFor?: import("../generated/order.js").components["schemas"]["WaitingFor"] | null;
    } | null;
}
import type { ProblemCode } from "./types.js";
import type { Problem } from "./types.js";
import type { Place } from "./types.js";
