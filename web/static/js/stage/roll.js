// A roll as it is shown, to the GM and to the table alike.

import { h } from "../lib/dom.js";
import { percent } from "../lib/words.js";
import { die, diceRow, dieFace, hex } from "../ui/dice.js";
import { icon } from "../ui/icons.js";
import { prompt } from "./stage.js";

const MARKS = { "critical-success": "star", "critical-failure": "skull", success: "check", failure: "cross" };
const SOURCES = { typed: "typed", corrected: "corrected", tray: "by the tray" };
const MOST_IN_A_LINE = 24;
const MOST_PARTS_WITH_DICE = 5;

export function lookOf({ critical, outcome }) {
  return critical ? `critical-${critical}` : outcome;
}

export function photoUrl(photo) {
  return `/api/photos/${photo}`;
}

/** A die of the API as it is drawn. */
export function drawn({ face, rgb, colour }, odd) {
  return { face, rgb: hex(rgb), colour, odd, mark: odd && "damage" };
}

/** Only nanoChrome has a damage die. Elsewhere a die of its own colour is just a die. */
export function diceOf(roll, thrown) {
  return thrown.dice.map((one, at) => drawn(one, roll.system === "nanochrome" && at === thrown.damage_die));
}

/** `onDie(throw's index, die's index)` makes the dice buttons; `beside` goes next to the working. */
export function rollScene(roll, { onDie, beside } = {}) {
  const waiting = roll.waiting_for;
  const byParts = roll.parts.length > 0;
  const lines = byParts ? latestWorking(roll) : roll.working;
  const shown = (thrown) =>
    byParts ? thrown.request === waiting?.name : !(isShared(roll) && thrown.source === "tray");
  return [
    roll.verdict && verdict(roll),
    waiting && prompt(waiting.prompt),
    byParts && parts(roll, onDie),
    h(".score", throws(roll, roll.throws.filter(shown), onDie), !byParts && figure(roll)),
    waiting && roll.odds && !roll.verdict && !byParts && odds(roll.odds, roll.target),
    (lines.length > 0 || beside) &&
      h(".account", { class: lines.length > 3 && "long" }, beside, working(lines)),
    roll.notes.length > 0 &&
      h(
        "ul.notes",
        roll.notes.map((note) => h("li.tag", note)),
      ),
  ];
}

