// The GM's writes. Each acts once, however it is tapped or resent, and only on the game that the GM saw.

import { toast } from "../ui/toast.js";
import { post, Refusal, wait } from "./http.js";
import { seenStep, spendTap } from "./taps.js";
import { onChange, tray } from "./tray.js";

const RESEND_MS = [300, 1000, 2000];
const CATCH_UP_MS = 5000;
const OUT_OF_TOUCH = "The tray is out of touch, so nothing was sent.";

let sending = false;

/** Gives the reply once the page shows its effect, or null after telling the GM why not. */
export async function send(path, body = {}, { onRefusal } = {}) {
  if (!tray.inTouch) toast(OUT_OF_TOUCH);
  if (sending || !tray.inTouch) return null;
  setSending(true);
  spendTap();
  try {
    const reply = await deliver(path, { ...body, id: newId(), after: seenStep() });
    await shown(reply.step);
    return reply;
  } catch (error) {
    if (!onRefusal?.(error.reply ?? {})) toast(explain(error));
    return null;
  } finally {
    setSending(false);
  }
}

export const command = (name, fields, options) => send("/api/commands", { do: name, ...fields }, options);

async function deliver(path, body) {
  for (const pause of RESEND_MS) {
    try {
      return await post(path, body);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      await wait(pause);
    }
  }
  return post(path, body);
}

async function shown(step) {
  if (step == null || tray.state.step >= step) return;
  let stop;
  const arrived = new Promise((resolve) => (stop = onChange(() => tray.state.step >= step && resolve())));
  await Promise.race([arrived, wait(CATCH_UP_MS)]);
  stop();
}

export function explain(error) {
  if (!(error instanceof Refusal))
    return "The tray didn't answer. When it is back, check whether that went through.";
  if (error.reply.code === "stale")
    return "Something happened just before your tap, so it wasn't applied. Look, then tap again.";
  return error.message;
}

function setSending(now) {
  sending = now;
  document.body.classList.toggle("sending", now);
}

// crypto.randomUUID is missing on plain HTTP.
function newId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
