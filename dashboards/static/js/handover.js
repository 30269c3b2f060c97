// Voilà takes a while to start. Meanwhile a stock panel is a plain page, whose screen is in #stand-in. Its widgets take
// over when nobody would lose a scroll, a selection or the cursor: on a screen that is untouched, or on the way to the next.
import { page } from "./messages.js";

export const standIn = page?.querySelector("#stand-in");

let [isInUse, widgetsAreReady, handOver] = [false, false, null];
export const handedOver = new Promise((resolve) => (handOver = resolve));

function check() {
  if (widgetsAreReady && (!isInUse || standIn.querySelector(".loading"))) handOver();
}

export function offerWidgets() {
  widgetsAreReady = true;
  check();
  return handedOver;
}

export function leaveScreen() {
  isInUse = false;
  check();
}

for (const type of standIn ? ["pointerdown", "keydown", "input", "scroll"] : []) {
  addEventListener(type, () => (isInUse = true), { capture: true });
}
