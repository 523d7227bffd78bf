import { h } from "../lib/dom.js";
import { icon } from "../ui/icons.js";
import { partCriticals } from "./outcome.js";

const SPARKS = 28;
const ROUNDING_PIXELS = 1;
const SCALES = [1.3, 1.2, 1.1, 1, 0.9, 0.8, 0.7, 0.6];
const at = (density, scales) => scales.map((scale) => [density, scale]);
// Every row must show, so rows give up their big dice, then a line each, then their dice altogether.
const WITH_ROWS = [
  ...at("", SCALES.slice(0, -1)),
  ...at("small", [1, 0.8, 0.7]),
  ...at("small paired", [1, 0.8, 0.6]),
  ...at("small paired bare", [0.8, 0.6]),
];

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

/** Scale what is on the stage to the largest size at which all of it shows. Call it after drawing. */
export function fitStage() {
  const scene = document.querySelector(".scene");
  if (!scene?.firstElementChild) return;
  const felt = scene.parentElement;
  // Safari 15 has no container units.
  felt.style.setProperty("--hundredth", `${felt.parentElement.clientWidth / 100}px`);
  // By layout, not by scrollHeight, which a verdict's entrance would stretch.
  const bottoms = () => [...scene.children].map((child) => child.offsetTop + child.offsetHeight);
  const needed = () => Math.max(...bottoms()) - scene.firstElementChild.offsetTop;
  const spills = (row) => row.scrollWidth > row.clientWidth + ROUNDING_PIXELS;
  const rows = [...scene.querySelectorAll(".parts, .parts li")];
  for (const [density, scale] of rows.length > 0 ? WITH_ROWS : at("", SCALES)) {
    felt.dataset.density = density;
    felt.style.setProperty("--fit", scale);
    if (needed() <= scene.clientHeight + ROUNDING_PIXELS && !rows.some(spills)) break;
  }
}

export function prompt(text) {
  return h("h1.prompt", { class: text.length > 36 && "long" }, text);
}

/** The open roll, or else the one that was last acted on. */
export function stagedRoll({ game, rolls, staged: id, staged_roll: older }) {
  const standing = [...rolls, older].filter((roll) => roll && roll.status !== "cancelled");
  return game.open ?? standing.find((roll) => roll.id === id) ?? standing[0];
}

export function titleOf({ title, label }) {
  return label ? `${title}: ${label}` : title;
}

export function rollKey(roll) {
  const criticals = [roll.critical, ...partCriticals(roll).map(({ words }) => words)].filter(Boolean);
  return `${roll.id} ${criticals.join() || `${roll.status} ${roll.verdict}`}`;
}

function sparks() {
  return Array.from({ length: SPARKS }, (_, index) =>
    h("i.spark", { "--angle": `${index * 137.5}deg`, "--reach": 25 + ((index * 13) % 35) }),
  );
}
