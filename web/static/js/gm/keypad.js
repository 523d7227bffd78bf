// Typing dice in, on big face buttons.

import { h } from "../lib/dom.js";
import { send } from "../lib/send.js";
import { tray } from "../lib/tray.js";
import { counted } from "../lib/words.js";
import { button, footer, iconButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { die, diceRow, faceButtons } from "../ui/dice.js";

const wantedNow = () =>
  tray.state.game.open?.waiting_for.kind === "dice" ? tray.state.game.open.waiting_for : null;

export function openKeypad() {
  const faces = [];
  const askedFor = subject();
  let damageDie = null;

  const dialog = openDialog("Type the dice in", () => {
    const request = wantedNow();
    const wanted = request?.count == null ? null : request.count - request.have;
    const odd = request?.damage_die ? (damageDie ?? (request.have ? null : wanted - 1)) : null;
    const full = faces.length >= (wanted ?? tray.rulebook.limits.dice);
    const overtaken = subject() !== askedFor;
    const slot = (_, at) =>
      die(
        { face: faces[at], odd: request?.again || at === odd, mark: at === odd && "damage" },
        request?.damage_die && faces[at] && (() => (damageDie = at)),
      );
    const submit = () =>
      dialog.closeAfter(send("/api/throws", { faces, damage_die: odd ?? undefined, request: request?.name }));
    return [
      overtaken &&
        h(
          "p.notice",
          "The tray has moved on since you began. These dice would now count for what is named below.",
        ),
      h(
        "p",
        h("b", request?.prompt ?? "A free roll"),
        request?.damage_die && h("span.soft", " · Tap a die to make it the damage die."),
      ),
      h(
        ".typed",
        faces.length || wanted
          ? diceRow(Array.from({ length: Math.max(faces.length, wanted ?? 0) }, slot))
          : h("p.soft", "Tap each face"),
      ),
      faceButtons((face) => faces.push(face), {
        disabled: full,
        odd: request?.again || faces.length === odd,
      }),
      footer(
        iconButton("back", "Take the last die away", () => faces.pop(), { disabled: faces.length === 0 }),
        h(
          "span.aside.soft",
          wanted
            ? `${faces.length} of ${counted(wanted, "die", "dice")}`
            : counted(faces.length, "die", "dice"),
        ),
        button("Count them", submit, {
          look: "primary",
          disabled: faces.length === 0 || (wanted != null && faces.length !== wanted),
        }),
      ),
    ];
  });

  dialog.element.addEventListener("keydown", (event) => {
    const named = { Backspace: "Take the last die away" }[event.key] ?? `Face ${event.key}`;
    const key = [...dialog.element.querySelectorAll("button")].find((each) => each.ariaLabel === named);
    key?.click();
    // A button that has just been disabled would drop the focus, and with it the next key.
    const next =
      dialog.element.querySelector(".primary:enabled") ?? dialog.element.querySelector(".dialog-body");
    if (key) next.focus();
  });
}

/** What typed dice would be counted for, so that a change under the GM's fingers can be pointed out. */
function subject() {
  return `${tray.state.game.open?.id} ${wantedNow()?.name} ${wantedNow()?.have}`;
}

/** Ask for one face. `more` holds the other things that could be done with that die. */
export function askFace(title, shown, choose, more = () => null) {
  openDialog(title, (dialog) => [
    faceButtons((face) => (face === shown.face ? dialog.close() : dialog.closeAfter(choose(face))), {
      ...shown,
      current: shown.face,
    }),
    more(dialog),
  ]);
}
