// Calling for a roll. A form's draft is the call itself, so one form opens a call, claims a free roll for
// it or corrects it: only the `place` that it goes to differs.

import { h } from "../lib/dom.js";
import { post } from "../lib/http.js";
import { command, send } from "../lib/send.js";
import { asker, tray } from "../lib/tray.js";
import { odds } from "../stage/roll.js";
import { button, folded, footer, pickOne, row, stepper, textField, toggle } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { icon } from "../ui/icons.js";
import { toast } from "../ui/toast.js";
import { correct } from "./correct.js";
import { putAside } from "./waiting.js";

const WHO_ROLLS = [
  { value: "auto", label: "Players, for their own" },
  { value: "none", label: "People, for all" },
  { value: "all", label: "The tray, for all" },
];

export const opening = {
  label: "Call for it",
  submit: (call) => replacing((replace) => send("/api/calls", { ...filled(call), replace })),
};

export const claiming = (free) => ({
  label: "That was it",
  submit: (call) => command("claim", { roll: free.id, call: filled(call) }),
});

export const correcting = (roll) => ({
  label: "Correct it",
  corrects: true,
  submit: (call) => correct(roll, { call: { ...emptied(call), ...filled(call) } }),
});

const preparing = { label: "Keep it for later", submit: (call) => command("prepare", { call: filled(call) }) };

/** A new call replaces a waiting one, unasked only if that has had no dice, the tray's own included. */
export function replacing(action) {
  const { open, question, held } = tray.state.game;
  const begun = open && (question || held > 0 || open.throws.length > 0);
  return begun ? askAboutTheOpenRoll(action) : action(Boolean(open));
}

/** For a game's command that opens a roll of its own. */
export function makingRoom(action) {
  if (!tray.state.game.open) return action();
  return askAboutTheOpenRoll(async (replace) => (!replace || (await command("cancel"))) && makingRoom(action));
}

function askAboutTheOpenRoll(action) {
  // A correction may have reopened one roll in front of another.
  const next = () => {
    const { open, warning } = tray.state.game;
    if (warning) toast(warning); // the next step would wipe it off the bar unread
    return open ? askAboutTheOpenRoll(action) : action(false);
  };
  return new Promise((settle) => {
    let sent = null;
    const view = (dialog) => {
      const { open, question } = tray.state.game; // it may finish meanwhile, and a player call another
      // Closed first, so that a refusal is shown in the form that it is about.
      const go = (how) => () => {
        sent = how();
        dialog.close();
      };
      const ways = open
        ? [
            button("Cancel it and go on", go(() => action(true)), { look: "danger" }),
            button("Put it aside and go on", go(async () => (await putAside()) && next()), { look: "primary" }),
          ]
        : button("Go on", go(() => action(false)), { look: "primary" });
      const lacks = question ? "Its dice have yet to be checked." : open?.waiting_for.prompt;
      return [
        h("p", open ? `“${open.title}” isn't finished. ${lacks}` : "It has just ended."),
        footer(button("Not now", dialog.close, { look: "aside" }), ways),
      ];
    };
    openDialog("A roll is still open", view, { onClose: () => settle(sent) });
  });
}

/** Who rolls the GM's dice, unless a call says otherwise. */
export function usualTray(system) {
  return tray.state.game[system].settings?.tray_rolls === false ? "none" : "auto";
}

export function newCall(system, kind, fields) {
  return { system, kind, tray: usualTray(system), ...fields };
}

/** In a correction, null puts a field back to its default. */
function emptied(call) {
  return Object.fromEntries(Object.keys(call).map((name) => [name, null]));
}

/** A draft without the fields that were left empty. */
export function filled(draft) {
  return JSON.parse(
    JSON.stringify(draft, (_, value) => (value === null || value === "" ? undefined : value)),
  );
}

/** Returns preview(calls): each roll as it would stand before any dice, or {error}. It is empty at first. */
export function previewer() {
  const read = asker(async (calls) => (await post("/api/previews", { calls })).previews);
  return (calls) => read(filled(calls)) ?? [];
}

/** A call's dialog. games/interface.js says what a form has. */
export function openForm(form, call, given = opening) {
  const preview = previewer();
  const when = { later: false };
  let secret = false; // the tray may make it so, as for an extra whom players haven't met
  const view = (dialog) => {
    const place = when.later ? preparing : given;
    const ready = form.ready?.(call) ?? true;
    const previews = ready ? preview(form.variants?.(call) ?? [call]) : [];
    const [seen] = previews;
    secret = seen?.secret ?? call.secret;
    const submit = (fields) => dialog.closeAfter(place.submit({ ...call, ...fields }));
    const context = { seen, previews, submit, ready, place };
    const plainFoot = [
      ready ? summary(seen, form) : h("p.aside.grow.soft", form.needs),
      button(place.label, () => submit(), { look: "primary", disabled: !ready }),
    ];
    return [
      form.fields(call, context),
      folded(
        `More: a ±, a label, in secret, who rolls${given === opening ? ", for later" : ""}`,
        form.more?.(call, context),
        commonFields(call),
        given === opening && toggle("For later", when, "later", "It waits beside the stage, one tap from being called"),
      ),
      footer(form.foot?.(call, context) ?? plainFoot),
    ];
  };
  const tag = () => [when.later && h("span.tag", "For later"), secret && h("span.tag", icon("hidden"), "Secret")];
  openDialog(form.title, view, { wide: form.wide, tag });
}

function commonFields(call) {
  const { number, label } = tray.rulebook.limits;
  return [
    row(
      stepper("Add or take away", call, "modifier", { min: -number, max: number }),
      textField("Label", call, "label", { maxlength: label, placeholder: "What is it for?" }),
    ),
    toggle("In secret", call, "secret", "No lights, and nothing on the players' pages"),
    pickOne("Who rolls the dice", call, "tray", WHO_ROLLS),
  ];
}

function summary(seen, form) {
  if (seen?.error) return h("p.aside.grow.soft", seen.error);
  return h(".aside.grow.summary", seen && [form?.summary?.(seen), seen.odds && odds(seen.odds, seen.target)]);
}

/** The list of every call of a game. */
export function openCallMenu(title, entries, lasts = () => true) {
  openDialog(title, (dialog) => {
    const tile = ({ name, hint, open }) => {
      const choose = () => {
        dialog.close();
        open();
      };
      return button([name, hint && h("small", hint)], choose);
    };
    return lasts() && h(".tiles", entries.map(tile));
  });
}
