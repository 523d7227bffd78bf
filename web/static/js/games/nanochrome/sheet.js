// A character's sheet, with the numbers that change in play on top.

import { makingRoom, usualTray } from "../../gm/calls.js";
import { nameField, openSheetDialog } from "../../gm/cast.js";
import { h } from "../../lib/dom.js";
import { tray } from "../../lib/tray.js";
import { sentence } from "../../lib/words.js";
import { button, group, named, namedRows, pickMany, row, stepper } from "../../ui/controls.js";
import { asField } from "../../ui/faults.js";
import { bookNumber, bookStepper, warned } from "./book.js";
import { bookHitPoints, following, overruled } from "./derived.js";
import { act, luckUses, rulebook, SYSTEM, sheetOf, world } from "./world.js";

const TRAITS = [
  { value: "ranged", label: "Ranged" },
  { value: "skilled", label: "Skilled" },
];

export function newCharacter() {
  const ranks = Object.fromEntries(rulebook().characteristics.map((name) => [name, 1]));
  openSheet({ name: "", ...ranks, armour: 0, nexus: 0, skills: [], weapons: [] });
}

export function openSheet(first) {
  const skills = first.skills.map((name) => ({ name }));
  const weapons = structuredClone(first.weapons);
  let held = {};
  const fields = (draft, sheet, dialog) => {
    const now = following(draft, sheet);
    held = overruled(draft, sheet);
    const lasting = [lastingFields(draft, sheet, now, skills, weapons), belongings(draft)];
    return sheet.id ? [liveNumbers(draft, sheet, now), deeds(sheet, dialog), h("hr"), lasting] : lasting;
  };
  const lists = () => ({ skills: named(skills).map(({ name }) => name), weapons: named(weapons) });
  const save = (name, sent, options) => act(name, sent.set ? { ...sent, set: { ...held, ...sent.set } } : sent, options);
  openSheetDialog({ sheetOf, act: save }, first, { fields, lists });
}

function liveNumbers(draft, sheet, now) {
  const most = now.max_hit_points ?? sheet.max_hit_points;
  return h(
    ".steppers",
    stepper(`Hit points, of ${most}`, now, "hit_points", sheet.extra ? {} : { max: most }),
    stepper("Defence", now, "defence"),
    sheet.in_fight && stepper("Initiative", draft, "initiative", { min: -99, blank: "–", start: 10 }),
    !sheet.extra && [
      stepper("Luck", now, "luck"),
      stepper(`Connection, of ${now.max_connection}`, now, "connection", { max: now.max_connection }),
      stepper("Wounds", draft, "wounds"),
    ],
  );
}

function deeds(sheet, dialog) {
  const deed = (label, name, fields, props) =>
    button(label, () => dialog.closeAfter(act(name, fields)), { look: "chip", ...props });
  const who = sheet.id;
  const join = () => dialog.closeAfter(makingRoom(() => act("join_fight", { fighters: [who], tray: usualTray(SYSTEM) })));
  const uses = luckUses(sheet).map(({ name, label }) =>
    deed(sentence(label), "spend_luck", { who, on: name }, { disabled: sheet.luck === 0 }),
  );
  return [
    !sheet.extra && group("Spend a luck point on", h(".chips", uses)),
    h(
      ".chips",
      deed("Refill", "refill", { who }, { icon: "heart" }),
      sheet.in_fight && deed("Leave the fight", "leave_fight", { who }),
      world().fight && !sheet.in_fight && button("Join the fight", join, { look: "chip" }),
    ),
  ];
}

function lastingFields(draft, sheet, now, skills, weapons) {
  const maxlength = tray.rulebook.limits.name;
  const ranks = rulebook().characteristics.map((name) => bookStepper(sentence(name), draft, name, "rank"));
  const book = bookHitPoints(draft);
  const most = warned(
    stepper("Maximum hit points", now, "max_hit_points"),
    (now.max_hit_points ?? book) !== book && book,
  );
  return [
    row(nameField(draft, { autofocus: !sheet.id })),
    sheet.extra
      ? row(bookNumber("Power", draft, "power", "power"), most)
      : [
          h(".steppers", ranks),
          row(bookNumber("Armour", draft, "armour", "armour"), bookNumber("Nexus", draft, "nexus", "nexus"), most),
        ],
    !sheet.id && h("p.preview", `Defence ${now.defence} · Luck ${now.luck} · Connection ${now.connection}`),
    namedRows("Skills", skills, {}, { maxlength }),
    namedRows(
      "Weapons (the first is the usual one)",
      weapons,
      { damage: 0, ranged: false, skilled: false },
      { maxlength, more: weaponFields },
    ),
  ];
}

function weaponFields(weapon) {
  const traits = { on: TRAITS.map(({ value }) => value).filter((trait) => weapon[trait]) };
  const keep = () => TRAITS.forEach(({ value }) => (weapon[value] = traits.on.includes(value)));
  return [
    bookNumber("Damage", weapon, "damage", "weapon"),
    pickMany("Kind", traits, "on", TRAITS, { then: keep }),
  ];
}

function belongings(draft) {
  const { money, notes } = rulebook().limits;
  return [
    h(".money", stepper("Money", draft, "money", { min: -money, max: money })),
    row(
      textArea("Gear, one thing a line", draft, "gear"),
      textArea("Your notes, which players never see", draft, "notes", { maxlength: notes }),
    ),
  ];
}

function textArea(label, draft, name, props) {
  const oninput = ({ target }) => (draft[name] = target.value);
  const value = [draft[name] ?? ""].flat().join("\n");
  const area = h("textarea", { rows: 4, dir: "auto", value, oninput, ...props });
  return asField(h("label.field.grow.lines", h("span.label", label), area), label, draft, name);
}
