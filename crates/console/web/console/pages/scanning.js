// Takes a code from the keyboard, from a scanner that types, or from the camera.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { html, sleep } from "../common/view.js";

const FRAME_PAUSE_MS = 150;
/** A code counts again once it has been out of sight for this long. */
const OUT_OF_SIGHT_MS = 3000;

/** @typedef {{take: (text: string) => void}} Props */

/** Empty if the camera can be used. */
function whyNoCamera() {
  if (!isSecureContext) return "The camera works only over HTTPS. Type the code, or use a scanner.";
  if (!("BarcodeDetector" in window))
    return "This browser cannot scan with the camera. Type the code, or use a scanner.";
  return "";
}

/** Until `signal` ends it. @param {HTMLVideoElement} video @param {Props["take"]} take @param {AbortSignal} signal */
async function watch(video, take, signal) {
  const detector = new BarcodeDetector();
  const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment" } });
  try {
    video.srcObject = stream;
    await video.play();
    let last = { text: "", seenAt: 0 };
    while (!signal.aborted) {
      const texts = (await detector.detect(video)).map(({ rawValue }) => rawValue);
      // Of two tickets in sight, the one that is being dealt with stays.
      const text = texts.includes(last.text) ? last.text : texts[0];
      if (text && !signal.aborted) {
        if (text !== last.text || Date.now() - last.seenAt > OUT_OF_SIGHT_MS) take(text);
        last = { text, seenAt: Date.now() };
      }
      await sleep(FRAME_PAUSE_MS);
    }
  } finally {
    for (const track of stream.getTracks()) track.stop();
  }
}

/** @param {Props} props */
function Camera({ take }) {
  const [isOn, setOn] = useState(false);
  const [fault, setFault] = useState("");
  const video = useRef(/** @type {HTMLVideoElement | null} */ (null));
  useEffect(() => {
    if (!video.current) return;
    const watching = new AbortController();
    setFault("");
    watch(video.current, take, watching.signal).catch((error) => {
      if (watching.signal.aborted) return;
      const isDenied = error.name === "NotAllowedError";
      setFault(
        isDenied ? "Allow this page to use the camera, and try again." : "The camera cannot be used. Type the code.",
      );
      setOn(false);
    });
    return () => watching.abort();
  }, [isOn]);

  if (whyNoCamera()) return html`<small>${whyNoCamera()}</small>`;
  return html`
    ${isOn && html`<video ref=${video} muted playsinline />`}
    ${fault && html`<p class="note warn">${fault}</p>`}
    <button type="button" onClick=${() => setOn(!isOn)}>${isOn ? "Stop the camera" : "Scan with the camera"}</button>
  `;
}

/** @param {Props} props `take` must not depend on the drawing in which it was made. */
export function CodeEntry({ take }) {
  const box = useRef(/** @type {HTMLInputElement | null} */ (null));
  useLayoutEffect(() => {
    /** A scanner types wherever the focus is, and its Enter would press the button that was last used. @param {KeyboardEvent} key */
    function catchTyping(key) {
      const belongsHere = key.target instanceof HTMLInputElement ? /^[a-z#]$/i : /^\S$/;
      if (belongsHere.test(key.key) && !key.ctrlKey && !key.metaKey) box.current?.focus();
    }
    box.current?.focus();
    addEventListener("keydown", catchTyping);
    return () => removeEventListener("keydown", catchTyping);
  }, []);

  /** @param {SubmitEvent} event */
  function submit(event) {
    event.preventDefault();
    const input = /** @type {HTMLInputElement} */ (box.current);
    if (input.value.trim()) take(input.value);
    input.value = "";
    // A phone's keyboard would cover the answer.
    if (matchMedia("(pointer: coarse)").matches) input.blur();
  }
  return html`
    <form class="code-entry" onSubmit=${submit}>
      <input ref=${box} aria-label="Code, customer or reference" placeholder="Code or customer" enterkeyhint="search"
        autocomplete="off" autocorrect="off" autocapitalize="characters" spellcheck=${false} />
      <button class="primary">Find</button>
    </form>
    <${Camera} take=${take} />
  `;
}
