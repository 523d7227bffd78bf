// A nanoChrome character's numbers at a glance.

import { h } from "../lib/dom.js";
import { icon } from "../ui/icons.js";

export function meter(share, { low = false } = {}) {
  return h("span.meter", { "--share": share, class: low && "low" });
}

const number = (mark, words, value) =>
  h("span", { role: "img", "aria-label": `${words} ${value}`, title: words }, icon(mark), String(value));

/** The players' view of an extra has no numbers, and so shows none. */
export function vitals(sheet, { brief = false } = {}) {
  if (sheet.hit_points == null) return null;
  const whole = !brief && !sheet.extra;
  const share = sheet.hit_points / (sheet.max_hit_points || 1);
  return [
    h(
      "span.numbers",
      number("heart", "Hit points", brief ? sheet.hit_points : `${sheet.hit_points}/${sheet.max_hit_points}`),
      number("defence", "Defence", sheet.defence),
      whole && [number("star", "Luck", sheet.luck), number("bolt", "Connection", sheet.connection)],
      whole && sheet.wounds > 0 && number("warning", "Wounds", sheet.wounds),
    ),
    !brief && meter(share, { low: share <= 1 / 3 }),
  ];
}
