// @ts-check
// nanoChrome on a player's phone: checks, the turn in a fight, and luck.

import { h } from "../../lib/dom.js";
import { tray } from "../../lib/tray.js";
import { sentence, signed } from "../../lib/words.js";
import { callFor, facts, openMenu, targetField } from "../../seat/calls.js";
import { button, folded, group, pickOne, row, toggle } from "../../ui/controls.js";
import { vitals } from "./drawing.js";
import { featFields, weapon } from "./fields.js";
import { act, luckUses, party, rulebook, world } from "./world.js";

/** @typedef {Record<string, any>} Sheet */

/** @type {Record<string, any>} */
const check = {};
/** @type {Record<string, any>} */
const attack = {};

/** @param {Sheet} sheet */
function checks(sheet) {
  const roll = (/** @type {string} */ name) => {
    const call = { kind: check.save ? "save" : "check", characteristic: name, skill: check.skill };
    return button([sentence(name), h("small", signed(sheet[name]))], () =>
      callFor({ ...call, target: check.target }, check),
    );
  };
  const skills = sheet.skills.map((/** @type {string} */ name) => ({ value: name, label: name }));
  return [
    pickOne("First a skill, if one applies", check, "skill", skills, { optional: true }),
    group(check.save ? "Save with" : "Check with", h(".pairs", rulebook().characteristics.map(roll))),
    folded("A save, or a target", toggle("It is a save", check, "save"), targetField(check)),
  ];
}

/** @param {Sheet} sheet */
function turn(sheet) {
  const now = world().fight?.turn;
  if (now?.who !== sheet.id) return null;
  const foes = world().characters.filter((/** @type {Sheet} */ other) => other.extra && !other.down);
  const passes = tray.state.seat.may_pass;
  Object.assign(attack, { who: sheet.id }, sheet.feat_taken && { feat: null, ally: null });
  const strike = (/** @type {Sheet} */ foe) =>
    button(`Attack ${foe.name}`, () => callFor({ ...attack, kind: "attack", against: foe.id }, attack), {
      key: foe.id,
      icon: "attack",
      look: "primary",
    });
  return [
    h(
      ".heading",
      h("h2", now.extra_action ? "Your extra action" : "Your turn"),
      passes && button("End turn", () => act("next_turn"), { icon: "next", look: now.acted && "primary" }),
    ),
    !now.acted && [
      sheet.weapons.length > 1 && weapon(attack),
      !sheet.feat_taken && featFields(attack, "A feat, if any"),
      h(".pairs", foes.map(strike)),
    ],
    h("hr"),
  ];
}

/** @param {Sheet} sheet */
function otherDeeds(sheet) {
  const { fight, characters } = world();
  const foes = characters.filter((/** @type {Sheet} */ other) => other.extra && !other.down);
  const entry = (/** @type {string} */ name, /** @type {object} */ call) => ({
    name,
    open: () => callFor(call, check),
  });
  const manoeuvres = tray.state.seat.may_pass && fight?.turn?.who === sheet.id;
  openMenu("Something else", [
    ...(manoeuvres
      ? [
          {
            name: "Supporting manoeuvre",
            hint: "Aim, charge: +1",
            open: () => act("manoeuvre", { support: true }),
          },
          { name: "Manoeuvre", hint: `${fight.turn.manoeuvres_left} left`, open: () => act("manoeuvre") },
        ]
      : []),
    entry("Movement", { kind: "movement" }),
    ...party().map((/** @type {Sheet} */ { id, name }) =>
      entry(`Heal ${name}`, { kind: "heal", patient: id }),
    ),
    ...foes.map((/** @type {Sheet} */ { id, name }) =>
      entry(`Stunt on ${name}`, { kind: "stunt", against: id }),
    ),
  ]);
}

/** @param {Sheet} sheet */
function spendLuck(sheet) {
  const use = (/** @type {{ name: string, label: string }} */ { name, label }) => ({
    name: sentence(label),
    open: () => act("spend_luck", { who: sheet.id, on: name }),
  });
  openMenu("One luck point for…", luckUses(sheet).map(use));
}

export default {
  vitals: (/** @type {Sheet} */ sheet) => vitals(sheet)?.[0],
  calls: (/** @type {Sheet} */ sheet) => [
    turn(sheet),
    checks(sheet),
    row(
      button("Spend luck", () => spendLuck(sheet), { icon: "star", disabled: sheet.luck === 0 }),
      button("Something else", () => otherDeeds(sheet), { icon: "more" }),
    ),
  ],
  sheet: (/** @type {Sheet} */ sheet) =>
    facts([
      ["Now", sheet.conditions.join(" · ")],
      [
        "Weapons",
        sheet.weapons.map((/** @type {Sheet} */ it) => `${it.name} ${signed(it.damage)}`).join(", "),
      ],
      ["Armour", sheet.armour],
      ["Nexus", sheet.nexus],
      ["Gear", sheet.gear.join(", ")],
      ["Money", sheet.money],
    ]),
};
