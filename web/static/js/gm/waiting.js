// @ts-check
// What waits for the GM, one tap each: calls put aside, and secrets that players haven't been told.

import { h } from "../lib/dom.js";
import { command } from "../lib/send.js";
import { tray } from "../lib/tray.js";
import { counted } from "../lib/words.js";
import { titleOf } from "../stage/stage.js";
import { button, iconButton } from "../ui/controls.js";

/** @import { View } from "../lib/api.js" */
/** @typedef {{ label: string | null, secret: boolean }} Call */
/** @typedef {{ id: number, title: string, call: Call, thrown: number[], in_question: boolean }} Aside */
/** @typedef {{ system: string, about: string, words: string }} Secret */

/** It takes no room while nothing waits. */
export function waitingPanel() {
  /** @type {{ aside: Aside[], secrets: Secret[] }} */
  const { aside, secrets } = tray.state.game;
  return (
    aside.length + secrets.length > 0 &&
    h(
      "section.pending.panel",
      list("Players don't know", secrets.map(secretRow)),
      list("For later", aside.map(asideRow)),
    )
  );
}

export const putAside = () => command("put_aside");

/**
 * @param {string} label
 * @param {View[]} rows
 */
function list(label, rows) {
  return rows.length > 0 && [h(".heading", h("h2.label", label)), h("ul.members", rows)];
}

/** @param {Aside} aside */
function asideRow({ id, title, call, thrown, in_question }) {
  const name = titleOf({ title, label: call.label });
  const state = [
    call.secret && "secret",
    thrown.length > 0 && `${counted(thrown.length, "die", "dice")} thrown`,
    in_question && "dice to check",
  ]
    .filter(Boolean)
    .join(" · ");
  const drop = () => command("drop_aside", { aside: id }, { went: `“${name}” was dropped.` });
  return h(
    "li.member",
    { key: id },
    h(
      "button.main",
      { "aria-label": `Take up ${name}`, onclick: () => command("take_up", { aside: id }) },
      h("span.about", h("span.name", name), state && h("small", state)),
    ),
    iconButton("cross", `Drop ${name}`, drop, { look: "plain" }),
  );
}

/** @param {Secret} secret */
function secretRow({ system, about, words }) {
  const reveal = () => command("reveal", { system, about });
  return h(
    "li.secret",
    { key: `${system} ${about}` },
    h("span", words),
    button("Reveal", reveal, { look: "chip", "aria-label": `Reveal: ${words}` }),
  );
}
