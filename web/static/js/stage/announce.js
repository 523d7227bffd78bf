// Telling news to those who aren't looking: screen readers, and the voice if it is on.

import { byId } from "../lib/dom.js";
import { speak } from "../lib/sound.js";
import { stagedRoll } from "./stage.js";

export function announce(state, before) {
  const words = headline(state);
  const roll = stagedRoll(state);
  if (!words || (words === headline(before) && roll?.id === stagedRoll(before)?.id)) return;
  byId("announcer").textContent = words;
  const wentBack = before.rolls.some((old) => old.id > (roll?.id ?? 0) && old.status !== "cancelled");
  if (!roll?.secret && !wentBack) speak(words);
}

function headline(state) {
  const roll = stagedRoll(state);
  if (state.game.prompt) return [state.game.open?.verdict, state.game.prompt].filter(Boolean).join(". ");
  return roll && [roll.who, roll.total !== null && String(roll.total) !== roll.verdict && roll.total, roll.verdict].filter(Boolean).join(". ");
}
