/**
 * @typedef {object} Attempt
 * @property {string} token
 * @property {unknown} [body] It is sent as JSON, unless it is a `Blob`.
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal]
 * @property {number} [timeoutMs]
 * @property {(response: Response) => void} [onResponse] It also sees refusals. The body has been read.
 */
/**
 * Throws a `Refusal`, `NoAnswer`, or the reason of the signal.
 * @param {string} method @param {string} url @param {Attempt} attempt
 * @returns {Promise<{body: any, headers: Headers}>}
 */
export function sendOnce(method: string, url: string, { token, body, headers, signal, timeoutMs, onResponse }: Attempt): Promise<{
    body: any;
    headers: Headers;
}>;
/**
 * Leaves out the empty parameters, as for the fields of a form.
 * @param {string} url @param {Record<string, unknown>} parameters
 */
export function withQuery(url: string, parameters: Record<string, unknown>): string;
/**
 * Leaves out only `null` and `undefined`. Without a filter that happens to be empty, a list would have everybody's items.
 * @param {string} url @param {Record<string, unknown>} parameters
 */
export function withWholeQuery(url: string, parameters: Record<string, unknown>): string;
export type Attempt = {
    token: string;
    /**
     * It is sent as JSON, unless it is a `Blob`.
     */
    body?: unknown;
    headers?: Record<string, string> | undefined;
    signal?: AbortSignal | undefined;
    timeoutMs?: number | undefined;
    /**
     * It also sees refusals. The body has been read.
     */
    onResponse?: ((response: Response) => void) | undefined;
};
