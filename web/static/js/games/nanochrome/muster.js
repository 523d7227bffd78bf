// Bringing people on: quick extras, a new fight, and latecomers to one.

import { makingRoom, usualTray } from "../../gm/calls.js";
import { asOptions } from "../../gm/cast.js";
import { h } from "../../lib/dom.js";
import { tray } from "../../lib/tray.js";
import { button, footer, numbers, pickMany, pickOne, row, stepper, textField } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialog.js";
import { bookNumber, warned } from "./book.js";
import { act, party, SYSTEM, world } from "./world.js";

const AMBUSH = [
  { value: null, label: "Nobody" },
  { value: "party", label: "The party" },
  { value: "extras", label: "The extras" },
];
const FEW = numbers([1, 2, 3, 4, 5]);
const INITIATIVE = {
  thrown: { label: "Players throw", fields: {} },
  tray: { label: "The tray rolls", fields: { tray: "all" } },
  secret: { label: "In secret", fields: { secret: true } },
  later: { label: "Draw now, fight later", fields: { later: true } },
};

const blankExtras = () => ({ name: "", count: null, power: 1, weapon: 0, hit_points: null });

/** Extras count once they have a name or a number. */
const wanted = (kinds) =>
  kinds
    .filter(({ name, count }) => name.trim() || count)
    .map((kind) => ({ ...kind, name: kind.name.trim() || "Extra", count: kind.count ?? 1 }));

function extrasFields(kind, autofocus) {
  const { name, members, number } = tray.rulebook.limits;
  const usual = 5 + 5 * kind.power;
  const count =
    kind.count > FEW.length
      ? stepper("How many", kind, "count", { min: 1, max: members })
      : pickOne("How many", kind, "count", [...FEW, { value: FEW.length + 1, label: "More" }], {
          optional: true,
        });
  return [
    row(
      textField("New extras", kind, "name", {
        maxlength: name,
        placeholder: "Guard, Drone, Big Hair…",
        autofocus,
      }),
      count,
      warned(
        stepper("Hit points", kind, "hit_points", { min: 1, max: number, start: usual, blank: String(usual) }),
        (kind.hit_points ?? usual) !== usual && usual,
      ),
    ),
    row(bookNumber("Power", kind, "power", "power"), bookNumber("Weapon", kind, "weapon", "weapon")),
  ];
}

export function addExtras() {
  const kind = blankExtras();
  const view = (dialog) => {
    const [extras] = wanted([kind]);
    return [
      extrasFields(kind, true),
      footer(
        button("Add", () => dialog.closeAfter(act("add_extras", extras)), {
          look: "primary",
          disabled: !extras,
        }),
      ),
    ];
  };
  openDialog("Quick extras", view, { wide: true });
}

export function startFight() {
  const draft = {
    fighters: party().map(({ id }) => id),
    initiative: world().fight ? "later" : "thrown",
    label: "",
  };
  muster(
    "A fight",
    draft,
    world().characters,
    world().fight ? ["later"] : Object.keys(INITIATIVE),
    "start_fight",
  );
}

export function joinFight() {
  const outside = world().characters.filter((sheet) => !sheet.in_fight);
  muster("Join the fight", { fighters: [], initiative: "thrown" }, outside, ["thrown", "tray"], "join_fight");
}

function muster(title, draft, sheets, ways, name) {
  const kinds = [blankExtras()];
  draft.ambush = null;
  const view = (dialog) => {
    const { fighters, ambush, initiative, label } = draft;
    const fields = {
      fighters,
      ambush,
      extras: wanted(kinds),
      tray: usualTray(SYSTEM),
      ...INITIATIVE[initiative].fields,
      label: label || undefined,
    };
    return [
      pickMany("Who fights", draft, "fighters", asOptions(sheets)),
      kinds.map((kind, index) => h(".part", extrasFields(kind, index === 0))),
      row(
        pickOne("Who ambushes", draft, "ambush", AMBUSH),
        pickOne(
          "Initiative",
          draft,
          "initiative",
          ways.map((value) => ({ value, ...INITIATIVE[value] })),
        ),
      ),
      initiative === "later" &&
        row(
          textField("Call it", draft, "label", {
            maxlength: tray.rulebook.limits.label,
            placeholder: "The ambush at the docks",
          }),
        ),
      footer(
        button("Other extras too", () => kinds.push(blankExtras()), { icon: "plus", look: "aside" }),
        button("Roll initiative", () => dialog.closeAfter(makingRoom(() => act(name, fields))), {
          look: "primary",
          disabled: fighters.length + fields.extras.length === 0,
        }),
      ),
    ];
  };
  openDialog(title, view, { wide: true });
}
