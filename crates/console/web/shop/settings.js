// What the order service's settings mean for this page.

/** @type {{sandboxUrl: string, realKeys: string[]}} `realKeys` names the providers whose scripts the page may load. */
export const settings = await (await fetch("/shop/settings.json")).json();
