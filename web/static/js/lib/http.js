const PATIENCE_MS = 8000;

/** The tray's own "no", with its reason. Any other error means that it couldn't be reached. */
export class Refusal extends Error {
  constructor(status, reply) {
    super(reply.error ?? `The tray answered ${status}.`);
    Object.assign(this, { status, reply });
  }
}

export const get = (path) => ask(path, {}, PATIENCE_MS);

export function post(path, body, patience = PATIENCE_MS) {
  return ask(
    path,
    { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) },
    patience,
  );
}

async function ask(path, options, patience) {
  const response = await fetch(path, { ...options, signal: AbortSignal.timeout(patience) });
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
  return response.status === 204 ? null : response.json();
}

export const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
