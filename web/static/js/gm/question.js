// The tray's question about a throw: the picture, its best guess, and one tap to accept it.

import { h } from "../lib/dom.js";
import { command } from "../lib/send.js";
import { refresh, tray } from "../lib/tray.js";
import { counted } from "../lib/words.js";
import { drawn } from "../stage/roll.js";
import { prompt, stage } from "../stage/stage.js";
import { button, row } from "../ui/controls.js";
import { die, diceRow } from "../ui/dice.js";
import { askFace } from "./keypad.js";
import { markedPhoto } from "./photo.js";

const HINTS = { damage_die: "Tap the damage die.", too_many: "Tap a die to count it or leave it out." };

let draft = { about: null };

export function questionStage(question) {
  const about = JSON.stringify(question);
  if (draft.about !== about) draft = { about, faces: [...question.faces], damageDie: question.damage_die };
  const { open, held, game } = tray.state.game;
  const marksOdd = (open?.system ?? game) === "nanochrome";
  const dice = draft.faces.map((face, at) => {
    const seen = question.dice[at] ?? {};
    const shown = drawn({ ...seen, face: face ?? seen.face }, marksOdd && at === draft.damageDie);
    const doubtful = question.doubtful.includes(at) && face === seen.face;
    const mark = face == null ? "left out" : doubtful ? "unsure" : shown.mark;
    return die({ ...shown, doubtful, dropped: face == null, mark }, () => tapDie(question, at, shown));
  });
  return stage({
    key: `question ${question.photo} ${question.reason}`,
    look: ["question"],
    title: open?.title ?? "Free roll",
    secret: open?.secret,
    scene: [
      prompt(question.prompt),
      h(".evidence", question.photo && markedPhoto(question.photo, question.dice), diceRow(dice)),
      h(
        "p.hint",
        HINTS[question.reason] ?? "If a face is wrong, tap that die.",
        held > 0 && ` ${counted(held, "later throw")} will be counted next.`,
      ),
    ],
    actions: actions(question),
  });
}

function actions(question) {
  const kept = draft.faces.filter(Boolean);
  const changed = String(draft.faces) !== String(question.faces);
  const options = question.options.map(({ option, label }, index) => {
    const words =
      changed && option === "accept"
        ? `Count ${kept.length > 6 ? `${kept.length} dice` : kept.join(" ")}`
        : label;
    const look = index === 0 && "primary";
    return button(words, () => (option === "dismiss" ? command("answer", { option }) : answer(option)), {
      look,
      icon: index === 0 && "check",
    });
  });
  const addDie = () => askFace("The die that it missed", {}, (face) => edit(() => draft.faces.push(face)));
  return [options, question.reason !== "damage_die" && button("It missed one", addDie, { icon: "plus" })];
}

function answer(option) {
  const damageDie = draft.faces[draft.damageDie] ? draft.damageDie : undefined;
  return command("answer", { option, faces: draft.faces, damage_die: damageDie });
}

function edit(change) {
  change();
  refresh();
  return true;
}

function tapDie(question, at, shown) {
  const { about } = draft;
  if (question.reason === "damage_die") return command("answer", { damage_die: at });
  if (draft.faces[at] == null) return edit(() => (draft.faces[at] = shown.face));
  // With one doubt, naming the face settles it. Otherwise the GM goes on, and counts them when done.
  const settles = question.reason === "unsure" && question.doubts.length === 1 && question.doubtful[0] === at;
  const setFace = (face) =>
    about !== draft.about || (edit(() => (draft.faces[at] = face)) && (!settles || answer()));
  const leaveOut = (dialog) =>
    dialog.closeAfter(about !== draft.about || edit(() => (draft.faces[at] = null)));
  return askFace("What does it show?", shown, setFace, (dialog) =>
    row(button("Leave this die out", () => leaveOut(dialog), { icon: "minus" })),
  );
}
