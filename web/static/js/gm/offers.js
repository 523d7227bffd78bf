// What may still be chosen after a verdict. An offer says which fields it needs, and its form follows.

import { h } from "../lib/dom.js";
import { command } from "../lib/send.js";
import { tray } from "../lib/tray.js";
import { button, footer, group, pickOne, row, stepper, textField } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { die, diceRow } from "../ui/dice.js";
import { filled, openCallMenu } from "./calls.js";
import { gameNamed } from "./games.js";

export function offerButtons(roll, then) {
  const take = (offer) => {
    const own = gameNamed(roll.system).offerForm(roll, offer);
    if (own) return own();
    const send = (pick) => command("take", { roll: roll.id, offer: offer.name, ...pick });
    if (offer.needs.length === 0) return send();
    if (offer.needs.join() !== "who") return openOffer(offer, send);
    openCallMenu(offer.label, offer.options.map(({ option, label }) => ({ name: label, open: () => send({ who: option }) })));
  };
  return roll.offers.map((offer) => button(offer.label, () => (then?.(), take(offer))));
}

function openOffer(offer, send) {
  const pick = { number: offer.needs.includes("number") ? offer.number : null };
  const options = offer.options.map(({ option, label }) => ({ value: option, label }));
  const { number, dice, label } = tray.rulebook.limits;
  const spends = offer.needs.includes("option") && offer.needs.includes("number");
  const picked = new Set();
  const onOption = (option) => {
    picked.clear();
    Object.assign(pick, { faces: null }, spends && { number: option && 1 });
  };
  const fields = {
    option: () =>
      pickOne(spends ? "It costs" : "Which", pick, "option", options, { optional: spends, then: onOption }),
    who: () => pickOne("Who", pick, "who", options, { optional: true }),
    number: () =>
      (spends ? pick.option : true) &&
      stepper(spends ? "Points" : "Target", pick, "number", { min: 1, max: number }),
    dice: () => stepper("Dice", pick, "dice", { min: 1, max: dice, start: 10, blank: "auto" }),
    note: () => row(textField("A note, if you like", pick, "note", { maxlength: label })),
    shares: () => shares(pick, offer),
    faces: () => faces(pick, offer, picked),
  };
  openDialog(offer.label, (dialog) => [
    offer.needs.map((need) => fields[need]()),
    footer(button("Confirm", () => dialog.closeAfter(send(filled(pick))), { look: "primary" })),
  ]);
}

/** Points are moved from the first, who was the target, to the others. */
function shares(pick, offer) {
  const [first, ...others] = offer.options;
  pick.shares ??= Object.fromEntries(others.map(({ option }) => [option, 0]));
  const left = offer.number - others.reduce((sum, { option }) => sum + (pick.shares[option] ?? 0), 0);
  pick.shares[first.option] = left;
  return h(
    ".stack",
    h("p.preview", h("b", first.label), ` takes ${left} of the ${offer.number}.`),
    row(
      others.map(({ option, label }) =>
        stepper(label, pick.shares, option, { max: pick.shares[option] + left }),
      ),
    ),
  );
}

/** The dice to give up, picked one by one in place of an option. */
function faces(pick, offer, picked) {
  const flip = (at) => {
    if (!picked.delete(at)) picked.add(at);
    Object.assign(pick, { option: null, faces: [...picked].map((index) => offer.faces[index]) });
  };
  const dice = offer.faces.map((face, at) =>
    die({ face, dropped: picked.has(at), mark: picked.has(at) && "out" }, () => flip(at)),
  );
  return group("Or tap the dice to give up", h(".typed", diceRow(dice)));
}
