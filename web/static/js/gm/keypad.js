// Typing dice in, on big face buttons.

import { readPhotoButton } from "../camera/offers.js";
import { h } from "../lib/dom.js";
import { send } from "../lib/send.js";
import { tray } from "../lib/tray.js";
import { counted } from "../lib/words.js";
import { drawingOf } from "../stage/drawings.js";
import { wantedDice } from "../stage/throws.js";
import { button, footer, iconButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { die, diceRow, faceButtons } from "../ui/dice.js";
import { kindName } from "../ui/kinds.js";
import { kindButtons, kindsFor } from "./faces.js";
import { followKeys } from "./keys.js";

const wantedNow = () =>
  tray.state.game.open?.waiting_for.kind === "dice" ? tray.state.game.open.waiting_for : null;

export function openKeypad() {
  const typed = [];
  const askedFor = subject();
  let damageDie = null;
  let kind = null;

  const view = (dialog) => {
    const { open, game } = tray.state.game;
    const request = wantedNow();
    if (tray.state.seat && !tray.state.seat.requests.includes(request?.name)) return null;
    const slots = request?.count == null ? null : wantedDice(request);
    const kindsAt = (at) =>
      slots?.[at] ? [slots[at].sides, slots[at].also].filter(Boolean) : kindsFor(open?.system ?? game, request);
    const kinds = kindsAt(slots ? Math.min(typed.length, slots.length - 1) : 0);
    const sides = kinds.includes(kind) ? kind : kinds[0];
    const odd = request?.damage_die ? (damageDie ?? (request.have ? null : slots.length - 1)) : null;
    const oddCaption = drawingOf(open?.system).oddCaption(open);
    const tinted = (at) => at === odd || (request?.again && open.throws.some((it) => it.marks_damage_die));
    const slot = (_, at) =>
      die(
        { ...slots?.[at], ...typed[at], odd: tinted(at), mark: at === odd && oddCaption },
        request?.damage_die && typed[at] && (() => (damageDie = at)),
      );
    const next = slots?.[typed.length];
    const fitting = typed.every((each, at) => kindsAt(at).includes(each.sides));
    const submit = () => {
      // Bare faces go to the request's dice in order, which also says which of two alike is which.
      const inOrder = typed.every((each, at) => each.sides === (slots?.[at].sides ?? 6));
      const dice = inOrder ? { faces: typed.map(({ face }) => face) } : { dice: typed };
      return dialog.closeAfter(send("/api/throws", { ...dice, damage_die: odd ?? undefined, request: request?.name }));
    };
    return [
      subject() !== askedFor &&
        h(
          "p.notice",
          "The tray has moved on since you began. These dice would now count for what is named below.",
        ),
      h(
        "p",
        h("b", request?.prompt ?? "A free roll"),
        request?.damage_die && h("span.soft", " · Tap a die to make it the damage die."),
        next && request.dice.length > 1 && h("span.soft", ` · Now: ${pileName(next)}`),
      ),
      h(
        ".typed",
        typed.length || slots
          ? diceRow(Array.from({ length: Math.max(typed.length, slots?.length ?? 0) }, slot))
          : h("p.soft", "Tap each face"),
      ),
      kindButtons(kinds, sides, (other) => (kind = other)),
      faceButtons((face) => typed.push({ sides, face }), {
        sides,
        colour: next?.colour,
        disabled: typed.length >= (slots?.length ?? tray.rulebook.limits.dice),
        odd: tinted(typed.length),
      }),
      footer(
        iconButton("back", "Take the last die away", () => typed.pop(), { disabled: typed.length === 0 }),
        h(
          "span.aside.soft",
          slots
            ? `${typed.length} of ${counted(slots.length, "die", "dice")}`
            : counted(typed.length, "die", "dice"),
        ),
        button("Count them", submit, {
          look: "primary",
          disabled: typed.length === 0 || !fitting || (slots != null && typed.length !== slots.length),
        }),
      ),
    ];
  };
  const photo = () => tray.state.gm && readPhotoButton({ look: "plain chip", then: () => keypad.close() });
  const keypad = openDialog("Type the dice in", view, { tag: photo });
  followKeys(keypad.element);
}

const pileName = ({ colour, name, sides }) => [colour, name, kindName(sides)].filter(Boolean).join(" ");

/** What typed dice would be counted for, so that a change under the GM's fingers can be pointed out. */
function subject() {
  return `${tray.state.game.open?.id} ${wantedNow()?.name} ${wantedNow()?.have}`;
}
