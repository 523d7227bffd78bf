import { byId, draw, h } from "../lib/dom.js";
import { icon } from "./icons.js";

const SHOWN_MS = 6000;
let timer;

/** A passing message. It is a popover, as nothing else can lie over an open dialog. */
export function toast(text, { good = false } = {}) {
  const box = byId("toast");
  draw(box, h(good ? "p.good" : "p.bad", { key: performance.now() }, icon(good ? "check" : "warning"), text));
  box.hidePopover?.();
  box.showPopover?.();
  clearTimeout(timer);
  timer = setTimeout(() => draw(box), SHOWN_MS);
}
