import { h } from "../lib/dom.js";
import { send } from "../lib/send.js";
import { asker, refresh, tray } from "../lib/tray.js";
import { cameraPanel } from "./camera.js";
import { campaignPanel } from "./campaign.js";
import { checksPanel, signalsPanel } from "./hardware.js";
import { lessonsPanel } from "./lessons.js";
import { outputsPanel } from "./outputs.js";
import { screensPanel } from "./screens.js";

const LOOK_AGAIN_MS = 3000; // nothing tells the tray that a webcam has been plugged in

const readSetup = asker();
let changes = 0;
let looking = null;

async function change(fields) {
  const reply = await send("/api/setup", fields);
  changes += 1;
  refresh();
  return reply;
}

function lookAgain() {
  looking = null;
  changes += 1;
  if (document.querySelector(".columns")) refresh();
}

export function setupPage() {
  looking ??= setTimeout(lookAgain, LOOK_AGAIN_MS);
  const setup = readSetup("/api/setup", [changes, tray.state.tray.setup?.version]);
  const screens = screensPanel();
  return h(
    ".page.columns",
    { key: "setup" },
    h("h1.unseen", "Set-up"),
    // All at once, or the camera's panel would push a button from under a finger.
    h(".stack", setup && [cameraPanel(setup, change), checksPanel(setup), screens, outputsPanel()]),
    h(".stack", campaignPanel(), setup && signalsPanel(setup, change), lessonsPanel()),
  );
}