/** With much to show, each part's row stands for its working, except for the latest part's. */
function latestWorking({ working: lines, parts: all, kind }) {
  const settled = kind === "initiative" ? all : all.slice(0, -1);
  return lines.length <= 3
    ? lines
    : lines.filter((line) => !settled.some(({ who }) => line.startsWith(`${who}: `)));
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
function figure({ total, target, verdict: words, status }) {
  const alone = !words && status === "done";
  return (
    total != null &&
    h(
      alone ? "h1.figure.alone" : "p.figure",
      h("b", total),
      h("span", target == null ? "total" : `against ${target}`),
    )
  );
}

/** Every throw of a roll, for when they are to be gone through one by one. */
export function allThrows(roll, onDie) {
  return throws({ ...roll, waiting_for: null }, roll.throws, onDie);
}

function throws(roll, shown, onDie) {
  const wanted = stillWanted(roll);
  const count = shown.reduce((sum, thrown) => sum + thrown.dice.length, wanted.length);
  const involved = [...shown, roll.waiting_for].filter(Boolean);
  const several = new Set(involved.map((each) => each.who)).size > 1;
  const titled = new Set(involved.map((each) => each.title)).size > 1;
  // Handfuls that would get the same caption are shown as one.
  const groups = [];
  for (const thrown of shown) {
    const caption = [
      several ? thrown.who : titled && thrown.title,
      thrown.used ? SOURCES[thrown.source] : "not counted",
    ]
      .filter(Boolean)
      .join(" · ");
    if (groups.at(-1)?.caption !== caption) groups.push({ caption, used: thrown.used, dice: [] });
    groups.at(-1).dice.push(diceToTap(roll, thrown, onDie));
  }
  if (wanted.length > 0 && (groups.length === 0 || !roll.waiting_for.have))
    groups.push({
      caption: several ? roll.waiting_for.who : titled && roll.waiting_for.title,
      used: true,
      dice: [],
    });
  groups.at(-1)?.dice.push(wanted.map((each) => die(each)));
  const group = ({ caption, used, dice }) =>
    h(".throw", { class: !used && "unused" }, h("span.label", caption), diceRow(dice, count));
  return count > 0 && h(".throws", groups.map(group));
}

function diceToTap(roll, thrown, onDie) {
  return diceOf(roll, thrown).map((each, at) =>
    die(each, onDie && (() => onDie(roll.throws.indexOf(thrown), at))),
  );
}

/** Outlines of the dice still to come, tinted where their colour matters. */
function stillWanted({ waiting_for: request, throws: thrown }) {
  if (request?.kind !== "dice" || request.count == null) return [];
  if (request.again) {
    const odd = thrown.findLast((each) => each.damage_die != null);
    return [drawn({ rgb: odd?.dice[odd.damage_die].rgb }, true)];
  }
  const coloured = request.have ? 0 : request.damage_die ? 1 : (request.colours?.[1] ?? 0);
  const missing = request.count - request.have;
  return Array.from({ length: missing }, (_, at) => ({ odd: at >= missing - coloured }));
}

function parts(roll, onDie) {
  const crowd = roll.parts.length > MOST_PARTS_WITH_DICE;
  const dice = ({ who, faces = [] }) => {
    const thrown = roll.throws.findLast(
      (each) => each.who === who && String(each.dice.map(({ face }) => face)) === String(faces),
    );
    return thrown && faces.length <= 3
      ? diceRow(diceToTap(roll, thrown, onDie))
      : diceLine(faces.map((face) => ({ face })));
  };
  const part = (each) =>
    h(
      "li",
      h("b.who", each.who),
      !crowd &&
        h(
          ".counted",
          dice(each),
          each.carried?.length > 0 && h("small.soft", `passes on ${each.carried.join(" ")}`),
        ),
      h("span.sum", h("b", each.total), each.target != null && h("small.soft", `against ${each.target}`)),
      each.outcome &&
        h(
          "span.result",
          { class: lookOf(each), role: "img", "aria-label": lookOf(each).replace("-", " ") },
          icon(MARKS[lookOf(each)]),
        ),
    );
  return h(
    "ol.parts",
    { class: crowd && "crowd", "--rows": Math.ceil(roll.parts.length / 2) },
    roll.parts.map(part),
  );
}

export function odds(chances, target) {
  const chance = (value, words) => value > 0 && h("span", h("b", percent(value)), ` ${words}`);
  return h(
    "p.odds",
    chances.success != null &&
      h("span", h("b", percent(chances.success)), target == null ? " to succeed" : ` to make ${target}`),
    chances.mean_damage != null && h("span", h("b", chances.mean_damage.toFixed(1)), " damage on average"),
    chances.critical_success === chances.critical_failure
      ? chance(chances.critical_success, "each critical")
      : [
          chance(chances.critical_success, "critical success"),
          chance(chances.critical_failure, "critical failure"),
        ],
  );
}

export function diceLine(dice) {
  const label = { role: "img", "aria-label": dice.map((each) => each.face).join(" ") };
  const rest = dice.length - MOST_IN_A_LINE;
  return h(
    "span.dice-line",
    dice.length > 0 ? label : {},
    dice.slice(0, MOST_IN_A_LINE).map((each) => h("span.die", dieFace(each))),
    rest > 0 && h("small.soft", `+${rest}`),
  );
}

export const countedDice = (roll) =>
  roll.throws.filter((thrown) => thrown.used).flatMap((thrown) => diceOf(roll, thrown));

/** The verdict in a list: its mark and its words. */
export function result(roll) {
  const mark = roll.status === "waiting" ? "clock" : MARKS[lookOf(roll)];
  return h(
    "span.result",
    { class: lookOf(roll) },
    mark && icon(mark),
    roll.verdict ?? (roll.waiting_for ? "Waiting" : `Total ${roll.total}`),
  );
}
