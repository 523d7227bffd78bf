// News in words, for those who aren't looking: screen readers, and the voice.

import { byId } from "../lib/dom.js";
import { partCriticals } from "./outcome.js";
import { stagedRoll } from "./stage.js";

/** Tell screen readers what is new on the stage. */
export function announce(state, before) {
  const words = change(state, before);
  if (words !== null) byId("announcer").textContent = words;
}

/** The same, but not for an earlier verdict that has only come back into view. */
export function news(state, before) {
  const roll = stagedRoll(state);
  const earlier = before.rolls.find(({ id }) => id === roll?.id);
  const known = roll?.status === "done" && earlier?.status === "done" && verdictOf(earlier) === verdictOf(roll);
  return known && !state.game.prompt ? null : change(state, before);
}

function change(state, before) {
  const words = headline(state);
  return words === headline(before) && stagedRoll(state)?.id === stagedRoll(before)?.id ? null : words;
}

function headline(state) {
  const { prompt, open } = state.game;
  const roll = stagedRoll(state);
  return prompt || !roll ? sentences(open?.verdict, prompt) : verdictOf(roll);
}

const verdictOf = (roll) =>
  sentences(roll.who, roll.total, roll.verdict, ...partCriticals(roll).map(({ words }) => words));

const sentences = (...parts) => parts.filter((part) => part || part === 0).join(". ");
