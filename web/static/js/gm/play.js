// The page that the GM plays on: the stage in the middle, and the calls under the thumb.

import { h } from "../lib/dom.js";
import { command, send } from "../lib/send.js";
import { tray } from "../lib/tray.js";
import { plain } from "../lib/words.js";
import { stageLook } from "../stage/outcome.js";
import { result, rollScene } from "../stage/roll.js";
import { prompt, rollKey, stage, stagedRoll, titleOf } from "../stage/stage.js";
import { countedDice } from "../stage/throws.js";
import { button, iconButton } from "../ui/controls.js";
import { diceLine } from "../ui/dice.js";
import { replacing } from "./calls.js";
import { addDie, correctDie, swapNames, throwers } from "./correct.js";
import { demoPanel, tumbleStage } from "./demo.js";
import { changeCall, claim, currentGame, gameNamed, otherCalls } from "./games.js";
import { openKeypad } from "./keypad.js";
import { offerButtons } from "./offers.js";
import { snapshot } from "./photo.js";
import { questionStage } from "./question.js";
import { openRoll, voidRoll } from "./roll-dialog.js";
import { waitingPanel } from "./waiting.js";
import { welcomeStage } from "./welcome.js";

export function playPage() {
  const game = currentGame();
  const [cast, turn] = [game.cast(), game.turn()];
  return h(
    ".play",
    { key: "play", class: [!cast && "no-cast", turn && "with-turn"] },
    h(".centre", tumbleStage() ?? centreStage(), turn, dock(game)),
    cast && h("section.cast.panel", { "aria-label": "Characters" }, cast),
    h(".rail", tray.state.tray.demo && demoPanel(), waitingPanel(), log()),
  );
}

function centreStage() {
  const { game, rolls } = tray.state;
  if (game.question) return questionStage(game.question);
  const roll = stagedRoll(tray.state);
  if (roll) return rollStage(roll);
  if (rolls.length === 0) return welcomeStage();
  return stage({
    key: "ready",
    scene: [prompt("Ready"), h("p.hint", "Throw some dice, or call for a roll.")],
  });
}

function rollStage(roll) {
  const photo = roll.throws.findLast((thrown) => thrown.photo)?.photo;
  return stage({
    key: rollKey(roll),
    look: stageLook(roll),
    title: titleOf(roll),
    secret: roll.secret,
    tools: [
      roll.status === "waiting" &&
        button("Cancel", () => command("cancel"), { icon: "cross", look: "plain chip" }),
      roll.status === "done" &&
        button("Not a roll", () => voidRoll(roll), { icon: "cross", look: "plain chip" }),
      iconButton("more", "Details of this roll", () => openRoll(roll), { look: "plain" }),
    ],
    scene: rollScene(roll, { onDie: (index, at) => correctDie(roll, index, at), beside: snapshot(photo) }),
    actions: [
      roll.waiting_for && answers(roll, roll.waiting_for),
      throwers(roll).length > 0 && button("Swap names", () => swapNames(roll), { icon: "swap" }),
      roll.id === tray.state.game.called_from_a_seat &&
        "target" in roll.call &&
        button(roll.target == null ? "Set the target" : "Change the target", () => changeCall(roll), { icon: "pencil" }),
      roll.uncalled && button("Say what it was for", () => claim(roll)),
      gameNamed(roll.system).actions(roll),
      offerButtons(roll),
    ],
  });
}

function answers(roll, request) {
  if (request.kind === "choice") {
    return request.options.map(({ option, label }) =>
      button(label, () => command("choose", { option }), { look: "primary" }),
    );
  }
  const loose = tray.state.game.just_thrown;
  const part = roll.throws.findLastIndex((thrown) => thrown.request === request.name);
  const next = (other) =>
    button(`${other.who ?? other.title} throws now`, () => command("next_thrower", { request: other.name }));
  return [
    loose && button(loose.label, () => command("use_thrown"), { look: "primary", icon: "check" }),
    request.have > 0 && [
      button("It missed one", () => addDie(roll, part), { icon: "plus" }),
      button("Not a roll", () => command("not_a_roll"), { icon: "cross" }),
    ],
    tray.state.health.camera.state === "ok" &&
      !tray.state.tray.demo &&
      button("Read the tray", () => send("/api/setup/read"), { icon: "camera" }),
    request.count != null && button("Let the tray roll", () => command("tray_roll"), { icon: "die" }),
    request.have === 0 && roll.also_waiting.map(next),
  ];
}

function dock(game) {
  const { again } = tray.state.game;
  return h(
    "nav.dock",
    { "aria-label": "Calls" },
    game.dock(),
    button("Again", () => replacing((replace) => command("again", { replace })), {
      icon: "again",
      title: again,
      disabled: !again,
    }),
    button("Type dice", openKeypad, { icon: "keypad" }),
    button("More", otherCalls, { icon: "more" }),
  );
}

function log() {
  const rolls = tray.state.rolls.filter((roll) => roll.status !== "cancelled");
  const entry = (roll) =>
    h(
      "li",
      { key: roll.id },
      h(
        "button.entry",
        { onclick: () => openRoll(roll) },
        h("span.what", roll.secret && h("b", "Secret · "), titleOf(roll)),
        result(roll),
        h("span.total", roll.verdict && roll.total != null && plain(roll.total)),
        roll.parts.length === 0 && diceLine(countedDice(roll)),
      ),
    );
  return h(
    "section.log.panel",
    h(".heading", h("h2.label", "Latest rolls")),
    rolls.length > 0 ? h("ol", rolls.map(entry)) : h("p.empty", "Every roll is kept here."),
  );
}
