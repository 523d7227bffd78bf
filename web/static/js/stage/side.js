// Beside the table's stage: the fight or the party, the projects, and the rolls before this one.

import { h } from "../lib/dom.js";
import { icon } from "../ui/icons.js";
import { meter, vitals } from "./numbers.js";
import { result } from "./roll.js";
import { stagedRoll, titleOf } from "./stage.js";

const EARLIER = 5;

export function sidePanels(state) {
  const { characters, fight, projects = [] } = state.game[state.game.game];
  const earlier = state.rolls
    .filter((roll) => roll.status === "done" && roll.id !== stagedRoll(state)?.id)
    .slice(0, EARLIER);
  const panels = [
    fight?.order.length > 0
      ? panel(`Round ${fight.round}`, order(fight, characters))
      : panel(
          "The party",
          characters.map((sheet) => seat(sheet)),
        ),
    ...projects
      .filter((project) => project.status === "open")
      .map((project) => panel(project.name, obstacles(project))),
    panel(
      "Earlier",
      earlier.map((roll) => h("li.past", h("span", titleOf(roll)), result(roll))),
    ),
  ].filter(Boolean);
  return panels.length > 0 && h("aside.side", panels);
}

function panel(label, items) {
  return items.length > 0 && h("section.panel", h("h2.label", label), h("ul", items));
}

function order(fight, characters) {
  return fight.order.map((turn) =>
    seat(
      characters.find(({ id }) => id === turn.who),
      turn,
    ),
  );
}

function seat(sheet, turn = {}) {
  const [numbers, bar] = (!turn.extra_action && vitals(sheet)) || [];
  const note = turn.extra_action ? "extra action" : sheet.down ? "down" : sheet.surprised && "surprised";
  return h(
    "li.seat",
    { class: [turn.now && "current", sheet.down && "down"] },
    h("div", h("b", turn.now && icon("next"), sheet.name), note && h("small", note), numbers),
    bar,
    sheet.surprised && meter(sheet.recovered / sheet.surprise),
  );
}

function obstacles(project) {
  return project.obstacles.map(({ name, solved }) =>
    h("li.past", h("span", name), solved && h("span.result.success", icon("check"), "Solved")),
  );
}
