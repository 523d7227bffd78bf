// What this page knows of the tray, and how the page is redrawn when that changes.

import { get } from "./http.js";
import { follow } from "./live.js";

export const tray = { state: null, inTouch: true, rulebook: null };

const listeners = new Set();

export function onChange(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function refresh() {
  listeners.forEach((listener) => listener());
}

/** `onNews(state, before)` hears each state that follows another with no break in between. */
export function connect(url, { onNews, onFound }) {
  let before = null;
  follow(url, {
    onState(state) {
      tray.state = state;
      refresh();
      if (before) onNews(state, before);
      before = state;
    },
    onLink(inTouch) {
      tray.inTouch = inTouch;
      before = null;
      if (inTouch) onFound?.();
      else refresh();
    },
  });
}

/**
 * For views that need more than the state: returns read(question, version), which gives the latest answer
 * (null at first) and asks again, then redraws, only when the question or the version has changed.
 */
export function asker(ask = get) {
  let asked;
  const read = (question, version = tray.state.step) => {
    const key = JSON.stringify([question, version, tray.inTouch]);
    if (key !== asked) {
      asked = key;
      const settle = (answer, error) => {
        if (asked !== key) return;
        Object.assign(read, { answer, error });
        refresh();
      };
      ask(question).then((answer) => settle(answer, null), (error) => settle(null, error));
    }
    return read.answer;
  };
  return Object.assign(read, { answer: null, error: null });
}
