// The tray's question about a throw: the picture, its best guess, and one tap to accept it.

import { h } from "../lib/dom.js";
import { command } from "../lib/send.js";
import { refresh, tray } from "../lib/tray.js";
import { counted } from "../lib/words.js";
import { drawingOf } from "../stage/drawings.js";
import { working } from "../stage/roll.js";
import { prompt, stage, titleOf } from "../stage/stage.js";
import { drawn } from "../stage/throws.js";
import { button, row } from "../ui/controls.js";
import { die, diceRow } from "../ui/dice.js";
import { faceName } from "../ui/kinds.js";
import { askEither, askFace, kindsFor } from "./faces.js";
import { markedPhoto } from "./photo.js";

const HINTS = { damage_die: "Tap the damage die.", too_many: "Tap a die to count it or leave it out." };
// Questions that aren't about which dice lie there.
const COMPLETE = ["damage_die", "dependent", "earlier", "twice"];
// Answers that count none of the dice as they are shown.
const OUTRIGHT = ["dismiss", "thrown_again"];

let draft = { about: null };

/** Each die as the tray would count it, or null if it would be left out. */
const guessOf = ({ faces, dice }) =>
  faces.map((face, at) => (face == null ? null : { sides: dice[at]?.sides ?? 6, face }));

/** On a player's phone, only what the tray doubts can be changed, unless they may type dice in. */
const mayChangeAny = () => tray.state.seat?.may_type ?? true;

export function questionStage(question) {
  const about = JSON.stringify(question);
  if (draft.about !== about) draft = { about, dice: guessOf(question) };
  const { open, held, first_held: first, game } = tray.state.game;
  const roll = tray.state.rolls?.find(({ id }) => id === question.roll) ?? open;
  const oddCaption = question.marks_damage_die && drawingOf(open?.system ?? game).oddCaption(open);
  const dice = draft.dice.map((now, at) => {
    const seen = question.dice[at] ?? {};
    const shown = drawn({ ...seen, ...now }, at === question.damage_die && oddCaption);
    const doubtful = question.doubtful.includes(at) && now?.face === seen.face && now.sides === seen.sides;
    const mark = !now ? "left out" : doubtful ? "unsure" : shown.mark;
    const mayTap = mayChangeAny() || question.doubtful.includes(at) || question.reason in HINTS;
    return die({ ...shown, doubtful, dropped: !now, mark }, mayTap && (() => tapDie(question, at, shown)));
  });
  const what = question.reason === "other_kind" ? "kind" : "face";
  const hint = HINTS[question.reason] ?? (dice.length > 0 && `If a ${what} is wrong, tap that die.`);
  const next = first ? `${held > 1 ? ", first" : ":"} ${first}` : "";
  const later = held > 0 && `${counted(held, "later throw")} will be counted next${next}. `;
  return stage({
    key: `question ${question.photo} ${question.reason}`,
    look: ["question"],
    title: question.reason === "dependent" ? "A correction" : roll ? titleOf(roll) : "Free roll",
    secret: roll?.secret,
    scene: [
      prompt(question.prompt),
      (question.photo || dice.length > 0) &&
        h(".evidence", question.photo && markedPhoto(question.photo, question.dice), diceRow(dice)),
      question.differences?.length > 0 && working(question.differences),
      (hint || later) && h("p.hint", later, hint),
    ],
    actions: actions(question),
  });
}

const isEither = ({ doubts, options }) => Boolean(doubts[0]?.either?.includes(Number(options[0].option)));
const isChanged = (question) => JSON.stringify(draft.dice) !== JSON.stringify(guessOf(question));

function actions(question) {
  const kept = draft.dice.filter(Boolean);
  const count = `Count ${kept.length > 6 ? `${kept.length} dice` : kept.map(faceName).join(" ")}`;
  // With no guess to accept, there is something to count once the GM has named a die.
  const unguessed = question.options.every(({ option }) => OUTRIGHT.includes(option));
  // Once the dice have been changed, an option that names a face no longer says what would count.
  const namesFaces = isChanged(question) && isEither(question);
  const offered = namesFaces ? question.options.filter(({ option }) => OUTRIGHT.includes(option)) : question.options;
  const options = [(unguessed || namesFaces) && kept.length > 0 && { label: count }, ...offered].filter(Boolean);
  const reworded = { accept: count, join: "One throw", add: "Add them up" };
  const choice = ({ option, label }, index) => {
    const outright = OUTRIGHT.includes(option);
    const first = !outright && (index === 0 || isEither(question));
    const words = isChanged(question) ? (reworded[option] ?? label) : label;
    return button(words, () => (outright ? command("answer", { option }) : answer(question, option)), {
      look: first && "primary",
      icon: first && !(option && isEither(question)) && "check",
      disabled: option === "accept" && kept.length === 0,
    });
  };
  const addDie = () =>
    askFace("The die that it missed", {}, kinds(question), (added) => edit(() => draft.dice.push(added)));
  const add = button(draft.dice.length > 0 ? "It missed one" : "Say what it shows", addDie, { icon: "plus" });
  const mayAdd = mayChangeAny() || question.doubts.some((doubt) => doubt.die == null);
  return [options.map(choice), mayAdd && !COMPLETE.includes(question.reason) && kept.length < room(question) && add];
}

function requests() {
  const { open } = tray.state.game;
  return open ? [open.waiting_for, ...open.also_waiting] : [];
}

/** With one more die, the throw may be somebody else's, or stand instead of the dice thrown first. */
function room({ request, reason }) {
  const left = ({ count, have }) => (count == null ? Infinity : reason === "fiddled" ? count : count - have);
  return request && reason !== "joined" ? Math.max(...requests().map(left)) : Infinity;
}

function kinds(question) {
  const { open, game } = tray.state.game;
  return kindsFor(open?.system ?? game, requests().find(({ name }) => name === question.request));
}

function answer(question, option) {
  if (!isChanged(question)) return command("answer", { option });
  const faces = draft.dice.map((now, at) => (now && now.sides === question.dice[at]?.sides ? now.face : now));
  const damageDie = draft.dice[question.damage_die] ? question.damage_die : undefined;
  return command("answer", { option, faces, damage_die: damageDie });
}

function edit(change) {
  change();
  refresh();
  return true;
}

function tapDie(question, at, shown) {
  const { about } = draft;
  const set = (now) => edit(() => about === draft.about && (draft.dice[at] = now));
  if (question.reason === "damage_die") return command("answer", { damage_die: at });
  if (!draft.dice[at] && kinds(question).includes(shown.sides)) return set({ sides: shown.sides, face: shown.face });
  // With one doubt, naming the face settles it. Otherwise the GM goes on, and counts them when done.
  const settles = question.reason === "unsure" && question.doubts.length === 1 && question.doubtful[0] === at;
  const name = (now) => set(now) && (!settles || about !== draft.about || answer(question));
  const askAny = () =>
    askFace("What does it show?", shown, kinds(question), name, (dialog) =>
      row(button("Leave this die out", () => dialog.closeAfter(set(null)), { icon: "minus" })),
    );
  // With one such die, the two faces are the question's own buttons, so a tap on it means neither.
  const either = !settles && draft.dice[at] && question.doubts.find((doubt) => doubt.die === at)?.either;
  return either ? askEither(shown, either, name, askAny) : askAny();
}
