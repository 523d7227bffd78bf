// Correcting a roll's dice, and the choice that a correction needs when later play depends on it.

import { h } from "../lib/dom.js";
import { command } from "../lib/send.js";
import { diceOf } from "../stage/throws.js";
import { button, footer, pickMany, row } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { askFace, kindsFor } from "./faces.js";
import { gameNamed } from "./games.js";

/** Succeeds, too, when it has handed over to the question of what becomes of later throws. */
export async function correct(roll, change) {
  let differences;
  const reply = await command(
    "correct",
    { roll: roll.id, ...change },
    { onRefusal: (refusal) => (differences = refusal.differences) },
  );
  if (differences) askHow(roll, change, differences);
  return reply ?? differences;
}

function askHow(roll, change, differences) {
  openDialog("Later play depends on this roll", (dialog) => {
    const apply = (mode) => () => dialog.closeAfter(command("correct", { roll: roll.id, ...change, mode }));
    return [
      h("p", "No throw is lost either way. Replaying the later throws would give:"),
      h(
        "ul.preview.working",
        differences.map((line) => h("li", line)),
      ),
      footer(
        button("Apply only the difference", apply("difference")),
        button("Replay later throws", apply("replay"), { look: "primary" }),
      ),
    ];
  });
}

const facesOf = (thrown) => thrown.dice.map((die) => die.face);

export function correctDie(roll, index, at) {
  const thrown = roll.throws[index];
  const shown = diceOf(roll, thrown)[at];
  const replaced = (by) => ({ faces: facesOf(thrown).map((face, other) => (other === at ? by : face)) });
  askFace(
    "What does it show?",
    shown,
    [...new Set([...kindsFor(roll.system), shown.sides])],
    (now) => correct(roll, { throw: index, ...(now.sides === shown.sides ? { die: at, face: now.face } : replaced(now)) }),
    (dialog) => {
      const change = (fields) => () => dialog.closeAfter(correct(roll, { throw: index, ...fields }));
      const addAnother = () => {
        dialog.close();
        addDie(roll, index);
      };
      const several = thrown.dice.length > 1;
      return row(
        several &&
          thrown.marks_damage_die &&
          at !== thrown.damage_die &&
          button("It is the damage die", change({ damage_die: at }), { icon: "attack" }),
        several && button("Remove it", change(replaced(null)), { icon: "minus" }),
        !thrown.full && button("It missed one", addAnother, { icon: "plus" }),
      );
    },
  );
}

export function addDie(roll, index) {
  const thrown = roll.throws[index];
  const request = roll.waiting_for?.name === thrown.request ? roll.waiting_for : null;
  const likely = request ? {} : { sides: thrown.dice.at(-1).sides };
  askFace("The die that it missed", likely, kindsFor(roll.system, request), (added) =>
    correct(roll, { throw: index, faces: [...facesOf(thrown), added] }),
  );
}

/** Those whose throws could have been taken for each other's. */
export function throwers(roll) {
  const thrown = roll.throws.filter((each) => each.used && each.source !== "tray");
  const waiting = [roll.waiting_for, ...roll.also_waiting].filter((request) => request?.kind === "dice");
  const options = new Map(
    waiting.map((request) => [request.name, { value: request.name, label: request.who ?? request.title }]),
  );
  for (const each of thrown)
    options.set(each.request, {
      value: each.request,
      label: each.who ?? each.title,
      note: facesOf(each).join(" "),
    });
  const people = new Set([...options.values()].map((option) => option.label));
  return thrown.length > 0 && people.size > 1 && gameNamed(roll.system).maySwap(roll) ? [...options.values()] : [];
}

export function swapNames(roll) {
  const draft = { swap: [] };
  openDialog("Swap two throws", (dialog) => {
    const swapOnSecond = () => draft.swap.length === 2 && dialog.closeAfter(correct(roll, draft));
    return pickMany("Tap the two names", draft, "swap", throwers(roll), { then: swapOnSecond });
  });
}
