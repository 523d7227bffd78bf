// A roll as it is shown, to the GM and to the table alike.

import { h } from "../lib/dom.js";
import { percent, plain } from "../lib/words.js";
import { icon } from "../ui/icons.js";
import { drawingOf } from "./drawings.js";
import { lookOf, MARKS, partCriticals } from "./outcome.js";
import { latestWorking, parts } from "./parts.js";
import { prompt } from "./stage.js";
import { throws } from "./throws.js";

export function photoUrl(photo) {
  return `/api/photos/${photo}`;
}

/** `onDie(throw's index, die's index)` makes the dice buttons; `beside` goes next to the working. */
export function rollScene(roll, { onDie, beside } = {}) {
  const waiting = roll.waiting_for;
  const byParts = roll.parts.length > 0;
  const lines = drawingOf(roll.system).lines(roll, byParts ? latestWorking(roll) : roll.working);
  const shown = (thrown) =>
    byParts ? thrown.request === waiting?.name : !(isShared(roll) && thrown.source === "tray");
  const criticals = partCriticals(roll).map(({ look, words }) =>
    h("li.result", { class: look }, icon(MARKS[look]), h("span", words)),
  );
  const total = !byParts && figure(roll);
  const score = [throws(roll, roll.throws.filter(shown), onDie), total];
  return drawingOf(roll.system).scene(roll, {
    verdict: roll.verdict && verdict(roll),
    criticals: criticals.length > 0 && h("ul.criticals", criticals),
    prompt: waiting && prompt(waiting.prompt),
    parts: byParts && parts(roll, onDie),
    score: score.some(Boolean) && h(".score", { class: isAlone(roll) && "alone" }, score),
    odds: waiting && !roll.verdict && odds(roll.odds, total ? null : roll.target),
    account:
      (lines.length > 0 || beside) &&
      h(".account", { class: [lines.length > 3 && "long", beside && "beside"] }, beside, working(lines)),
    notes:
      roll.notes.length > 0 &&
      h(
        "ul.notes",
        roll.notes.map((note) => h("li.tag", note)),
      ),
  });
}

/** Whether several people throw for this roll at once. */
function isShared(roll) {
  return (
    roll.also_waiting.length > 0 ||
    roll.throws.some(
      (thrown) => thrown.title === roll.waiting_for?.title && thrown.who !== roll.waiting_for.who,
    )
  );
}

export const working = (lines) =>
  h(
    "ul.working",
    lines.map((line) => h("li", line)),
  );

function verdict(roll) {
  const mark = MARKS[lookOf(roll)];
  const size = [
    roll.verdict.length > 12 && "long",
    (roll.verdict.length > 24 || roll.parts.length > 2) && "longer",
  ];
  return h("h1.verdict", { class: size }, mark && icon(mark), h("span", roll.verdict));
}

/** With no verdict, as in a free roll, the total is the news. */
const isAlone = ({ verdict: words, status }) => !words && status === "done";

function figure(roll) {
  const { total, target } = roll;
  return (
    total != null &&
    h(
      isAlone(roll) ? "h1.figure.alone" : "p.figure",
      h("b", plain(total)),
      h("span", target == null ? "total" : `against ${plain(target)}`),
    )
  );
}

/** With no odds to be had, the target alone. */
export function odds(chances, target) {
  const chance = (value, words) => value > 0 && h("span", h("b", percent(value)), ` ${words}`);
  const aim = target != null && h("span", "Target ", h("b", plain(target)));
  if (!chances) return aim && h("p.odds", aim);
  return h(
    "p.odds",
    chances.success == null
      ? aim
      : h("span", h("b", percent(chances.success)), target == null ? " to succeed" : ` to make ${target}`),
    chances.mean_damage != null && h("span", h("b", chances.mean_damage.toFixed(1)), " damage on average"),
    chances.critical_success === chances.critical_failure
      ? chance(chances.critical_success, "each critical")
      : [
          chance(chances.critical_success, "critical success"),
          chance(chances.critical_failure, "critical failure"),
        ],
  );
}

/** The verdict in a list: its mark and its words. */
export function result(roll) {
  const mark = roll.status === "waiting" ? "clock" : MARKS[lookOf(roll)];
  return h(
    "span.result",
    { class: lookOf(roll) },
    mark && icon(mark),
    h("span", roll.verdict ?? (roll.waiting_for ? "Waiting" : totalOf(roll))),
  );
}

/** Players aren't told an extra's total. */
const totalOf = ({ total }) => (total == null ? "Rolled" : `Total ${plain(total)}`);
