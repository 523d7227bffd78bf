// The card to print and keep in the tray's lid.

import { byId, draw, h } from "./lib/dom.js";
import { get } from "./lib/http.js";
import { button, switchButton } from "./ui/controls.js";

const { has_hotspot: hasHotspot } = await get("/api/setup");

function code(title, qr, ...lines) {
  return h(
    "section",
    h("h2", title),
    h("img", { src: qr, alt: `QR code: ${title}` }),
    lines.map((line) => h("p", line)),
  );
}

async function show(hotspot) {
  const [{ wifi, players, gm }, pairing] = await Promise.all([
    get(`/api/setup/card?hotspot=${+hotspot}`),
    get("/api/pair"),
  ]);
  draw(
    byId("main"),
    h(
      "nav.row",
      h("a.button", { href: "/#setup" }, "Back"),
      hasHotspot && switchButton("For the tray's own Wi-Fi", hotspot, () => show(!hotspot)),
      button("Print", () => print(), { look: "primary" }),
    ),
    h(
      "article",
      h("h1", "Dice tray"),
      h(
        ".codes",
        wifi && code("Join the Wi-Fi", wifi.qr, h("b", wifi.ssid), ["Password: ", h("b", wifi.password)]),
        code("Follow the rolls", players.qr, h("b", players.url), "For the players' phones, or a TV"),
      ),
      h("p.fold", "Fold here. Whoever scans the code below runs the game."),
      h(
        ".codes",
        code("For the GM", gm.qr, h("b", `${new URL(gm.url).origin}/pair`), [
          "Short code: ",
          h("b", pairing.code),
        ]),
      ),
    ),
  );
}

show(false);
