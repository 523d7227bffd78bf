// The simulated tray: its camera, its LED, and a hand to throw the dice.

import { readPhotoButton, useMyCameraButton } from "../camera/offers.js";
import { h } from "../lib/dom.js";
import { send } from "../lib/send.js";
import { refresh, tray } from "../lib/tray.js";
import { polledPicture } from "../setup/picture.js";
import { SIGNALS } from "../setup/signals.js";
import { stage } from "../stage/stage.js";
import { button } from "../ui/controls.js";
import { currentGame } from "./games.js";

const STAGED = {
  triple_6: "Triple 6",
  triple_1: "Triple 1",
  cocked: "A cocked die",
  one_short: "One jumps out",
};

const WITH_OTHER_KINDS = { ...STAGED, triple_6: "All highest", triple_1: "All lowest" };

let busy = false;
let thrownAtStep = null;

const keepPictureLive = polledPicture(".demo-camera", "/api/demo/live.jpg", (response) => {
  setBusy(response.headers.get("X-Demo-Busy") === "1");
  return busy ? 35 : 250;
});

function setBusy(now) {
  if (busy === now) return;
  busy = now;
  thrownAtStep = busy ? tray.state.step : null;
  refresh();
}

async function throwDice(kind) {
  if (await send("/api/demo/throw", { kind })) setBusy(true);
}

/** The dice tumble on the stage itself, until the tray has made something of them. */
export function tumbleStage() {
  if (thrownAtStep !== tray.state.step) return null;
  const scene = h("img.demo-camera.tumble", { alt: "Dice tumbling in the simulated tray" });
  return stage({ key: "tumble", title: tray.state.game.prompt ?? "Free roll", scene });
}

export function demoPanel() {
  keepPictureLive();
  const { signal, staged } = tray.state;
  const shown = signal?.roll === staged ? SIGNALS[signal.name] : null; // not beside a later roll
  return h(
    "section.demo",
    { "aria-label": "Simulated tray" },
    h(".demo-tray", h("img.demo-camera", { alt: "The simulated tray" })),
    h(
      "p.led",
      h("i", { role: "img", "aria-label": "The tray's LED" }),
      h("span.label", shown ?? "Simulated tray"),
    ),
    button("Throw", () => throwDice("wanted"), { icon: "die", look: "primary throw", disabled: busy }),
    h(
      ".staged",
      Object.entries(currentGame().kinds.length > 1 ? WITH_OTHER_KINDS : STAGED).map(([kind, label]) => button(label, () => throwDice(kind), { disabled: busy })),
      readPhotoButton({ look: "plain", icon: null }),
      useMyCameraButton({ look: "plain" }),
    ),
  );
}
