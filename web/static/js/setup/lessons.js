// @ts-check
// The faces that the tray has been taught, such as a logo in place of the 6.

import { h } from "../lib/dom.js";
import { send } from "../lib/send.js";
import { asker, refresh, tray } from "../lib/tray.js";
import { button, row } from "../ui/controls.js";
import { confirmThen } from "../ui/dialog.js";
import { die } from "../ui/dice.js";
import { faceName, kindName } from "../ui/kinds.js";

/** @import { Sides } from "../lib/api.js" */
/** @typedef {{ sides: Sides, face: number, learnt: boolean, lessons: number[], picture: string }} Face */

const readLessons = asker();
let changes = 0;

/** @param {number[] | "all"} lessons */
async function forget(lessons) {
  const reply = await send("/api/lessons/forget", { lessons });
  changes += 1;
  refresh();
  return reply;
}

export function lessonsPanel() {
  /** @type {Face[]} */
  const faces = readLessons("/api/lessons", [changes, tray.state.step])?.faces ?? [];
  const forgetAll = () =>
    confirmThen("Forget every face?", "The tray will ask about each of them again.", "Forget all", () =>
      forget("all"),
    );
  return h(
    "section.panel.stack",
    h(".heading", h("h2", "Your dice")),
    h(
      "p.soft",
      "If a face has a logo or is hard to read, the tray asks what it is. After two answers that agree, it knows. ",
      "It goes on asking about one that passes for an ordinary face.",
    ),
    faces.length > 0 && h("ul.lessons", faces.map(lesson)),
    faces.length > 1 && row(button("Forget all", forgetAll)),
  );
}

/** @param {Face} face */
function lesson(face) {
  const name = `${kindName(face.sides)} ${faceName(face)}`;
  return h(
    "li",
    { key: face.picture },
    h("img", { src: face.picture, alt: "The face, as the camera saw it" }),
    h("span", { "aria-hidden": true }, "="),
    die({ sides: face.sides, face: face.face }),
    h("span.grow", { class: !face.learnt && "soft" }, face.learnt ? "Learnt" : "Still asks"),
    button("Forget", () => forget(face.lessons), { "aria-label": `Forget the ${name}` }),
  );
}
