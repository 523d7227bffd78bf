// The simulated tray: its camera, its LED, and a hand to throw the dice.

import { h } from "../lib/dom.js";
import { send } from "../lib/send.js";
import { refresh, tray } from "../lib/tray.js";
import { polledPicture } from "../setup/picture.js";
import { SIGNALS } from "../setup/signals.js";
import { button } from "../ui/controls.js";

const STAGED = {
  triple_6: "Triple 6",
  triple_1: "Triple 1",
  cocked: "A cocked die",
  one_short: "One jumps out",
};

let busy = false;

const keepPictureLive = polledPicture("demo-camera", "/api/demo/live.jpg", (response) => {
  setBusy(response.headers.get("X-Demo-Busy") === "1");
  return busy ? 35 : 250;
});

function setBusy(now) {
  if (busy === now) return;
  busy = now;
  refresh();
}

async function throwDice(kind) {
  if (await send("/api/demo/throw", { kind })) setBusy(true);
}

export function demoPanel() {
  keepPictureLive();
  const signal = SIGNALS[tray.state.signal?.name];
  return h(
    "section.demo",
    { "aria-label": "Simulated tray" },
    h(".demo-tray", h("img", { id: "demo-camera", alt: "The simulated tray" })),
    h(
      "p.led",
      h("i", { role: "img", "aria-label": "The tray's LED" }),
      h("span.label", signal ?? "Simulated tray"),
    ),
    button("Throw", () => throwDice("wanted"), { icon: "die", look: "primary throw", disabled: busy }),
    h(
      ".staged",
      Object.entries(STAGED).map(([kind, label]) => button(label, () => throwDice(kind), { disabled: busy })),
    ),
  );
}
