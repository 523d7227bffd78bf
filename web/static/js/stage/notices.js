import { byId, draw, h } from "../lib/dom.js";
import { tray } from "../lib/tray.js";
import { icon } from "../ui/icons.js";

export function notice(mark, text, { grave = false, action } = {}) {
  return h("p.notice", { class: grave && "grave" }, icon(mark), h("span", text), action);
}

/** While the tray is out of touch, that is the only notice that can be trusted. */
export function drawNotices(notices) {
  document.body.classList.toggle("out-of-touch", !tray.inTouch);
  const lost = notice(
    "link",
    [
      h("b", "Out of touch with the tray."),
      ` ${tray.refusal ?? "This page may be behind. It keeps trying."}`,
    ],
    { grave: true },
  );
  draw(byId("notices"), tray.inTouch ? notices : lost);
}
