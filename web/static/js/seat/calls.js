// @ts-check
// What the games' parts of a player's page have in common.

import { filled, openCallMenu } from "../gm/calls.js";
import { h } from "../lib/dom.js";
import { send } from "../lib/send.js";
import { refresh, tray } from "../lib/tray.js";
import { stepper } from "../ui/controls.js";

/**
 * Once the call is made, its draft is emptied: a skill or a feat is never carried over unasked.
 *
 * @param {object} call
 * @param {Record<string, unknown>} draft
 */
export async function callFor(call, draft) {
  const reply = await send("/api/calls", filled({ system: tray.state.seat.system, ...call }));
  if (reply) for (const name of Object.keys(draft)) delete draft[name];
  refresh();
  return reply;
}

/**
 * It gives way to a roll, which it would hide and whose place it couldn't take.
 *
 * @param {string} title
 * @param {{ name: string, hint?: string, open: () => unknown }[]} entries
 */
export const openMenu = (title, entries) => openCallMenu(title, entries, () => !tray.state.game.open);

/** @param {object} draft */
export const targetField = (draft, blank = "GM") =>
  stepper("Target, if you were told one", draft, "target", {
    max: tray.rulebook.limits.number,
    start: 12,
    blank,
  });

/** @param {[label: string, words: unknown][]} lines */
export const facts = (lines) =>
  lines
    .filter(([, words]) => words)
    .map(([label, words]) => h("p", h("span.label", label), " ", String(words)));
