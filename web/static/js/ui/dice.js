import { h } from "../lib/dom.js";

export const FACES = [1, 2, 3, 4, 5, 6];

// For dice that no camera saw.
const PLAIN = "#ece6d8";
const ODD = "#c8372d";

// Cells of a 3 × 3 grid, row by row.
const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };

export const hex = (rgb) => rgb && `#${rgb.map((part) => part.toString(16).padStart(2, "0")).join("")}`;

/** One die's top, in its own colour. Without a face it is an outline: a die still to be thrown. */
export function dieFace({ face, rgb, odd }) {
  const body = rgb ?? (odd ? ODD : PLAIN);
  const box = { x: 3, y: 3, width: 94, height: 94, rx: 19 };
  const props = { viewBox: "0 0 100 100", "aria-hidden": true };
  if (!face)
    return h(
      "svg.face.wanted",
      props,
      h("rect", box),
      (rgb || odd) && h("rect.tint", { ...box, fill: body }),
    );
  const pip = (cell) =>
    h("circle", { cx: 27 + (cell % 3) * 23, cy: 27 + Math.floor(cell / 3) * 23, r: face === 1 ? 12 : 9 });
  return h(
    "svg.face",
    props,
    h("rect.body", { ...box, fill: body }),
    h("path.glint", { d: "M9 40V23Q9 9 23 9h30" }),
    h("g", { fill: isLight(body) ? "#16130f" : "#fffdf7" }, PIPS[face].map(pip)),
  );
}

/** A die with its `mark` ("damage", "carried") in words beneath. With `onclick` it is a button. */
export function die(shown, onclick) {
  const name = [shown.colour, shown.face ?? "to throw", shown.mark].filter(Boolean).join(" ");
  const props = {
    class: [shown.odd && "odd", shown.doubtful && "doubtful", shown.dropped && "dropped"],
    key: shown.face,
  };
  const parts = [dieFace(shown), shown.mark && h("small", shown.mark)];
  if (!onclick) return h("span.die", { ...props, role: "img", "aria-label": name }, parts);
  return h("button.die", { ...props, type: "button", "aria-label": `Change the ${name}`, onclick }, parts);
}

/** The more dice, the smaller each is drawn. */
export function diceRow(dice, count = dice.length) {
  return h(
    ".dice",
    { class: count > 20 ? "heap" : count > 8 ? "many" : count > 3 ? "several" : "few" },
    dice,
  );
}

export function faceButtons(choose, { current, rgb, odd, disabled } = {}) {
  const key = (face) =>
    h(
      "button",
      {
        type: "button",
        "aria-label": `Face ${face}`,
        "aria-current": face === current,
        disabled,
        onclick: () => choose(face),
      },
      dieFace({ face, rgb, odd }),
    );
  return h(".face-buttons", FACES.map(key));
}

function isLight(rgb) {
  const [red, green, blue] = [1, 3, 5].map((at) => (parseInt(rgb.slice(at, at + 2), 16) / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.2;
}
