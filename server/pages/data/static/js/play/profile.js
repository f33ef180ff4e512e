// The visitor's profile. It is made at their first game, and this browser keeps its key.

import { call } from "../lib/socket.js";

const KEY = "player key";

export const hasProfile = () => localStorage.getItem(KEY) !== null;

/** Call a player's method. A key that the arena does not know is forgotten, and the call throws. */
export async function send(method, params) {
  try {
    return await call(method, { ...params, key: localStorage.getItem(KEY) ?? undefined });
  } catch (error) {
    if (error.reason === "unauthorized") localStorage.removeItem(KEY);
    throw error;
  }
}

export async function ensureProfile() {
  if (hasProfile()) return;
  const { key } = await call("anthill_profile_create", { person: true });
  localStorage.setItem(KEY, key);
}
