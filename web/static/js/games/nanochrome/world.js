import { gameOf } from "../../gm/cast.js";

export const SYSTEM = "nanochrome";

export const { world, rulebook, sheetOf, act } = gameOf(SYSTEM);

export const party = () => world().characters.filter((sheet) => !sheet.extra);

export const extras = () => world().characters.filter((sheet) => sheet.extra);

/** Luck can't be spent on what is full. */
export const luckUses = (sheet) => rulebook().luck_uses.filter(({ name }) => !(sheet[name] >= sheet[`max_${name}`]));

/** Everybody but the extras who are out, unless a roll being corrected has `named` them. */
export const present = (...named) =>
  world().characters.filter((sheet) => !(sheet.extra && sheet.down) || named.includes(sheet.id));

/** Those on the same side as `sheet`, or with `foes` the other, who are in the fight if there is one. */
export function side(sheet, { foes = false } = {}) {
  const standing = world().characters.filter(
    (other) => other.id !== sheet?.id && !other.down && (other.in_fight || !sheet?.in_fight),
  );
  return sheet ? standing.filter((other) => (other.extra !== sheet.extra) === foes) : standing;
}
