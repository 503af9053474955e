// A provider's script must come from the provider itself, and is loaded only when it is needed.

import { Notice } from "../words.js";

/** @type {Map<string, Promise<void>>} */
const loading = new Map();

/** Stripe.js loads further scripts, which Trusted Types allows only through a default policy. `script-src` limits their hosts. */
function allowScriptUrls() {
  const { trustedTypes } = /** @type {any} */ (window);
  if (trustedTypes?.defaultPolicy === null) trustedTypes.createPolicy("default", { createScriptURL: String });
}

/** One that has failed is tried again at the next call. @param {string} src */
export function loadScript(src) {
  /** @type {Promise<void>} */
  const loaded =
    loading.get(src) ??
    new Promise((resolve, reject) => {
      allowScriptUrls();
      const script = document.createElement("script");
      script.onload = () => resolve();
      script.onerror = () => {
        loading.delete(src);
        script.remove();
        reject(new Notice("The payment form could not be loaded. Check your connection, and try again."));
      };
      script.src = src;
      document.head.append(script);
    });
  loading.set(src, loaded);
  return loaded;
}
