const PATIENCE_MS = 20_000;

/** The tray's own "no", with its reason. Any other error means that it couldn't be reached. */
export class Refusal extends Error {
  constructor(status, reply) {
    super(reply.error ?? `The tray answered ${status}.`);
    Object.assign(this, { status, reply });
  }
}

export const get = (path) => ask(path, {});

export function post(path, body) {
  return ask(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}

async function ask(path, options) {
  const response = await fetch(path, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
  return response.status === 204 ? null : response.json();
}

export const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
