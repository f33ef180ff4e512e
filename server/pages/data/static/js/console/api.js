// The console's calls. Each is one HTTP request, since the websocket holds a call back through an
// outage, and an action must happen when it is confirmed or not at all.

import { poll } from "../lib/poll.js";
import { Refusal } from "../lib/socket.js";

// The key lasts as long as the tab does.
const KEY = "operator key";
const PATIENCE_MS = 5000;
const actions = new EventTarget();

/** The arena did not answer, or said that it cannot serve. */
export class Outage extends Error {}

export const isUnlocked = () => sessionStorage.getItem(KEY) !== null;
export const isExpected = (error) => error instanceof Refusal || error instanceof Outage;

async function post(name, params) {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: `anthill_ops_${name}`, params });
  let reply;
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    reply = await (await fetch("/rpc", { method: "POST", body, signal })).json();
  } catch {
    throw new Outage("The arena does not answer.");
  }
  if (!reply.error) return reply.result;
  throw reply.error.data.reason === "unavailable"
    ? new Outage(reply.error.message)
    : new Refusal(reply.error);
}

export async function unlock(key) {
  await post("stats", { key });
  sessionStorage.setItem(KEY, key);
}

export function lock() {
  sessionStorage.removeItem(KEY);
  location.reload();
}

/** The result of `anthill_ops_NAME`. Throws `Refusal` or `Outage`. */
export async function ask(name, params = {}) {
  try {
    return await post(name, { ...params, key: sessionStorage.getItem(KEY) });
  } catch (error) {
    if (error.reason === "unauthorized") lock(); // the key was replaced
    throw error;
  }
}

const explainOutage = (advice) => (error) => {
  throw error instanceof Outage ? new Outage(`${error.message} ${advice}`) : error;
};

/** As `ask`, for an action. A stalled server would run it on waking, so it must answer first. */
export async function act(name, params) {
  await ask("stats").catch(explainOutage("Nothing was sent. Try again when it is back."));
  const unsure = "This may have been done. Trying again from here cannot do it twice.";
  const result = await ask(name, params).catch(explainOutage(unsure));
  actions.dispatchEvent(new Event("done"));
  return result;
}

/** Run `task` about every `seconds`, and after each action. The header reports any outage. */
export function keepFresh(seconds, task, signal) {
  const quietly = () =>
    task().catch((error) => {
      if (!isExpected(error)) throw error;
    });
  const refresh = poll(seconds, quietly, signal);
  actions.addEventListener("done", refresh, { signal });
  return refresh;
}
