import { h } from "../lib/dom.js";
import { icon } from "../ui/icons.js";

const SPARKS = 28;

const staged = new Set();
let current = { key: null, still: true };

/** The felt that everything is shown on. A new `key` plays its entrance, unless it has been on before. */
export function stage({ key, look = [], title, secret, tools, scene, actions }) {
  if (key !== current.key) current = { key, still: staged.size === 0 || staged.has(key) };
  staged.add(key);
  return h(
    ".stage-frame",
    h(
      "section.stage",
      { key, class: [...look, current.still && "still"], "aria-label": "The tray" },
      h(".flare"),
      look.includes("critical-success") && !current.still && sparks(),
      h("header", title && h("h2", title), secret && h("span.tag", icon("hidden"), "Secret"), tools),
      h(".scene", scene),
      h(".actions", actions),
    ),
  );
}

export function prompt(text) {
  return h("h1.prompt", { class: text.length > 36 && "long" }, text);
}

/** The open roll, or else the latest that stands. */
export function stagedRoll({ game, rolls }) {
  return game.open ?? rolls.find((roll) => roll.status !== "cancelled");
}

export function rollKey(roll) {
  return `${roll.id} ${roll.critical ?? `${roll.status} ${roll.verdict}`}`;
}

function sparks() {
  return Array.from({ length: SPARKS }, (_, index) =>
    h("i.spark", { "--angle": `${index * 137.5}deg`, "--reach": 25 + ((index * 13) % 35) }),
  );
}
