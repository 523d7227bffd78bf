// Making a tap mean what the GM meant by it.

import { tray } from "./tray.js";

const DOUBLE_TAP = { ms: 400, pixels: 32 };

let pressedAtStep = null;
let current = null; // the tap being handled now
let spent = null;

export function watchTaps() {
  addEventListener("pointerdown", () => (pressedAtStep = tray.state?.step), { capture: true });
  addEventListener("click", onTap, { capture: true });
  addEventListener("keydown", (key) => key.repeat && key.key === "Enter" && key.preventDefault());
}

function onTap(tap) {
  if (tap.detail === 0) return; // from the keyboard
  if (
    spent &&
    tap.timeStamp - spent.timeStamp < DOUBLE_TAP.ms &&
    Math.hypot(tap.x - spent.x, tap.y - spent.y) < DOUBLE_TAP.pixels
  ) {
    tap.stopPropagation();
    tap.preventDefault();
    return;
  }
  current = tap;
  setTimeout(() => (current = null));
}

/** This tap changes the screen, so ignore its double, which would land on whatever comes next. */
export function spendTap() {
  spent = current ?? spent;
}

/** The step that the GM was looking at: dice may have landed while the finger was down. */
export function seenStep() {
  return current ? pressedAtStep : tray.state.step;
}
