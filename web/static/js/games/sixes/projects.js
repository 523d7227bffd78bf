// Long-term projects: starting one, and working through its obstacles.

import { filled, makingRoom, newCall, openForm, opening, previewer, usualTray } from "../../gm/calls.js";
import { h } from "../../lib/dom.js";
import { tray } from "../../lib/tray.js";
import { counted } from "../../lib/words.js";
import { meter } from "../../stage/numbers.js";
import { button, footer, row, textField, toggle } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialog.js";
import { diceLine, dieFace } from "../../ui/dice.js";
import { icon } from "../../ui/icons.js";
import { hasPool, hasTarget, poolFields, poolOf, targetFields } from "./fields.js";
import { FORMS } from "./forms.js";
import { sized, standing } from "./standing.js";
import { act, SYSTEM, sheetOf, world } from "./world.js";

const nameField = (label, draft, props) =>
  textField(label, draft, "name", { maxlength: tray.rulebook.limits.name, autofocus: true, ...props });

export function newProject() {
  const draft = { name: "", secret: false };
  const task = {};
  const preview = previewer();
  const view = (dialog) => {
    const ready = hasPool(task) && hasTarget(task);
    const seen = (ready && preview([newCall(SYSTEM, "check", task)])[0]) || sized(task);
    const fields = () => ({ ...filled(task), ...draft, tray: usualTray(SYSTEM) });
    const start = () => dialog.closeAfter(makingRoom(() => act("start_project", fields())));
    return [
      row(
        nameField("The project", draft),
        sheetOf(task.who)?.extra
          ? h("p.tag", icon("hidden"), "An extra's project is secret until you show it")
          : toggle("Keep it secret", draft, "secret", "Players aren't told that it exists"),
      ),
      poolFields(task),
      targetFields(task),
      footer(
        standing(seen && { ...seen, odds: null }),
        button("Roll for it, in secret", start, { look: "primary", disabled: !ready || !draft.name.trim() }),
      ),
    ];
  };
  openDialog("A long-term project", view, { wide: true });
}

export function projectRow(project) {
  const left = project.obstacles.filter((obstacle) => !obstacle.solved).length;
  const progress =
    project.status === "open"
      ? `${project.total} of ${project.target} · ${counted(left, "obstacle")} left`
      : project.status;
  const about = h(
    "span.about",
    h("span", project.name),
    h("span.numbers", progress),
    project.secret && project.status === "open" && h("small", "Secret"),
    project.status === "open" && meter(Math.min(project.total / project.target, 1)),
  );
  return h(
    "li.member",
    { key: project.id, class: project.status !== "open" && "down" },
    h("button.main", { onclick: () => openProject(project) }, about),
  );
}

function openProject({ id, name }) {
  const view = (dialog) => {
    const project = world().projects.find((each) => each.id === id);
    if (!project) return null;
    const open = project.status === "open";
    const show = () => act("reveal", { about: id }, { went: `Players now know of “${name}”.` });
    return [
      h(
        ".preview.stack",
        h(
          ".heading",
          h("p", h("b", `${project.total} of ${project.target}`), open ? "" : `, ${project.status}`),
          open && project.secret && [h("span.tag", icon("hidden"), "Secret"), button("Show it to the players", show)],
        ),
        diceLine(project.faces.map((face) => ({ face }))),
      ),
      h(
        "ul.obstacles",
        project.obstacles.map((obstacle) => obstacleRow(project, obstacle, dialog)),
      ),
      project.flaws.length > 0 && h("p", h("b", "Flaws: "), project.flaws.join(", ")),
      open && openProjectControls(project, dialog),
    ];
  };
  openDialog(name, view, { wide: true });
}

function openProjectControls(project, dialog) {
  const add = (obstacle) => () =>
    askName(`One more ${obstacle}`, (name) => act("add_obstacle", { project: project.id, obstacle, name }));
  const end = (abandon) => () => {
    const went = `“${project.name}” was ${abandon ? "abandoned" : "ended"}.`;
    return dialog.closeAfter(act("end_project", { project: project.id, abandon }, { went }));
  };
  const roll = () =>
    dialog.closeAfter(
      opening.submit(newCall(SYSTEM, "project", { project: project.id, secret: true, tray: "all" })),
    );
  return [
    project.faces.length === 0
      ? row(button("Make its secret roll", roll, { icon: "die" }))
      : row(
          button("A problem", add("problem"), { icon: "plus" }),
          button("A breakthrough", add("breakthrough"), { icon: "plus" }),
        ),
    footer(
      button("Abandon it", end(true), { look: "danger aside" }),
      button("End the project", end(false), { look: "primary", disabled: !project.may_end }),
    ),
  ];
}

function obstacleRow(project, obstacle, dialog) {
  const edit = (fields) => act("edit_obstacle", { project: project.id, obstacle: obstacle.key, ...fields });
  const attempt = () => {
    dialog.close();
    const fields = { project: project.id, obstacle: obstacle.key, ...poolOf(project.pool) };
    openForm(FORMS.milestone, newCall(SYSTEM, "milestone", fields));
  };
  const rename = () =>
    askName(`Name this ${obstacle.kind}`, (name) => !name || edit({ name }), obstacle.name);
  const live = project.status === "open";
  return h(
    "li",
    { key: obstacle.key },
    h("span.die", dieFace({ face: obstacle.solved ? 6 : obstacle.face })),
    live
      ? button(obstacle.name, rename, { icon: "pencil", look: "plain grow" })
      : h("span.grow", obstacle.name),
    obstacle.solved && h("span.tag.good", icon("check"), "Solved"),
    live && [
      button(obstacle.revealed ? "Revealed" : "Reveal", () => edit({ revealed: !obstacle.revealed }), {
        look: "chip",
        "aria-pressed": obstacle.revealed,
      }),
      !obstacle.solved && button("Milestone", attempt, { icon: "die", look: "chip" }),
    ],
  );
}

function askName(title, save, placeholder) {
  const draft = { name: "" };
  openDialog(title, (dialog) => [
    row(nameField("Name", draft, { placeholder })),
    footer(
      button("Save", () => dialog.closeAfter(save(draft.name.trim() || undefined)), { look: "primary" }),
    ),
  ]);
}
