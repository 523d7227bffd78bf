import { h } from "../lib/dom.js";
import { send } from "../lib/send.js";
import { asker, refresh } from "../lib/tray.js";
import { cameraPanel } from "./camera.js";
import { campaignPanel, screensPanel } from "./campaign.js";
import { checksPanel, signalsPanel } from "./hardware.js";

const readSetup = asker();
let changes = 0;

async function change(fields) {
  const reply = await send("/api/setup", fields);
  changes += 1;
  refresh();
  return reply;
}

export function setupPage() {
  const setup = readSetup("/api/setup", changes);
  return h(
    ".page.columns",
    { key: "setup" },
    h("h1.unseen", "Set-up"),
    h(".stack", setup && [cameraPanel(setup, change), checksPanel(setup)], screensPanel()),
    h(".stack", campaignPanel(), setup && signalsPanel(setup, change)),
  );
}
