// One roll in full, with everything that can still be done about it.

import { h } from "../lib/dom.js";
import { command } from "../lib/send.js";
import { tray } from "../lib/tray.js";
import { timeOf } from "../lib/words.js";
import { result, working } from "../stage/roll.js";
import { titleOf } from "../stage/stage.js";
import { allThrows } from "../stage/throws.js";
import { button, group, row } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { correctDie, swapNames, throwers } from "./correct.js";
import { changeCall, claim, gameNamed } from "./games.js";
import { offerButtons } from "./offers.js";
import { snapshot } from "./photo.js";

const LONG_TITLE = 50; // the dialog's heading may cut it short

/** `latest()` finds the roll again after each change. */
export function openRoll(first, latest = () => inState(first.id)) {
  const view = (dialog) => {
    const roll = latest();
    if (!roll) return null;
    const live = roll.status !== "cancelled" && isTonight(roll);
    const photos = [...new Set(roll.throws.map((thrown) => thrown.photo))];
    return [
      h(
        ".heading.outcome",
        result(roll),
        roll.at && h("span.soft", timeOf(roll.at)),
        roll.secret && h("span.tag", "Secret"),
        gameNamed(roll.system)
          .tags(roll)
          .map((words) => h("span.tag", words)),
      ),
      titleOf(roll).length > LONG_TITLE && h("p.soft", titleOf(roll)),
      roll.throws.length > 0 &&
        h(".typed", allThrows(roll, live && ((index, at) => correctDie(roll, index, at)))),
      working([...roll.working, ...roll.notes]),
      photos.some(Boolean) && row(photos.map(snapshot)),
      live &&
        roll.offers.length > 0 &&
        group("Still to choose", h(".chips", offerButtons(roll, dialog.close))),
      live && group("Put it right (tap a die to change it)", h(".chips", repairs(roll, dialog))),
      !isTonight(roll) &&
        h("p.soft", "Rolls of earlier evenings stay as they were. To put something right, change the sheet."),
    ];
  };
  openDialog(titleOf(first), view);
}

export function voidRoll(roll) {
  const went = roll.status === "done" && `“${titleOf(roll)}” no longer counts.`;
  return command("cancel", { roll: roll.id }, { went });
}

const inState = (id) => [...tray.state.rolls, tray.state.staged_roll].find((roll) => roll?.id === id);

function isTonight(roll) {
  return roll.evening === tray.state.evening.id;
}

function repairs(roll, dialog) {
  const { open } = tray.state.game;
  const instead = (action) => () => {
    dialog.close();
    action(roll);
  };
  const doing = (name, fields) => () => dialog.closeAfter(command(name, fields));
  const free = roll.uncalled;
  return [
    free && button("Say what it was for", instead(claim), { icon: "question" }),
    free &&
      open &&
      open.id !== roll.id &&
      button(`Count it for “${open.title}”`, doing("attach", { roll: open.id, free_roll: roll.id }), {
        icon: "next",
      }),
    roll.kind !== "free" && button("Change the call", instead(changeCall), { icon: "pencil" }),
    roll.id === open?.id && button("Put it aside", doing("put_aside"), { icon: "clock" }),
    throwers(roll).length > 0 && button("Swap names", instead(swapNames), { icon: "swap" }),
    button(roll.status === "waiting" ? "Cancel the call" : "Not a roll", () => dialog.closeAfter(voidRoll(roll)), {
      icon: "cross",
      look: "danger",
    }),
  ];
}
