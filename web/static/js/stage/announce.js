// News in words, for those who aren't looking: screen readers, and the voice.

import { byId } from "../lib/dom.js";
import { stagedRoll } from "./stage.js";

/** Tell screen readers what is new on the stage. Returns those words if the whole table may hear them. */
export function announce(state, before) {
  const words = headline(state);
  const roll = stagedRoll(state);
  if (!words || (words === headline(before) && roll?.id === stagedRoll(before)?.id)) return null;
  byId("announcer").textContent = words;
  const oldNews = roll?.id < stagedRoll(before)?.id && roll.status === "done";
  const secret = roll?.secret && (state.game.open || !state.game.prompt);
  return oldNews || secret ? null : words;
}

function headline(state) {
  const { prompt, open } = state.game;
  const roll = stagedRoll(state);
  if (prompt || !roll) return sentences(open?.verdict, prompt);
  const extras = roll.throws.some((thrown) => thrown.private);
  return sentences(roll.who, !extras && roll.total, roll.verdict);
}

const sentences = (...parts) => parts.filter(Boolean).join(". ");
